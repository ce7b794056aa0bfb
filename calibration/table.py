"""A board under one camera."""

from dataclasses import dataclass
from typing import Generic

from numpy.typing import ArrayLike

from calibration.board_files import B_co, Design
from calibration.camera import Camera


@dataclass(frozen=True)
class Table(Generic[B_co]):
    design: Design[B_co]
    camera: Camera
    warnings: tuple[str, ...] = ()

    @property
    def board(self) -> B_co:
        return self.design.board

    def sigma_mm(self, xy_mm: ArrayLike, height_mm: float = 0.0, detector_px: float = 0.0) -> float:
        """One standard deviation of a point measured at that height: the fit's, the height's and the detector's."""
        return detector_px * self.camera.mm_per_px(xy_mm, height_mm)
