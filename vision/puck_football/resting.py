"""What lies between slides: the inventory of pucks, on the surface and in the troughs, and the defenders."""

import math
from collections.abc import Callable, Sequence

from common.arrays import Image
from common.shapes import Point
from vision.pieces.inventory import Inventory, Reconciliation
from vision.puck_football.finder import PieceFinder
from vision.puck_football.flights import SLACK_MM
from vision.puck_football.observations import Defender, Puck
from vision.puck_football.planes import grown
from vision.scene.movers import Motion
from vision.sources.frame import Frame

SAME_PLACE_MM = 8.0
"""A puck in the trough is placed no better than this."""


class RestingPucks:
    def __init__(self, finder: PieceFinder) -> None:
        self.finder = finder
        self._radius = finder.table.board.puck.diameter / 2
        self._inventory = Inventory[Puck](lambda a, b: math.dist(a.xy, b.xy), SAME_PLACE_MM)
        self._patches: dict[Puck, Image] = {}
        self._touched: set[Puck] = set()
        self._last_rest: Frame | None = None
        self._checked: tuple[Frame, list[Puck]] | None = None

    def see(self, motion: Motion) -> None:
        self._touched |= {puck for puck in self._patches if motion.hand_within(puck.xy, self._radius / 2)}

    def in_place(self, frame: Frame) -> list[Puck]:
        """The known pucks that lie as they did."""
        if self._checked is None or self._checked[0] is not frame:
            known = self._patches.items()
            self._checked = frame, [puck for puck, patch in known if self.finder.shows(patch, frame, puck.xy)]
        return self._checked[1]

    def unmoved(self, frame: Frame, since: Frame | None = None) -> Callable[[Point], bool]:
        """A test for places where no puck can have arrived: a known one lies there, or they look as they did in that
        frame, or else at the last rest."""
        lying, since = self.in_place(frame), since or self._last_rest

        def test(xy: Point) -> bool:
            known = any(math.dist(xy, puck.xy) < self._radius for puck in lying)
            return known or (since is not None and self.finder.unchanged(since, frame, xy))

        return test

    def record(self, arrived: Sequence[Puck], frame: Frame) -> Reconciliation[Puck]:
        """Take these, with the known pucks, as the latest rest. One that no hand has touched is hidden, not gone,
        unless it is on the surface: only one is played with."""
        found = [*self.in_place(frame), *arrived]
        # Pucks are alike, so there is no telling which went where: each difference is one gone or one new.
        rest = self._inventory.reconcile(found, lambda puck: not (puck.on_surface or puck in self._touched), reach=0)
        self._inventory.settle(rest)
        self._patches = {puck: self._patches[puck] for puck in rest.hidden}
        self._patches |= {puck: self.finder.patch(frame, puck.xy) for puck in found}
        self._touched, self._last_rest, self._checked = set(), frame, (frame, found)
        return rest


class StandingDefenders:
    def __init__(self) -> None:
        self._counted: tuple[Frame, Motion, Point] | None = None
        self._defenders: tuple[Defender, ...] = ()

    def count(self, finder: PieceFinder, frame: Frame, motion: Motion, puck_xy: Point) -> tuple[Defender, ...]:
        """Those on the surface. Only the places that have changed since the last count are searched."""
        if self._counted is None:
            self._defenders = finder.defenders.find(frame.bgr, puck_xy)
        else:
            then, earlier, passed_over = self._counted
            kept = [defender for defender in self._defenders if finder.unchanged(then, frame, defender.xy)]
            # What was taken for the puck may have been a defender being put down.
            doubted = [passed_over, *(defender.xy for defender in self._defenders if defender not in kept)]
            boxes = motion.changed_since(earlier) + [grown((*xy, *xy), SLACK_MM) for xy in doubted]
            self._defenders = finder.defenders.find_again(frame.bgr, puck_xy, kept, boxes)
        self._counted = frame, motion, puck_xy
        return self._defenders
