"""Dropping a few frames that are nothing like their neighbours: blank, garbled, or lit by a flash."""

import cv2

from vision.sources.frame import Frame

JUMP_LEVELS = 14
"""The mean change of the whole picture in one frame. An arm sweeping across it makes about a third of this."""
BLANK_LEVELS = 2
LONGEST_FLASH_S = 0.25
RETURN_SHARE = 1 / 3


class FlashFilter:
    """Frames after a jump are held. They are dropped if the earlier picture comes back, and else let through."""

    def __init__(self) -> None:
        self._dropped = 0
        self._shown: Frame | None = None
        self._held: list[Frame] = []

    @property
    def note(self) -> str | None:
        return f"{self._dropped} blank or flashed frames were left out" if self._dropped else None

    def feed(self, frame: Frame) -> list[Frame]:
        if self._shown:
            if self._is_like(frame, self._shown):
                self._dropped, self._held = self._dropped + len(self._held), []
            elif 0 <= frame.t - self._shown.t <= LONGEST_FLASH_S:
                self._held.append(frame)
                return []
        self._shown = frame
        return [*self.flush(), frame]

    def flush(self) -> list[Frame]:
        held, self._held = self._held, []
        return held

    def _is_like(self, frame: Frame, shown: Frame) -> bool:
        if self._held:
            return _change(frame, shown) < RETURN_SHARE * _change(self._held[0], shown)
        change = _change(frame, shown)
        return change < BLANK_LEVELS or (
            change < JUMP_LEVELS and cv2.meanStdDev(frame.thumbnail)[1].item() > BLANK_LEVELS
        )


def _change(one: Frame, other: Frame) -> float:
    return cv2.norm(one.thumbnail, other.thumbnail, cv2.NORM_L1) / one.thumbnail.size
