"""Where a disc went that is no longer to be seen: down a pocket, over the frame, or under a hand or another disc."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from calibration.boards.models import PuckPoolBoard
from vision.pieces.sliding import CRAWL_MM_S, LONGEST_UNSEEN_S
from vision.puckpool.discs.disc import Kind
from vision.puckpool.observations import Exit
from vision.puckpool.shots.cushions import beside, place, point, unit
from vision.puckpool.shots.tracks import LOST_MM, SLACK_MM, Track
from vision.puckpool.survey import Survey
from vision.scene.foreground import CHANNEL_WEIGHTS, Foreground
from vision.scene.top_view import INSIDE, PIXEL_MM, patch, share

FILLED_SHARE = 0.08
"""A disc down in a pocket may show as no more than a sliver."""
DIM_SHARE = 0.6
"""A pocket is dark, so what lies in it stands out by less than a change on the surface does."""
NEAR_POCKET_MM = 20.0
"""How far wide of a pocket a disc's last heading can be, as measured, when it does go in."""


@dataclass(frozen=True)
class Fate:
    """With no exit, the disc is still on the surface: at `at`, or else somewhere under a hand."""

    at: complex | None
    exit: Exit | None
    doubt_mm: float
    """Ranks the tracks when more of them broke off than discs are missing."""
    track: Track | None = None

    @property
    def settled(self) -> bool:
        return self.exit.sure if self.exit else self.at is not None


def pocket_exit(board: PuckPoolBoard, kind: Kind, pocket: complex, sure: bool) -> Exit:
    down = "south" if pocket.imag > board.size[1] / 2 else "north"
    across = "east" if pocket.real > board.size[0] / 2 else "west"
    return Exit(kind, point(pocket), f"{down}-{across}", sure)


def filled_pockets(board: PuckPoolBoard, before: Foreground, now: Foreground) -> list[complex]:
    """Those that look different. Players empty them between shots, so the last rest serves only as a second best."""
    filled, radius = [], board.pockets.diameter / 2 - 2 * PIXEL_MM
    for centre in board.pockets.centres:
        if not share(now.cover, centre, radius):
            then = now.rest if share(before.cover, centre, radius) else before.view
            hole = patch(then.shape, centre, radius)
            change = cv2.blur(cv2.subtract(now.view, then, dtype=cv2.CV_16S), (3, 3))[hole]
            levels = np.abs(change) @ CHANNEL_WEIGHTS
            if np.mean(levels > DIM_SHARE * now.threshold) > FILLED_SHARE:
                filled.append(complex(*centre))
    return filled


class Exits:
    """An exit is sure when no other reading is left: nothing hides the disc, and its track or the pocket agrees."""

    def __init__(self, board: PuckPoolBoard, survey: Survey, filled: Sequence[complex], last_t: float) -> None:
        self._board, self._survey, self._filled, self._last_t = board, survey, filled, last_t
        self._radius, self._pockets = board.pockets.diameter / 2, [complex(*at) for at in board.pockets.centres]
        self._resting = [*survey.pucks, *filter(None, [survey.striker])]
        self.blind = np.count_nonzero(survey.blind[INSIDE]) * PIXEL_MM**2 > board.puck.diameter**2

    def of(self, kind: Kind, missing: int, tracks: Sequence[Track]) -> list[Fate]:
        """The fates of that many discs of one kind."""
        if not missing:
            return []
        broken = [track for track in tracks if track.kind == kind and not self._ends_at_rest(track)]
        fates = [*map(self._fate, broken), *[self._untracked(kind)] * missing]
        return sorted(fates, key=lambda fate: (not fate.settled, fate.doubt_mm))[:missing]

    def _ends_at_rest(self, track: Track) -> bool:
        return any(disc.kind == track.kind and abs(place(disc) - track.last.at) < SLACK_MM for disc in self._resting)

    def _untracked(self, kind: Kind) -> Fate:
        if self.blind and not self._filled:
            return Fate(None, None, math.inf)
        return self._sunk(kind, [*self._filled, *self._pockets][0], bool(self._filled) and not self.blind, math.inf)

    def _fate(self, track: Track) -> Fate:
        kind, last, cushions = track.kind, track.last.at, track.cushions
        run = max(abs(seen.at - track.sightings[0].at) for seen in track.sightings)
        slide = track.expected(math.inf)
        route = [last, *slide.rebounds[:1], *([] if slide.rebounds else [slide.at])]
        wide, pocket = min(((self._wide_of(at, route), at) for at in self._pockets), key=lambda pair: pair[0])
        crawls = abs(track.velocities[-1]) < CRAWL_MM_S
        lies_in_view = crawls and self._last_t - track.last.t < LONGEST_UNSEEN_S and run > SLACK_MM
        if track.stray and run < LOST_MM and pocket not in self._filled and not lies_in_view:
            return self._untracked(kind)  # It may be a fingertip, or noise.
        if abs(last - pocket) > self._radius + NEAR_POCKET_MM and cushions.gap(last) < -cushions.radius:
            return Fate(last, Exit(kind, point(last), None, sure=True), NEAR_POCKET_MM / 2, track)
        hides = self.blind and any(share(self._survey.blind, point(at), LOST_MM / 2) for at in (*route, slide.at))
        if wide < NEAR_POCKET_MM * (not crawls or pocket in self._filled or not lies_in_view):
            sure = (pocket in self._filled and wide < 0) or not (hides or (self.blind and wide > 0))
            return self._sunk(kind, pocket, sure, wide, track)
        if crawls and (lies_in_view or any(abs(place(disc) - last) < 1.5 * disc.radius for disc in self._resting)):
            return Fate(last, None, NEAR_POCKET_MM, track)
        if hides:
            return Fate(None, None, wide, track)
        if self._filled:
            pocket = min(self._filled, key=lambda at: self._wide_of(at, route))
            return self._sunk(kind, pocket, not self.blind, self._wide_of(pocket, route), track)
        if cushions.gap(track.expected(track.last.t + LONGEST_UNSEEN_S).at) < LOST_MM and slide.rebounds:
            return Fate(route[-1], Exit(kind, point(route[-1]), None, sure=False), wide, track)
        return Fate(None, None, wide, track) if self.blind else self._sunk(kind, pocket, False, wide, track)

    def _wide_of(self, pocket: complex, route: Sequence[complex]) -> float:
        gaps = (beside(pocket, start, unit(end - start), abs(end - start))[1] for start, end in pairwise(route))
        return float(min(gaps)) - self._radius

    def _sunk(self, kind: Kind, pocket: complex, sure: bool, doubt_mm: float, track: Track | None = None) -> Fate:
        """Something unknown on the surface may be the missing disc, unless that was followed into the pocket."""
        sure &= not self._survey.stray or (pocket in self._filled and doubt_mm < 0)
        return Fate(pocket, pocket_exit(self._board, kind, pocket, sure), doubt_mm, track)
