"""Finding a board in a picture, and the camera that took it."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import blindness, fit_warnings
from calibration.boards.check import mistakes
from calibration.boards.files import B_co, Design
from calibration.boards.models import Board
from calibration.camera.fitting import Fit, Height, Marks, fit_camera, fit_points
from calibration.camera.model import Camera
from calibration.locate.artwork import Artwork, FramePyramid
from calibration.locate.drift import with_snapshot
from calibration.locate.orientation import likeliest_ways
from calibration.locate.registration import PatchSurvey, closest_survey, locate, register, survey
from calibration.table import Table
from common.arrays import Floats, Image
from common.errors import CalibrationError

CLICK_SIGMA_PX = 2.0
ASTRAY_PX, ASTRAY_MM = 12.0, 25.0
"""No careless click is further than both from its corner, and no yard line is nearer than the second to the next."""
SMALLEST_PICTURE_PX = 100
HEIGHTS_MM = (150, 10_000)
"""Outside these, a camera height was typed in the wrong unit."""
TAPE_SLIP, TAPE_SLIP_SIGMAS = 0.15, 4
"""A taped height this far from what the picture shows, as a share and in sigmas, was misread or is an old one."""


def calibrate(
    image_bgr: Image, design: Design[B_co], camera_height_mm: float | None = None, corners_px: ArrayLike | None = None
) -> Table[B_co]:
    """The board under the camera that took this picture. Corners, clockwise from the top left, replace the search."""
    check_height(camera_height_mm)
    scene = FramePyramid(image_bgr)
    if min(scene.size_px) < SMALLEST_PICTURE_PX:
        raise CalibrationError("a picture of {}x{} pixels is too small to show a board".format(*scene.size_px))
    corners = None if corners_px is None else _corner_marks(corners_px, design.board, scene.size_px)
    marks, fit, warnings = _measure(scene, design, corners)
    if camera_height_mm is not None:
        warnings += _tape_warnings(Table.of_fit(design, fit), camera_height_mm)
        fit = fit_camera(marks, fit.camera, design.board.size, Height(camera_height_mm))
    table = Table.of_fit(design, fit)
    if design.board.sides_alike:
        table = table.with_south_at("bottom")
    warnings += tuple(f"{design.name}: {mistake}" for mistake in mistakes(design.board))
    table = replace(table, warnings=warnings + fit_warnings(table, taped=camera_height_mm is not None))
    return with_snapshot(table, image_bgr)


def check_height(camera_height_mm: float | None) -> None:
    if camera_height_mm is not None and not HEIGHTS_MM[0] <= camera_height_mm <= HEIGHTS_MM[1]:
        low, high = HEIGHTS_MM
        raise CalibrationError(f"the camera's height is in millimetres, from {low} to {high}, not {camera_height_mm:g}")


def _measure(scene: FramePyramid, design: Design[Board], corners: Marks | None) -> tuple[Marks, Fit, tuple[str, ...]]:
    """The marks and their fit: the artwork's if it can be matched, otherwise the corners'."""
    size = design.board.size
    rough = None if corners is None else fit_points(corners, scene.size_px, size)
    blind = blindness(scene.halved(2))
    if design.picture is not None and not blind:
        artwork = Artwork(design.picture, design.board)
        seen, two_ways = _matched(artwork, scene, rough) if artwork.has_detail else (None, False)
        if seen is not None:
            unsure = f"{design.name}: its ends look alike, so check in the picture of the fit which is which"
            fit = fit_camera(seen.marks, seen.camera, size)
            if corners is not None:
                _check_agreement(fit.camera, corners, design.name)
            return seen.marks, fit, (unsure,) if two_ways else ()
    if corners is not None and rough is not None:
        cause = "it has no picture" if design.picture is None else "its picture does not match this table"
        return corners, rough, (f"{design.name}: {cause}, so the fit rests on four corners and is only rough",)
    if design.picture is None:
        raise CalibrationError(f"{design.name}: this board has no picture to look for, so give its --corners")
    advice = "check that it is the right board and mostly in view, or give its --corners"
    raise CalibrationError(f"{design.name}: this board is not in the picture: {blind or advice}")


def _check_agreement(camera: Camera, corners: Marks, name: str) -> None:
    """Evenly spaced lines let a fit lock on one period away, where it is as sure of itself as on the right one."""
    miss_px = float(np.linalg.norm(corners.px[:, None] - camera.project(corners.xy_mm), axis=-1).min(1).max())
    miss_mm = miss_px * camera.mm_per_px(corners.xy_mm.mean(0))
    if miss_px > ASTRAY_PX and miss_mm > ASTRAY_MM:
        raise CalibrationError(
            f"{name}: its picture fits {miss_mm:.0f} mm away from a corner that you gave, so one of them is wrong: "
            "put each point on a corner of the playing surface, and check that it is the right board"
        )


def _matched(artwork: Artwork, scene: FramePyramid, rough: Fit | None) -> tuple[PatchSurvey | None, bool]:
    """The closest survey, the right way round; and whether that way was a guess, by which end is to the left."""
    seen = (rough and register(artwork, scene, rough)) or locate(artwork, scene)
    if seen is None:
        return None, False
    wanted = np.eye(2) if rough is None else rough.camera.px_by_mm(artwork.middle_mm)
    ways = likeliest_ways(artwork, scene, seen.camera)
    camera = max(ways, key=lambda way: float((way.px_by_mm(artwork.middle_mm) * wanted).sum()))
    if camera != seen.camera:
        seen = survey(artwork.middle, scene, survey(artwork.middle, scene, camera).fitted())
    closest = closest_survey(artwork, scene, seen)
    if not seen.convincing or seen.torn or closest.torn:
        return None, False
    return closest, len(ways) > 1 and rough is None and not artwork.board.sides_alike


def _corner_marks(corners_px: ArrayLike, board: Board, size_px: tuple[int, int]) -> Marks:
    px: Floats = np.asarray(corners_px, np.float64)
    if px.shape != (4, 2) or not (np.abs(px) < 3 * max(size_px)).all():
        raise CalibrationError('the corners are four pixels of the picture, as in "x,y x,y x,y x,y"')
    outline = px.astype(np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline, oriented=True) < 100:
        raise CalibrationError("the corners do not go round the board: give them clockwise from its top left")
    return Marks.of_points(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * board.size, px, CLICK_SIGMA_PX)


def _tape_warnings(untaped: Table[Board], taped_mm: float) -> tuple[str, ...]:
    shown_mm = untaped.camera.position_mm[2]
    if abs(math.log(taped_mm / shown_mm)) < max(TAPE_SLIP, TAPE_SLIP_SIGMAS * untaped.height_sigma_mm / shown_mm):
        return ()
    return (f"the camera looks about {shown_mm:.0f} mm above the surface, not {taped_mm:.0f}: measure it again",)
