"""Fitting a camera to points of the surface and their pixels: robustly, with what is usual of cameras as a prior."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import adjustment
from calibration.camera.adjustment import CENTRE, COUNT, DOLLY, LENS, POSE, SHAPE
from calibration.camera.model import Camera
from common.arrays import Floats
from common.errors import CalibrationError

USUAL_FOCAL = 0.78
"""As a share of the picture's long side: 65 degrees across, between a webcam and a phone."""
WIDE_FOCAL, WIDE_BARREL = 0.55, (0.2, 0.6)
"""A lens that bends lines is a wide one: partly from the first of these barrels, and wholly from the second."""
FOCAL_LOG_SIGMA = 0.2
CENTRE_SIGMA = 0.006
"""How far a lens sits from the middle of its sensor, as a share of the long side."""
SENSOR_SHAPES = (1, 5 / 4, 4 / 3, 3 / 2, 16 / 10, 1920 / 1088, 16 / 9)
CROPPED_CENTRE_SIGMA = 0.08
"""A picture of any other shape was cropped, and not always evenly."""
LENS_SIGMAS = (0.12, 0.04, 0.0007, 0.0007)
SHAPE_SIGMA = 0.0004
"""The stretch or skew of a carefully measured board: under a millimetre in a metre."""
TAPE_SIGMA = 0.007
"""The share by which a tape held from the table to the lens is out."""
SURPRISE_SIGMAS = 2.5
"""Beyond this a point or a prior gives way: the point is on a piece, or the picture was cropped."""
MEDIAN_MISFIT = 0.9
"""The median length of an honest misfit in sigmas, between that of an edge (0.67) and of a corner (1.18)."""
INDEPENDENT_MARKS = 120
"""Neighbouring marks share the errors of glare and blur, so more than this many tell no more."""
SETTLED = 0.05
"""A step that gains less than this in chi-square ends the fit."""


@dataclass(frozen=True)
class Marks:
    """Points of the surface, and where they were seen."""

    xy_mm: Floats
    px: Floats
    whitening: Floats
    """For each, the matrix that turns a misfit in pixels into sigmas. It has one row of zeros for a straight edge."""
    adrift: Floats | None = None
    """1 for each edge that may lie off its place, as long as all such lie equally far off; 0 for the others."""

    @classmethod
    def of_points(cls, xy_mm: ArrayLike, px: ArrayLike, sigma_px: ArrayLike) -> "Marks":
        xy = np.asarray(xy_mm, np.float64)
        sigmas = np.broadcast_to(np.asarray(sigma_px, np.float64), len(xy))
        return cls(xy, np.asarray(px, np.float64), np.eye(2) / sigmas[:, None, None])

    @classmethod
    def of_edges(cls, xy_mm: ArrayLike, px: ArrayLike, normals_px: ArrayLike, sigma_px: float) -> "Marks":
        """Points known only across an edge, whose unit normals in the picture are given."""
        normals = np.asarray(normals_px, np.float64)
        whitening = np.stack([normals, np.zeros_like(normals)], 1) / sigma_px
        return cls(np.asarray(xy_mm, np.float64), np.asarray(px, np.float64), whitening)

    def __add__(self, other: "Marks") -> "Marks":
        return Marks(
            np.concatenate([self.xy_mm, other.xy_mm]),
            np.concatenate([self.px, other.px]),
            np.concatenate([self.whitening, other.whitening]),
            np.concatenate([np.zeros(len(each)) if each.adrift is None else each.adrift for each in (self, other)]),
        )

    def __len__(self) -> int:
        return len(self.xy_mm)

    def misfit(self, camera: Camera) -> Floats:
        return np.asarray((self.whitening @ (self.px - camera.project(self.xy_mm))[..., None])[..., 0])


@dataclass(frozen=True)
class Height:
    """A measurement of the lens's height above the surface."""

    mm: float
    share_sigma: float = TAPE_SIGMA


@dataclass(frozen=True)
class Fit:
    camera: Camera
    covariance: Floats
    """Of a step as `calibration.camera.adjustment` defines it, about the middle of the board."""


