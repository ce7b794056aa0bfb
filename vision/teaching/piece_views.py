"""Finding what has been put on a table, and the close view in which each such piece is measured."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np
import scipy

from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.arrays import Image
from common.errors import InputError
from common.shapes import Circle, Outline, Point, Shape
from vision.scene.exposure import log_levels
from vision.scene.masks import closed
from vision.teaching.surface import FINEST_PX_PER_MM, Surface

SIDE_MM = 110.0
"""Room for the widest puck, tapped off its middle."""
PLAN_PX_PER_MM = 0.7
PIECE_MM = (10, 95)
"""The narrowest and the widest thing that may be a piece."""
CHANGED = 0.11
"""In log levels, once the light is evened out."""
SHADOW_WORTH = 0.3
"""Of a darkening that leaves the tint as it was."""


@dataclass(frozen=True)
class PieceView:
    """A square about a piece, from straight above at the piece's height: with the piece, and without."""

    seen: Surface
    empty: Surface
    lean_mm: Point
    """Where the piece's foot appears, from its top."""
    height_mm: float
    foot_scale: float
    """How large the foot appears beside the top, being further from the camera."""


def things_on(photo: Image, camera: Camera, surface: Surface) -> list[tuple[Point, float]]:
    """The pixel and the rough width of each thing that the empty surface lacks, the widest first."""
    view = TopDown(camera, (0, 0), surface.size_mm, PLAN_PX_PER_MM)
    seen = view.render(
        cv2.GaussianBlur(photo, (0, 0), 0.4 / PLAN_PX_PER_MM / camera.mm_per_px(np.divide(surface.size_mm, 2)))
    )
    empty = cv2.resize(surface.picture, view.size_px, interpolation=cv2.INTER_AREA)
    now, then = (log_levels(cv2.GaussianBlur(each, (0, 0), 1.2)) for each in (seen, empty))
    coarse = cv2.resize(now - then, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    change = now - then - cv2.resize(scipy.ndimage.median_filter(coarse, (15, 15, 1)), view.size_px)
    brightening = change.mean(-1)
    amount = np.hypot(2 * change.std(-1), np.where(brightening < 0, SHADOW_WORTH, 0.7) * brightening)
    changed = closed((amount > CHANGED).astype(np.uint8))
    things = []
    outlines = cv2.findContours(changed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    for outline in (each for each in outlines if cv2.contourArea(each, oriented=True) < 0):
        left, top, width, height = cv2.boundingRect(outline)
        if min(width, height) < PIECE_MM[0] * PLAN_PX_PER_MM or max(width, height) > PIECE_MM[1] * PLAN_PX_PER_MM:
            continue
        solid = cv2.fillConvexPoly(
            np.zeros((height + 2, width + 2), np.uint8), cv2.convexHull(outline) - (left - 1, top - 1), 1
        )
        depth = cv2.distanceTransform(solid, cv2.DIST_L2, 5)
        middle = np.argwhere(depth > 0.8 * depth.max()).mean(0)[::-1] + np.array((left - 1, top - 1))
        x, y = camera.project(view.to_mm(middle)).tolist()
        if (across_mm := 2 * float(depth.max()) / PLAN_PX_PER_MM) > PIECE_MM[0] and surface.holds(
            view.to_mm(middle), 15
        ):
            things.append(((x, y), across_mm))
    things.sort(key=lambda thing: -thing[1])
    # What shows through a puck's window is no second piece.
    places = camera.unproject(np.reshape([px for px, _ in things], (-1, 2)))
    return [
        thing
        for index, thing in enumerate(things)
        if all(math.dist(places[index], places[other]) > things[other][1] / 2 for other in range(index))
    ]


def piece_view(photo: Image, camera: Camera, surface: Surface, px: Point, height_mm: float) -> PieceView:
    middle = camera.unproject(px, height_mm)
    if not surface.holds(middle):
        raise InputError("That is beside the table. Tap a piece that lies on the surface.")
    view = TopDown.around(camera, middle, SIDE_MM / 2, FINEST_PX_PER_MM, height_mm)
    behind_mm = camera.unproject(np.stack(view.source_px, -1))
    empty = surface.colours(behind_mm).astype(np.uint8)
    x, y = (camera.unproject(camera.project(middle), height_mm) - middle).tolist()
    return PieceView(
        Surface(view.render(photo, cv2.INTER_CUBIC), view.size_mm),
        Surface(empty, view.size_mm),
        (x, y),
        height_mm,
        1 - height_mm / camera.position_mm[2],
    )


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
