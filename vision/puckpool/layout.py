"""Taking stock of the pucks at rest. Hidden is not gone: a puck under a hand or another puck keeps its place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import PUCK_KINDS, Move, count
from vision.puckpool.scene import Glance
from vision.puckpool.sketch import share
from vision.puckpool.spots import Spots

SAME_PLACE_MM = 3.0
IN_HAND_SHARE = 0.5


@dataclass(frozen=True)
class Survey:
    pucks: tuple[Disc, ...]
    striker: Disc | None
    moves: tuple[Move, ...] = ()
    """Each puck that was found again, paired with its nearest former self, however little it has moved."""
    missing: tuple[Disc, ...] = ()
    added: tuple[Disc, ...] = ()


def gap(one: Disc, other: Disc) -> float:
    return math.dist((one.x, one.y), (other.x, other.y))


def take_stock(found: Sequence[Disc], spots: Spots, astray: Sequence[Disc], glance: Glance) -> Survey:
    """Set the discs found in a frame against those known before: the ones with spots, and any that are astray."""
    striker = next((disc for disc in found if disc.kind == "striker"), None)
    stayed, others, fresh = _pair(spots.discs, [disc for disc in found if disc.kind != "striker"], SAME_PLACE_MM)
    unmoved = [puck for puck in others if spots.in_place[spots.discs.index(puck)]]
    hidden = [puck for puck in others if puck not in unmoved and _is_hidden(puck, spots)]
    fresh = [disc for disc in fresh if all(gap(disc, puck) > SAME_PLACE_MM for puck in unmoved)]
    gone = [puck for puck in others if puck not in unmoved and puck not in hidden]
    overlooked = [disc for disc in fresh if share(glance.changed, (disc.x, disc.y), disc.radius) == 0 and not astray]
    moves, missing, added = _pair([*gone, *astray], [disc for disc in fresh if disc not in overlooked], math.inf)
    # Whatever is left over is a knuckle if it is in a hand, and otherwise may be a puck that slid out from under one.
    added = [disc for disc in added if share(glance.cover, (disc.x, disc.y), disc.radius) < IN_HAND_SHARE]
    emerged, hidden, added = _pair(hidden, added, math.inf)
    moves = [*stayed, *moves, *emerged]
    pucks = [*(move.after for move in moves), *unmoved, *hidden, *added, *overlooked]
    return Survey(tuple(pucks), striker, tuple(moves), tuple(missing), tuple(added))


def tally(pucks: Sequence[Disc]) -> tuple[int, ...]:
    return tuple(count(tuple(pucks), kind) for kind in PUCK_KINDS)


def _is_hidden(puck: Disc, spots: Spots) -> bool:
    index = spots.discs.index(puck)
    return bool(spots.covered[index] and not spots.left[index])


def _pair(before: Sequence[Disc], after: Sequence[Disc], reach: float) -> tuple[list[Move], list[Disc], list[Disc]]:
    """Pairs of one kind, nearest first, and what is left of each list."""
    moves, before, after = [], list(before), list(after)
    alike = [(old, new) for old in before for new in after if old.kind == new.kind and gap(old, new) <= reach]
    for old, new in sorted(alike, key=lambda pair: gap(*pair)):
        if old in before and new in after:
            before.remove(old)
            after.remove(new)
            moves.append(Move(old, new))
    return moves, before, after
