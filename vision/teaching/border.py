"""Where the playing surface ends: between the frame's shadow just inside it and the frame's top just outside."""

import math

import numpy as np

from calibration.camera.model import Camera
from common.arrays import Floats, Image
from common.shapes import Point
from vision.scene.exposure import log_levels
from vision.teaching.profiles import ColourStep, changes, colours_at, steps

STATIONS = np.linspace(0.06, 0.94, 160)
STRETCHES = 10
"""A side is judged in stretches, since the colours on either hand may change along it."""
SEARCH_CLICKS, NEAR_CLICKS = 4, 1.5
INWARD_CLICKS = 0.6
"""Of two edges, the inner one is favoured: all the frame's own edges lie outside the surface."""
SHADE_WORTH = 0.05
"""A step in brightness alone may be a shadow; a step in tint cannot."""
TINT_BLUR_SHARE = 0.0016
"""Of the photo's long side. Compression makes tint coarse, and rings it near an edge."""
PARTING_TINTS, SHADOW_MERIT = (0.1, 0.3), 0.25
"""In log levels: from a change of tint that a shadow can make, to one that it cannot."""
FAINTEST_BORDER = 0.0012
"""In log levels a pixel."""


def border_shift_mm(
    bgr: Image, camera: Camera, size_mm: Point, axis: int, far: int, click_px: float, inward: float
) -> float | None:
    """How far along that axis one side lies from where the camera has it. None if no edge shows there."""
    xy = np.zeros((len(STATIONS), 1, 2))
    xy[..., axis], xy[:, 0, 1 - axis] = far * size_mm[axis], STATIONS * size_mm[1 - axis]
    xy = xy[camera.sees(xy[:, 0], click_px)]
    if len(xy) < len(STATIONS) / 4:
        return None
    outward_mm = (2 * far - 1) / float(np.linalg.norm(camera.px_by_mm(xy[len(xy) // 2, 0])[:, axis]))
    outward_px = np.arange(-SEARCH_CLICKS * click_px, SEARCH_CLICKS * click_px, 0.25)
    colours = colours_at(bgr, camera.project(xy + outward_px[:, None] * outward_mm * np.eye(2)[axis]))
    stretches = np.array([part.mean(0) for part in np.array_split(colours, STRETCHES)])
    blur_px = max(TINT_BLUR_SHARE * max(camera.size_px), 2.5)
    rough_px = _tint_step(stretches, outward_px, blur_px, click_px, inward)
    return None if rough_px is None else _sharpened(stretches, outward_px, rough_px, blur_px / 2.5) * outward_mm


def _tint_step(colours: Floats, outward_px: Floats, blur_px: float, click_px: float, inward: float) -> float | None:
    tones = changes(log_levels(colours), outward_px, blur_px)
    clarity = np.median(np.hypot(tones.std(-1), SHADE_WORTH * tones.mean(-1)), 0)
    found = [step for step in steps(clarity[:, None], outward_px) if step.strength > FAINTEST_BORDER]
    if not found:
        return None
    logs = log_levels(colours)
    tints = logs - logs.mean(-1, keepdims=True)

    def merit(step: ColourStep) -> float:
        """A deep shadow's edge rings with false tint, but beyond it the surface goes on."""
        within, beyond = (tints[:, np.abs(outward_px - step.at - way * 1.5 * blur_px).argmin()] for way in (-1, 1))
        parting = np.interp(np.median(np.linalg.norm(beyond - within, axis=-1)), PARTING_TINTS, (SHADOW_MERIT, 1))
        return float(step.strength * parting * _bell((step.at / click_px + inward) / NEAR_CLICKS))

    return max(found, key=merit).at


def _sharpened(colours: Floats, outward_px: Floats, rough_px: float, slack_px: float) -> float:
    """Brightness is recorded more finely than tint, so it places the edge, if it has a step there too."""
    steepness = np.median(np.linalg.norm(changes(colours, outward_px, 0.5), axis=-1), 0)
    near = [step for step in steps(steepness[:, None], outward_px) if abs(step.at - rough_px) < 1.7 * slack_px]
    if not near:
        return rough_px
    return max(near, key=lambda step: step.strength * _bell((step.at - rough_px) / slack_px)).at


def _bell(sigmas: float) -> float:
    return math.exp(-0.5 * sigmas**2)
