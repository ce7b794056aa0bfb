"""Calibrating on any carrom-style board, with no picture of it."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.advice import blindness, fit_warnings
from calibration.boards.files import Design
from calibration.boards.models import DiscSize, Drivelines, Pockets, PuckPoolBoard
from calibration.camera.fitting import WIDE_FOCAL, Height, Marks, aimed, usual_camera
from calibration.locate.calibrate import check_height
from calibration.locate.carrom.markings import CarromPlan
from calibration.locate.carrom.outlines import clockwise
from calibration.locate.carrom.picture import CalibratedPicture
from calibration.locate.carrom.search import WORK_PX, find_board
from calibration.locate.carrom.survey import (
    INSET_MM,
    SIZE_MM,
    CarromSurvey,
    along_the_lines,
    most_regular,
    on_round_pockets,
    pocket_centres,
    to_the_frame,
)
from calibration.locate.drift import with_snapshot
from calibration.table import Table
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from common.errors import CalibrationError

NAME = "carrom"
PUCK, STRIKER = DiscSize(diameter=31, height=8), DiscSize(diameter=41, height=8)
STANDARD_LINES = Drivelines(
    back=104, back_width=5, front=132.5, front_width=1, red_dot=110, blue_dot=151, dot_diameter=31.8
)
CLICK_SIGMA_MM, FOUND_SIGMA_MM, UNSEEN_SIGMA_MM = 3.0, 6.0, 20.0
SEEN_SCORE = 0.15
LEAST_SIDE_PX = 120
"""Any smaller, and a puck is five pixels across."""
BEYOND_THE_PICTURE = 0.5
"""How far outside the picture, as a share of it, a pocket may be said to lie."""
FINEST_MM_PER_PX = 0.5
FISHEYES = (-0.22, -0.15)
UNSEEN_LINES_SIGMA_MM = 8.0
"""How far the lines of real boards lie from the standard ones."""
SIZE_SIGMA = 0.1
"""The share by which real boards differ from the standard size, and so a taped height from the one in its terms."""
POCKETS_HINT = 'give the centres of its four pockets, clockwise from the top left: --pockets "x,y x,y x,y x,y"'
NO_LINES = "the base lines do not show, so they are taken to be where the standard has them"
POCKETS_IN_DOUBT = (
    "a pocket is unclear, so it is placed by the rest of the board; if the outline is off, give --pockets"
)


def calibrate_carrom(
    image_bgr: Image, camera_height_mm: float | None = None, pockets_px: ArrayLike | None = None
) -> Table[PuckPoolBoard]:
    """The board in this picture as measured, with south nearest the bottom. Given pockets replace the search."""
    check_height(camera_height_mm)
    size_px = image_bgr.shape[1], image_bgr.shape[0]
    starts = _found(image_bgr) if pockets_px is None else [_clicked(pockets_px, size_px)]
    measured = _surveyed([CarromSurvey.of_pockets(size_px, *start) for start in starts], image_bgr) if starts else None
    if pockets_px is None and not (measured and measured[1]) and min(size_px) >= LEAST_SIDE_PX:
        tries = (_surveyed(wide, image_bgr) for k1 in FISHEYES if (wide := _through_a_fisheye(image_bgr, k1)))
        measured = next((each for each in tries if each[1] and each[0].pockets_agree.all()), measured)
    if measured is None:
        raise CalibrationError(f"{NAME}: no board with four pockets is in the picture; if one is, {POCKETS_HINT}")
    survey, drivelines = measured
    height = None if camera_height_mm is None else Height(camera_height_mm, SIZE_SIGMA)
    table = Table.of_fit(Design(NAME, _board(survey, drivelines), None), survey.fit(height))
    in_doubt = pockets_px is None and not survey.pockets_agree.all()
    warnings = (NO_LINES,) * (drivelines is None) + (POCKETS_IN_DOUBT,) * in_doubt
    return with_snapshot(replace(table, warnings=warnings + fit_warnings(table, taped=True)), image_bgr)


def _surveyed(starts: list[CarromSurvey], bgr: Image) -> tuple[CarromSurvey, Drivelines | None]:
    small = CalibratedPicture(bgr, starts[0].camera).no_finer_than(FINEST_MM_PER_PX, np.divide(SIZE_MM, 2)).bgr
    survey = most_regular([along_the_lines(each, small) for each in starts], small)
    for step in (on_round_pockets, along_the_lines, to_the_frame):
        survey = step(survey, small)
    return survey, _drivelines(survey.plan(small)) if survey.line_marks else None


def _through_a_fisheye(bgr: Image, k1: float) -> list[CarromSurvey]:
    """Such a lens squeezes the pockets, so that the base circles pass for them. Search with its bending undone."""
    lens = replace(
        usual_camera((bgr.shape[1], bgr.shape[0])), focal_px=WIDE_FOCAL * max(bgr.shape), distortion=(k1, 0, 0, 0)
    )
    reach = np.divide(bgr.shape[1::-1], lens.focal_px) * 0.65
    unbent = TopDown(lens, tuple(-reach), tuple(2 * reach), WORK_PX / 2 / reach.max())
    surveys = []
    for sighting in find_board(unbent.render(bgr)):
        rays = unbent.to_mm(sighting.pockets_px)
        camera = aimed(lens, Marks.of_points(pocket_centres(INSET_MM), rays * lens.focal_px + lens.centre_px, 1.0))
        pockets_px = lens.project(rays)
        surveys.append(CarromSurvey(camera, pockets_px, np.full(4, FOUND_SIGMA_MM)))
    return surveys


def _found(bgr: Image) -> list[tuple[Floats, Floats]]:
    if blind := blindness(bgr[::4, ::4, 1]):
        raise CalibrationError(f"{NAME}: no board is in the picture: {blind}")
    sightings = find_board(bgr) if min(bgr.shape[:2]) >= LEAST_SIDE_PX else []
    return [
        (each.pockets_px, np.where(each.scores > SEEN_SCORE, FOUND_SIGMA_MM, UNSEEN_SIGMA_MM)) for each in sightings
    ]


def _clicked(pockets_px: ArrayLike, size_px: tuple[int, int]) -> tuple[Floats, Floats]:
    """In any order, since the board is the same every way round."""
    px = np.asarray(pockets_px, np.float64)
    if px.shape != (4, 2) or not (np.abs(px / size_px - 0.5) < 0.5 + BEYOND_THE_PICTURE).all():
        raise CalibrationError(f"{NAME}: those are not four pixels of the picture; {POCKETS_HINT}")
    ring = clockwise(px)
    sides = np.linalg.norm(ring - np.roll(ring, 1, 0), axis=1)
    squarish = sides.min() > sides.max() / 4 and cv2.contourArea(ring.astype(np.float32)) > LEAST_SIDE_PX**2
    if not (squarish and cv2.isContourConvex(ring.astype(np.float32))):
        raise CalibrationError(f"{NAME}: those pixels do not go round a square board; {POCKETS_HINT}")
    return ring, np.full(4, CLICK_SIGMA_MM)


def _drivelines(plan: CarromPlan) -> Drivelines | None:
    """Base circles stand in for the blue dots, with red ones just beyond a striker that still covers them."""
    if (lines := plan.base_lines()) is None:
        return None
    back, front = lines.back_mm, lines.back_mm + lines.gap_mm
    usual = (front + STANDARD_LINES.blue_dot - STANDARD_LINES.front, STANDARD_LINES.dot_diameter)
    *outer, (blue, diameter) = plan.base_circles(lines)[:2] or [usual]
    return Drivelines(
        back=round(back, 1),
        back_width=lines.widths_mm[0],
        front=round(front, 1),
        front_width=lines.widths_mm[1],
        red_dot=round(outer[0][0] if outer else blue - STRIKER.diameter, 1),
        blue_dot=round(blue, 1),
        dot_diameter=diameter,
    )


def _board(survey: CarromSurvey, drivelines: Drivelines | None) -> PuckPoolBoard:
    pockets = Pockets(diameter=round(survey.pocket_mm, 1), centres=survey.pockets_mm.round(1).tolist())
    return PuckPoolBoard(
        game="puckpool",
        size=SIZE_MM,
        outline_sigma=0 if drivelines else UNSEEN_LINES_SIGMA_MM,
        pockets=pockets,
        puck=PUCK,
        striker=STRIKER,
        drivelines=drivelines or STANDARD_LINES,
    )
