"""Circles that may be discs, each with how much it looks like one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats, Image
from calibration.carrom.picture import Picture
from calibration.carrom.rings import find_rings
from calibration.topdown import TopDown
from vision.puckpool.discs.rims import Level, fit_rims, settle
from vision.puckpool.discs.spokes import DIRECTIONS, SPOKES, read_spokes, to_tones

LEAST_RING_SCORE = 0.29
FAINT_RING_SCORE, FAINT_FACE_TONES = 0.42, 0.08
"""A ring fainter than this, around a face this near the board's colour, is grain, lettering or a bend in a line."""
FAINT_QUALITY = 0.26
"""Below this a candidate is nothing, whatever its colour."""
SURE_QUALITY = 0.47
"""Half a printed ring, or a fingertip, reaches about 0.4."""
CLEAN_QUALITY = 0.65
"""Below this the fit may have locked on to the edge of the shadow."""
CENTRED_GROOVES = 0.4
"""Grooves show this well only about their true centre."""
GROOVES_WORTH = 0.3
"""What a face that is all turned rings adds to the quality, for a worn puck has little else to show."""
FAINTEST_GROOVE = 0.04
STRAY_TONES, STRAY_SHARE = 0.12, 0.07
RIM_BIAS_MM = 0.3
"""What the light on a bevel adds to the scatter of the spokes, as measured on rendered stills."""
WHOLE_RIM = 0.7
"""With less of the rim than this, the error grows."""
LOOK_REACHES = np.arange(3, 27) * 0.05
FACE = slice(0, 14)
"""The reaches that lie on the disc's top, clear of its bevel."""
EDGE = FACE.stop - 1
BEYOND = slice(18, 22)
"""The reaches just beyond the rim."""


@dataclass(frozen=True, eq=False)
class Candidate:
    xy: Floats
    radius: float
    level: Level
    seen: Floats
    """By spoke, how clearly the rim shows, from 0 to 1."""
    scatter_mm: float
    tones: Floats
    """By spoke and by `LOOK_REACHES`."""
    rings: Floats
    """The median tone at each reach."""
    contrast: float
    """How far the face's edge differs from what lies beyond it."""
    grooves: float
    """How much of the face is marked with rings about its centre, from 0 to 1."""
    quality: float
    """How much of a whole rim surrounds a face that looks the same all the way round."""

    @cached_property
    def face(self) -> Floats:
        return np.asarray(self.rings[2 : FACE.stop].mean(0))

    @cached_property
    def solid(self) -> bool:
        """Whether the face fills the circle, as lettering, a star's arm or the edge of a shadow does not."""
        gaps = tone_gap(self.tones[:, 4 : FACE.stop - 1], self.rings[4 : FACE.stop - 1])
        usual = float(np.median(gaps))
        strays = gaps > max(STRAY_TONES, 3 * usual, 0.25 * self.contrast)
        return bool(usual < STRAY_TONES and strays.mean() < STRAY_SHARE)

    @cached_property
    def circle(self) -> Floats:
        return np.append(self.xy, self.radius)

    @cached_property
    def place(self) -> list[float]:
        """`xy` as plain numbers, which are far quicker to compare."""
        return list(self.xy.tolist())

    @property
    def sigma_mm(self) -> float:
        return math.hypot(self.scatter_mm, RIM_BIAS_MM) / min(1.0, max(float(self.seen.mean()), 0.1) / WHOLE_RIM)

    def gap_mm(self, other: "Candidate") -> float:
        return math.dist(self.place, other.place)

    def spokes_clear_of(self, others: Sequence["Candidate"], reach: float, margin_mm: float) -> NDArray[np.bool_]:
        """Which spokes, at that reach, pass no nearer than the margin to any other disc."""
        circles = np.array([other.circle for other in others if other is not self]).reshape(-1, 3)
        points = self.xy + reach * self.radius * DIRECTIONS
        gaps = np.linalg.norm(points[:, None] - circles[:, :2], axis=-1) - circles[:, 2]
        return np.asarray((gaps > margin_mm).all(1))


