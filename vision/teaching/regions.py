"""The patches of one colour that a tap may have meant, each as a rough circle or polygon."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import cv2
import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry
from skimage import measure  # Its parts load when first used, which spares a live table 70 MB.

from common.arrays import Image
from common.shapes import Circle, Ink, Outline, Point
from vision.teaching.surface import Surface

Figure = Circle | Outline

TOLERANCES = (5, 9, 15, 25, 40)
"""In Lab levels, from a faint line on wood to a worn patch of paint."""
SEEDS = np.array([0, *(reach * 1j ** (turn + reach / 8) for reach in (4, 12) for turn in range(4))])
"""In millimetres around the tap, which may have landed on lettering."""
NARROWEST_MM = 15.0
"""Anything narrower is a letter, and no target."""
LARGEST_SHARE = 0.5
ROUND_SLACK_MM = 1.0
ROUND_SHARE = 0.7
CORNER_SLACK_MM = 1.8
BOXY_SHARE = 0.9
"""A patch that fills this much of its box may be the box, with a corner lost to noise."""
NOTCH_MM = 7.0
"""Lettering that touches an outline bites about this much out of the patch within."""


def rough_figures(surface: Surface, tap: Point) -> Iterator[Figure]:
    """Those that hold the tap, the smallest first."""
    patches = {tuple(np.round(np.divide(each.bounds, 1.5))): each for each in _patches(surface, tap)}
    for patch in sorted(patches.values(), key=lambda patch: patch.area):
        yield from (each for each in figures_of(patch) if area_of(each).distance(shapely.Point(tap)) < ROUND_SLACK_MM)


def figures_of(patch: BaseGeometry) -> Iterator[Figure]:
    """The circle or polygon that a patch looks like, and then the box that it nearly fills."""
    mended = patch.buffer(NOTCH_MM, join_style="mitre").buffer(-NOTCH_MM, join_style="mitre")
    solid = mended.buffer(-NARROWEST_MM / 4, join_style="mitre").buffer(NARROWEST_MM / 4, join_style="mitre")
    if not isinstance(solid, shapely.Polygon) or solid.is_empty or solid.buffer(-NARROWEST_MM / 2).is_empty:
        return
    if figure := _circle(patch) or _polygon(solid):
        yield figure
        box = solid.minimum_rotated_rectangle
        if isinstance(figure, Outline) and len(figure.points) > 4 and solid.area > BOXY_SHARE * box.area:
            yield polygon(shapely.get_coordinates(box)[:-1])


@lru_cache(maxsize=1024)
def area_of(figure: Figure) -> BaseGeometry:
    if isinstance(figure, Circle):
        return shapely.Point(figure.centre).buffer(figure.radius)
    return shapely.make_valid(shapely.Polygon(figure.points))


def circle(centre: ArrayLike, radius: float) -> Circle:
    x, y = np.asarray(centre, np.float64).tolist()
    return Circle((x, y), float(radius), Ink.LINE)


def polygon(corners: ArrayLike) -> Outline:
    return Outline(tuple((x, y) for x, y in np.asarray(corners, np.float64).tolist()), Ink.LINE, closed=True)


def carried(figure: Figure, move: Callable[..., Point]) -> Figure:
    """With each x and y moved."""
    if isinstance(figure, Circle):
        return circle(move(*figure.centre), figure.radius)
    return polygon([move(*point) for point in figure.points])


def _patches(surface: Surface, tap: Point) -> Iterator[shapely.Polygon]:
    scale = surface.sketch_px_per_mm
    seeds = np.column_stack([SEEDS.real, SEEDS.imag]) + tap
    for sketch in surface.sketches:
        flooded = np.zeros((len(TOLERANCES), *np.add(sketch.shape[:2], 2)), np.uint8)
        for x, y in (seeds[surface.holds(seeds, 1 / scale)] * scale).astype(int).tolist():
            for tolerance, before in zip(TOLERANCES, flooded, strict=True):
                if before[y + 1, x + 1]:
                    continue
                if (outline := _flooded(sketch, (x, y), tolerance, before)) is None:
                    break
                if cv2.contourArea(outline) > (NARROWEST_MM * scale) ** 2 / 2:
                    yield shapely.Polygon((outline + 0.5) / scale)


def _flooded(sketch: Image, seed: tuple[int, int], tolerance: int, tally: Image) -> Image | None:
    """The outline of what is joined to the seed and like it, which is added to the tally. None if it is vast."""
    mask = np.zeros(np.add(sketch.shape[:2], 2), np.uint8)
    slack = (1.6 * tolerance, tolerance, tolerance)
    flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY | 1 << 8
    _, _, _, (left, top, width, height) = cv2.floodFill(sketch, mask, seed, (0,), slack, slack, flags)
    tally |= mask
    if width * height > LARGEST_SHARE * mask.size:
        return None
    patch = mask[top + 1 : top + height + 1, left + 1 : left + width + 1]
    outlines = cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=(left, top))[0]
    return max(outlines, key=len).reshape(-1, 2)


def _circle(patch: BaseGeometry) -> Circle | None:
    """Judged on the hull, which bridges whatever lettering has cut out of the rim."""
    points = shapely.get_coordinates(
        shapely.line_interpolate_point(
            shapely.LineString(shapely.get_coordinates(patch.convex_hull)), np.arange(60) / 60, normalized=True
        )
    )
    rough = measure.CircleModel.from_estimate(points)
    if not rough or np.median(np.abs(rough.residuals(points))) > 0.08 * rough.radius:
        return None
    if np.abs(rough.residuals(points)).max() < ROUND_SLACK_MM:
        return circle(rough.center, rough.radius)
    slack = max(ROUND_SLACK_MM, 0.015 * rough.radius)
    model, inliers = measure.ransac(points, measure.CircleModel, 3, slack, max_trials=20, rng=0)
    if not model or inliers.mean() < ROUND_SHARE:
        return None
    return circle(model.center, model.radius)


def _polygon(patch: shapely.Polygon) -> Outline | None:
    ring = shapely.get_coordinates(patch.exterior)[:-1]
    # The simplification keeps its first point, so that must be a corner.
    ring = np.roll(ring, -int(np.linalg.norm(ring - ring.mean(0), axis=1).argmax()), 0)
    corners = measure.approximate_polygon(np.vstack([ring, ring[:1]]), CORNER_SLACK_MM)[:-1]
    return polygon(corners) if len(corners) >= 3 else None
