"""Tells a thrown die from one that was set down, pushed or uncovered, by following it back from where it lies.

Only a thrown die is seen travelling on its own: a blob of its size, joined to nothing as large as a hand.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Image
from vision.pocket_afl.changes import Changes, Patch, differ, edges_of
from vision.pocket_afl.observations import Point

FREE_TRAVEL_SIDES = 1.5
"""More than a die drops or rocks as the fingers let go of it."""
LEAST_SIGHTINGS = 2
LARGEST_BLOB_SIDES = 4.5
"""A die with its blur and a long shadow."""
BORDER_BLOB_SIDES = 2.5
"""Anything larger that runs off the picture is taken for a finger."""
SMALLEST_BLOB = 0.3
"""As a share of the edges that the die has at rest. Motion blur takes the others."""
FIRST_STEP_SIDES, FASTEST_SIDES_S = 2.0, 90.0
"""A die slows to a stop, so its last step is short. Before that, it may go about 1.5 m/s."""
HELD_SIDES = 0.9
"""A hand this near the die's middle may be touching it."""
LOST_S = 0.15
"""How long it may pass unseen, across a shadow's edge or another die."""
STIRRED = 0.15
"""The share of a die's top that differs when it is not yet lying as it ends up."""


@dataclass(frozen=True)
class Flight:
    began: float
    ended: float
    path: tuple[Point, ...]
    """In small pixels."""


def around(mask: Image, centre: Point, reach: float) -> Image:
    x, y = centre
    return mask[max(0, round(y - reach)) : round(y + reach) + 1, max(0, round(x - reach)) : round(x + reach) + 1]


def stirred(mask: Image, centre: Point, side: float) -> bool:
    top = around(mask, centre, side / 2)
    return bool(np.count_nonzero(top) > STIRRED * top.size)


def is_die_sized(patch: Patch, side: float, shape: tuple[int, ...]) -> bool:
    limit = BORDER_BLOB_SIDES if patch.touches_border(shape) else LARGEST_BLOB_SIDES
    return patch.extent <= limit * side + 4


def trace_flight(changes: Changes, centre: Point, side: float) -> Flight | None:
    """How the die now at `centre` tumbled there; None if it did not. Lengths are small pixels."""
    least_area = SMALLEST_BLOB * np.count_nonzero(around(changes.unsettled, centre, side))
    path, ended, seen = [centre], changes.history[-1].t, None
    for glimpse in reversed(changes.history):
        edges = edges_of(glimpse.small)
        gone_since = differ(edges, changes.edges)
        if seen is None and not stirred(gone_since, centre, side):
            ended = glimpse.t
            continue
        seen = ended if seen is None else seen
        reach = FIRST_STEP_SIDES if len(path) == 1 else FASTEST_SIDES_S * min(seen - glimpse.t, 0.1)
        blob = _lone_blob(gone_since & differ(edges, changes.before), path[-1], side, reach * side, least_area)
        if blob is not None:
            path.append(blob)
            seen = glimpse.t
        elif seen - glimpse.t > LOST_S:
            break
    travel = max(math.dist(centre, point) for point in path)
    if seen is None or len(path) <= LEAST_SIGHTINGS or travel < FREE_TRAVEL_SIDES * side:
        return None
    return Flight(seen, ended, tuple(reversed(path)))


def _lone_blob(passing: Image, last: Point, side: float, reach: float, least_area: float) -> Point | None:
    """The middle of the die-sized blob nearest to `last`, unless a hand is there."""
    gap = 2 * int(side / 4) + 3
    joined = cv2.morphologyEx(passing, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
    blobs = []
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        patch = Patch(left, top, width, height)
        if not is_die_sized(patch, side, passing.shape):
            if cv2.pointPolygonTest(outline, last, measureDist=True) > -HELD_SIDES * side:
                return None
        elif np.count_nonzero(around(passing, patch.centre, patch.extent / 2)) >= least_area:
            blobs.append(patch.centre)
    within_reach = (blob for blob in blobs if math.dist(blob, last) <= reach)
    return min(within_reach, key=lambda blob: math.dist(blob, last), default=None)
