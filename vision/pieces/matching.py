"""Pairing the pieces of two moments one to one, by the Hungarian algorithm."""

import math
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from common.arrays import Floats

A = TypeVar("A")
B = TypeVar("B")


class Matching(NamedTuple, Generic[A, B]):
    pairs: list[tuple[A, B]]
    gone: list[A]
    new: list[B]


def match(
    before: Sequence[A], after: Sequence[B], distance: Callable[[A, B], float], reach: float = math.inf
) -> Matching[A, B]:
    """As many pairs within `reach` as there can be, at the least total distance. An infinite distance never pairs."""
    costs = np.array([[distance(old, new) for new in after] for old in before], float).reshape(len(before), len(after))
    chosen = assign(costs, reach)
    rows, columns = {row for row, _ in chosen}, {column for _, column in chosen}
    return Matching(
        [(before[row], after[column]) for row, column in chosen],
        [old for row, old in enumerate(before) if row not in rows],
        [new for column, new in enumerate(after) if column not in columns],
    )


def assign(costs: Floats, reach: float = math.inf) -> list[tuple[int, int]]:
    """The same for a matrix of distances, as rows and columns."""
    allowed = np.isfinite(costs) & (costs <= reach)
    if max(allowed.sum(0).max(initial=0), allowed.sum(1).max(initial=0)) <= 1:
        return [(row, column) for row, column in np.argwhere(allowed).tolist()]
    columns = np.flatnonzero(allowed.any(0))
    nearest = np.where(allowed, costs, np.inf)[:, columns].argmin(0)
    if len(set(nearest.tolist())) == len(nearest):  # No two want the same, so nothing could be better.
        return sorted(zip(nearest.tolist(), columns.tolist(), strict=True))
    from scipy.optimize import linear_sum_assignment  # A third of a second to import, and seldom needed.

    forbidden = 1 + 2 * np.abs(costs[allowed]).sum()
    rows, columns = linear_sum_assignment(np.where(allowed, costs, forbidden))
    return [(row, column) for row, column in zip(rows.tolist(), columns.tolist(), strict=True) if allowed[row, column]]
