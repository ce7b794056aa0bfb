"""A frame with a correction that is worked out only if someone looks at it."""

from abc import ABC, abstractmethod
from functools import cached_property

from common.arrays import Floats, Image
from vision.sources.frame import Frame


class CorrectedFrame(Frame, ABC):
    """Its planes keep the filmed frame's levels, so that nothing jumps when a correction sets in."""

    def __init__(self, filmed: Frame) -> None:
        self.filmed, self.t, self.index = filmed, filmed.t, filmed.index

    @property
    def size(self) -> tuple[int, int]:
        return self.filmed.size

    @property
    def yuv_to_bgr(self) -> Floats:
        return self.filmed.yuv_to_bgr

    @cached_property
    def bgr(self) -> Image:
        return self.corrected_bgr()

    @cached_property
    def grey(self) -> Image:
        return self.corrected_plane(0)

    @cached_property
    def planes(self) -> tuple[Image, Image, Image]:
        return self.grey, self.corrected_plane(1), self.corrected_plane(2)

    @abstractmethod
    def corrected_bgr(self) -> Image: ...

    @abstractmethod
    def corrected_plane(self, index: int) -> Image: ...
