"""Shapes as the pages draw them: paths and labels, in the pixels of the picture beneath."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from calibration.arrays import Floats
from calibration.camera import Camera
from rules.engine import Json
from tableref.shapes import Circle, Label, Outline, Shape

CIRCLE_POINTS = 40
STRAIGHT_MM = 40.0
"""A line is cut into pieces this long, so that it bends with the lens."""


def overlay(shapes: Iterable[Shape], camera: Camera | None) -> list[Json]:
    """Without a camera, the shapes' own units are kept."""
    return [_drawn(shape, camera) for shape in shapes]


def _drawn(shape: Shape, camera: Camera | None) -> Json:
    points = _points(shape)
    px = np.round(camera.project(points, shape.height) if camera else points, 2).tolist()
    if isinstance(shape, Label):
        return {"ink": shape.ink, "at": px[0], "text": shape.text}
    return {"ink": shape.ink, "points": px}


def _points(shape: Shape) -> Floats:
    match shape:
        case Label():
            return np.array([shape.at], np.float64)
        case Circle():
            turn = np.linspace(0, 2 * np.pi, CIRCLE_POINTS + 1)
            return np.asarray(shape.centre + shape.radius * np.column_stack([np.cos(turn), np.sin(turn)]))
        case Outline():
            corners = np.array(shape.points + shape.points[:1] * shape.closed, np.float64).reshape(-1, 2)
            edges = (
                np.linspace(a, b, 1 + int(np.hypot(*(b - a)) // STRAIGHT_MM), endpoint=False)
                for a, b in pairwise(corners)
            )
            return np.vstack([*edges, corners[-1:]])
