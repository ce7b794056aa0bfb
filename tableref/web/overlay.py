"""Shapes as the pages draw them: paths and labels, in the pixels of the picture beneath."""

from collections.abc import Iterable

import numpy as np

from calibration.camera.model import Camera
from common.shapes import Label, Shape
from rules.engine import Json
from tableref.evidence.drawing import through, trace


def overlay(shapes: Iterable[Shape], camera: Camera | None) -> list[Json]:
    """Without a camera, the shapes' own units are kept."""
    return [_drawn(shape, camera) for shape in shapes]


def _drawn(shape: Shape, camera: Camera | None) -> Json:
    points = np.array([shape.at], np.float64) if isinstance(shape, Label) else trace(shape)
    px = np.nan_to_num(through(camera)(points, shape.height)).round(2).tolist()
    if isinstance(shape, Label):
        return {"ink": shape.ink, "at": px[0], "text": shape.text}
    return {"ink": shape.ink, "points": px}
