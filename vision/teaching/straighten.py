"""From a photo, four rough corners and a size, to the surface as seen from straight above."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import picture_advice
from calibration.boards.files import Design
from calibration.boards.models import Board
from calibration.camera.fitting import Marks, fit_points, usual_camera
from calibration.camera.model import Camera
from calibration.locate.registration import MOST_STRETCH
from calibration.table import Table
from calibration.topdown import straightened
from common.arrays import Floats, Image
from common.errors import InputError
from common.shapes import Point
from vision.teaching.border import INWARD_CLICKS, border_shift_mm
from vision.teaching.edges import straight_edges
from vision.teaching.lens import fit_lens
from vision.teaching.surface import Surface

UNIT_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)
CLICK_SHARE = 0.0022
"""How far a corner is placed from where it belongs, as a share of the photo's long side."""
ASTRAY_CLICKS, MOST_CLICKS_OUT = 2.5, 20
SMALLEST_AREA_PX = 100**2
OUT_OF_SHAPE = 0.7 * MOST_STRETCH
"""Calibration takes a board whose proportions are much further from the photo's for another board."""
OBLONG = 1.3
"""A square table that is seen at a slant may look this much longer one way."""
FINER = 1.5
PICTURE_SIDES_PX = (800, 3600)

Slips = Callable[[Surface], Floats | None]
"""By axis, and near or far: how far along it each side really lies from the picture's edge, if a game can tell."""


@dataclass(frozen=True)
class Straightening:
    camera: Camera
    size_mm: Point
    picture: Image
    warnings: tuple[str, ...]


def lens_and_size(
    bgr: Image, corners_px: ArrayLike, length_mm: float, width_mm: float | None, sigma_px: float, turned: bool = False
) -> tuple[Camera, Point]:
    """The camera that makes the table's edges straight. With no width, the one that the photo shows."""
    size_px = bgr.shape[1], bgr.shape[0]
    ordered = np.roll(_in_order(corners_px), 2 * turned, 0)
    size_mm = length_mm, width_mm or length_mm * _shown_aspect(ordered, size_px)
    corners = Marks.of_points(UNIT_CORNERS * size_mm, ordered, sigma_px)
    rough = fit_points(corners, size_px, size_mm).camera
    camera = fit_lens(straight_edges(bgr, rough, size_mm), corners, rough, size_mm, taped=width_mm is not None)
    if not (camera.position_mm[2] > 0 and np.abs(corners.misfit(camera)).max() < MOST_CLICKS_OUT):
        raise InputError("Those corners do not make a table of that size. Check the corners and the size.")
    return camera, size_mm


def to_the_borders(
    bgr: Image, camera: Camera, size_mm: Point, click_px: float, inward: float = INWARD_CLICKS
) -> tuple[Camera, int]:
    """With each side moved on to the surface's edge; and on how many sides none shows."""
    borders = [border_shift_mm(bgr, camera, size_mm, axis, far, click_px, inward) for axis in (0, 1) for far in (0, 1)]
    shifts_mm = np.array([at or 0.0 for at in borders]).reshape(2, 2)
    return _reframed(camera, shifts_mm, size_mm), borders.count(None)


def straighten(
    bgr: Image,
    corners_px: ArrayLike,
    length_mm: float,
    width_mm: float | None = None,
    snap: bool = True,
    turned: bool = False,
    slips: Slips = lambda _: None,
    square: bool = False,
) -> Straightening:
    """Corners may come in any order; x runs along the longer side. Without `snap` they stay where they were put.

    With `square`, a table that looks nearly square is taken to be so.
    """
    click_px = CLICK_SHARE * max(bgr.shape)
    camera, size_mm = lens_and_size(bgr, corners_px, length_mm, width_mm, click_px, turned)
    camera, unseen = to_the_borders(bgr, camera, size_mm, click_px) if snap else (camera, 0)
    picture = _picture(bgr, camera, size_mm)
    shifts_mm = slips(Surface(picture, size_mm)) if snap else None
    if shifts_mm is not None:
        camera = _reframed(camera, shifts_mm, size_mm)
        picture = _picture(bgr, camera, size_mm)
    advice = picture_advice(bgr, Table(Design("", Board(game="", size=size_mm), None), camera))
    misses_px = np.linalg.norm(camera.project(UNIT_CORNERS * size_mm)[:, None] - np.asarray(corners_px), axis=-1).min(1)
    if shifts_mm is None and misses_px.max() > ASTRAY_CLICKS * click_px:
        advice += ("a corner is not where the edges meet, so a wrong edge may have been taken: place each exactly",)
    warnings = (*_warnings(camera, size_mm, unseen), *advice)
    flat = Straightening(camera, size_mm, picture, warnings)
    shown_mm = round(size_mm[1] * (1 - camera.stretch) / (1 + camera.stretch), 1)
    if width_mm is None:
        return _with_width(flat, length_mm if square and abs(shown_mm / length_mm - 1) < 2 * OUT_OF_SHAPE else shown_mm)
    if abs(camera.stretch) < OUT_OF_SHAPE:
        return flat
    doubt = f"for a length of {length_mm:.0f} mm the table looks {shown_mm:.0f} mm wide, not {width_mm:.0f}"
    return _with_width(replace(flat, warnings=(f"{doubt}, so that is used: measure both again", *warnings)), shown_mm)