def usual_camera(size_px: tuple[int, int]) -> Camera:
    """What is assumed of a lens before anything is measured. It is yet to be placed."""
    centre = (size_px[0] - 1) / 2, (size_px[1] - 1) / 2
    return Camera(size_px, USUAL_FOCAL * max(size_px), centre, (0, 0, 0, 0), (0, 0, 0), (0, 0, 1))


def aimed(camera: Camera, marks: Marks) -> Camera:
    """The camera, placed so that it sees four or more points about where they were seen."""
    points = np.column_stack([marks.xy_mm, np.zeros(len(marks))])
    rays = (marks.px - camera.centre_px) / camera.focal_xy
    try:
        found, turn, origin = cv2.solvePnP(points, rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    except cv2.error:
        found = False
    if found:
        camera = adjustment.placed(
            camera, np.asarray(cv2.Rodrigues(turn)[0], np.float64), (0, 0), np.array(origin.flat, np.float64)
        )
    if not found or not camera.position_mm[2] > 0:
        raise CalibrationError("no camera above the board sees those points: give them clockwise from the top left")
    return camera


def fit_camera(
    marks: Marks,
    start: Camera,
    size_mm: tuple[float, float],
    height: Height | None = None,
    *,
    keep_lens: bool = False,
    steps: int = 30,
) -> Fit:
    """The camera near `start` that best explains the marks. With `keep_lens` it may only turn and move."""
    pivot, camera, free = np.divide(size_mm, 2), start, POSE if keep_lens else slice(COUNT)
    covariance = np.zeros((COUNT, COUNT))
    for _ in range(steps):
        slopes, misfit = _equations(marks, camera, pivot, None if keep_lens else height)
        slopes = slopes[:, free]
        scale = 1 / np.maximum(np.linalg.norm(slopes, axis=0), 1e-9)
        normal = (slopes * scale).T @ (slopes * scale)
        covariance[free, free] = np.linalg.inv(normal + 1e-12 * np.eye(len(scale))) * np.outer(scale, scale)
        step = np.zeros(COUNT)
        step[free] = covariance[free, free] @ (slopes.T @ misfit)
        camera = adjustment.adjusted(camera, step * _caution(step), pivot)
        if ((slopes @ step[free]) ** 2).sum() < SETTLED:
            break
    return Fit(camera, covariance)


def _caution(step: Floats) -> float:
    """The share of a step to take, so that it stays where the slopes hold: a quarter of a radian or of the zoom."""
    largest = float(np.abs(step[[0, 1, 2, adjustment.DISTANCE, DOLLY]]).max())
    return min(1.0, 0.25 / max(largest, 1e-9))


def _equations(marks: Marks, camera: Camera, pivot: Floats, height: Height | None) -> tuple[Floats, Floats]:
    """The weighted linear equations of one step: the marks', then the priors'."""
    misfit = marks.misfit(camera)
    adrift = np.zeros(len(marks)) if marks.adrift is None else marks.adrift
    if adrift.any():
        misfit[:, 0] -= adrift * np.median(misfit[adrift > 0, 0])
    lengths = np.linalg.norm(misfit, axis=1)
    scatter = max(1.0, float(np.median(lengths)) / MEDIAN_MISFIT)
    trust = min(1.0, (INDEPENDENT_MARKS / len(marks)) ** 0.5) / scatter
    weights = (trust / (1 + (lengths / scatter / SURPRISE_SIGMAS) ** 4) ** 0.5)[:, None]
    slopes = (marks.whitening * weights[..., None]) @ adjustment.px_by_step(camera, marks.xy_mm, pivot)
    if adrift.any():
        # Whatever a step does to all of those alike tells nothing.
        shared = adrift * weights[:, 0] / np.linalg.norm(adrift * weights[:, 0])
        slopes[:, 0] -= np.outer(shared, shared @ slopes[:, 0])
    prior_slopes, prior_misfit = _priors(camera)
    if height is not None:
        prior_slopes[DOLLY] = adjustment.log_height_by_step(camera, pivot) / height.share_sigma
        prior_misfit[DOLLY] = math.log(height.mm / max(camera.position_mm[2], 1.0)) / height.share_sigma
    return np.vstack([slopes.reshape(-1, COUNT), prior_slopes]), np.append(misfit * weights, prior_misfit)


def _priors(camera: Camera) -> tuple[Floats, Floats]:
    offsets, sigmas = _departures(camera)
    surprise = np.maximum(np.abs(offsets / sigmas) / SURPRISE_SIGMAS, 1)
    # The lens always pulls back, while the shape lets go: a board measured badly is likelier than a strange lens.
    sigmas *= np.where(np.arange(COUNT) >= SHAPE.start, surprise, np.sqrt(surprise))
    return np.diag(1 / sigmas), -offsets / sigmas


def _departures(camera: Camera) -> tuple[Floats, Floats]:
    """How each part of the camera differs from the usual, and by how much cameras do."""
    long_side = max(camera.size_px)
    offsets, sigmas = np.zeros(COUNT), np.full(COUNT, np.inf)
    offsets[DOLLY], sigmas[DOLLY] = math.log(camera.focal_px / long_side / _likely_focal(camera)), FOCAL_LOG_SIGMA
    offsets[CENTRE], sigmas[CENTRE] = (
        camera.centre_px - np.subtract(camera.size_px, 1) / 2,
        _centre_sigma_px(camera.size_px),
    )
    offsets[LENS], sigmas[LENS] = camera.distortion, LENS_SIGMAS
    offsets[SHAPE], sigmas[SHAPE] = (camera.stretch, camera.skew), SHAPE_SIGMA
    return offsets, sigmas


def oddness(camera: Camera) -> float:
    """In sigmas, how far the focal length or the lens's centre lies from what is usual."""
    offsets, sigmas = _departures(camera)
    return float(np.abs(offsets / sigmas)[DOLLY : CENTRE.stop].max())


def _likely_focal(camera: Camera) -> float:
    barrel = -camera.distortion[0] * (max(camera.size_px) / camera.focal_px) ** 2
    return float(np.interp(barrel, WIDE_BARREL, (USUAL_FOCAL, WIDE_FOCAL)))


def _centre_sigma_px(size_px: tuple[int, int]) -> float:
    whole = any(abs(max(size_px) / min(size_px) / shape - 1) < 0.003 for shape in SENSOR_SHAPES)
    return max(size_px) * (CENTRE_SIGMA if whole else CROPPED_CENTRE_SIGMA)


def fit_points(
    marks: Marks, size_px: tuple[int, int], size_mm: tuple[float, float], camera_height_mm: float | None = None
) -> Fit:
    """The camera from four or more points alone. What they leave open stays usual, and shows in the covariance."""
    height = None if camera_height_mm is None else Height(camera_height_mm)
    return fit_camera(marks, aimed(usual_camera(size_px), marks), size_mm, height)


def with_height(fit: Fit, height: Height, size_mm: tuple[float, float]) -> Fit:
    """The fit once a further measurement of the camera's height is weighed in. The surface stays where it is."""
    slopes = adjustment.log_height_by_step(fit.camera, np.divide(size_mm, 2))
    pull = fit.covariance @ slopes
    gain = pull / (slopes @ pull + height.share_sigma**2)
    now_mm = fit.camera.position_mm[2]
    weighed = Height(now_mm * (height.mm / now_mm) ** float(slopes @ gain), 1e-4)
    grid = surface_grid(size_mm)
    grid = grid[fit.camera.sees(grid)]
    moved = fit_camera(Marks.of_points(grid, fit.camera.project(grid), 0.03), fit.camera, size_mm, weighed)
    return replace(moved, covariance=fit.covariance - np.outer(gain, pull))


def surface_grid(size_mm: tuple[float, float], across: int = 11) -> Floats:
    """Points spread over the whole surface, corners included."""
    return np.stack(np.meshgrid(*(np.linspace(0, side, across) for side in size_mm)), -1).reshape(-1, 2)
