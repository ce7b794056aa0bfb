"""What differs between two coarse colour views, told apart from shadows, exposure and flicker.

Tones are a view's blue, green and red planes on a logarithmic scale, where a change of light adds the same to each.
"""

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.exposure import logarithmic, middle
from vision.sources.frame import yuv_matrix

MOVED_STEPS = 10
LIGHT_SPAN_PX = 25
"""A change of brightness that is even over this span is the light's."""
TINTED_STEPS, TINT_OF_SHADOW = 14, 0.3
"""A shadow darkens the three channels nearly alike. A thing differs between them by the first, plus that share of
its darkening."""
LIGHTER_STEPS, DARKER_STEPS = 38, 85
"""Beyond these it is a thing whatever its tint."""
VIVID_STEPS, PALEST = 33, 0.3
"""How far apart a painted board's channels lie on average. In a paler picture every tint is smaller by as much, down
to the second, below which compression's blotches would pass for things."""
ALTERED_STEPS = 13


def tones_of(yuv: Image) -> Image:
    return np.array(cv2.split(logarithmic(cv2.transform(yuv, yuv_matrix()))), np.int16)


def lit_like(tones: Image, other: Image) -> Image:
    """The same picture at the other's exposure and white balance."""
    gains = middle((tones[:, ::8, ::8] - other[:, ::8, ::8]).reshape(3, -1).T)
    return np.asarray(tones - gains[:, None, None])


def moved(now: Image, before: Image) -> Image:
    least, most = _change(now, before)
    light = cv2.blur((least + most) >> 1, (LIGHT_SPAN_PX, LIGHT_SPAN_PX))
    beyond_light = np.maximum(most - cv2.max(light, 0), cv2.min(light, 0) - least)
    return np.asarray(beyond_light > MOVED_STEPS).view(np.uint8)


def vividness(tones: Image) -> float:
    """From `PALEST` to 1."""
    return float(np.clip(np.ptp(tones[:, ::4, ::4], axis=0).mean() / VIVID_STEPS, PALEST, 1))


def things(now: Image, table: Image, vivid: float) -> tuple[Image, Image]:
    """What lies on the table: without its shadows, and with them. A thing that is tinted like the paint, and not much
    lighter or darker, is only in the second."""
    least, most = _change(now, table)
    tint = cv2.addWeighted(most - least, 1 / vivid, np.abs(most + least), -TINT_OF_SHADOW / 2, 0)
    bodies = (tint > TINTED_STEPS) | (least > LIGHTER_STEPS) | (most < -DARKER_STEPS)
    return bodies.view(np.uint8), (bodies | (least > ALTERED_STEPS) | (most < -ALTERED_STEPS)).view(np.uint8)


def _change(now: Image, before: Image) -> tuple[Image, Image]:
    """The least and the greatest change among the channels."""
    change = now - before
    return change.min(0), change.max(0)
