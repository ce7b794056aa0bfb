"""Taking stock of the pucks at rest. Hidden is not gone: a puck under a hand or another disc keeps its place."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import Move
from vision.puckpool.spots import Spots
from vision.scene.background import Foreground
from vision.scene.top_view import share

SAME_PLACE_MM = 3.0
NEARBY_MM = 20.0
OVERLAP_MM = 3.0
SURROUND_MM = 6.0
IN_HAND_SHARE = 0.5
TRACE_SHARE = 0.1

Remeasure = Callable[[Sequence[Disc]], Sequence[Disc | None]]


@dataclass(frozen=True)
class Survey:
    pucks: tuple[Disc, ...]
    striker: Disc | None
    moves: tuple[Move, ...] = ()
    """Each puck that was found again, paired with its nearest former self, however little it has moved."""
    missing: tuple[Disc, ...] = ()
    added: tuple[Disc, ...] = ()
    overlooked: tuple[Disc, ...] = ()
    """Those that are new to the count, though nothing has changed where they lie."""


def gap(one: Disc, other: Disc) -> float:
    return math.dist((one.x, one.y), (other.x, other.y))


def overlap(one: Disc, other: Disc) -> bool:
    return gap(one, other) < one.radius + other.radius - OVERLAP_MM


def take_stock(
    found: Sequence[Disc], spots: Spots, astray: Sequence[Disc], foreground: Foreground, again: Remeasure
) -> Survey:
    """Set the discs found in a frame against those known before: the ones with spots, and any that are astray."""
    striker = next((disc for disc in found if disc.kind == "striker"), None)
    stayed, unfound, fresh = _pair(spots.discs, [disc for disc in found if disc.kind != "striker"], SAME_PLACE_MM)
    kept = _still_there(unfound, found, spots, foreground, again)
    corrected, _, fresh = _pair([puck for puck in kept if _is_unchanged(puck, foreground)], fresh, NEARBY_MM)
    fresh = [disc for disc in fresh if all(gap(disc, puck) > SAME_PLACE_MM for puck in kept)]
    nudged, gone, fresh = _pair([puck for puck in unfound if puck not in kept], fresh, NEARBY_MM)
    overlooked = [disc for disc in fresh if not astray and _was_there(disc, foreground)]
    moved, missing, spare = _pair([*gone, *astray], [disc for disc in fresh if disc not in overlooked], math.inf)
    # A disc too many is a knuckle if it is in a hand, and otherwise may be one that was thought to be hidden.
    spare = [disc for disc in spare if share(foreground.cover, (disc.x, disc.y), disc.radius) < IN_HAND_SHARE]
    better = {move.before: move.after for move in corrected}
    emerged, kept, added = _pair([better.get(puck, puck) for puck in kept], spare, math.inf)
    moves = (*stayed, *nudged, *moved, *emerged)
    pucks = [*(move.after for move in moves), *kept]
    for disc in (*added, *overlooked):
        if disc.kind != "coloured" or not any(puck.kind == "coloured" for puck in (*pucks, *missing)):
            pucks.append(disc)
    new, old = (tuple(disc for disc in discs if disc in pucks) for discs in (added, overlooked))
    return Survey(tuple(pucks), striker, moves, tuple(missing), new, old)


def _still_there(
    unfound: Sequence[Disc], found: Sequence[Disc], spots: Spots, foreground: Foreground, again: Remeasure
) -> list[Disc]:
    """Those that were not found, yet have not left. A printed dot can pass for a puck in a view, but not up close."""
    rows = [spots.discs.index(puck) for puck in unfound]
    hidden = [puck for puck, row in zip(unfound, rows, strict=True) if spots.covered[row] and not spots.left[row]]
    alike = [puck for puck, row in zip(unfound, rows, strict=True) if spots.in_place[row]]
    return hidden + [
        puck
        for puck, measured in zip(alike, again(alike) if alike else (), strict=True)
        if measured or _is_unchanged(puck, foreground) or any(disc.piggy_back and overlap(disc, puck) for disc in found)
    ]


def _is_unchanged(disc: Disc, foreground: Foreground) -> bool:
    return share(foreground.changed, (disc.x, disc.y), disc.radius + SURROUND_MM) == 0


def _was_there(disc: Disc, foreground: Foreground) -> bool:
    """A pale puck in poor light arrives with hardly a trace, and must not be counted beside its former self."""
    return (
        _is_unchanged(disc, foreground)
        and share(foreground.faintly_new, (disc.x, disc.y), disc.radius + SURROUND_MM) < TRACE_SHARE
    )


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
