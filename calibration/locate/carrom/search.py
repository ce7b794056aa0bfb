"""Searching a whole picture for a carrom-style board: four like pockets about a pattern that is the same each way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.locate.carrom.outlines import outlines
from calibration.locate.carrom.pockets import CORNERS, corner_arcs, matching_holes, with_texture
from common.arrays import Flags, Floats, Image

WORK_PX = 900
OUTLINE_PX = 220
"""The side of an outline in the view where its pockets are sought."""
VIEW_PX = 380
"""Wide enough to show the pockets when the outline is only the base lines'."""
CORNER_PX = 130
POCKET_RADII_PX = (5.0, 6.3, 8.0, 10.0, 12.5, 15.5)
INNER_ARC_DEGREES = 140
"""The part of a pocket's rim that is always surface; the rest may merge with the frame, or be cut square."""
SLACKS_PX = (3.0, 8.0)
"""How far a pocket may be from where the other three put it: if the outline is true, and if it is only rough."""
LEAST_POCKETS = 0.2
"""The mean score of four pockets, below which they are not worth weighing."""
MOST_WEIGHED = 40
PATTERN_PX = 320
FULL_INK = 0.15
"""In log levels. Darker print counts no more."""
BLANK_SYMMETRY = 0.3
"""Added to the symmetry, since a worn board has hardly any pattern left."""
SAME_SURFACE = 0.07
"""In log levels, how near the colour beyond the pockets must be to that within them to be more of the surface."""
STATIONS = np.linspace(-0.7, 0.7, 15)
OPEN_COST = 0.7
"""The share of its merit that a board loses if no frame shows. Not all, since one may be of the surface's own wood."""
FRAMED = 0.25
"""A board that is open on more of the way round than this has to show a pattern."""
LINED = 0.14
"""In log levels. Grain and powder come to half of this."""
LEAST_MERIT = 0.13
RIVAL_MERIT, MOST_RIVALS = 0.7, 3


@dataclass(frozen=True)
class PocketSighting:
    pockets_px: Floats
    """Clockwise from the top left."""
    pocket_share: float
    """A pocket's radius over the distance between neighbours."""
    scores: Floats

    @property
    def side_px(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.pockets_px.astype(np.float32))))


def find_board(bgr: Image) -> list[PocketSighting]:
    """The best sighting and any close rivals that lie elsewhere, best first. Empty if no board shows."""
    scale = min(1.0, WORK_PX / max(bgr.shape))
    small = cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    textured = with_texture(small)
    sightings = [sighting for outline in outlines(small) for sighting in _sightings(textured, outline)]
    sightings = _distinct(sorted(sightings, key=lambda sighting: -sighting.scores.sum()))[:MOST_WEIGHED]
    merits = np.array([_merit(small, sighting) for sighting in sightings])
    if merits.max(initial=0) < LEAST_MERIT:
        return []
    rivals = [sightings[i] for i in np.argsort(-merits) if merits[i] > RIVAL_MERIT * merits.max()]
    return [
        replace(each, pockets_px=(each.pockets_px + 0.5) / scale - 0.5)
        for each in _distinct(rivals, 0.04)[:MOST_RIVALS]
    ]


def _sightings(textured: Image, outline_px: Floats) -> Iterator[PocketSighting]:
    to_picture = _homography((VIEW_PX - 1) / 2 + CORNERS * OUTLINE_PX / 2, outline_px)
    view = cv2.pyrDown(_warped(textured, to_picture @ np.diag((0.5, 0.5, 1)), 2 * VIEW_PX))
    arcs = corner_arcs(view, CORNER_PX, POCKET_RADII_PX, INNER_ARC_DEGREES)
    for slack in SLACKS_PX:
        found = [
            PocketSighting(cv2.perspectiveTransform(holes.centres[None], to_picture)[0], holes.share, holes.scores)
            for holes in matching_holes(arcs, VIEW_PX, slack)
            if holes.scores.mean() > LEAST_POCKETS
        ]
        yield from _distinct(found, 0.03)[:3]


