"""The close view in which a tapped piece is measured."""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.arrays import Image
from common.errors import InputError
from common.shapes import Circle, Outline, Point, Shape
from tableref.games.editor import PieceView
from vision.teaching.surface import FINEST_PX_PER_MM, Surface

SIDE_MM = 110.0
"""Room for the widest puck, tapped off its middle."""


def piece_view(photo: Image, camera: Camera, surface: Surface, px: Point, height_mm: float) -> PieceView:
    middle = camera.unproject(px, height_mm)
    if not surface.holds(middle):
        raise InputError("That is beside the table. Tap a piece that lies on the surface.")
    view = TopDown.around(camera, middle, SIDE_MM / 2, FINEST_PX_PER_MM, height_mm)
    behind_mm = camera.unproject(np.stack(view.source_px, -1))
    empty = surface.colours(behind_mm).astype(np.uint8)
    x, y = (camera.unproject(camera.project(middle), height_mm) - middle).tolist()
    return PieceView(Surface(view.render(photo, cv2.INTER_CUBIC), view.size_mm), Surface(empty, view.size_mm), (x, y))


def placed(shapes: Iterable[Shape], centre: Point, angle_deg: float) -> list[Shape]:
    """A piece's own shapes, where it lies."""
    turn = complex(math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg)))

    def moved(point: Point) -> Point:
        there = complex(*point) * turn + complex(*centre)
        return there.real, there.imag

    return [
        replace(shape, centre=moved(shape.centre))
        if isinstance(shape, Circle)
        else replace(shape, points=tuple(map(moved, shape.points)))
        for shape in shapes
        if isinstance(shape, Circle | Outline)
    ]
