"""Fitting the rim of a disc's top, past its shadow, its wall and its neighbours."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.locate.carrom.picture import CalibratedPicture
from calibration.pixels import slopes
from common.arrays import Floats, Image
from vision.pieces.rims import crests, fit_offsets
from vision.puckpool.discs.spokes import DIRECTIONS, SPOKES, read_spokes

STEP = 0.04
"""Between samples along a spoke, in radii: 0.6 mm on a puck."""
RIM = 9
"""The sample that lies on the rim."""
REACHES = 1 + STEP * np.arange(-RIM, 16)
SHIFT_STEPS = 4
"""How far a guess may be from the rim's centre."""
SIZE_STEPS = 1
BEVEL = 0.15
"""The share of a disc's height that is rounded off above its rim."""
WALL_SHARE = 0.6
"""The share of its height that stands upright, between the bevels."""
TOP_INSET_STEPS = 0.7
"""On the side away from the lamp the bevel is in shade, so the top seems to end this far short of the rim."""
TOP_LEAN = 0.1
"""The top is above the rim, so it recedes by this share of the wall that shows."""
FULL_SHADOW = 0.1
TOP_TRUST = 0.7
"""Where the top seems to end depends on the light, so it counts for less than the outline."""
FAINTEST_RIM = 0.01
"""Tones a sample: an edge this steep counts half. It is about two grey levels."""
CHROMA_WEIGHT = 0.6
"""Cameras record colour more coarsely and noisily than brightness."""
FACE_TOLERANCE = 0.06
"""Tones by which a clean face varies."""
STRAY_STEPS = 1.6
"""An edge this far from the fitted rim belongs to something else."""
GUESSED_SIZE, KNOWN_SIZE = 4.0, 16.0
"""The given radius counts as much as this many clear spokes, which holds a half-seen rim in place."""

_OPPONENTS = np.array([(0.2, 0.5, 0.3), (0, -CHROMA_WEIGHT, CHROMA_WEIGHT), np.array((1, -0.5, -0.5)) * CHROMA_WEIGHT])


@dataclass(frozen=True)
class Level:
    """The heights between which a disc lies."""

    top_mm: float
    base_mm: float = 0.0

    @property
    def rim_mm(self) -> float:
        return self.top_mm - BEVEL * (self.top_mm - self.base_mm)

    @property
    def wall_mm(self) -> float:
        return WALL_SHARE * (self.top_mm - self.base_mm)


@dataclass(frozen=True)
class Rims:
    """One row for each circle."""

    circles: Floats
    """x, y and radius in millimetres."""
    seen: Floats
    """By spoke, how clearly an edge lies on the rim, from 0 to 1."""
    scatter_mm: Floats
    """The centre's standard deviation, if the spokes erred independently."""


def settle(picture: CalibratedPicture, circles: Floats, level: Level) -> Floats:
    """Move each guess to where most spokes find a rim. Its radius stays."""
    tones = read_spokes(picture, circles, level.rim_mm, REACHES)
    _, clarity, brightens = _edges(tones)
    wall = np.rint(_wall_steps(picture, circles, level)).astype(np.intp)
    foot = np.take_along_axis(
        clarity * brightens, np.minimum(np.arange(len(REACHES)) + wall[..., None], len(REACHES) - 1), -1
    )
    votes = np.stack([np.maximum(clarity * ~brightens, foot), _unlike_face(tones)], 1)
    moves, ballots = _ballots()
    best = np.argmax(votes.reshape(len(circles), -1) @ ballots, -1)
    return np.asarray(circles + moves[best] * (STEP, STEP, 0) * circles[:, 2:])


