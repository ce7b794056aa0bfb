"""The verdict on one hanger, or why there can be none."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from common.arrays import Floats, Image
from common.doubt import CLOSE_SIGMAS
from common.errors import InputError
from common.shapes import Point
from vision.puck_football.close_up.bodies import SIDE_PX, PuckBody, plausible_bodies
from vision.puck_football.close_up.edges import Edge, fit_edge, surface_side
from vision.puck_football.close_up.ellipses import EdgePicture, Ellipse, find_top
from vision.puck_football.crosshair import find_crosshair
from vision.puck_football.rings import RADIUS_PX

LEAST_CLICK_GAP_PX = 10
FLATTEST_TOP, ROUND_TOP = 0.6, 0.92
"""The ratio of the top's axes when it is filmed 53 degrees from overhead, and 23."""
FOOT_SIGMA_MM, WALL_SIGMA_SHARE = 0.35, 0.13
"""A bevel hides exactly where the foot ends: a fixed error, and a share of how far it appears from the top."""
RIVAL_SIGMAS = 2.5
"""The furthest other reading of the wall is taken to lie this many sigmas away."""
PERSPECTIVE_SIGMA_MM = 0.6
"""From close by and a low angle, the centre of an ellipse is not that of its circle."""
TIPPED_MM = 3.0
"""A tilted puck's foot has its centre at least this far past the edge."""
FROM_ABOVE = "Film from 30 cm straight above the puck, in light that casts no hard shadow."
CLOSER = "Film from closer, in even light, and click the middle of the puck."


class HangerOutcome(StrEnum):
    HANGER = "hanger"
    NO_HANGER = "no-hanger"
    CANNOT_TELL = "cannot-tell"


@dataclass(frozen=True)
class HangerClicks:
    """The user's clicks. None need be exact."""

    edge_px: tuple[Point, Point]
    puck_px: Point
    surface_px: Point | None = None
    """Anywhere on the playing surface. Needed only if the picture does not show which side of the edge that is."""


@dataclass(frozen=True)
class PuckSize:
    """In millimetres."""

    diameter: float
    height: float
    crosshair: float


@dataclass(frozen=True)
class Sketch:
    """What was measured, in pixels."""

    edge: tuple[Point, Point]
    top: tuple[Point, ...]
    foot: tuple[Point, ...]
    tips: tuple[Point, ...]
    """The crosshair's four, in turn, put down on the surface."""
    gap: tuple[Point, Point]
    """From the leading tip to the edge."""
    px_per_mm: float


@dataclass(frozen=True)
class HangerRuling:
    marks: HangerClicks
    outcome: HangerOutcome
    reason: str
    advice: str = ""
    margin_mm: float | None = None
    """How far the leading tip is past the edge; negative if it is short."""
    sigma_mm: float | None = None
    """Toward the other verdict."""
    needs_surface: bool = False
    sketch: Sketch | None = None


def rule_on_hanger(bgr: Image, marks: HangerClicks, size: PuckSize) -> HangerRuling:
    """Whether a puck's crosshair hangs over the back edge, in a picture of any table."""
    _check(bgr, marks, size)

    def undecided(reason: str, advice: str) -> HangerRuling:
        return HangerRuling(marks, HangerOutcome.CANNOT_TELL, reason, advice)

    picture = EdgePicture(bgr)
    top = find_top(picture, np.array(marks.puck_px, float), min(bgr.shape[:2]) / 2)
    if top is None:
        return undecided("No puck with a crosshair can be made out at the click.", CLOSER)
    if top.flatness < FLATTEST_TOP:
        return undecided("Cannot tell from this angle: it is too low, or the puck is tilted.", FROM_ABOVE)
    patch = picture.patch(top, SIDE_PX)
    bodies = plausible_bodies(patch, 2 * size.height / size.diameter)
    if not bodies:
        return undecided("Cannot tell from this angle: the puck's side hides where it stands.", FROM_ABOVE)
    bodies += _unseen_walls(top, bodies[0], 2 * size.height / size.diameter)
    edge = fit_edge(bgr, np.array(marks.edge_px, float), top.centre_px, top.radius_px)
    if edge is None:
        return undecided("No straight edge shows near the two clicks.", "Click the back edge on each side of the puck.")
    side = surface_side(bgr, edge, top.radius_px)
    if marks.surface_px:
        side = math.copysign(1, (marks.surface_px - edge.point_px) @ edge.normal)
    if side is None:
        unsided = undecided("It is not clear which side of the edge the table is on.", "Click the playing surface too.")
        return replace(unsided, needs_surface=True)
    return _measure(marks, size, top, patch, bodies, replace(edge, along=-side * edge.along))


def _unseen_walls(top: Ellipse, body: PuckBody, squatness: float) -> list[PuckBody]:
    """A top seen at a slant has a wall along its shorter axis. If much less was found, it may lie at either end."""
    shorter = np.linalg.eigh(top.axes_px)[1][:, 0]
    wall_px = squatness * body.radius_px * math.tan(math.acos(top.flatness))
    if top.flatness > ROUND_TOP or abs(body.wall_px @ shorter) > wall_px / 2:
        return []
    return [PuckBody(body.radius_px, sign * wall_px * shorter) for sign in (-1, 1)]


