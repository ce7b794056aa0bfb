"""Where a disc went that is no longer on the surface: down a pocket, over the frame, or under another disc."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from calibration.boards.models import PuckPoolBoard
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.observations import Exit
from vision.puckpool.shots.cushions import beside, place, point, unit
from vision.puckpool.shots.tracks import CRAWL_MM_S, Track
from vision.scene.background import Foreground
from vision.scene.top_view import share

FILLED_SHARE = 0.06
"""A disc down in a pocket may show as no more than a sliver."""
NEAR_POCKET_MM = 20.0
"""How far wide of a pocket a disc's last heading can be, as measured, when it does go in."""
FRAMES_AHEAD = 2.0
"""A disc is lost to view this many frames before it drops, at the most."""
FOUND_MM = 12.0
SCRAP_MM = 45.0
"""A track that came from nowhere and went no further than this may be a fingertip, or noise."""
SCRAP_DOUBT_MM = 1000.0
BLINK_S = 0.17
"""A faint puck at rest is not sighted in every frame."""


@dataclass(frozen=True)
class Fate:
    """With no exit, the disc is still on the surface at `at`."""

    at: complex
    exit: Exit | None
    doubt_mm: float
    """Ranks the tracks when more of them broke off than discs are missing."""
    track: Track | None = None


class Exits:
    def __init__(
        self, board: PuckPoolBoard, foreground: Foreground, resting: Sequence[Disc], frame_s: float, last_t: float
    ) -> None:
        self._size, self._radius = board.size, board.pockets.diameter / 2
        self._pockets = [complex(*centre) for centre in board.pockets.centres]
        self._filled = [at for at in self._pockets if _is_filled(foreground, at, self._radius)]
        self._covered = [
            at for at in self._pockets if share(foreground.cover, point(at), self._radius + NEAR_POCKET_MM)
        ]
        self._resting, self._frame_s, self._last_t = resting, frame_s, last_t

    def of(self, kind: Kind, missing: int, tracks: Sequence[Track]) -> list[Fate]:
        """The fates of that many discs of one kind."""
        broken = [track for track in tracks if track.kind == kind and not self._ends_at_rest(track)]
        fates = sorted(map(self._fate, broken), key=lambda fate: fate.doubt_mm)[:missing]
        pocket = (self._filled or self._pockets)[0]
        return fates + [Fate(pocket, self._sunk(kind, pocket, sure=False), math.inf)] * (missing - len(fates))

    def _ends_at_rest(self, track: Track) -> bool:
        return any(disc.kind == track.kind and abs(place(disc) - track.last.at) < FOUND_MM for disc in self._resting)

    def _fate(self, track: Track) -> Fate:
        kind, last = track.kind, track.last.at
        slide = track.expected(track.last.t + FRAMES_AHEAD * self._frame_s)
        route = [last, *slide.rebounds, slide.at]
        wide, pocket = min(((self._wide_of(at, route), at) for at in self._pockets), key=lambda pair: pair[0])
        if self._is_scrap(track) and pocket not in self._filled:
            return Fate(pocket, self._sunk(kind, pocket, sure=False), SCRAP_DOUBT_MM + wide, track)
        if abs(last - pocket) > self._radius + NEAR_POCKET_MM and track.cushions.gap(last) < -track.cushions.radius:
            return Fate(last, Exit(kind, point(last), None, sure=True), NEAR_POCKET_MM / 2, track)
        if wide < NEAR_POCKET_MM:
            sure = (wide < 0 and pocket not in self._covered) or pocket in self._filled
            return Fate(pocket, self._sunk(kind, pocket, sure), wide - NEAR_POCKET_MM * sure, track)
        if abs(track.velocities[-1]) < CRAWL_MM_S and (self._lies_under_another(track) or self._lies_in_view(track)):
            return Fate(last, None, NEAR_POCKET_MM, track)
        if self._filled:
            pocket = min(self._filled, key=lambda at: self._wide_of(at, route))
        elif slide.rebounds:
            return Fate(slide.rebounds[0], Exit(kind, point(slide.rebounds[0]), None, sure=False), wide, track)
        return Fate(pocket, self._sunk(kind, pocket, sure=False), self._wide_of(pocket, route), track)

    def _is_scrap(self, track: Track) -> bool:
        far = any(abs(seen.at - track.sightings[0].at) > SCRAP_MM for seen in track.sightings)
        return track.stray and not far and not self._lies_in_view(track)

    def _lies_under_another(self, track: Track) -> bool:
        return any(abs(place(disc) - track.last.at) < 1.5 * disc.radius for disc in self._resting)

    def _lies_in_view(self, track: Track) -> bool:
        """Whether it slid to a stop and shows there still, though its rim was too faint to be found."""
        return self._last_t - track.last.t < BLINK_S and abs(track.last.at - track.sightings[0].at) > FOUND_MM

    def _wide_of(self, pocket: complex, route: Sequence[complex]) -> float:
        gaps = (beside(pocket, start, unit(end - start), abs(end - start))[1] for start, end in pairwise(route))
        return float(min(gaps)) - self._radius

    def _sunk(self, kind: Kind, pocket: complex, sure: bool) -> Exit:
        down = "south" if pocket.imag > self._size[1] / 2 else "north"
        across = "east" if pocket.real > self._size[0] / 2 else "west"
        return Exit(kind, point(pocket), f"{down}-{across}", sure)


def _is_filled(foreground: Foreground, pocket: complex, radius: float) -> bool:
    return (
        share(foreground.changed, point(pocket), radius) > FILLED_SHARE > share(foreground.cover, point(pocket), radius)
    )
