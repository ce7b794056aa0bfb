"""The inventory of pucks at rest, on the surface and in the troughs."""

import math
from collections.abc import Callable, Sequence

from common.arrays import Image
from common.shapes import Point
from vision.pieces.inventory import Inventory, Reconciliation
from vision.pieces.likeness import looks_like, patch_at
from vision.puck_football.finder import PieceFinder
from vision.puck_football.observations import Defender, Puck
from vision.scene.movers import Motion
from vision.sources.frame import Frame

SAME_PLACE_MM = 8.0
"""A puck in the trough is placed no better than this."""


class RestingPucks:
    def __init__(self, finder: PieceFinder) -> None:
        self.finder = finder
        self._radius = finder.table.board.puck.diameter / 2
        self._inventory = Inventory[Puck](lambda a, b: math.dist((a.x, a.y), (b.x, b.y)), SAME_PLACE_MM)
        self._patches: dict[Puck, Image] = {}
        self._touched: set[Puck] = set()
        self._last_rest: Frame | None = None
        self._defenders: tuple[Frame, tuple[Defender, ...]] | None = None

    def see(self, motion: Motion) -> None:
        self._touched |= {puck for puck in self._patches if motion.hand_within((puck.x, puck.y), self._radius / 2)}

    def unmoved(self, frame: Frame, since: Frame | None = None) -> Callable[[Point], bool]:
        """A test for places where no puck can have arrived: a known one lies there, or they look as they did in that
        frame, or else at the last rest."""
        lying, since = [(puck.x, puck.y) for puck in self._in_place(frame)], since or self._last_rest

        def test(xy: Point) -> bool:
            known = any(math.dist(xy, place) < self._radius for place in lying)
            return known or (since is not None and self._unchanged(xy, since, frame))

        return test

    def record(self, arrived: Sequence[Puck], frame: Frame) -> Reconciliation[Puck]:
        """Take these, with the known pucks, as the latest rest. One that no hand has touched is hidden, not gone,
        unless it is on the surface: only one is played with."""
        found = [*self._in_place(frame), *arrived]
        # Pucks are alike, so there is no telling which went where: each difference is one gone or one new.
        rest = self._inventory.reconcile(found, lambda puck: not (puck.on_surface or puck in self._touched), reach=0)
        self._inventory.settle(rest)
        self._patches = {puck: self._patches[puck] for puck in rest.hidden}
        self._patches |= {puck: self._patch(frame, (puck.x, puck.y)) for puck in found}
        self._touched, self._last_rest = set(), frame
        return rest

    def defenders(self, frame: Frame, puck_xy: Point) -> tuple[Defender, ...]:
        """Those on the surface. Only the places that have changed since the last count are searched."""
        if self._defenders is None:
            found = self.finder.defenders.find(frame.bgr, puck_xy)
        else:
            then, before = self._defenders
            kept = [each for each in before if self._unchanged((each.x, each.y), then, frame)]
            found = self.finder.defenders.find(frame.bgr, puck_xy, kept, lambda xy: self._unchanged(xy, then, frame))
        self._defenders = frame, found
        return found

    def _unchanged(self, xy: Point, since: Frame, frame: Frame) -> bool:
        return looks_like(self._patch(since, xy), frame.grey, self._px(xy))

    def _in_place(self, frame: Frame) -> list[Puck]:
        known = self._patches.items()
        return [puck for puck, patch in known if looks_like(patch, frame.grey, self._px((puck.x, puck.y)))]

    def _patch(self, frame: Frame, xy: Point) -> Image:
        return patch_at(frame.grey, self._px(xy), 0.8 * self._radius / self.finder.table.camera.mm_per_px(xy))

    def _px(self, xy: Point) -> Point:
        table = self.finder.table
        x, y = table.camera.project(xy, table.board.puck.height).tolist()
        return x, y
