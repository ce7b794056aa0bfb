"""The camera that makes a table's edges straight and square, with no picture of the table to go by."""

import math

import numpy as np

from calibration.camera import adjustment, fitting
from calibration.camera.fitting import Marks
from calibration.camera.model import Camera
from common.arrays import Floats
from common.shapes import Point
from vision.teaching.edges import EdgePoints

EDGE_SIGMA_PX = 0.6
"""Wider than one point's own error, since neighbours share theirs."""
CROOKED_PX = (8.0, 8.0, 4.0, 4.0, 2.0, 2.0, 1.0, 1.0, 0.5, 0.5)
JOINED_CROOKED_PX = (0.5, 0.4, 0.3, 0.3)
"""Step by step, the misfit at which a line counts half. What stays crooked is grain, a cable or a shadow."""
CENTRE_SIGMA = 0.02
LENS_SIGMAS = (0.15, 0.03, 0.0005, 0.0005)
STRETCH_SIGMA = 0.02
"""The typed size is only roughly trusted: a slip of the tape must not be explained by tilting the camera."""
SKEW_SIGMA = 0.0005
LONGEST_STEP = 0.2


def fit_lens(edges: EdgePoints, corners: Marks, rough: Camera, size_mm: Point, taped: bool) -> Camera:
    """The corners fix only where the table is and how large; the edges fix everything else."""
    camera, middle = rough, np.divide(size_mm, 2)
    for crooked_px in CROOKED_PX:
        camera = _stepped(camera, edges, corners, middle, crooked_px, taped)
    edges = edges.joined(camera, camera.mm_per_px(middle))
    for crooked_px in JOINED_CROOKED_PX:
        camera = _stepped(camera, edges, corners, middle, crooked_px, taped)
    return camera


def _stepped(
    camera: Camera, edges: EdgePoints, corners: Marks, middle: Floats, crooked_px: float, taped: bool
) -> Camera:
    by_corners = corners.whitening @ adjustment.px_by_step(camera, corners.xy_mm, middle)
    equations = [(by_corners.reshape(-1, adjustment.COUNT), corners.misfit(camera).ravel()), _usual(camera, taped)]
    if len(edges.px):
        equations.append(_straightness(camera, edges, middle, crooked_px))
    slopes, misfit = (np.concatenate(part) for part in zip(*equations, strict=True))
    scale = 1 / np.linalg.norm(slopes, axis=0)
    step = np.linalg.lstsq(slopes * scale, misfit)[0] * scale
    largest = np.abs([*step[adjustment.TURN], step[adjustment.DOLLY], *step[adjustment.LENS]]).max()
    return adjustment.adjusted(camera, step * min(1.0, LONGEST_STEP / max(largest, 1e-9)), middle)


def _straightness(camera: Camera, edges: EdgePoints, middle: Floats, crooked_px: float) -> tuple[Floats, Floats]:
    """Each point should lie level with the rest of its line, wherever that line is."""
    xy, rows = camera.unproject(edges.px), np.arange(len(edges.px))
    mm_by_px = np.linalg.inv(camera.px_by_mm(xy))[rows, edges.axis]
    moves = (mm_by_px[:, None] @ adjustment.px_by_step(camera, xy, middle))[:, 0]
    both = np.column_stack([moves, xy[rows, edges.axis]])
    both -= np.column_stack([edges.means(column) for column in both.T])
    both /= np.linalg.norm(mm_by_px, axis=1, keepdims=True)
    crooked = (edges.means(both[:, -1] ** 2) + both[:, -1] ** 2 / 4) / crooked_px**2
    both /= (max(EDGE_SIGMA_PX, crooked_px) * (1 + crooked))[:, None]
    return both[:, :-1], both[:, -1]


def _usual(camera: Camera, taped: bool) -> tuple[Floats, Floats]:
    """What the edges leave open stays as most cameras have it."""
    usual = fitting.usual_camera(camera.size_px)
    zoom = math.log(camera.focal_px / usual.focal_px)
    shape = camera.stretch, camera.skew
    offsets = np.array([zoom, *np.subtract(camera.centre_px, usual.centre_px), *camera.distortion, *shape])
    centre_px, stretch_sigma = CENTRE_SIGMA * max(camera.size_px), STRETCH_SIGMA if taped else 10 * STRETCH_SIGMA
    sigmas = np.array([fitting.FOCAL_LOG_SIGMA, centre_px, centre_px, *LENS_SIGMAS, stretch_sigma, SKEW_SIGMA])
    return np.eye(adjustment.COUNT)[adjustment.DOLLY :] / sigmas[:, None], -offsets / sigmas
