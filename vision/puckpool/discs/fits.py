"""Measuring a disc that the network has found: the centre of its rim, and the colour of its face."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.locate.carrom.picture import CalibratedPicture
from common.arrays import Floats, Image
from vision.puckpool.discs.disc import OVERLAP
from vision.puckpool.discs.rims import Level, fit_rims
from vision.puckpool.discs.spokes import DIRECTIONS, SPOKES, read_spokes, tone_gap

RIM_BIAS_MM = 0.3
"""What the light on a bevel adds to the scatter of the spokes, as measured on rendered stills."""
WHOLE_RIM = 0.7
"""With less of the rim than this, the error grows."""
FAINTEST_GROOVE = 0.04
BOLD_RINGS = 1.1
"""In tones a radius, the slope of a pattern that counts as much as the rim. Turned grooves are fainter."""
FACE_REACHES: Floats = np.arange(3, 17, dtype=np.float64) * 0.05
"""Shares of the radius that lie on the disc's top, clear of its bevel."""
BEYOND_REACHES: Floats = np.arange(21, 25, dtype=np.float64) * 0.05
TOUCHING = 1.15
"""In diameters."""
EASING_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class DiscFit:
    xy: Floats
    radius: float
    sigma_mm: float
    seen: Floats
    """By spoke, how clearly the rim shows, from 0 to 1."""
    grooves: float
    """How much of the face is marked with rings about its centre, from 0 to 1."""
    quality: float
    """How much of a whole rim surrounds a face that looks the same all the way round."""
    tones: Image
    """By spoke and by `FACE_REACHES`."""

    def face(self, above: Sequence["DiscFit"] = ()) -> Floats:
        """The colour of its top, or of the crescent that shows from under other discs."""
        if not above:
            return np.asarray(_middle(self.tones[::3, 2:], 0).mean(0))
        edge = self.xy + FACE_REACHES[-1] * self.radius * DIRECTIONS
        clearance = np.min([np.linalg.norm(edge - other.xy, axis=1) - other.radius for other in above], 0)
        return np.asarray(np.median(self.tones[np.argsort(-clearance)[: SPOKES // 4], -1], 0))


def fit_discs(picture: CalibratedPicture, circles: Floats, level: Level, size_trust: float) -> list[DiscFit]:
    """A fit for each row of x, y and radius, which must be right to a millimetre or so."""
    rims = fit_rims(picture, circles, level, size_trust)
    spokes = read_spokes(picture, rims.circles, level.rim_mm, np.append(FACE_REACHES, BEYOND_REACHES))
    tones, beyond = np.split(spokes, [len(FACE_REACHES)], 2)
    rings, grooves = _middle(tones[:, ::3], 1), _grooves(tones)
    roughness = tone_gap(tones[:, :, 1::2], rings[:, None, 1::2]).mean(-1)
    contrast = _middle(tone_gap(beyond, rings[:, None, -1:]).max(-1), 1)
    quality = (rims.seen / (1 + (roughness / (contrast[:, None] + 1e-6)) ** 2)).mean(1)
    places = rims.circles[:, :2] + _toward_painted_rings(picture, rims.circles, level, tones)
    sigmas = np.hypot(rims.scatter_mm, RIM_BIAS_MM) / np.clip(rims.seen.mean(1) / WHOLE_RIM, 0.1, 1)
    columns = places, rims.circles[:, 2].tolist(), sigmas.tolist(), rims.seen, grooves.tolist(), quality.tolist(), tones
    return [DiscFit(*row) for row in zip(*columns, strict=True)]


def eased_apart(pucks: Sequence[DiscFit], diameter_mm: float) -> list[DiscFit]:
    """Pucks that touch cannot overlap, so fits that do give way, the least sure the most."""
    xy = np.reshape([puck.xy for puck in pucks], (-1, 2))
    gaps = np.linalg.norm(xy[:, None] - xy, axis=-1)
    ones, others = np.nonzero((gaps > OVERLAP * diameter_mm) & (gaps < TOUCHING * diameter_mm))
    if not len(ones):
        return list(pucks)
    # Real pucks may be smaller than their board's file says, and then the pack shows it.
    least_mm = min(diameter_mm, float(np.median(gaps[ones, others])))
    doubts = np.array([puck.sigma_mm for puck in pucks]) ** 2
    shares = 0.7 * doubts[ones] / (doubts[ones] + doubts[others])
    for _ in range(EASING_ROUNDS):
        away = xy[ones] - xy[others]
        np.add.at(xy, ones, away * (shares * np.maximum(least_mm / np.linalg.norm(away, axis=1) - 1, 0))[:, None])
    return [replace(puck, xy=place) for puck, place in zip(pucks, xy, strict=True)]


def _toward_painted_rings(picture: CalibratedPicture, circles: Floats, level: Level, tones: Image) -> Floats:
    """The move to the centre of a bold pattern of rings, which no shadow displaces. Next to none if there is none."""
    rings = tones.mean(1)
    slopes = np.gradient(rings, FACE_REACHES, axis=1)
    departures = tones - rings[:, None]
    pull = np.einsum("nsrc,nrc->ns", departures, slopes) @ DIRECTIONS
    boldness = np.square(slopes).mean((1, 2))[:, None]
    move = -pull * circles[:, 2:] / (SPOKES / 2 * slopes[0].size * boldness + 1e-9)
    lens = np.array(picture.camera.position_mm)
    move += (lens[:2] - circles[:, :2]) * (level.top_mm - level.rim_mm) / lens[2]
    # A finger or a puck over part of the pattern would drag its centre.
    whole = np.einsum("nsrc,nsrc->n", departures, departures) / math.prod(tones.shape[1:]) < rings.var(1).mean(1)
    return np.asarray(np.clip(move, -1.5, 1.5) * whole[:, None] * boldness**4 / (boldness**4 + BOLD_RINGS**8))


def _grooves(tones: Image) -> Floats:
    """Ridges that run round the face. Curvature, not slope, since a knuckle too shades off from its middle."""
    shades = tones @ np.full(3, 1 / 3, np.float32)
    middle = shades[:, :, 2:-2]
    along = np.square(shades[:, :, 4:] + shades[:, :, :-4] - 2 * middle)
    around = np.square(np.roll(middle, 2, 1) + np.roll(middle, -2, 1) - 2 * middle)
    # The middle spoke at each reach, so that a printed arc which crosses part of the face counts for nothing.
    roundness = _middle((along - around) / (along + around + FAINTEST_GROOVE**2), 1)
    return np.asarray(np.maximum(roundness, 0).mean(1))


def _middle(values: Image, axis: int) -> Floats:
    """The median, several times faster than NumPy's on rows this short."""
    return np.asarray(np.take(np.sort(values, axis), values.shape[axis] // 2, axis))
