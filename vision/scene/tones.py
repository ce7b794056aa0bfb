"""What differs between two coarse colour views, told apart from shadows, exposure and flicker."""

import cv2
import numpy as np

from common.arrays import Image

Tones = tuple[Image, ...]
"""A picture's channels on a logarithmic scale, where a change of light adds the same to every colour."""

STEPS = 100
"""Of tone for each factor of e in brightness, so a step is about one per cent."""
DARK_LEVELS = 20
"""Added before the logarithm, to quiet the noise in dark paint."""
TONES = np.rint(STEPS * np.log1p(np.arange(256) / DARK_LEVELS)).astype(np.int16)
MOVED_STEPS = 11
LIGHT_SPAN_PX = 25
"""A change of brightness that is even over this span is the light's."""
TINTED_STEPS, TINT_OF_SHADOW = 15, 0.3
"""A shadow darkens the three channels nearly alike. A thing differs between them by the first, plus that share of
its darkening."""
LIGHTER_STEPS, DARKER_STEPS = 40, 90
"""Beyond these it is a thing whatever its tint."""
VIVID_STEPS, PALEST = 35, 0.3
"""How far apart a painted board's channels lie on average. In a paler picture every tint is smaller by as much, down
to the second, below which compression's blotches would pass for things."""
ALTERED_STEPS = 14


def tones_of(bgr: Image) -> Tones:
    return tuple(cv2.LUT(channel, TONES) for channel in cv2.split(bgr))


def lit_like(tones: Tones, other: Tones) -> Tones:
    """The same picture at the other's exposure and white balance."""
    return tuple(mine - _median(mine[::8, ::8] - theirs[::8, ::8]) for mine, theirs in zip(tones, other, strict=True))


def moved(now: Tones, before: Tones) -> Image:
    least, most = _change(now, before)
    light = cv2.blur((least + most) >> 1, (LIGHT_SPAN_PX, LIGHT_SPAN_PX))
    return np.asarray(np.maximum(most - np.maximum(light, 0), np.minimum(light, 0) - least) > MOVED_STEPS).view(
        np.uint8
    )


def vividness(tones: Tones) -> float:
    """From `PALEST` to 1."""
    return float(np.clip(np.ptp([channel[::4, ::4] for channel in tones], axis=0).mean() / VIVID_STEPS, PALEST, 1))


def things(now: Tones, table: Tones, vivid: float) -> tuple[Image, Image]:
    """What lies on the table: without its shadows, and with them. A thing that is tinted like the paint, and not much
    lighter or darker, is only in the second."""
    least, most = _change(now, table)
    tint = cv2.addWeighted(most - least, 1 / vivid, np.abs(most + least), -TINT_OF_SHADOW / 2, 0)
    bodies = (tint > TINTED_STEPS) | (least > LIGHTER_STEPS) | (most < -DARKER_STEPS)
    return bodies.view(np.uint8), (bodies | (least > ALTERED_STEPS) | (most < -ALTERED_STEPS)).view(np.uint8)


def _change(now: Tones, before: Tones) -> tuple[Image, Image]:
    """The least and the greatest change among the channels."""
    blue, green, red = (a - b for a, b in zip(now, before, strict=True))
    return np.minimum(np.minimum(blue, green), red), np.maximum(np.maximum(blue, green), red)


def _median(values: Image) -> np.int16:
    return np.int16(np.partition(values.ravel(), values.size // 2)[values.size // 2])