def guess_circles(picture: Picture, view: TopDown, radii_mm: Sequence[float], wood_bgr: Floats) -> Floats:
    """Rows of x, y and radius, best first."""
    from_above = view.render(picture.bgr)
    rings = find_rings(from_above, [radius * view.px_per_mm for radius in radii_mm], LEAST_RING_SCORE)
    x, y = (rings[:, None, :2] + 0.5 * rings[:, 2, None, None] * DIRECTIONS[::6]).astype(np.intp).T
    face = to_tones(from_above[np.clip(y, 0, len(from_above) - 1), np.clip(x, 0, from_above.shape[1] - 1)])
    unlike_wood = np.sort(tone_gap(face, to_tones(wood_bgr)), 0)[1] > FAINT_FACE_TONES
    rings = rings[unlike_wood | (rings[:, 3] > FAINT_RING_SCORE)]
    return np.column_stack([view.to_mm(rings[:, :2]), rings[:, 2] / view.px_per_mm])


def measure(picture: Picture, guesses: Floats, level: Level) -> list[Candidate]:
    """A candidate for each guess, in the same order."""
    if not len(guesses):
        return []
    rims = fit_rims(picture, settle(picture, guesses, level), level)
    tones = read_spokes(picture, rims.circles, level.rim_mm, LOOK_REACHES)
    rings = _middle(tones[:, ::3], 1)
    roughness = tone_gap(tones[:, :, FACE][:, :, 1::2], rings[:, None, FACE][:, :, 1::2]).mean(-1)
    contrast = _middle(tone_gap(tones[:, :, BEYOND], rings[:, None, EDGE, None]).max(-1), 1)
    evenness = 1 / (1 + (roughness / (contrast[:, None] + 1e-6)) ** 2)
    grooves = _grooves(tones)
    quality = (rims.seen * evenness).mean(1) + GROOVES_WORTH * grooves
    return [
        Candidate(
            rims.circles[i, :2],
            float(rims.circles[i, 2]),
            level,
            rims.seen[i],
            float(rims.scatter_mm[i]),
            tones[i],
            rings[i],
            float(contrast[i]),
            float(grooves[i]),
            float(quality[i]),
        )
        for i in range(len(guesses))
    ]


def second_look(picture: Picture, candidate: Candidate, radius_mm: float) -> Candidate:
    """The best fit from starts all round one that is in doubt."""
    if candidate.quality >= CLEAN_QUALITY or candidate.grooves > CENTRED_GROOVES:
        return candidate
    starts = candidate.xy + 0.25 * radius_mm * DIRECTIONS[:: SPOKES // 6]
    others = measure(picture, np.column_stack([starts, np.full(len(starts), radius_mm)]), candidate.level)
    return max([candidate, *others], key=lambda each: each.quality)


def tone_gap(one: Floats, other: Floats) -> Floats:
    """The root mean square difference over the colour channels."""
    difference = one - other
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", difference, difference) / 3))


def _grooves(tones: Image) -> Floats:
    """Ridges that run round the face. Curvature, not slope, since a knuckle too shades off from its middle."""
    shades = tones[:, :, FACE] @ np.full(3, 1 / 3, np.float32)
    middle = shades[:, :, 2:-2]
    along = np.square(shades[:, :, 4:] + shades[:, :, :-4] - 2 * middle)
    around = np.square(np.roll(middle, 2, 1) + np.roll(middle, -2, 1) - 2 * middle)
    # The middle spoke at each reach, so that a printed arc which crosses part of the face counts for nothing.
    roundness = _middle((along - around) / (along + around + FAINTEST_GROOVE**2), 1)
    return np.asarray(np.maximum(roundness, 0).mean(1))


def _middle(values: Image, axis: int) -> Floats:
    """The median, several times faster than NumPy's on rows this short."""
    return np.take(np.sort(values, axis), values.shape[axis] // 2, axis)
