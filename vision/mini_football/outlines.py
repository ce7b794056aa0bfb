"""The geometry of bases. A pose is (x, y, angle): millimetres on the field, and radians from +x toward +y."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import Floats


def turned(points: ArrayLike, angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray(np.asarray(points, np.float64) @ np.array([[cos, sin], [-sin, cos]]))


def wrapped(angle: ArrayLike) -> Floats:
    """The same angle, within half a turn of zero."""
    return (np.asarray(angle, np.float64) + math.pi) % math.tau - math.pi


@dataclass(frozen=True, eq=False)
class BaseShape:
    """A base's convex outline, facing +x, about the middle of its length and width."""

    points: Floats
    origin: Floats
    """Where the board file's own origin lies."""

    @classmethod
    def of(cls, outline: Sequence[Sequence[float]] | Floats) -> "BaseShape":
        hull = cv2.convexHull(np.array(outline, np.float32)).reshape(-1, 2).astype(np.float64)
        middle = (hull.min(0) + hull.max(0)) / 2
        return cls(hull - middle, -middle)

    @cached_property
    def corners(self) -> list[list[float]]:
        """`points`, for sums too small to be worth an array."""
        return list(self.points.tolist())

    @cached_property
    def length(self) -> float:
        return float(np.ptp(self.points[:, 0]))

    @cached_property
    def width(self) -> float:
        return float(np.ptp(self.points[:, 1]))

    @cached_property
    def reach(self) -> float:
        """From the middle to the furthest corner."""
        return float(np.linalg.norm(self.points, axis=1).max())

    def at(self, pose: Sequence[float] | Floats) -> Floats:
        return turned(self.points, pose[2]) + np.asarray(pose[:2], np.float64)


def normals(outline: Floats) -> Floats:
    """The outward normal of each edge of an outline that runs from +x toward +y."""
    edges = np.concatenate([outline[1:], outline[:1]]) - outline
    return np.asarray(edges[:, ::-1] * (1, -1) / np.hypot(edges[:, :1], edges[:, 1:]))


def separation(one: Floats, other: Floats) -> tuple[float, Floats]:
    """The widest gap between two outlines along any edge's normal, and that normal, pointing at `other`.

    It is negative where they overlap, and then the least move that would part them.
    """
    axes = np.concatenate([normals(one), -normals(other)])
    gaps = (other @ axes.T).min(0) - (one @ axes.T).max(0)
    return float(gaps.max()), axes[gaps.argmax()]


def nearest_points(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The point of each outline that is nearest the other."""
    pairs = _corner_and_foot(one, other), _corner_and_foot(other, one)[::-1]
    return min(pairs, key=lambda pair: math.dist(*pair))


def gap_mm(one: Floats, other: Floats) -> float:
    """The distance between two outlines; negative where they overlap."""
    apart = separation(one, other)[0]
    return apart if apart <= 0 else math.dist(*nearest_points(one, other))


def _corner_and_foot(corners: Floats, outline: Floats) -> tuple[Floats, Floats]:
    edges = np.concatenate([outline[1:], outline[:1]]) - outline
    along = ((corners[:, None] - outline) * edges).sum(-1) / (edges * edges).sum(-1)
    feet = outline + along.clip(0, 1)[..., None] * edges
    corner, edge = divmod(int(((feet - corners[:, None]) ** 2).sum(-1).argmin()), len(outline))
    return corners[corner], feet[corner, edge]
