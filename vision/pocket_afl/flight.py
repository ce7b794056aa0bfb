"""Tells a thrown die from one that was set down, pushed or uncovered, by following it back from where it lies.

Only a thrown die is seen travelling on its own: a blob of its size, joined to nothing as large as a hand.
Lengths are small pixels.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from common.arrays import Image
from common.shapes import Point
from vision.pocket_afl.changes import HALO_PX, NEW_EDGE, REST_S, Changes, Patch, differ

FREE_TRAVEL_SIDES = 1.5
"""More than a die drops or rocks as the fingers let go of it."""
LEAST_SIGHTINGS = 2
LARGEST_BLOB_SIDES = 4.5
"""A die with its blur and a long shadow."""
BORDER_BLOB_SIDES = 2.5
"""Anything larger that runs off the picture is taken for a finger."""
SMALLEST_BLOB = 0.3
"""As a share of the edges that the die has at rest. Motion blur takes the others."""
STEP_SIDES, STEP_GROWTH = 2.5, 2.0
"""A die slows to a stop. Going back, a step may be this many sides longer than this multiple of the one after it."""
STANDSTILL_SIDES = 0.08
HELD_SIDES = 0.9
"""A hand this near the die's middle may be touching it."""
STEP_S = 0.1
"""Across a longer gap, as when a camera drops frames, a step may be longer in proportion."""
MOST_UNSEEN = 1
"""In how many glimpses running it may pass unseen, across a shadow's edge or another die."""
STIRRED = 0.15
"""The share of a die's top that differs when it is not lying as it does now."""
COVERED = 0.4
"""The share that differs when fingers are over it: more than a shadow's edge or a shaking camera disturbs."""
BOLD_EDGE = 2 * NEW_EDGE
"""Leaves out the edge of a hand's shadow, but also a hand that is much the shade of the table."""


@dataclass(frozen=True)
class Flight:
    began: float
    ended: float
    path: tuple[Point, ...]
    clear: bool
    """False if something faint went with it, which may have been a shadow or a hand."""


def around(mask: Image, centre: Point, reach: float) -> Image:
    x, y = centre
    return mask[max(0, round(y - reach)) : round(y + reach) + 1, max(0, round(x - reach)) : round(x + reach) + 1]


def stirred(mask: Image, centre: Point, side: float, share: float = STIRRED) -> bool:
    top = around(mask, centre, side / 2)
    return bool(np.count_nonzero(top) > share * top.size)


def is_die_sized(patch: Patch, side: float, shape: tuple[int, ...]) -> bool:
    limit = BORDER_BLOB_SIDES if patch.touches_border(shape) else LARGEST_BLOB_SIDES
    return patch.extent <= limit * side + HALO_PX


def trace_flight(changes: Changes, centre: Point, side: float) -> Flight | None:
    """How the die now at `centre` tumbled there; None if it did not."""
    flight = _trace(changes, centre, side, NEW_EDGE) or _trace(changes, centre, side, BOLD_EDGE)
    return None if flight is None or _was_held(changes, centre, side, flight) else flight


def _was_held(changes: Changes, centre: Point, side: float, flight: Flight) -> bool:
    """Whether something stayed still over it before it was first seen as it lies, as fingers do to let go."""
    paused = []
    for earlier, glimpse in pairwise(each for each in changes.history if each.t >= flight.began):
        if not stirred(differ(glimpse.edges, changes.edges), centre, side, COVERED):
            break
        arrived = glimpse.t > flight.ended or stirred(differ(glimpse.edges, changes.before), centre, side)
        if arrived and not stirred(glimpse.moved, centre, side):
            paused.append(glimpse.t - earlier.t)
    return sum(paused) >= REST_S


def _trace(changes: Changes, centre: Point, side: float, faintest: int) -> Flight | None:
    least_area = SMALLEST_BLOB * np.count_nonzero(around(changes.unsettled, centre, side))
    path, step, unseen = [centre], 0.0, 0
    ended = began = changes.history[-1].t
    for glimpse in reversed(changes.history):
        if unseen > MOST_UNSEEN and began < changes.history[-1].t:
            break
        edges = glimpse.edges
        gone_since = differ(edges, changes.edges, faintest)
        blobs: list[Point] | None = []
        if len(path) > 1 or stirred(gone_since, centre, side):
            blobs = _lone_blobs(gone_since & differ(edges, changes.before, faintest), path[-1], side, least_area)
        reach = (STEP_SIDES * side + STEP_GROWTH * step) * max(1, (began - glimpse.t) / (unseen + 1) / STEP_S)
        near = [blob for blob in blobs or () if math.dist(blob, path[-1]) <= reach]
        if not near:
            unseen += 1
            if blobs is not None and len(path) == 1:  # It lay still, though a shaking camera may have stirred it.
                ended, began, unseen = glimpse.t, glimpse.t, 0
            continue
        blob = min(near, key=lambda blob: math.dist(blob, path[-1]))
        step = math.dist(blob, path[-1])
        if step < STANDSTILL_SIDES * side and math.dist(blob, centre) > side:
            break  # A die does not pause in flight, so this is something else.
        path.append(blob)
        began, unseen = glimpse.t, 0
    if len(path) <= LEAST_SIGHTINGS or max(math.dist(centre, point) for point in path) < FREE_TRAVEL_SIDES * side:
        return None
    return Flight(began, ended, tuple(reversed(path)), clear=faintest == NEW_EDGE)


def _lone_blobs(passing: Image, last: Point, side: float, least_area: float) -> list[Point] | None:
    """The middles of the die-sized blobs; None if a hand is at `last`."""
    gap = 2 * int(side / 4) + 3
    joined = cv2.morphologyEx(passing, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
    blobs = []
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        patch = Patch.around(outline)
        if not is_die_sized(patch, side, passing.shape):
            if cv2.pointPolygonTest(outline, last, measureDist=True) > -HELD_SIDES * side:
                return None
        elif np.count_nonzero(passing[patch.box]) >= least_area:
            blobs.append(patch.centre)
    return blobs
