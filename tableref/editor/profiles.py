"""Colours along a line that crosses an edge, and where they step."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from calibration.arrays import Floats, Image


@dataclass(frozen=True)
class Step:
    at: float
    change: Floats
    """Of each channel, per unit of the offsets."""

    @property
    def strength(self) -> float:
        return float(np.linalg.norm(self.change))


def colours_at(bgr: Image, px: Floats) -> Floats:
    """The picture's colours at rows of pixels."""
    x, y = (np.ascontiguousarray(px[..., axis], np.float32) for axis in (0, 1))
    return np.asarray(cv2.remap(bgr, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE), np.float64)


def changes(colours: Floats, offsets: Floats, blur: float) -> Floats:
    """How fast each channel changes, per unit of the offsets, along the last axis but one."""
    pitch = offsets[1] - offsets[0]
    return np.asarray(gaussian_filter1d(colours, max(blur / pitch, 0.7), -2, order=1, mode="nearest") / pitch)


def steps(change: Floats, offsets: Floats) -> list[Step]:
    """The steepest places of one profile, in order, each placed between its samples."""
    steepness, pitch = np.linalg.norm(change, axis=-1), offsets[1] - offsets[0]
    before, at, after = steepness[:-2], steepness[1:-1], steepness[2:]
    crests = np.flatnonzero((at > before) & (at >= after))
    shifts = (after - before)[crests] / (2 * (2 * at - before - after)[crests])
    places = offsets[crests + 1] + shifts * pitch
    return [Step(float(place), change[crest + 1]) for crest, place in zip(crests, places, strict=True)]


def in_light(colours: Floats) -> Floats:
    """Levels as amounts of light, in which blur is even. In levels, a bright line looks wider than it is."""
    return np.asarray(255 * (colours / 255) ** 2.2)
