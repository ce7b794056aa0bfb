"""How a disc slides, and rebounds from the frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration.boards.models import PuckPoolBoard
from common.arrays import Floats
from common.shapes import Point
from vision.puckpool.discs.disc import Disc

Places = NDArray[np.complex128]

RESTITUTION = 0.8
"""The share of its speed toward the frame that a disc keeps. Boards differ by about a tenth either way."""
POCKET_LIP_MM = 4.0
"""A disc that seems no further over a pocket than this may still be on its edge."""
SLOWING_MM_S2 = 900.0
"""Friction on a powdered board."""


def place(disc: Disc) -> complex:
    return complex(disc.x, disc.y)


def point(at: complex) -> Point:
    return round(float(at.real), 1), round(float(at.imag), 1)


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1 + 0j


def beside(at: Any, origin: Any, heading: Any, length: Any = np.inf) -> tuple[Any, Any]:
    """How far along a stretch of line a place lies, and how far from it. Takes numbers or arrays."""
    offset = (at - origin) * np.conj(heading)
    along = np.clip(offset.real, 0, length)
    return along, np.abs(offset - along)


@dataclass(frozen=True)
class Glide:
    """Where a disc left to itself gets to, and the rebounds on its way."""

    at: complex
    velocity: complex
    rebounds: tuple[complex, ...]


@dataclass(frozen=True)
class Cushions:
    """The rectangle within which the centre of a disc of this radius stays."""

    board: PuckPoolBoard
    radius: float

    def over_pocket(self, at: complex) -> bool:
        pockets = self.board.pockets
        if self.gap(at) > pockets.diameter:
            return False
        return any(abs(at - complex(*centre)) < pockets.diameter / 2 - POCKET_LIP_MM for centre in pockets.centres)

    def gap(self, at: complex) -> float:
        """From the disc's rim to the nearest side."""
        return min(at.real, at.imag, self.board.size[0] - at.real, self.board.size[1] - at.imag) - self.radius

    def meet(self, origin: Any, heading: Any, restitution: Floats | float = RESTITUTION) -> tuple[Any, Any]:
        """The run to the frame along a unit heading, and the velocity after it for each unit of speed before."""
        across = self._run(origin.real, heading.real, self.board.size[0])
        down = self._run(origin.imag, heading.imag, self.board.size[1])
        after = np.where(
            across < down,
            -restitution * heading.real + 1j * heading.imag,
            heading.real - 1j * restitution * heading.imag,
        )
        return np.minimum(across, down), after

    def slide(self, at: complex, velocity: complex, seconds: float) -> Glide:
        speed, heading = abs(velocity), unit(velocity)
        rebounds: list[complex] = []
        while True:
            moving_s = min(seconds, speed / SLOWING_MM_S2)
            run = speed * moving_s - SLOWING_MM_S2 * moving_s**2 / 2
            if run <= max(self.gap(at), 0) or (met := self.meet(at, heading))[0] >= run:
                return Glide(at + run * heading, (speed - SLOWING_MM_S2 * moving_s) * heading, tuple(rebounds))
            arriving = max(speed**2 - 2 * SLOWING_MM_S2 * float(met[0]), 0) ** 0.5
            at, seconds = at + float(met[0]) * heading, seconds - (speed - arriving) / SLOWING_MM_S2
            speed, heading = arriving * abs(complex(met[1])), unit(complex(met[1]))
            rebounds.append(at)

    def _run(self, start: Any, rate: Any, side: float) -> Any:
        room = np.where(rate > 0, side - self.radius - start, start - self.radius)
        return np.where(np.abs(rate) < 1e-6, 1e9, np.maximum(room, 0) / np.maximum(np.abs(rate), 1e-6))
