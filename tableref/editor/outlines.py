"""Snapping a target's outline to the outer edge of its painted line."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import shapely
from skimage.measure import CircleModel, LineModelND

from calibration.arrays import Floats
from calibration.boards import MAX_CORNERS
from tableref.editor.regions import Figure, area_of, polygon, rough_figures
from tableref.editor.rims import Rim, rim_near
from tableref.editor.surface import Surface
from tableref.shapes import Circle, Ink, Outline, Point

STATIONS = 120
ON_EDGE_MM = 0.8
LEAST_SUPPORT = 0.75
"""The share of an outline that must lie on an edge."""
SHORTEST_SIDE_MM = 9.0
CURVE_DEGREES = 40
"""A polygon with several corners gentler than this is a curve."""
CURVE_SLACK_MM = 0.3
MOST_TRIED = 30
DOUBT_A_CORNER = 0.03
SCRAP_SHARE = 0.15


@dataclass(frozen=True)
class Snap:
    figure: Figure
    support: float

    @property
    def doubt(self) -> float:
        corners = len(self.figure.points) if isinstance(self.figure, Outline) else 0
        return 1 - self.support + DOUBT_A_CORNER * min(corners, 10)

    def is_scrap_of(self, other: "Snap") -> bool:
        """Whether this is what lettering or glare has left of a cleaner figure, whose outline it partly follows."""
        own, others = area_of(self.figure).boundary, area_of(other.figure).boundary
        shared = own.intersection(others.buffer(3 * ON_EDGE_MM)).length / own.length
        return bool(other.doubt < self.doubt - DOUBT_A_CORNER / 2 and shared > SCRAP_SHARE)


def outline_at(surface: Surface, tap: Point) -> Figure | None:
    """The smallest painted target round a tap."""
    found: list[Snap] = []
    for rough in islice(rough_figures(surface, tap), MOST_TRIED):
        if not any(_alike(rough, snap.figure) for snap in found) and (snap := snapped(surface, rough)):
            found.append(snap)
    return next((snap.figure for snap in found if not any(snap.is_scrap_of(other) for other in found)), None)


def snapped(surface: Surface, rough: Figure) -> Snap | None:
    """The figure moved on to the paint within a few millimetres of it, if that has such a shape."""
    figure: Figure | None = rough
    for outer in (False, True):
        if figure is None or (rim := rim_near(surface, *_stations(figure), outer)) is None:
            return None
        figure = _fitted(figure, rim, surface) if rim.seen.mean() > LEAST_SUPPORT / 2 else None
    if figure is None or rim is None:
        return None
    on_edge = shapely.distance(area_of(figure).boundary, shapely.points(rim.points)) < ON_EDGE_MM
    support = float((rim.seen & on_edge).mean())
    return Snap(figure, support) if support >= LEAST_SUPPORT else None


def _alike(one: Figure, other: Figure) -> bool:
    return type(one) is type(other) and area_of(one).hausdorff_distance(area_of(other)) < 3 * ON_EDGE_MM


def _stations(figure: Figure) -> tuple[Floats, Floats, Floats]:
    """Evenly spaced points on the outline, their outward normals and their sides."""
    shares = (np.arange(STATIONS) + 0.5) / STATIONS
    if isinstance(figure, Circle):
        normals = np.column_stack([np.cos(2 * np.pi * shares), np.sin(2 * np.pi * shares)])
        return figure.centre + normals * figure.radius, normals, np.zeros(STATIONS)
    corners = np.array(figure.points)
    sides = np.roll(corners, -1, 0) - corners
    lengths = np.linalg.norm(sides, axis=1).clip(1e-9)
    side = np.searchsorted(lengths.cumsum(), shares * lengths.sum())
    along = shares * lengths.sum() - (lengths.cumsum() - lengths)[side]
    headings = (sides / lengths[:, None])[side]
    outward = (1, -1) if shapely.LinearRing(corners).is_ccw else (-1, 1)
    return corners[side] + headings * along[:, None], headings[:, ::-1] * outward, side.astype(np.float64)


def _fitted(figure: Figure, rim: Rim, surface: Surface) -> Figure | None:
    if isinstance(figure, Circle):
        model = _trimmed(CircleModel, rim.points[rim.seen])
        return Circle((float(model.center[0]), float(model.center[1])), float(model.radius), Ink.LINE) if model else None
    corners = _curve(rim) if _is_curve(figure) else _corners(figure, rim, surface)
    if corners is None or not 3 <= len(corners) <= MAX_CORNERS or not shapely.Polygon(corners).is_valid:
        return None
    return polygon(corners.clip(0, surface.size_mm))


def _trimmed(kind: type[CircleModel], points: Floats) -> CircleModel:
    """A model fitted again without its worst points."""
    if not (model := kind.from_estimate(points)):
        return model
    misfit = np.abs(model.residuals(points))
    return kind.from_estimate(points[misfit <= 3 * np.median(misfit) + 0.1])


def _is_curve(figure: Outline) -> bool:
    corners = np.array(figure.points) @ (1, 1j)
    sides = np.roll(corners, -1) - corners
    return int((np.abs(np.angle(sides * np.roll(sides, 1).conj(), deg=True)) < CURVE_DEGREES).sum()) > 3


def _curve(rim: Rim) -> Floats:
    return shapely.get_coordinates(shapely.LinearRing(rim.points[rim.seen]).simplify(CURVE_SLACK_MM))[:-1]


def _corners(figure: Outline, rim: Rim, surface: Surface) -> Floats | None:
    """Where the lines fitted to the sides meet. A very short side is a corner that blur has rounded."""
    corners, lines = np.array(figure.points), []
    for index, (start, end) in enumerate(zip(corners, np.roll(corners, -1, 0), strict=True)):
        if np.linalg.norm(end - start) > SHORTEST_SIDE_MM:
            points = rim.points[rim.seen & (rim.side == index)]
            line = _trimmed(LineModelND, points[1:-1]) if len(points) > 5 else None
            lines.append(line or LineModelND.from_estimate(_to_border(np.array([start, end]), surface)))
    if len(lines) < 3:
        return None
    meetings = [_meeting(before, after) for before, after in zip([lines[-1], *lines[:-1]], lines, strict=True)]
    return np.array([point for point in meetings if point is not None])


def _to_border(ends: Floats, surface: Surface) -> Floats:
    return np.where(ends < 3, 0, np.where(ends > np.subtract(surface.size_mm, 3), surface.size_mm, ends))


def _meeting(one: LineModelND, other: LineModelND) -> Floats | None:
    """None for two stretches of one side."""
    headings = np.column_stack([one.direction, -other.direction])
    if abs(np.linalg.det(headings)) < 0.15:
        return None
    return np.asarray(one.origin + one.direction * np.linalg.solve(headings, other.origin - one.origin)[0])
