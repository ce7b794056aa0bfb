"""Follows a die back from where it lies, through the changes of edges, to see whether it travelled on its own.

A die in flight is a blob of its own size, joined to nothing as large as a hand. Lengths are small pixels.
"""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from common.arrays import Image
from common.shapes import Point
from vision.scene.edge_changes import HALO_PX, EdgeChanges, Edges, Patch, differ
from vision.scene.masks import closed, outlines_of
from vision.scene.motion import REST_S

FREE_TRAVEL_SIDES = 1.5
"""More than a die drops or rocks as the fingers let go of it."""
BLOB_SIDES = 4.5
"""A die with its blur and a long shadow. Half as much at the picture's border, where it may be a finger."""
SMALLEST_BLOB = 0.3
"""As a share of the edges that the die has at rest. Motion blur takes the others."""
STEP_SIDES, STEP_S = 2.5, 0.1
"""A die slows to a stop. Going back, a step of this long may be so much more than twice the one after it."""
STANDSTILL_SIDES = 0.08
LONG_FLIGHT = 4
"""In frames looked at. Parts of a hand can seem to travel alone for fewer."""
STIRRED = 0.15
"""The share of a die's top that differs when it is not lying as it does now."""
COVERED = 0.4
"""The share that differs when fingers are over it: more than a shadow's edge or a shaking camera disturbs."""


@dataclass(frozen=True)
class DieFlight:
    ended: float
    """When the die was first seen as it lies."""
    path: tuple[tuple[float, Point], ...]
    """When and where it was seen on its own before that."""
    from_hand: bool
    """Whether a hand, or a hand's hard shadow, was at the start of the path."""
    free: bool
    """Whether it went further than a die that is set down, or moved with nothing else near, as after a rebound."""


def around(mask: Image, centre: Point, reach: float) -> Image:
    return mask[_box(centre, reach)]


def _box(centre: Point, reach: float) -> tuple[slice, slice]:
    x, y = centre
    return np.s_[max(0, round(y - reach)) : round(y + reach) + 1, max(0, round(x - reach)) : round(x + reach) + 1]


def stirred(mask: Image, centre: Point, side: float) -> bool:
    top = around(mask, centre, side / 2)
    return bool(np.count_nonzero(top) > STIRRED * top.size)


def top_differs(one: Edges, other: Edges, centre: Point, side: float, share: float = STIRRED) -> bool:
    box = _box(centre, side / 2)
    tops = [Edges(*(plane[box] for plane in edges)) for edges in (one, other)]
    return bool(tops[0].waver.size and np.count_nonzero(differ(tops[0], tops[1])) > share * tops[0].waver.size)


def is_die_sized(patch: Patch, side: float, shape: tuple[int, ...]) -> bool:
    return patch.extent <= BLOB_SIDES * side / (2 if patch.touches_border(shape) else 1) + HALO_PX


def looked_the_same(changes: EdgeChanges, edges: Edges, centre: Point, side: float) -> list[bool]:
    """Whether a die's place is in `edges` as it was at the last rest, and as it was a while ago."""
    return [not top_differs(earlier, edges, centre, side) for earlier in (changes.before, changes.history[0].edges)]


def is_part_of_a_hand(changes: EdgeChanges, centre: Point, side: float) -> bool:
    """Whether it is joined to something large that was not there a while ago, and did not fly there."""
    joined = _lone_blobs(differ(changes.edges, changes.history[0].edges), centre, side, 0) is None
    return joined and len(trace_flight(changes, centre, side).path) < LONG_FLIGHT


def was_held(changes: EdgeChanges, centre: Point, side: float, since: float, until: float) -> bool:
    """Whether something stayed still over the die's place between these times, as fingers do to let go."""
    paused = sum(
        sample.t - earlier.t
        for earlier, sample in pairwise(each for each in changes.history if since < each.t < until)
        if not stirred(sample.moved, centre, side)
        and top_differs(sample.edges, changes.edges, centre, side, COVERED)
        and not all(looked_the_same(changes, sample.edges, centre, side))
    )
    return paused >= REST_S / 2


def trace_flight(changes: EdgeChanges, centre: Point, side: float) -> DieFlight:
    least_area = SMALLEST_BLOB * np.count_nonzero(around(changes.unsettled, centre, side))
    path: list[tuple[float, Point]] = []
    ended, step, unseen, from_hand, alone = changes.history[-1].t, 0.0, 0, False, True
    for sample in reversed(changes.history):
        if not path and not top_differs(sample.edges, changes.edges, centre, side):
            ended, unseen, from_hand = sample.t, 0, False
            continue
        if unseen > 1:  # It may pass unseen once, across a shadow's edge or another die.
            break
        last_t, last = path[0] if path else (ended, centre)
        passing = differ(sample.edges, changes.edges) & differ(sample.edges, changes.before)
        blobs = _lone_blobs(passing, last, side, least_area)
        from_hand |= blobs is None
        reach = (STEP_SIDES * side + 2 * step) * max(1, (last_t - sample.t) / (unseen + 1) / STEP_S)
        blob = min(blobs or (), key=partial(math.dist, last), default=None)
        if blob is None or math.dist(blob, last) > reach:
            unseen += 1
            continue
        step = math.dist(blob, last)
        if step < STANDSTILL_SIDES * side and math.dist(blob, centre) > side:
            break  # A die does not pause in flight, so this is something else.
        near, own = (np.count_nonzero(around(passing, blob, sides * side)) for sides in (BLOB_SIDES, FREE_TRAVEL_SIDES))
        alone &= bool(near - own < least_area)
        path.insert(0, (sample.t, blob))
        unseen, from_hand = 0, False
    far = len(path) > 1 and max(math.dist(centre, point) for _, point in path) >= FREE_TRAVEL_SIDES * side
    return DieFlight(ended, tuple(path), from_hand, free=far or (bool(path) and alone and not from_hand))


def _lone_blobs(passing: Image, last: Point, side: float, least_area: float) -> list[Point] | None:
    """The middles of the die-sized blobs; None if a hand is within a side of `last`."""
    blobs = []
    for outline in outlines_of(closed(passing, 2 * int(side / 4) + 3)):
        patch = Patch.around(outline)
        if not is_die_sized(patch, side, passing.shape):
            if cv2.pointPolygonTest(outline, last, measureDist=True) > -side:
                return None
        elif np.count_nonzero(passing[patch.box]) >= least_area:
            blobs.append(patch.centre)
    return blobs
