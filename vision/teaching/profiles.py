"""Colours along a line that crosses an edge, and where they step."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.pixels import sampled
from common.arrays import Floats, Image


@dataclass(frozen=True)
class ColourStep:
    at: float
    change: Floats
    """Of each channel, per unit of the offsets."""

    @property
    def strength(self) -> float:
        return float(np.linalg.norm(self.change))


def colours_at(bgr: Image, px: Floats) -> Floats:
    """The picture's colours at rows of pixels."""
    return sampled(bgr, px, cv2.INTER_CUBIC).astype(np.float64)


def changes(colours: Floats, offsets: Floats, blur: float) -> Floats:
    """How fast each channel changes, per unit of the offsets, along the last axis but one."""
    pitch = offsets[1] - offsets[0]
    sigma = max(blur / pitch, 0.7)
    taps = np.arange(-round(3.5 * sigma), round(3.5 * sigma) + 1)
    kernel = taps * np.exp(-0.5 * (taps / sigma) ** 2)
    rows = np.ascontiguousarray(colours, np.float32).reshape(-1, *colours.shape[-2:])
    slopes = cv2.filter2D(rows, -1, kernel[None] / (kernel @ taps * pitch), borderType=cv2.BORDER_REPLICATE)
    return np.asarray(slopes, np.float64).reshape(colours.shape)


def steps(change: Floats, offsets: Floats) -> list[ColourStep]:
    """The steepest places of one profile, in order, each placed between its samples."""
    steepness, pitch = np.linalg.norm(change, axis=-1), offsets[1] - offsets[0]
    before, at, after = steepness[:-2], steepness[1:-1], steepness[2:]
    crests = np.flatnonzero((at > before) & (at >= after))
    shifts = (after - before)[crests] / (2 * (2 * at - before - after)[crests])
    places = offsets[crests + 1] + shifts * pitch
    return [ColourStep(float(place), change[crest + 1]) for crest, place in zip(crests, places, strict=True)]


def in_light(colours: Floats) -> Floats:
    """Levels as amounts of light, in which blur is even. In levels, a bright line looks wider than it is."""
    return np.asarray(255 * (colours / 255) ** 2.2)