def _with_width(flat: Straightening, width_mm: float) -> Straightening:
    length, before = flat.size_mm
    size_mm = length, width_mm
    camera = _reframed(flat.camera, np.array([(0, 0), (0, before - width_mm)]), size_mm)
    picture = cv2.resize(flat.picture, None, fx=1, fy=width_mm / before, interpolation=cv2.INTER_CUBIC)
    return Straightening(camera, size_mm, picture, flat.warnings)


def _shown_aspect(ordered_px: Floats, size_px: tuple[int, int]) -> float:
    """Width over length, if the lens is a usual one."""
    usual = usual_camera(size_px)
    rays = (ordered_px - usual.centre_px) / usual.focal_px
    axes = cv2.getPerspectiveTransform(UNIT_CORNERS.astype(np.float32), rays.astype(np.float32))
    return float(np.linalg.norm(axes[:, 1]) / np.linalg.norm(axes[:, 0]))


def _in_order(corners_px: ArrayLike) -> Floats:
    """Clockwise, from the corner that makes the first side the table's length and the most nearly rightward."""
    px = np.asarray(corners_px, np.float64)
    around = px - px.mean(0)
    ring = px[np.argsort(np.arctan2(around[:, 1], around[:, 0]))]
    if not cv2.isContourConvex(ring.astype(np.float32)) or cv2.contourArea(ring.astype(np.float32)) < SMALLEST_AREA_PX:
        raise InputError("Those four points do not go round a table. Put one on each corner of the playing surface.")
    sides = np.roll(ring, -1, 0) - ring
    along = sides - np.roll(sides, 2, 0)
    lengths = np.linalg.norm(along, axis=1)
    oblong = lengths.max() > OBLONG * lengths.min()
    merit = (along @ (1, 0.01)) / lengths + 10 * oblong * (lengths > lengths.mean())
    return np.roll(ring, -int(merit.argmax()), 0)


def _reframed(camera: Camera, shifts_mm: Floats, size_mm: Point) -> Camera:
    """The same view, in millimetres that run from border to border."""
    scales = size_mm / (size_mm + shifts_mm[:, 1] - shifts_mm[:, 0])
    axes = (1 + camera.stretch, 1 - camera.stretch) / scales
    x, y = ((camera.position_mm[:2] - shifts_mm[:, 0]) * scales).tolist()
    height = camera.position_mm[2] / float(axes.mean())
    return replace(camera, position_mm=(x, y, height), stretch=float(axes[0] / axes.mean() - 1))


def _picture(bgr: Image, camera: Camera, size_mm: Point) -> Image:
    """Somewhat finer than the photo, so that nothing is lost. What the photo does not show is left plain."""
    long_px = np.clip(FINER * max(size_mm) / camera.mm_per_px(np.divide(size_mm, 2)), *PICTURE_SIDES_PX)
    width, height = (max(round(long_px * side / max(size_mm)), 64) for side in size_mm)
    picture = straightened(bgr, camera, size_mm, (width, height))
    shown = straightened(np.pad(np.ones(np.subtract(bgr.shape[:2], 2), np.uint8), 1), camera, size_mm, (width, height))
    if shown.any():
        picture[shown == 0] = np.median(picture[shown > 0][::97], 0)
    return picture


def _warnings(camera: Camera, size_mm: Point, unseen_borders: int) -> list[str]:
    warnings = []
    if unseen_borders:
        warnings.append(f"no edge shows on {unseen_borders} of the four sides, so your corners alone place them")
    if (np.abs(np.divide(camera.position_mm[:2], size_mm) - 0.5) > 0.5).any():
        warnings.append("the photo was taken from beside the table, so a raised frame would hide the near edge")
    return warnings
