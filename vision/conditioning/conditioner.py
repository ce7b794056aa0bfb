"""All the corrections, in their order. A clean video passes through unchanged."""

from collections.abc import Callable, Sequence
from typing import Protocol

from common.shapes import Point
from vision.conditioning.bands import BandFilter
from vision.conditioning.flashes import FlashFilter
from vision.conditioning.overlays import ClockFilter
from vision.conditioning.repeats import RepeatFilter
from vision.conditioning.white_balance import WhiteBalance
from vision.sources.frame import Frame


class Stage(Protocol):
    """A stage may hold frames back until it knows what they are. It never reorders them."""

    @property
    def note(self) -> str | None:
        """What the user should be told, once the stage has had work to do."""

    def feed(self, frame: Frame) -> Sequence[Frame]: ...

    def flush(self) -> Sequence[Frame]: ...


class Conditioner:
    def __init__(
        self,
        reference: Frame | None = None,
        patient: bool = False,
        on_board: Callable[[Point], bool] = lambda px: False,
    ) -> None:
        """Colours are kept as in the `reference`, or else the first frame.

        Only a `patient` caller, with nobody waiting, has the first frame or a possible freeze held back.
        """
        self.clocks = ClockFilter(on_board)
        self._stages: tuple[Stage, ...] = (
            FlashFilter(),
            self.clocks,
            RepeatFilter(patient),
            WhiteBalance(reference),
            BandFilter(patient),
        )

    @property
    def notes(self) -> list[str]:
        return [stage.note for stage in self._stages if stage.note]

    @property
    def faults(self) -> list[str]:
        """The notes on what could not be wholly undone."""
        return [self.clocks.note] if self.clocks.note else []

    def feed(self, frame: Frame) -> list[Frame]:
        frames = [frame]
        for stage in self._stages:
            frames = [passed for each in frames for passed in stage.feed(each)]
        return frames

    def flush(self) -> list[Frame]:
        frames: list[Frame] = []
        for stage in self._stages:
            frames = [*(passed for each in frames for passed in stage.feed(each)), *stage.flush()]
        return frames
