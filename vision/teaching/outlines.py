"""Snapping a target's outline to the outer edge of its painted line."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile, tee

import numpy as np
import shapely
from skimage import measure  # Its parts load when first used, which spares a live table 70 MB.

from calibration.boards.models import MAX_CORNERS
from common.arrays import Floats
from common.shapes import Circle, Outline, Point
from vision.teaching.lines import BLUR_MM, PITCH_MM
from vision.teaching.profiles import changes, in_light
from vision.teaching.regions import Figure, area_of, circle, polygon, rough_figures
from vision.teaching.rims import SHOWING, Rim, rim_near
from vision.teaching.surface import Surface

STATIONS = 120
ON_EDGE_MM = 0.8
LEAST_SUPPORT = 0.75
"""The share of an outline that must lie on an edge."""
SHORTEST_SIDE_MM = 9.0
CURVE_DEGREES = 40
"""A polygon with several corners gentler than this is a curve."""
CURVE_SLACK_MM = 0.3
OFF_CENTRE_MM = 2.0
MOST_TRIED = 10
PLAIN_CORNERS, TIDY_CORNERS = 8, 12
RAGGED_DEGREES = 720
CLEAR_ODD_EDGE = 8.0
"""In levels a millimetre. Any fainter, and an odd shape is the grain of the wood."""
DOUBT_A_CORNER = 0.03
SHARED_OUTLINE = 0.15
MOST_PARTS = 5
"""Lettering cuts a target into about this many at most."""
SCRAP_SHARE = 1 / 12
"""An odd figure that fills more than this of a plain one around it is what lettering or glare has left of that."""


@dataclass(frozen=True)
class SnappedFigure:
    figure: Figure
    support: float

    @property
    def doubt(self) -> float:
        corners = len(self.figure.points) if isinstance(self.figure, Outline) else 0
        return 1 - self.support + DOUBT_A_CORNER * corners

    def is_scrap_of(self, other: "SnappedFigure") -> bool:
        """Whether this is what lettering has left of a cleaner figure, whose outline it partly follows."""
        own, others = area_of(self.figure).boundary, area_of(other.figure).boundary
        shared = own.intersection(others.buffer(3 * ON_EDGE_MM)).length / own.length
        return bool(other.doubt < self.doubt - DOUBT_A_CORNER / 2 and shared > SHARED_OUTLINE)


def outline_at(surface: Surface, tap: Point) -> Figure | None:
    """The smallest painted target round a tap."""
    for_plain, for_odd = tee(rough_figures(surface, tap))
    plain = _whole_plain(surface, filter(is_plain, for_plain))
    largest = SCRAP_SHARE * area_of(plain).area if plain else math.inf
    odd = (snap.figure for snap in _snaps(surface, filter(_is_tidy, _smaller(for_odd, largest))))
    return next(filter(_is_tidy, odd), plain)


def _whole_plain(surface: Surface, roughs: Iterator[Figure]) -> Figure | None:
    best = next((snap for snap in _snaps(surface, roughs) if is_plain(snap.figure)), None)
    if best is None:
        return None
    if isinstance(best.figure, Outline):
        for snap in _snaps(surface, _smaller(roughs, MOST_PARTS * area_of(best.figure).area)):
            best = snap if best.is_scrap_of(snap) else best
    return best.figure


def _smaller(roughs: Iterable[Figure], area_mm2: float) -> Iterator[Figure]:
    return takewhile(lambda rough: area_of(rough).area < area_mm2, roughs)


def _snaps(surface: Surface, roughs: Iterable[Figure]) -> Iterator[SnappedFigure]:
    return filter(None, (snap_near(surface, rough) for rough in islice(roughs, MOST_TRIED)))


def _is_tidy(figure: Figure) -> bool:
    """A patch of wood grain or of wear has a ragged outline, which turns this way and that."""
    if isinstance(figure, Circle):
        return True
    return len(figure.points) <= TIDY_CORNERS or bool(np.abs(_turns_deg(figure)).sum() < RAGGED_DEGREES)


def is_plain(figure: Figure) -> bool:
    area = area_of(figure)
    return isinstance(figure, Circle) or (
        len(figure.points) <= PLAIN_CORNERS and area.area > 0.98 * area.convex_hull.area
    )


def snapped(surface: Surface, rough: Figure) -> Figure | None:
    """The figure moved on to the paint within a few millimetres of it, if that has such a shape."""
    return snap.figure if (snap := snap_near(surface, rough)) else None


def snap_near(surface: Surface, rough: Figure) -> SnappedFigure | None:
    figure: Figure | None = rough
    for outer in (False, True):
        if figure is None or (rim := rim_near(surface, *_stations(figure), outer)) is None:
            return None
        figure = _fitted(figure, rim, surface) if rim.seen.mean() > LEAST_SUPPORT / 2 else None
    if figure is None or rim is None:
        return None
    on_edge = shapely.distance(area_of(figure).boundary, shapely.points(rim.points)) < ON_EDGE_MM
    if rim.strength < CLEAR_ODD_EDGE and not is_plain(figure):
        return None
    support = float((rim.seen & on_edge).mean())
    return SnappedFigure(figure, support) if support >= LEAST_SUPPORT else None


def circle_near(surface: Surface, rough: Circle, reach_mm: float) -> Circle:
    """The circle through the steepest edge within reach of a rough one. That one itself, if none shows."""
    points, normals, _ = _stations(rough)
    inland, offsets = surface.holds(points, 1.0), np.arange(-reach_mm, reach_mm, PITCH_MM / 2)
    if inland.sum() < STATIONS / 5:
        return rough
    points, normals = points[inland], normals[inland]
    colours = in_light(surface.colours(points[:, None] + normals[:, None] * offsets[:, None]))
    steepness = np.linalg.norm(changes(colours, offsets, BLUR_MM), axis=-1)
    usual_mm = offsets[np.quantile(steepness, 0.3, 0).argmax()]
    near = np.exp(-0.5 * ((offsets - usual_mm) / OFF_CENTRE_MM) ** 2)
    strengths, places = (steepness * near).max(1), offsets[(steepness * near).argmax(1), None]
    found = _circle((points + normals * places)[strengths >= SHOWING * np.quantile(strengths, 0.75)])
    return found if found and math.dist(found.centre, rough.centre) < 2 * reach_mm else rough


def _circle(points: Floats) -> Circle | None:
    model = _trimmed(measure.CircleModel, points)
    return circle(model.center, model.radius) if model else None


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
        found = _circle(points := rim.points[rim.seen])
        wobble = np.abs(np.linalg.norm(points - found.centre, axis=1) - found.radius) if found else np.zeros(1)
        return found if np.median(wobble) < ON_EDGE_MM / 2 else polygon(_curve(rim))
    corners = _curve(rim) if _is_curve(figure) else _corners(figure, rim, surface)
    if corners is not None and len(corners) >= 3 and _is_rounded(corners, rim):
        corners = _curve(rim)
    if corners is None or not 3 <= len(corners) <= MAX_CORNERS or not shapely.Polygon(corners).is_valid:
        return None
    return polygon(corners.clip(0, surface.size_mm))


def _trimmed(kind: "type[measure.CircleModel]", points: Floats) -> "measure.CircleModel":
    """A model fitted again without its worst points."""
    if not (model := kind.from_estimate(points)):
        return model
    misfit = np.abs(model.residuals(points))
    return kind.from_estimate(points[misfit <= 3 * np.median(misfit) + 0.1])


def _turns_deg(figure: Outline) -> Floats:
    corners = np.array(figure.points) @ (1, 1j)
    sides = np.roll(corners, -1) - corners
    return np.asarray(np.angle(sides * np.roll(sides, 1).conj(), deg=True))


def _is_curve(figure: Outline) -> bool:
    return int((np.abs(_turns_deg(figure)) < CURVE_DEGREES).sum()) > 3


def _is_rounded(corners: Floats, rim: Rim) -> bool:
    """Whether the paint cuts all these corners, by more than blur does."""
    points = rim.points[rim.seen]
    cutting = points[shapely.contains_xy(shapely.Polygon(corners).buffer(-1.5 * ON_EDGE_MM), *points.T)]
    gaps = np.linalg.norm(corners[:, None] - cutting, axis=-1).min(1, initial=np.inf)
    return bool((gaps < SHORTEST_SIDE_MM).mean() > 0.7)


def _curve(rim: Rim) -> Floats:
    return shapely.get_coordinates(shapely.LinearRing(rim.points[rim.seen]).simplify(CURVE_SLACK_MM))[:-1]


def _corners(figure: Outline, rim: Rim, surface: Surface) -> Floats | None:
    """Where the lines fitted to the sides meet. A very short side is a corner that blur has rounded."""
    corners, lines = np.array(figure.points), []
    for index, (start, end) in enumerate(zip(corners, np.roll(corners, -1, 0), strict=True)):
        if np.linalg.norm(end - start) > SHORTEST_SIDE_MM:
            points = rim.points[rim.seen & (rim.side == index)]
            line = _trimmed(measure.LineModelND, points[1:-1]) if len(points) > 5 else None
            lines.append(line or measure.LineModelND.from_estimate(_to_border(np.array([start, end]), surface)))
    if len(lines) < 3:
        return None
    meetings = [_meeting(before, after) for before, after in zip([lines[-1], *lines[:-1]], lines, strict=True)]
    return np.array([point for point in meetings if point is not None])


def _to_border(ends: Floats, surface: Surface) -> Floats:
    return np.where(ends < 3, 0, np.where(ends > np.subtract(surface.size_mm, 3), surface.size_mm, ends))


def _meeting(one: "measure.LineModelND", other: "measure.LineModelND") -> Floats | None:
    """None for two stretches of one side."""
    headings = np.column_stack([one.direction, -other.direction])
    if abs(np.linalg.det(headings)) < 0.15:
        return None
    return np.asarray(one.origin + one.direction * np.linalg.solve(headings, other.origin - one.origin)[0])
