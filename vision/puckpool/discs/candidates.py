"""Circles that may be discs, each with how much it looks like one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from calibration.locate.carrom.picture import Picture
from common.arrays import Floats, Image
from vision.puckpool.discs.rims import GUESSED_SIZE, KNOWN_SIZE, Level, fit_rims, settle
from vision.puckpool.discs.spokes import DIRECTIONS, SPOKES, read_spokes

FAINT_QUALITY = 0.26
"""Below this a candidate is nothing, whatever its colour."""
SURE_QUALITY = 0.47
"""Half a printed ring, or a fingertip, reaches about 0.4."""
CLEAN_QUALITY = 0.65
"""Below this the fit may have locked on to the edge of the shadow."""
INTRUSION_COST = 0.04
"""The quality that a fit loses for each millimetre by which it cuts into another disc."""
SNUG_WORTH, SNUG_MM = 0.05, 1.5
"""What it gains for each disc that it just touches, as pucks in a rack do and a shadow's edge does not."""
CENTRED_GROOVES = 0.55
"""Grooves show this well only about their true centre."""
GROOVES_WORTH = 0.3
"""What a face that is all turned rings adds to the quality, for a worn puck has little else to show."""
FAINTEST_GROOVE = 0.04
TURNED_GROOVES = 0.14
"""Flat ink reaches 0.12 in a noisy, compressed picture."""
STRAY_TONES, STRAY_SHARE = 0.12, 0.07
RIM_BIAS_MM = 0.3
"""What the light on a bevel adds to the scatter of the spokes, as measured on rendered stills."""
WHOLE_RIM = 0.7
"""With less of the rim than this, the error grows."""
BOLD_RINGS = 1.1
"""In tones a radius, the slope of a pattern that counts as much as the rim. Turned grooves are fainter."""
LOOK_REACHES: Floats = np.arange(3, 27, dtype=np.float64) * 0.05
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
    def shadow(self) -> Floats:
        """Points to the side on which it is darker just beyond the rim, and is as long as that is marked."""
        return np.asarray(-self.tones[:, BEYOND, 1].max(1) @ DIRECTIONS * 2 / SPOKES)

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


def measure(picture: Picture, guesses: Floats, level: Level) -> list[Candidate]:
    """A candidate for each guess, in the same order."""
    return refine(picture, settle(picture, guesses, level), level, GUESSED_SIZE) if len(guesses) else []


def refine(picture: Picture, guesses: Floats, level: Level, size_trust: float = KNOWN_SIZE) -> list[Candidate]:
    """As `measure`, for one or more guesses that are within a millimetre or so."""
    rims = fit_rims(picture, guesses, level, size_trust)
    tones = read_spokes(picture, rims.circles, level.rim_mm, LOOK_REACHES)
    rings = _middle(tones[:, ::3], 1)
    roughness = tone_gap(tones[:, :, FACE][:, :, 1::2], rings[:, None, FACE][:, :, 1::2]).mean(-1)
    contrast = _middle(tone_gap(tones[:, :, BEYOND], rings[:, None, EDGE, None]).max(-1), 1)
    evenness = 1 / (1 + (roughness / (contrast[:, None] + 1e-6)) ** 2)
    grooves = _grooves(tones)
    places = rims.circles[:, :2] + _toward_painted_rings(picture, rims.circles, level, tones)
    quality = (rims.seen * evenness).mean(1) + GROOVES_WORTH * grooves
    return [
        Candidate(
            places[i],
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


def second_look(picture: Picture, candidate: Candidate, radius_mm: float, discs: Sequence[Candidate]) -> Candidate:
    """The best fit from starts all round one that is in doubt, keeping clear of the other discs."""
    if candidate.quality >= CLEAN_QUALITY or candidate.grooves > CENTRED_GROOVES:
        return candidate
    starts = candidate.xy + 0.25 * radius_mm * DIRECTIONS[:: SPOKES // 6]
    fits = measure(picture, np.column_stack([starts, np.full(len(starts), radius_mm)]), candidate.level)

    def merit(fit: Candidate) -> float:
        clearances = [fit.gap_mm(other) - fit.radius - other.radius for other in discs if other is not candidate]
        intrusion_mm = sum(max(-clearance - 1, 0) for clearance in clearances)
        snug = sum(abs(clearance) < SNUG_MM for clearance in clearances)
        return fit.quality - INTRUSION_COST * intrusion_mm + SNUG_WORTH * snug

    return max([candidate, *fits], key=merit)


def tone_gap(one: Floats, other: Floats) -> Floats:
    """The root mean square difference over the colour channels."""
    difference = one - other
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", difference, difference) / 3))


def _toward_painted_rings(picture: Picture, circles: Floats, level: Level, tones: Image) -> Floats:
    """The move to the centre of a bold pattern of rings, which no shadow displaces. Next to none if there is none."""
    rings = tones[:, :, FACE].mean(1)
    slopes = np.gradient(rings, LOOK_REACHES[FACE], axis=1)
    departures = tones[:, :, FACE] - rings[:, None]
    pull = np.einsum("nsrc,nrc->ns", departures, slopes) @ DIRECTIONS
    boldness = np.square(slopes).mean((1, 2))[:, None]
    move = -pull * circles[:, 2:] / (SPOKES / 2 * slopes[0].size * boldness + 1e-9)
    lens = np.array(picture.camera.position_mm)
    move += (lens[:2] - circles[:, :2]) * (level.top_mm - level.rim_mm) / lens[2]
    # A finger or a puck over part of the pattern would drag its centre.
    whole = np.einsum("nsrc,nsrc->n", departures, departures) / departures[0].size < rings.var(1).mean(1)
    return np.asarray(np.clip(move, -1.5, 1.5) * whole[:, None] * boldness**4 / (boldness**4 + BOLD_RINGS**8))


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
    return np.asarray(np.take(np.sort(values, axis), values.shape[axis] // 2, axis))