def _distinct(sightings: Sequence[PocketSighting], share: float = 0.008) -> list[PocketSighting]:
    kept: list[PocketSighting] = []
    for each in sightings:
        if all(np.abs(each.pockets_px - other.pockets_px).max() > share * each.side_px for other in kept):
            kept.append(each)
    return kept


def _merit(bgr: Image, sighting: PocketSighting) -> float:
    """Good pockets, where the surface ends, about a symmetrical pattern."""
    open_sides = float(_surface_beyond(bgr, sighting, STATIONS).mean())
    # A puck near a corner looks like a pocket, but has more of the surface behind it.
    ends = _surface_beyond(bgr, sighting, np.array((1.0, -1.0)))
    afloat = ends[:, 0] | np.roll(ends[:, 1], 1)
    pockets = np.mean(sighting.scores * (1 - OPEN_COST * (1 - open_sides) * afloat))
    to_picture = _homography((CORNERS + 1) * (PATTERN_PX - 1) / 2, sighting.pockets_px)
    pattern = symmetry(_warped(bgr, to_picture, PATTERN_PX)) + BLANK_SYMMETRY * max(1 - open_sides / FRAMED, 0)
    return float(pockets * pattern * (1 - OPEN_COST * open_sides) / (1 + (_lining(bgr, sighting) / LINED) ** 4))


def _strips(bgr: Image, sighting: PocketSighting, along: Floats, outward: Floats) -> Image:
    """Log levels by side, station and distance from the middle, in units that put the pockets at 1.

    The sides are north, east, south and west, and each starts at the pocket of its own number, at 1 along it.
    """
    points = np.concatenate([(-along[:, None] - 1j * outward) * 1j**side for side in range(4)])
    px = cv2.perspectiveTransform(np.dstack([points.real, points.imag]), _homography(CORNERS, sighting.pockets_px))
    colours = cv2.remap(bgr, px.astype(np.float32), None, cv2.INTER_LINEAR)
    return np.asarray(np.log(colours + np.float32(20)).reshape(4, len(along), len(outward), 3))


def _surface_beyond(bgr: Image, sighting: PocketSighting, along: Floats) -> Flags:
    """By side and station, whether the surface goes on where the frame should be."""
    beyond = 1 + 2 * sighting.pocket_share + np.array((0.04, 0.06, 0.08))
    within = _strips(bgr, sighting, np.clip(along, -0.86, 0.86), np.array((0.86, 0.9))).mean(2, keepdims=True)
    gaps = _strips(bgr, sighting, along, beyond) - within
    return np.asarray((np.hypot(gaps.std(-1), gaps.mean(-1) / 3) < SAME_SURFACE).all(-1))


def _lining(bgr: Image, sighting: PocketSighting) -> float:
    """How dark a line runs close along two sides or more, as between base circles. Between pockets it is bare."""
    tones = _strips(bgr, sighting, STATIONS, np.linspace(0.86, 1.08, 45))[..., 1].copy()
    ink = cv2.morphologyEx(tones.reshape(-1, 45), cv2.MORPH_BLACKHAT, np.ones((1, 9), np.uint8))
    return float(np.sort(np.median(ink[:, 6:-9].max(1).reshape(4, -1), 1))[2])


def _ink(view: Image) -> Image:
    tones = np.log(view[..., 1] + np.float32(20))
    return np.asarray(np.minimum(cv2.morphologyEx(tones, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8)), FULL_INK))


def symmetry(view: Image) -> float:
    """How well the marks inside a square view agree with themselves a quarter turn on, from -1 to 1."""
    ink, margin = _ink(view), len(view) // 16
    ink = cv2.pyrDown(ink[margin:-margin, margin:-margin])
    marks = cv2.GaussianBlur(ink, (0, 0), 1.2) - cv2.blur(ink, (17, 17))
    marks -= marks.mean()
    return float((marks * np.rot90(marks)).sum() / (np.square(marks).sum() + 1e-9))


def _homography(source: Floats, target: Floats) -> Floats:
    return np.asarray(cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32)), np.float64)


def _warped(image: Image, to_picture: Floats, side_px: int) -> Image:
    return cv2.warpPerspective(image, to_picture, (side_px, side_px), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
