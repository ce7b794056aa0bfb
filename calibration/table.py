"""A board under one camera."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic

import numpy as np
from numpy.typing import ArrayLike

from calibration.boards.files import B_co, Design
from calibration.camera import adjustment
from calibration.camera.fitting import Fit, Height, with_height
from calibration.camera.model import Camera
from common.arrays import Floats
from common.errors import CalibrationError

SURFACE_SIGMA_MM = 0.05
"""What no fit can show: paint is not quite where its picture has it, and no board is quite flat."""
SIDES = ("bottom", "left", "top", "right")
"""Where south lies in the camera's picture after each quarter turn."""


@dataclass(frozen=True)
class Table(Generic[B_co]):
    design: Design[B_co]
    camera: Camera
    warnings: tuple[str, ...] = ()
    covariance: tuple[tuple[float, ...], ...] | None = None
    """The camera's, as in `Fit`. None for a camera that is known exactly."""
    snapshot: bytes | None = None
    """Where the design has no picture, the surface as it was calibrated: what a later knock is measured against."""

    @classmethod
    def of_fit(cls, design: Design[B_co], fit: Fit, warnings: tuple[str, ...] = ()) -> "Table[B_co]":
        return cls(design, fit.camera, warnings, _rows(fit.covariance))

    @property
    def board(self) -> B_co:
        return self.design.board

    @property
    def middle_mm(self) -> Floats:
        return np.array([side / 2 for side in self.board.size])

    @cached_property
    def fit(self) -> Fit:
        exact = np.zeros((adjustment.COUNT, adjustment.COUNT))
        return Fit(self.camera, exact if self.covariance is None else np.array(self.covariance))

    def check_size(self, size_px: tuple[int, int], source: object) -> None:
        """Refuse a source of another resolution: a calibration belongs to one camera in one mode."""
        if tuple(size_px) != tuple(self.camera.size_px):
            given, wanted = ("{}x{}".format(*size) for size in (size_px, self.camera.size_px))
            raise CalibrationError(
                f"{source}: it is {given}, but the table was calibrated at {wanted}; calibrate again"
            )

    def sigma_mm(self, xy_mm: ArrayLike, height_mm: float = 0.0, detector_px: float = 0.0) -> float:
        """One standard deviation of a point at that height against the board's lines, from every source of error."""
        return float(self.sigmas_mm(xy_mm, height_mm, detector_px)[0])

    def sigmas_mm(self, xy_mm: ArrayLike, height_mm: float = 0.0, detector_px: float = 0.0) -> Floats:
        """`sigma_mm` of many points at once."""
        xy = np.asarray(xy_mm, np.float64).reshape(-1, 2)
        fitted = adjustment.spread_mm(self.camera, self.fit.covariance, xy, self.middle_mm, height_mm)
        px_area = np.abs(np.linalg.det(self.camera.px_by_mm(xy, height_mm)))
        *foot, lens_mm = self.camera.position_mm
        parallax = np.linalg.norm(xy - foot, axis=1) / lens_mm * (self.board.height_sigma if height_mm else 0)
        taught = self.board.outline_sigma**2 + parallax**2
        return np.asarray(np.sqrt(fitted**2 + taught + SURFACE_SIGMA_MM**2 + detector_px**2 / px_area))

    @property
    def height_sigma_mm(self) -> float:
        """One standard deviation of the camera's height."""
        slopes = adjustment.log_height_by_step(self.camera, self.middle_mm)
        return self.camera.position_mm[2] * math.sqrt(max(float(slopes @ self.fit.covariance @ slopes), 0))

    def with_height(self, height_mm: float, sigma_mm: float) -> "Table[B_co]":
        """The table once a measurement of the camera's height is weighed in, such as one from a piece's size."""
        fit = with_height(self.fit, Height(height_mm, sigma_mm / height_mm), self.board.size)
        return replace(self, camera=fit.camera, covariance=_rows(fit.covariance))

    def turned(self, quarter_turns: int) -> "Table[B_co]":
        """The same table with south a quarter turn on, that many times: after one, what was west is south."""
        if quarter_turns % 4 == 0:
            return self
        if not self.board.sides_alike or (quarter_turns % 2 and not self.board.square):
            raise CalibrationError(f"{self.design.name}: this board's sides differ, so it cannot be turned")
        signs = np.ones(adjustment.COUNT)
        signs[adjustment.SHAPE] = (-1) ** (quarter_turns % 2)
        return replace(
            self,
            design=replace(self.design, quarter_turns=(self.design.quarter_turns + quarter_turns) % 4),
            camera=adjustment.turned(self.camera, quarter_turns, self.middle_mm),
            covariance=_rows(self.fit.covariance * np.outer(signs, signs)),
        )

    def with_south_at(self, side: str) -> "Table[B_co]":
        """The same table with south nearest that side of the camera's picture: one of `SIDES`."""
        if side not in SIDES:
            raise CalibrationError(
                f"south is at the {', '.join(SIDES[:-1])} or {SIDES[-1]} of the picture, not {side!r}"
            )
        if not self.board.sides_alike:
            raise CalibrationError(f"{self.design.name}: this board has no south to choose")
        angle = SIDES.index(side) * math.pi / 2
        toward = self.camera.px_by_mm(self.middle_mm).T @ (-math.sin(angle), math.cos(angle))
        reach = {0: toward[1], 2: -toward[1]} | ({1: -toward[0], 3: toward[0]} if self.board.square else {})
        return self.turned(max(reach, key=reach.__getitem__))


def _rows(matrix: Floats) -> tuple[tuple[float, ...], ...]:
    return tuple(tuple(row) for row in matrix.tolist())
