"""Plain advice on a set-up: what is wrong with the picture, and what accuracy to expect."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.boards.models import Board
from calibration.camera.fitting import TAPE_SIGMA, surface_grid
from calibration.pixels import grey_of
from calibration.table import Table
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from common.doubt import CLOSE_SIGMAS

BLACK_LEVEL, FLAT_LEVELS = 28, 10
"""No board can be made out if hardly a pixel is brighter than the first, or if all lie within the second."""
DIM_LEVEL = 70
GLARE_LEVEL, GLARE_SHARE = 245, 0.02
SOFT_PX = 2.2
"""The blur, in pixels of a 1080p picture, from which thin lines and crosshairs fade."""
FAINTEST_EDGE = 60
"""In Sobel's units. A plain cloth has no edge as steep, by which to judge the focus."""
DETECTOR_PX = 0.2
"""How well a piece's centre is usually placed in the picture."""
COARSE_MM_PER_PX = 1.6
STEEP_DEGREES = 35


@dataclass(frozen=True)
class Accuracy:
    """One standard deviation of a piece's place, over the part of the board in view."""

    typical_mm: float
    worst_mm: float

    def __str__(self) -> str:
        return (
            f"Expect pieces to be placed to about {self.typical_mm:.2f} mm ({self.worst_mm:.2f} mm at worst), "
            f"so calls within about {CLOSE_SIGMAS * self.typical_mm:.1f} mm of a line are too close to call."
        )


def accuracy(table: Table[Board]) -> Accuracy:
    grid = surface_grid(table.board.size, 7)
    in_view = grid[table.camera.sees(grid)]
    sigmas = table.sigmas_mm(in_view if len(in_view) else grid, table.board.marker_height, DETECTOR_PX)
    return Accuracy(float(np.median(sigmas)), float(sigmas.max()))


def blindness(image: Image) -> str | None:
    """Why nothing at all can be seen in this picture, if that is so."""
    darkest, brightest = np.quantile(
        cv2.resize(grey_of(image), (160, 90), interpolation=cv2.INTER_AREA), (0.005, 0.995)
    )
    if brightest < BLACK_LEVEL:
        return "the picture is black, so uncover the lens or turn a light on"
    if brightest - darkest < FLAT_LEVELS:
        return "the picture is blank, so check that nothing covers the lens"
    return None


def fit_warnings(table: Table[Board], taped: bool) -> tuple[str, ...]:
    """What the user should know about a new calibration."""
    warnings = _placement(table)
    if table.camera.mirrored:
        warnings.append("the camera's picture is mirrored; this is corrected")
    if not taped and table.board.marker_height:
        height_mm = table.camera.position_mm[2]
        now, then = accuracy(table), accuracy(table.with_height(height_mm, TAPE_SIGMA * height_mm))
        warnings.append(
            f"the camera's height is estimated at {height_mm:.0f} mm, give or take {table.height_sigma_mm:.0f}; "
            f"a tape measure and --camera-height would take the worst error from {now.worst_mm:.2f} "
            f"to {then.worst_mm:.2f} mm"
        )
    return tuple(warnings)


def picture_advice(image: Image, table: Table[Board] | None = None) -> tuple[str, ...]:
    """What would improve this picture, judged on the board alone once that is found. Empty if nothing would."""
    grey = grey_of(image)
    if blind := blindness(grey):
        return (blind,)
    surface = grey[::4, ::4] if table is None else _surface_levels(grey, table)
    advice = []
    if surface.size and np.quantile(surface, 0.9) < DIM_LEVEL:
        advice.append("the table is too dark: add a lamp, to one side")
    if surface.size and (surface > GLARE_LEVEL).mean() > GLARE_SHARE:
        advice.append("there is glare on the table: move the lamp to one side, or shade it")
    if _blur_px(grey, FAINTEST_EDGE if table is None else 0) > SOFT_PX:
        advice.append("the picture is out of focus: focus on the table, and wipe the lens")
    return (*advice, *(() if table is None else _placement(table)))


def _placement(table: Table[Board]) -> list[str]:
    camera, advice = table.camera, []
    hidden = 1 - camera.sees(_inset_grid(table)).mean()
    if hidden:
        share = math.ceil(100 * hidden)
        advice.append(f"about {share} % of the board is out of view, and nothing there is seen: move the camera back")
    if camera.mm_per_px(table.middle_mm) > COARSE_MM_PER_PX:
        advice.append("the board is small in the picture: move the camera closer, or raise its resolution")
    if camera.tilt_degrees > STEEP_DEGREES:
        advice.append(f"the camera is tilted by {camera.tilt_degrees:.0f} degrees: bring it more nearly overhead")
    return advice


def _inset_grid(table: Table[Board]) -> Floats:
    """The middles of small cells, since the very corner may be cut off with no harm."""
    cells = 30
    return surface_grid(table.board.size, cells) * (1 - 1 / cells) + table.middle_mm / cells


def _surface_levels(grey: Image, table: Table[Board]) -> Image:
    view = TopDown(table.camera, (0, 0), table.board.size, 200 / max(table.board.size))
    levels = view.render(grey, border=cv2.BORDER_CONSTANT)
    return np.asarray(levels[levels > 0])


def _blur_px(grey: Image, faintest_edge: float) -> float:
    """The width of the sharpest edges, from how much of their slope a known further blur takes away."""
    added_px, shrink = 2.0, max(1.0, max(grey.shape) / 1920)
    picture = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    sharp, soft = (
        cv2.magnitude(*(cv2.Sobel(each, cv2.CV_32F, dx, 1 - dx)[::3, ::3] for dx in (0, 1)))
        for each in (picture, cv2.GaussianBlur(picture, (0, 0), added_px))
    )
    if np.quantile(soft, 0.995) < faintest_edge:
        return 0.0
    kept = float(np.quantile(soft, 0.995) / max(np.quantile(sharp, 0.995), 1.0))
    return added_px * kept / math.sqrt(max(1 - kept**2, 1e-6))
