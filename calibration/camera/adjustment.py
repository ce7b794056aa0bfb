"""The fifteen ways in which a camera can be adjusted, and what each does to the picture.

A step turns and moves the camera about a pivot on the board, and its DOLLY backs away while zooming in. A flat board
seen from above hardly shows a dolly, so giving it an axis of its own keeps the fit quick and its covariance honest.
"""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera.model import Camera
from common.arrays import Floats

TURN, SHIFT, DISTANCE, DOLLY, CENTRE, LENS = slice(0, 3), slice(3, 5), 5, 6, slice(7, 9), slice(9, 13)
SHAPE = slice(13, 15)
"""The board's stretch and skew."""
POSE = slice(0, 6)
COUNT = 15
LENS_POWERS = np.array([2.0, 4.0, 1.0, 1.0])
"""The power of the focal length by which each lens term grows when the picture stays the same."""


def placed(camera: Camera, rotation: Floats, pivot_mm: ArrayLike, pivot_seen: Floats) -> Camera:
    """The camera with that rotation matrix, standing where it sees the pivot at `pivot_seen`."""
    x, y, height = (np.append(pivot_mm, 0.0) - np.linalg.solve(rotation @ camera.shape, pivot_seen)).tolist()
    rx, ry, rz = cv2.Rodrigues(rotation)[0].ravel().tolist()
    return replace(camera, rotation=(rx, ry, rz), position_mm=(x, y, height))


def adjusted(camera: Camera, step: Floats, pivot_mm: ArrayLike) -> Camera:
    zoom = math.exp(step[DOLLY])
    pivot = camera.seen(pivot_mm)
    pivot[:2] += step[SHIFT]
    pivot[2] *= zoom * math.exp(step[DISTANCE])
    k1, k2, p1, p2 = ((camera.distortion + step[LENS]) * zoom**LENS_POWERS).tolist()
    cx, cy = (camera.centre_px + step[CENTRE]).tolist()
    stretch, skew = (step[SHAPE] + (camera.stretch, camera.skew)).tolist()
    lens = replace(
        camera,
        focal_px=camera.focal_px * zoom,
        centre_px=(cx, cy),
        distortion=(k1, k2, p1, p2),
        stretch=stretch,
        skew=skew,
    )
    return placed(lens, cv2.Rodrigues(step[TURN])[0] @ camera.rotation_matrix, pivot_mm, pivot)


def px_by_step(camera: Camera, xy_mm: Floats, pivot_mm: ArrayLike, height_mm: float = 0.0) -> Floats:
    """How each point's pixel moves with each part of a step: points x 2 x COUNT."""
    pivot, lens = camera.seen(pivot_mm), np.array(camera.distortion, np.float64)
    focal, around = camera.focal_px, camera.seen(xy_mm, height_mm) - pivot
    by = cv2.projectPoints(around, np.zeros(3), pivot, np.diag([focal, focal, 1.0]), lens)[1].reshape(len(xy_mm), 2, -1)
    by_place, by_focal, by_lens = by[..., 3:6], by[..., 6] + by[..., 7], by[..., 10:14]
    from_pivot = np.subtract(xy_mm, pivot_mm)
    reshaping = camera.rotation_matrix[:, :2] @ np.stack([from_pivot * (1, -1), from_pivot[:, ::-1]], -1)
    slopes = np.empty((len(xy_mm), 2, COUNT))
    slopes[..., POSE] = by[..., :6]
    slopes[..., DISTANCE] *= pivot[2]
    slopes[..., DOLLY] = slopes[..., DISTANCE] + by_focal * focal + by_lens @ (lens * LENS_POWERS)
    slopes[..., LENS] = by_lens
    slopes[..., SHAPE] = by_place @ reshaping
    if camera.mirrored:
        slopes[:, 0] *= -1
    slopes[..., CENTRE] = np.eye(2)
    return slopes


def log_height_by_step(camera: Camera, pivot_mm: ArrayLike) -> Floats:
    pivot, down = camera.seen(pivot_mm), camera.rotation_matrix[:, 2]
    slopes = np.zeros(COUNT)
    slopes[TURN], slopes[SHIFT] = np.cross(down, pivot), down[:2]
    slopes[[DISTANCE, DOLLY]] = down[2] * pivot[2]
    return slopes / float(down @ pivot)


def spread_mm(camera: Camera, covariance: Floats, xy_mm: Floats, pivot_mm: ArrayLike, height_mm: float = 0.0) -> Floats:
    """The root-mean-square error, at each point, that the covariance of a step implies."""
    slopes = np.linalg.solve(camera.px_by_mm(xy_mm, height_mm), px_by_step(camera, xy_mm, pivot_mm, height_mm))
    return np.asarray(np.sqrt(np.maximum(((slopes @ covariance) * slopes).sum((1, 2)), 0)))


def turned(camera: Camera, quarter_turns: int, pivot_mm: ArrayLike) -> Camera:
    """The same camera over axes turned about the pivot. After one quarter turn, what was west is south."""
    about_height = cv2.Rodrigues(np.array([0.0, 0.0, quarter_turns * math.pi / 2]))[0]
    swapped = replace(camera, stretch=-camera.stretch, skew=-camera.skew) if quarter_turns % 2 else camera
    return placed(swapped, camera.rotation_matrix @ about_height, pivot_mm, camera.seen(pivot_mm))


def reflected(camera: Camera, pivot_mm: ArrayLike) -> Camera:
    """The camera that shows at each pixel the point opposite in x, across the pivot: its mirror image."""
    flip = np.diag([-1.0, 1.0, 1.0])
    k1, k2, p1, p2 = camera.distortion
    mirror = replace(camera, mirrored=not camera.mirrored, skew=-camera.skew, distortion=(k1, k2, p1, -p2))
    return placed(mirror, flip @ camera.rotation_matrix @ flip, pivot_mm, flip @ camera.seen(pivot_mm))
