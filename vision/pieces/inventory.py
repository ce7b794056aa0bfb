"""Keeping books on the pieces: what lay where at the last rest, and which differences since then are explained."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Generic

from vision.pieces.differences import Change, Difference, P
from vision.pieces.matching import match


@dataclass
class Reconciliation(Generic[P]):
    """One rest set against the last. Observations claim its differences; what they leave is a question."""

    pieces: dict[int, P]
    """All that are on the table now, hidden ones too, each under the number that it keeps from rest to rest."""
    still: tuple[P, ...]
    hidden: tuple[P, ...]
    differences: tuple[Difference[P], ...]
    unclaimed: list[Difference[P]] = field(init=False)

    def __post_init__(self) -> None:
        self.unclaimed = list(self.differences)

    def claim(self, explains: Callable[[Difference[P]], bool], most: int | None = None) -> list[Difference[P]]:
        """Take the differences that an observation explains. Each is claimed once."""
        claimed = [difference for difference in self.unclaimed if explains(difference)][:most]
        self.unclaimed = [each for each in self.unclaimed if not any(each is taken for taken in claimed)]
        return claimed


class Inventory(Generic[P]):
    """The pieces at the last rest, on the surface and off it."""

    def __init__(
        self,
        distance: Callable[[P, P], float],
        same_place: float,
        pieces: Sequence[P] = (),
        turned: Callable[[P, P], bool] = lambda before, after: False,
    ) -> None:
        """`distance` is infinite for two that cannot be one piece. Within `same_place` a piece has not moved."""
        self._distance, self._same_place, self._turned = distance, same_place, turned
        self._numbers = count()
        self.numbered = {next(self._numbers): piece for piece in pieces}

    @property
    def pieces(self) -> tuple[P, ...]:
        return tuple(self.numbered.values())

    def has(self, piece: P) -> bool:
        """Whether it lies where one lay at the last rest. A piece that did not move is not the one that was played."""
        return any(self._distance(known, piece) <= self._same_place for known in self.numbered.values())

    def reconcile(
        self, found: Sequence[P], is_hidden: Callable[[P], bool] = lambda piece: False, reach: float = math.inf
    ) -> Reconciliation[P]:
        """Hidden is not gone: a piece whose place cannot be seen keeps it, unless it turns up elsewhere.

        A piece moves no farther than `reach`. The inventory is unchanged until `settle`.
        """
        known = self.numbered

        def apart(number: int, piece: P) -> float:
            return self._distance(known[number], piece)

        stayed, unfound, fresh = match(list(known), found, apart, self._same_place)
        covered = [number for number in unfound if is_hidden(known[number])]
        moved, gone, fresh = match([number for number in unfound if number not in covered], fresh, apart, reach)
        emerged, covered, new = match(covered, fresh, apart, reach)
        turned = {number for number, piece in stayed if self._turned(known[number], piece)}
        differences = (
            *(Difference(Change.TURNED, known[number], piece) for number, piece in stayed if number in turned),
            *(Difference(Change.MOVED, known[number], piece) for number, piece in (*moved, *emerged)),
            *(Difference(Change.GONE, known[number], None) for number in gone),
            *(Difference(Change.NEW, None, piece) for piece in new),
        )
        hidden = {number: known[number] for number in covered}
        pieces = dict((*stayed, *moved, *emerged)) | hidden | {next(self._numbers): piece for piece in new}
        still = tuple(piece for number, piece in stayed if number not in turned)
        return Reconciliation(dict(sorted(pieces.items())), still, tuple(hidden.values()), differences)

    def settle(self, reconciliation: Reconciliation[P]) -> tuple[Difference[P], ...]:
        """Take this as the latest rest. Gives the differences that nothing claimed, which must not be dropped."""
        self.numbered = reconciliation.pieces
        return tuple(reconciliation.unclaimed)
