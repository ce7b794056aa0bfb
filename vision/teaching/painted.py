"""Every painted figure in a part of the surface, found with no tap."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.pixels import slopes
from common.arrays import Image
from common.shapes import Box, Circle, Point
from vision.scene.masks import opened, peaks
from vision.teaching.lines import BLUR_MM, PITCH_MM
from vision.teaching.outlines import SnappedFigure, snap_near
from vision.teaching.profiles import changes, steps
from vision.teaching.regions import Figure, area_of, carried, circle, figures_of
from vision.teaching.rims import WIDEST_PAINT_MM
from vision.teaching.surface import Surface

"""Left, top, right and bottom."""

STEEPNESSES = (2.0, 3.5, 6.0, 10.0)
"""In Lab levels a millimetre: from the faintest edge that may close a patch to one that wear and grain never reach."""
LAB_WEIGHTS = np.array((0.5, 1, 1), np.float32)
NARROWEST_MM = 23.0
"""Half a puck. Anything narrower is lettering."""
SOLID_SHARE, HOLLOW_SHARE = 0.75, 0.88
"""Of its hull. Below the first a patch is the ground between figures; below the second it has hollow sides."""
SAME_SHARE = 0.75
"""Two figures that overlap by this share of their union are one."""
SHARED_PAINT = 0.2
"""Neighbours may have this share of their area in common: the line between them."""
SCRAP_SHARE = 0.7
MOST_TRIES = 3
CLEAN_SUPPORT = 0.95
LIKELY_OUTLINE, LIKELY_COPY = 0.55, 0.35
ACROSS_MM = np.arange(-3, 3.5, 0.75)
STATIONS = 48
FAINTEST_RING = 3.0
"""In levels a millimetre."""


def painted_figures(surface: Surface, box: Box, widest_mm: float) -> list[Figure]:
    """Those that paint outlines all round. None lies within another."""
    window, found = _Window(surface, box), list[SnappedFigure]()
    tried: list[BaseGeometry] = []
    for patch in window.likeliest_patches(widest_mm):
        hull = patch.convex_hull
        tries = sum(overlap(hull, other) > SAME_SHARE for other in tried)
        if tries < MOST_TRIES and _kept_beside(hull, CLEAN_SUPPORT, found) is not None:
            tried.append(hull)
            for rough in figures_of(patch if patch.area < HOLLOW_SHARE * hull.area else hull):
                found = _with(snap_near(surface, rough), found)
    for figure in _repeated(found):
        for copy in window.copies(figure):
            if _kept_beside(area_of(copy), CLEAN_SUPPORT, found) is not None:
                found = _with(snap_near(surface, copy), found)
    return [snap.figure for snap in found]


def rings_about(surface: Surface, centre: Point, widest_mm: float) -> list[Circle]:
    """The painted circles about that point, the largest first."""
    radii = np.arange(NARROWEST_MM / 2, widest_mm / 2, PITCH_MM)
    spokes = np.exp(2j * np.pi * np.arange(STATIONS) / STATIONS)[:, None] * radii + complex(*centre)
    profile = np.median(changes(surface.colours(np.stack([spokes.real, spokes.imag], -1)), radii, 2 * BLUR_MM), 0)
    rings: list[Circle] = []
    for step in sorted(steps(profile, radii), key=lambda step: -step.strength):
        if step.strength > FAINTEST_RING and all(abs(step.at - ring.radius) > 1.5 * WIDEST_PAINT_MM for ring in rings):
            snap = snap_near(surface, circle(centre, step.at))
            rings += [snap.figure] if snap and isinstance(snap.figure, Circle) else []
    return sorted(rings, key=lambda ring: -ring.radius)


def overlap(one: BaseGeometry, other: BaseGeometry) -> float:
    """Intersection over union."""
    shared = one.intersection(other).area if one.intersects(other) else 0.0
    return shared / max(one.area + other.area - shared, 1e-9)


def _with(snap: SnappedFigure | None, found: list[SnappedFigure]) -> list[SnappedFigure]:
    if snap is None or (kept := _kept_beside(area_of(snap.figure), snap.support, found)) is None:
        return found
    return [*kept, snap]


def _kept_beside(area: BaseGeometry, support: float, found: list[SnappedFigure]) -> list[SnappedFigure] | None:
    """Those that would stay if this were added: it displaces its own scrap, or a worse outline of itself."""
    kept, displaced = [], 0
    for snap in found:
        other = area_of(snap.figure)
        shared = other.intersection(area).area if other.intersects(area) else 0.0
        if shared < SHARED_PAINT * min(area.area, other.area):
            kept.append(snap)
            continue
        scrap = other.area < SCRAP_SHARE * area.area and shared > 0.9 * other.area and support >= CLEAN_SUPPORT
        displaced += 1
        if displaced > 1 or not (scrap or (overlap(area, other) > SAME_SHARE and support > snap.support)):
            return None
    return kept


def _repeated(found: list[SnappedFigure]) -> Iterator[Figure]:
    """The best of each shape and size that occurs more than once."""
    left = [snap.figure for snap in sorted(found, key=lambda snap: -snap.support)]
    while left:
        first = area_of(_moved(left[0], (0, 0)))
        others = [figure for figure in left[1:] if overlap(area_of(_moved(figure, (0, 0))), first) < SAME_SHARE]
        if len(left) - len(others) > 1:
            yield left[0]
        left = others


def _moved(figure: Figure, to: Point) -> Figure:
    middle = area_of(figure).centroid
    return carried(figure, lambda x, y: (x - middle.x + to[0], y - middle.y + to[1]))


@dataclass(frozen=True)
class _Window:
    """The surface's sketches, within a box."""

    surface: Surface
    box: Box

    def likeliest_patches(self, widest_mm: float) -> list[BaseGeometry]:
        """The regions that edges enclose, with their lettering filled in. Those whose hull follows edges lead."""
        patches = {tuple(np.round(np.divide(each.bounds, 1.5))): each for each in self._patches(widest_mm)}
        ranked = sorted(((self._on_edges(each), each) for each in patches.values()), key=lambda pair: -pair[0])
        return [patch for share, patch in ranked if share > LIKELY_OUTLINE]

    def copies(self, figure: Figure) -> Iterator[Figure]:
        """Wherever its outline would run along edges, since glare or lettering may have broken the patch there."""
        area = area_of(_moved(figure, (0, 0)))
        reach = math.ceil(shapely.minimum_bounding_radius(area) * self._scale) + 3
        stencil = np.zeros((2 * reach + 1, 2 * reach + 1, 3), np.uint8)
        outline = shapely.get_coordinates(area.buffer(-1).boundary) * self._scale + reach
        cv2.fillPoly(stencil, [np.rint(16 * outline).astype(np.int32)], (255, 0, 0), cv2.LINE_AA, 4)
        wanted, padded = _directions(stencil), np.pad(self._edges, [(reach, reach), (reach, reach), (0, 0)])
        fit = cv2.matchTemplate(padded, wanted, cv2.TM_CCORR) / np.linalg.norm(wanted, axis=-1).sum()
        for y, x in np.argwhere(peaks(fit, LIKELY_COPY, reach)):
            yield _moved(figure, tuple((np.add((x, y), self._corner_px) + 0.5) / self._scale))

    @property
    def _scale(self) -> float:
        return self.surface.sketch_px_per_mm

    @property
    def _corner_px(self) -> tuple[int, int]:
        return max(round(self.box[0] * self._scale), 0), max(round(self.box[1] * self._scale), 0)

    @cached_property
    def _sketches(self) -> list[Image]:
        (left, top), (right, bottom) = self._corner_px, (round(side * self._scale) for side in self.box[2:])
        return [sketch[top:bottom, left:right] for sketch in self.surface.sketches]

    @cached_property
    def _edges(self) -> Image:
        return _directions(self._sketches[0])

    def _patches(self, widest_mm: float) -> Iterator[BaseGeometry]:
        for sketch in self._sketches:
            across, down = slopes(sketch)
            steepness = np.sqrt((across**2 + down**2) @ LAB_WEIGHTS) * self._scale
            for least in STEEPNESSES:
                even = opened((steepness < least).astype(np.uint8), 2)
                for outline in cv2.findContours(even, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
                    sides_mm = np.divide(cv2.boundingRect(outline)[2:], self._scale)
                    if sides_mm.min() < NARROWEST_MM or sides_mm.max() > widest_mm or len(outline) < 4:
                        continue
                    if cv2.contourArea(outline) > SOLID_SHARE * cv2.contourArea(cv2.convexHull(outline)):
                        yield shapely.Polygon((outline[:, 0] + self._corner_px + 0.5) / self._scale).buffer(0)

    def _on_edges(self, patch: BaseGeometry) -> float:
        """How much of the hull has an edge running beside it. Its worst stretches count most."""
        shares = np.arange(STATIONS) / STATIONS
        ring = shapely.get_coordinates(
            shapely.line_interpolate_point(
                shapely.LineString(shapely.get_coordinates(patch.convex_hull)), shares, normalized=True
            )
        )
        points = ring @ (1, 1j)
        normals = np.exp(1j * np.angle(np.roll(points, -1) - np.roll(points, 1))) * 1j
        px = (points[:, None] + normals[:, None] * ACROSS_MM) * self._scale - complex(*self._corner_px)
        rows, columns = (
            np.clip(at.astype(int), 0, n - 1) for at, n in zip((px.imag, px.real), self._edges.shape, strict=False)
        )
        along = (self._edges[rows, columns] @ (1, 1j) * normals[:, None] ** -2).real.max(1)
        return float(along.mean() + np.sort(along)[: STATIONS // 4].mean()) / 2


def _directions(lab: Image) -> Image:
    """Twice the angle across each edge, as a vector that is nearly 1 long if the edge is clear."""
    across, down = slopes(lab)
    doubled = np.dstack([(across**2 - down**2).sum(-1), (2 * across * down).sum(-1)])
    return np.asarray(doubled / (np.linalg.norm(doubled, axis=-1, keepdims=True) + STEEPNESSES[0] ** 2), np.float32)