def fit_rims(picture: CalibratedPicture, circles: Floats, level: Level, size_trust: float) -> Rims:
    """Refine circles that are already within a millimetre or so.

    A wall is darker than the top and than the board. So going outward, an edge that darkens is the top's own,
    and one that brightens is the outline of the whole disc, wall and all.
    """
    tones = read_spokes(picture, circles, level.rim_mm, REACHES)
    steepness, clarity, brightens = _edges(tones)
    wall = _wall_steps(picture, circles, level)
    top_at = RIM - TOP_INSET_STEPS * _shade(tones) - TOP_LEAN * wall
    top, top_clarity = crests(steepness, clarity * ~brightens, top_at)
    outline, outline_clarity = crests(steepness, clarity * brightens, RIM + wall)
    trust = np.hstack([TOP_TRUST * top_clarity, outline_clarity])
    # The last two unknowns are the radius, and how much larger the top seems than the outline.
    basis = np.column_stack([np.tile(DIRECTIONS, (2, 1)), np.ones(2 * SPOKES), np.repeat((1, 0), SPOKES)])
    prior = np.array((0.1, 0.1, size_trust, size_trust / 2))
    move, misses, scatter = fit_offsets(basis, np.hstack([top, outline]), trust, STRAY_STEPS, prior, settled=True)
    agreement = 1 / (1 + (misses / STRAY_STEPS) ** 4)
    seen = np.maximum(top_clarity * agreement[:, :SPOKES], outline_clarity * agreement[:, SPOKES:])
    step_mm = STEP * circles[:, 2]
    return Rims(circles + move[:, :3] * step_mm[:, None], seen, scatter * step_mm)


def _edges(tones: Image) -> tuple[Image, Image, Image]:
    """Along each spoke: how steeply the colour changes, how clearly it is a round edge's crest, and if it brightens."""
    wrapped = np.concatenate([tones[:, -1:], tones, tones[:, :1]], 1).reshape(-1, len(REACHES), 3)
    opponents = cv2.transform(wrapped, _OPPONENTS)
    outward, sideways = slopes(opponents)
    along, around = (cv2.transform(np.square(slope), np.ones((1, 3))) for slope in (outward, sideways))
    crest = cv2.dilate(along, np.ones((1, 3), np.uint8))
    clarity = along * along / ((crest + 1e-9) * (along + around + FAINTEST_RIM**2))
    steepness, clarity, brightens = (
        part.reshape(len(tones), SPOKES + 2, len(REACHES))[:, 1:-1]
        for part in (np.sqrt(along), clarity, outward[..., 0] > 0)
    )
    return steepness, clarity, brightens


def _shade(tones: Image) -> Floats:
    """From 0 to 1, how much darker each spoke is just beyond the rim than further out."""
    near, far = (tones[:, :, RIM + steps, 1] for steps in (3, 12))
    return np.asarray(np.clip((far - near) / FULL_SHADOW, 0, 1))


def _unlike_face(tones: Image) -> Image:
    """From 0 to 1, how far each sample is from the colour of the face. A shadow's edge encloses many such."""
    shades = tones @ _OPPONENTS[0].astype(np.float32)
    inner = shades[:, :, 0]
    face = np.median(inner, 1)[:, None]
    tolerance = FACE_TOLERANCE + 3 * np.median(np.abs(inner - face), 1)[:, None, None]
    excess = np.square((shades - face[..., None]) / tolerance)
    return np.asarray(excess / (1 + excess))


def _wall_steps(picture: CalibratedPicture, circles: Floats, level: Level) -> Floats:
    """How much of the disc's wall shows beyond its rim on each spoke."""
    lens = np.array(picture.camera.position_mm)
    shift = (lens[:2] - circles[:, :2]) * level.wall_mm / lens[2] / (STEP * circles[:, 2:])
    return np.asarray(np.clip(shift @ DIRECTIONS.T, 0, len(REACHES) - RIM - 5))


@cache
def _ballots() -> tuple[Floats, Image]:
    """Every move of x, y and radius, in steps, and for each what an edge and a foreign colour count at each sample."""
    shifts, sizes = np.arange(-SHIFT_STEPS, SHIFT_STEPS + 1.0), np.arange(-SIZE_STEPS, SIZE_STEPS + 1.0)
    moves = np.stack(np.meshgrid(shifts, shifts, sizes), -1).reshape(-1, 3)
    crossing = RIM + DIRECTIONS @ moves[:, :2].T + moves[:, 2]
    depth = crossing[:, None] - np.arange(len(REACHES))[:, None]
    on_rim = np.maximum(0, 1 - np.abs(depth) / 1.5)
    just_inside = np.maximum(0, 1 - np.abs(depth - 3) / 1.5)
    ballots = np.stack([on_rim, -just_inside])
    return moves, ballots.reshape(-1, len(moves)).astype(np.float32)
