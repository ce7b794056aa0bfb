"""The opening rack, checked against the rulebook's."""

import cmath
import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.boards.files import Design
from calibration.boards.models import PuckPoolBoard
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import Rack, count

RULEBOOK_PUCKS = 8
FEWEST_RACKED = 13
RACK_DIAMETERS = 2.7
"""Every puck of a rack lies within this many of its diameters of the centre, even when it is set loosely."""
SLACK = 0.3
"""The share of a puck's diameter by which it may be out of place."""
POINT = complex(1 + math.sqrt(3) / 2, 0.5)
"""In diameters from the centre: where a puck at a point of the star nests against the square."""
STAR_MM = 30.0
"""A returned puck lies this near to the centre, or as near as the pucks there allow."""
HALF_ARM_MM = 3.0
HALVES_DIFFER_LEVELS = 30
ARMS = (1, 1j, -1, -1j)


def rack_of(pucks: Sequence[Disc], design: Design[PuckPoolBoard]) -> Rack | None:
    """None if the pucks are not gathered in the middle at all."""
    if len(pucks) < FEWEST_RACKED or not all(is_in_middle(puck, design.board) for puck in pucks):
        return None
    centre, diameter = complex(*design.board.size) / 2, 2 * float(np.median([puck.radius for puck in pucks]))
    places = [((complex(puck.x, puck.y) - centre) / diameter, puck.kind) for puck in pucks]
    faults = [] if _kind_at(0, places) == "coloured" else ["the coloured puck is not on the centre circle"]
    black, white = count(tuple(pucks), "black"), count(tuple(pucks), "white")
    if black != white or black < RULEBOOK_PUCKS:
        faults.append(f"it has {black} black and {white} white pucks")
    elif black == RULEBOOK_PUCKS and design.picture is not None:
        faults += _pattern_faults(places, _dark_half(design, centre, diameter))
    elif black == RULEBOOK_PUCKS:
        # A carrom board has no star, so the pattern may lie at any angle and either way round.
        turns = [cmath.rect(1, -cmath.phase(at)) for at, kind in places if kind == "black"]
        readings = [list(_pattern_faults([(at * turn, kind) for at, kind in places], 0)) for turn in turns]
        faults.extend(sorted(readings, key=len)[0])
    return Rack(tuple(faults))


def is_in_middle(puck: Disc, board: PuckPoolBoard) -> bool:
    return math.dist((puck.x, puck.y), (board.size[0] / 2, board.size[1] / 2)) <= RACK_DIAMETERS * 2 * puck.radius


def is_on_star(puck: Disc, pucks: Sequence[Disc], board: PuckPoolBoard) -> bool:
    centre = (board.size[0] / 2, board.size[1] / 2)
    out = math.dist((puck.x, puck.y), centre)
    nearer = [
        gap for other in pucks if (gap := math.dist((other.x, other.y), centre)) < min(out, STAR_MM + puck.radius)
    ]
    return out <= STAR_MM + (max(nearer) + 2 * puck.radius if nearer else 0)


def _pattern_faults(places: Sequence[tuple[complex, str]], dark_half: int) -> Iterator[str]:
    if any(_kind_at(arm, places) != "black" for arm in ARMS):
        yield "four black pucks should touch the coloured one, on the arms of the star"
    if any(_kind_at(arm * (1 + 1j), places) != "white" for arm in ARMS):
        yield "four white pucks should fill the gaps between them, to make a square"
    pairs = [(_kind_at(arm * POINT, places), _kind_at(arm * POINT.conjugate(), places)) for arm in ARMS]
    if any(set(pair) != {"black", "white"} for pair in pairs):
        yield "each point of the star should have one black puck and one white"
    elif dark_half and any(pair[dark_half < 0] != "black" for pair in pairs):
        yield "at the points of the star, black goes on the dark half and white on the light"


def _kind_at(at: complex, places: Sequence[tuple[complex, str]]) -> str | None:
    return next((kind for there, kind in places if abs(there - at) < SLACK), None)


def _dark_half(design: Design[PuckPoolBoard], centre: complex, diameter: float) -> int:
    """1 if the dark half of the star's eastern arm is its southern one, -1 if its northern, 0 if they look alike."""
    assert design.picture is not None
    grey = cv2.cvtColor(design.picture, cv2.COLOR_BGR2GRAY)
    along = np.linspace(0.8, 1.6, 9) * diameter
    scale = grey.shape[1] / design.board.size[0]
    halves = [(centre + np.outer(ARMS, along + 1j * side * HALF_ARM_MM)) * scale for side in (1, -1)]
    south, north = (float(grey[half.imag.astype(int), half.real.astype(int)].mean()) for half in halves)
    return 0 if abs(south - north) < HALVES_DIFFER_LEVELS else 1 if south < north else -1
