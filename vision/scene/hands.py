"""Hands over the board, with their shadows, and the side from which each one reaches."""

from collections.abc import Sequence

import cv2
import numpy as np

from common.arrays import Image
from vision.observation import SIDES, Side
from vision.scene.masks import dilated, filled, outlines_of
from vision.scene.top_view import BORDER_PX, PIXEL_MM

HAND_MM2 = 8000.0
"""Less than a hand, and more than the knot of pucks that leaves the rack at the break."""
ENTERING_MM2 = 2600.0
"""Fingers coming over the frame are larger than a disc that flies over it."""
BY_FRAME_MM2 = 5000.0
"""A hand that matches the frame does not show on it. What is left is still more than three discs."""
ARM_GAP_MM = 170.0
"""A wrist can match the wood for so long. What lies further than this from the frame has no arm: it is the rack."""


def side_of(number: int) -> Side | None:
    return SIDES[number - 1] if number else None


class Hands:
    def __init__(self, seats: Sequence[Side] = SIDES) -> None:
        self.seats = seats
        self._last: Image | None = None

    def find(self, new: Image, discs: Image) -> Image:
        """A picture in which each hand's pixels hold its side's place in `SIDES`, counted from 1."""
        cover = np.zeros_like(new)
        for outline in outlines_of(dilated(new)):
            if cv2.contourArea(outline) * PIXEL_MM**2 < ENTERING_MM2:
                continue
            gaps = _gaps_to_edges(outline, new.shape)
            if min(gaps.values()) > BORDER_PX + ARM_GAP_MM / PIXEL_MM:
                continue
            shape = filled([outline], new.shape)
            if cv2.countNonZero(cv2.subtract(cv2.min(shape, new), discs)) * PIXEL_MM**2 >= self._least_mm2(
                shape, min(gaps.values())
            ):
                cover |= shape & self._side_number(shape, gaps)
        self._last = cover
        return cover

    def _least_mm2(self, shape: Image, gap_px: int) -> float:
        if gap_px > BORDER_PX:
            return HAND_MM2
        was_hand = self._last is not None and cv2.hasNonZero(cv2.min(shape, self._last))
        return ENTERING_MM2 if was_hand or gap_px < BORDER_PX / 2 else BY_FRAME_MM2

    def _side_number(self, shape: Image, gaps: dict[Side, int]) -> int:
        """A hand that has not come over exactly one player's edge keeps the side that it had."""
        if sum(gaps[side] == 0 for side in self.seats) != 1 and self._last is not None:
            before = np.bincount(self._last[shape > 0], minlength=2)[1:]
            if before.any():
                return int(before.argmax()) + 1
        return SIDES.index(min(self.seats, key=gaps.__getitem__)) + 1


def _gaps_to_edges(outline: Image, shape: tuple[int, ...]) -> dict[Side, int]:
    left, top, width, height = cv2.boundingRect(outline)
    return {"south": shape[0] - top - height, "west": left, "north": top, "east": shape[1] - left - width}
