"""Searching a whole picture for a carrom-style board: four like pockets about a pattern that is the same each way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Floats, Image
from calibration.carrom.outlines import outlines
from calibration.carrom.pockets import CORNERS, corner_arcs, matching_holes, with_texture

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
LEAST_MERIT = 0.14


@dataclass(frozen=True)
class Sighting:
    pockets_px: Floats
    """Clockwise from the top left."""
    pocket_share: float
    """A pocket's radius over the distance between neighbours."""
    scores: Floats

    @property
    def side_px(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.pockets_px.astype(np.float32))))


def find_board(bgr: Image) -> Sighting | None:
    scale = min(1.0, WORK_PX / max(bgr.shape))
    small = cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    textured = with_texture(small)
    sightings = [sighting for outline in outlines(small) for sighting in _sightings(textured, outline)]
    sightings = _distinct(sorted(sightings, key=lambda sighting: -sighting.scores.sum()))[:MOST_WEIGHED]
    merits = [_merit(small, sighting) for sighting in sightings]
    if max(merits, default=0) < LEAST_MERIT:
        return None
    best = sightings[int(np.argmax(merits))]
    return replace(best, pockets_px=(best.pockets_px + 0.5) / scale - 0.5)


def _sightings(textured: Image, outline_px: Floats) -> Iterator[Sighting]:
    to_picture = _homography((VIEW_PX - 1) / 2 + CORNERS * OUTLINE_PX / 2, outline_px)
    view = cv2.pyrDown(_warped(textured, to_picture @ np.diag((0.5, 0.5, 1)), 2 * VIEW_PX))
    arcs = corner_arcs(view, CORNER_PX, POCKET_RADII_PX, INNER_ARC_DEGREES)
    for slack in SLACKS_PX:
        found = [
            Sighting(cv2.perspectiveTransform(holes.centres[None], to_picture)[0], holes.share, holes.scores)
            for holes in matching_holes(arcs, VIEW_PX, slack)
            if holes.scores.mean() > LEAST_POCKETS
        ]
        yield from _distinct(found, 0.03)[:3]


def _distinct(sightings: Sequence[Sighting], share: float = 0.008) -> list[Sighting]:
    kept: list[Sighting] = []
    for each in sightings:
        if all(np.abs(each.pockets_px - other.pockets_px).max() > share * each.side_px for other in kept):
            kept.append(each)
    return kept


def _merit(bgr: Image, sighting: Sighting) -> float:
    """Good pockets about a symmetrical pattern, where the surface ends. Base circles fail the last, and have lines between."""
    to_picture = _homography((CORNERS + 1) * (PATTERN_PX - 1) / 2, sighting.pockets_px)
    view = _warped(bgr, to_picture, PATTERN_PX)
    if _lines_between_pockets(view):
        return 0.0
    return float(sighting.scores.mean() * (symmetry(view) + BLANK_SYMMETRY) * (1 - _surface_beyond(bgr, sighting) ** 2))


def _ink(view: Image) -> Image:
    tones = np.log(view[..., 1] + np.float32(20))
    return np.asarray(np.minimum(cv2.morphologyEx(tones, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8)), FULL_INK))


def _lines_between_pockets(view: Image) -> bool:
    """Whether a line runs close along every side, as between base circles. Between pockets the surface is bare."""
    ink, side = _ink(view), len(view)
    strips = [np.rot90(ink, turn)[: side // 16, side // 4 : -side // 4] for turn in range(4)]
    inks = sorted(np.median(cv2.dilate(strip.copy(), np.ones((5, 1), np.uint8)), 1)[3:].max() for strip in strips)
    return bool(inks[1] > FULL_INK / 2 and inks[0] > FULL_INK / 3)


def symmetry(view: Image) -> float:
    """How well the marks inside a square view agree with themselves a quarter turn on, from -1 to 1."""
    ink, margin = _ink(view), len(view) // 16
    ink = cv2.pyrDown(ink[margin:-margin, margin:-margin])
    marks = cv2.GaussianBlur(ink, (0, 0), 1.2) - cv2.blur(ink, (17, 17))
    marks -= marks.mean()
    return float((marks * np.rot90(marks)).sum() / (np.square(marks).sum() + 1e-9))


def _surface_beyond(bgr: Image, sighting: Sighting) -> float:
    """The share of the way round on which the same surface goes on, unbroken, beyond the pockets."""
    edge = 1 + 2 * sighting.pocket_share
    across, along = np.meshgrid([0.8, *(edge + np.linspace(0.03, 0.2, 12))], np.linspace(-0.7, 0.7, 15))
    sides = np.concatenate([(along + 1j * across) * 1j**turn for turn in range(4)])
    px = cv2.perspectiveTransform(np.dstack([sides.real, sides.imag]), _homography(CORNERS, sighting.pockets_px))
    colours = cv2.remap(bgr, *px.astype(np.float32).transpose(2, 0, 1), cv2.INTER_LINEAR)
    tones = np.log(colours + 20.0)
    gaps = tones[:, 1:] - tones[:, :1]
    same = np.hypot(gaps.std(-1), gaps.mean(-1) / 3) < SAME_SURFACE
    return float((same.mean(1) > 0.8).mean())


def _homography(source: Floats, target: Floats) -> Floats:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def _warped(image: Image, to_picture: Floats, side_px: int) -> Image:
    return cv2.warpPerspective(image, to_picture, (side_px, side_px), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
