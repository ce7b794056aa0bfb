"""The striker between shots: noticing that it has been placed, and watching it until it goes."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.boards.models import PuckPoolBoard
from common.arrays import Image
from vision.observation import SIDES, Side
from vision.puckpool.discs.disc import Disc, gap
from vision.puckpool.discs.finder import POSSIBLE, DiscFinder, box_about
from vision.puckpool.discs.network import Box
from vision.puckpool.drivelines import STRAY_MM, Seat, placement_of
from vision.puckpool.shots.cushions import point
from vision.puckpool.shots.smears import DiscColour, sight
from vision.puckpool.spots import SAME_PLACE_MM, Spots, box_of
from vision.scene.foreground import HALO_PX, Foreground
from vision.scene.hands import Hands
from vision.scene.masks import dilated, outlines_of
from vision.scene.top_view import PIXEL_MM, share, to_px
from vision.sources.frame import Frame

SEARCH_EVERY_S = 0.09
COMB_EVERY_S = 0.5
"""A still patch that has not the striker's colour is mostly a hand, but may be the striker in its shadow."""
CORE_SHARE = 0.55
"""So much of the striker's width must be new to the board and still: fingers may hide the rest."""
GLIMPSE_MM = 12.0


@dataclass(frozen=True)
class Lie:
    """The striker at rest, with the last frame that showed it there."""

    disc: Disc
    frame: Frame
    placed: bool
    """Whether a hand put it there, rather than a shot."""


class StrikerWatch:
    def __init__(self, board: PuckPoolBoard, finder: DiscFinder, hands: Hands) -> None:
        self.lie: Lie | None = None
        self._board, self._finder, self._hands = board, finder, hands
        self.ready: Side | None = None
        """The side on whose drivelines the striker has been placed."""
        self._spot: Spots | None = None
        self._steady_frame: Frame | None = None
        self._searched_t = self._combed_t = -np.inf
        width = round(CORE_SHARE * board.striker.diameter / PIXEL_MM)
        self._core = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width | 1, width | 1))
        self._bands: Image | None = None

    @property
    def in_place(self) -> bool:
        return self._spot is not None and bool(self._spot.in_place[0])

    def rest(self, disc: Disc | None, foreground: Foreground, placed: bool) -> None:
        """Take the striker as lying there, or as off the surface."""
        if disc and self.lie and gap(disc, self.lie.disc) < SAME_PLACE_MM:
            placed = self.lie.placed
        self.lie = Lie(disc, foreground.frame, placed) if disc else None
        placement = disc and placement_of(self._board, self._hands.seats, (disc.x, disc.y), disc.radius, disc.sigma)
        self.ready = placement.side if placement and placed else None
        self._spot = Spots([disc], foreground.view, foreground.plate, foreground.t) if disc else None
        self._steady_frame = foreground.frame

    def has_left(self, foreground: Foreground) -> bool:
        return self._spot is not None and self.in_place and not self._spot.in_place_at(foreground)[0]

    def update(self, foreground: Foreground) -> bool:
        """Whether the striker has just left its place, or been covered."""
        was_in_place = self.in_place
        if self._spot is not None and self.lie is not None:
            self._spot.update(foreground)
            if self.in_place:
                self._steady_frame, self.lie = self.lie.frame, replace(self.lie, frame=foreground.frame)
        return was_in_place and not self.in_place

    def measured(self, lie: Lie) -> Lie:
        """The lie as it was just before the flick. In the very last frame the striker may have begun to blur."""
        frame = self._steady_frame or lie.frame
        found = self._finder.find(frame.bgr, [box_about(lie.disc.x, lie.disc.y, GLIMPSE_MM)], POSSIBLE)
        return replace(lie, disc=next((disc for disc in found if disc.kind == "striker"), lie.disc))

    def search(self, foreground: Foreground, before: Foreground, look: DiscColour | None) -> Disc | None:
        """The striker, if it has come to lie still near any drivelines, however close the hand is."""
        if self.in_place or foreground.t - self._searched_t < SEARCH_EVERY_S:
            return None
        if self._bands is None:
            self._bands = _bands(self._board, foreground.new.shape)
        if not cv2.hasNonZero(cv2.min(foreground.new, self._bands)):
            return None
        still = cv2.subtract(foreground.new, dilated(foreground.moved_since(before)))
        cores = cv2.erode(still, self._core) & self._bands
        outlines = outlines_of(cores)
        if not outlines:
            return None
        self._searched_t = foreground.t
        glimpse = look and _glimpse(foreground, look, cores)
        if look and not glimpse and foreground.t - self._combed_t < COMB_EVERY_S:
            return None
        self._combed_t = self._combed_t if glimpse else foreground.t
        boxes = [glimpse] if glimpse else [box_of(outline, 3) for outline in outlines]
        found = self._finder.find(foreground.frame.bgr, boxes)
        return next((disc for disc in found if disc.kind == "striker"), None)


def _bands(board: PuckPoolBoard, shape: tuple[int, ...]) -> Image:
    """Where the centre of a striker that is about to be played can be."""
    bands = np.zeros(shape, np.uint8)
    for seat in (Seat(board, side) for side in SIDES):
        end = board.drivelines.blue_dot - STRAY_MM
        corners = [
            seat.point(end, seat.middle_depth - STRAY_MM),
            seat.point(seat.width - end, seat.middle_depth + STRAY_MM),
        ]
        one, opposite = np.rint(to_px(corners)).astype(int).tolist()
        cv2.rectangle(bands, one, opposite, (255,), cv2.FILLED)
    return bands


def _glimpse(foreground: Foreground, look: DiscColour, cores: Image) -> Box | None:
    """Where a patch of the striker's colour lies still."""
    for x, y in (point(seen.at) for seen in sight(foreground, {"striker": look}, None, dilated(cores, HALO_PX))):
        if share(cores, (x, y), look.radius):
            return box_about(x, y, GLIMPSE_MM)
    return None