def _measure(
    marks: HangerClicks, size: PuckSize, top: Ellipse, patch: Image, bodies: list[PuckBody], edge: Edge
) -> HangerRuling:
    """The edge's normal points off the table."""
    body = bodies[0]
    px_per_mm = 2 * body.radius_px / size.diameter
    crosshair = find_crosshair(
        patch, np.full((1, 2), SIDE_PX // 2), np.zeros(1), size.crosshair / 2 * px_per_mm, RADIUS_PX / top.radius_px
    )
    stretch = top.axes_px @ edge.normal
    outward, edge_scale = stretch / np.linalg.norm(stretch), RADIUS_PX / np.linalg.norm(stretch)
    edge_at = top.to_units(edge.point_px) @ outward * RADIUS_PX
    overhangs = [float(each.wall_px @ outward - edge_at) * size.diameter / 2 / each.radius_px for each in bodies]
    reach, reach_sigma = (
        share * size.crosshair / 2 for share in crosshair.reach(math.degrees(math.atan2(*outward[::-1])))
    )
    overhang = overhangs[0]
    either_way = math.hypot(
        FOOT_SIGMA_MM,
        WALL_SIGMA_SHARE * (body.wall_px @ outward) / px_per_mm,
        PERSPECTIVE_SIGMA_MM * math.sqrt(1 - top.flatness**2),
        edge.sigma_px * edge_scale / px_per_mm,
        reach_sigma,
    )
    # Another reading of the wall casts doubt in its own direction only.
    less, more = (math.hypot(either_way, (end(overhangs) - overhang) / RIVAL_SIGMAS) for end in (min, max))
    margin = overhang + reach
    sigma = less if margin > 0 else more
    outcome, reason, advice = _verdict(margin, sigma, overhang - CLOSE_SIGMAS * less, overhang + CLOSE_SIGMAS * more)
    sketch = _sketch(top, edge, body, size, crosshair.angle_deg)
    return HangerRuling(marks, outcome, reason, advice, round(margin, 2), round(sigma, 2), sketch=sketch)


def _verdict(
    margin: float, sigma: float, least_overhang: float, most_overhang: float
) -> tuple[HangerOutcome, str, str]:
    """An overhang is how far the centre of the puck's foot is past the edge."""
    doubt, measured = CLOSE_SIGMAS * sigma, f"{abs(margin):.1f} \N{PLUS-MINUS SIGN} {sigma:.1f} mm"
    if margin < -doubt:
        return HangerOutcome.NO_HANGER, f"The crosshair's tip is {measured} short of the edge.", ""
    if least_overhang > 0:
        return (
            HangerOutcome.NO_HANGER,
            "The puck's centre is past the edge, so it is not lying flat on the surface.",
            "",
        )
    if margin > doubt and most_overhang < TIPPED_MM:
        return (
            HangerOutcome.HANGER,
            f"The crosshair's tip is {measured} past the edge.",
            "It does not score behind the kicking rings.",
        )
    if margin > doubt:
        return (
            HangerOutcome.CANNOT_TELL,
            "Cannot tell from this angle whether the puck lies flat or has tipped.",
            FROM_ABOVE,
        )
    side = "past" if margin > 0 else "short of"
    return (
        HangerOutcome.CANNOT_TELL,
        f"Cannot tell from this angle: the tip seems {measured} {side} the edge.",
        FROM_ABOVE,
    )


def _sketch(top: Ellipse, edge: Edge, body: PuckBody, size: PuckSize, angle_deg: float) -> Sketch:
    def ring(centre: Floats, radius: float, turns: Floats) -> Floats:
        return top.to_px((centre + radius * np.column_stack([np.cos(turns), np.sin(turns)])) / RADIUS_PX)

    def points(array: Floats) -> tuple[Point, ...]:
        return tuple((x, y) for x, y in array.round(2).tolist())

    around, radius_px = np.linspace(0, 2 * np.pi, 48, endpoint=False), top.radius_px * body.radius_px / RADIUS_PX
    tips = ring(
        body.wall_px, body.radius_px * size.crosshair / size.diameter, np.radians(angle_deg + 90 * np.arange(4))
    )
    tip = tips[np.argmax(tips @ edge.normal)]
    start, end, leading, on_edge = points(
        np.array(
            [
                *(edge.point_px + reach * radius_px * edge.along for reach in (-6, 6)),
                tip,
                tip - (tip - edge.point_px) @ edge.normal * edge.normal,
            ]
        )
    )
    outlines = (points(ring(centre, body.radius_px, around)) for centre in (np.zeros(2), body.wall_px))
    return Sketch(
        (start, end), next(outlines), next(outlines), points(tips), (leading, on_edge), 2 * radius_px / size.diameter
    )


def _check(bgr: Image, marks: HangerClicks, size: PuckSize) -> None:
    if not all(math.isfinite(length) and length > 0 for length in (size.diameter, size.height, size.crosshair)):
        raise InputError("the puck's diameter, height and crosshair must each be above 0 mm")
    if size.crosshair >= size.diameter or size.height > size.diameter / 2:
        raise InputError("the crosshair must be smaller than the puck, and the puck at most half as high as it is wide")
    height, width = bgr.shape[:2]
    clicks = (*marks.edge_px, marks.puck_px, marks.surface_px or marks.puck_px)
    if not all(-1 <= x <= width and -1 <= y <= height for x, y in clicks):
        raise InputError(f"a click lies outside the picture, which is {width}x{height}")
    if math.dist(*marks.edge_px) < LEAST_CLICK_GAP_PX:
        raise InputError("the two clicks on the back edge are too close together; put one on each side of the puck")
