"""Follows the dice through time, and reports each throw once."""

from collections.abc import Sequence
from dataclasses import replace

from common.shapes import Point
from vision.observation import Activity
from vision.pocket_afl.changes import HALO_PX, NEW_EDGE, REST_S, Changes, Patch
from vision.pocket_afl.colours import colour_at
from vision.pocket_afl.flight import around, is_die_sized, stirred, trace_flight
from vision.pocket_afl.level import Level
from vision.pocket_afl.lying import SAME_PLACE_SIDES, LyingDice
from vision.pocket_afl.observations import Die, Throw, ThrownDie
from vision.pocket_afl.reader import QUICK, DiceReader
from vision.pocket_afl.regions import Region, regions_around
from vision.sources.frame import Frame

GLIMPSE_GAP_S = 0.055
"""About 15 glimpses a second, whatever the camera's rate: enough to see a die tumble."""
USUAL_SIDE_SMALL_PX = 9
"""Until a die has been measured."""
STRAGGLER_S = 1.2
"""How long a throw waits for other dice that are still tumbling."""
PROP_SIDES = 1.1
"""What a die leans on is this near its middle."""
CLUSTER_DICE = 1.6
"""Dice that tumble together make a patch this much larger than one does."""


class DiceTracker:
    camera = None
    board_lost = False

    def __init__(self, reader: DiceReader) -> None:
        self._reader = reader
        self._table: _Table | None = None

    @property
    def activity(self) -> Activity:
        return self._table.activity if self._table else Activity.WAITING

    @property
    def pieces(self) -> Sequence[Die]:
        return self._table.dice if self._table else ()

    def feed(self, frame: Frame) -> Sequence[Throw]:
        if self._table and self._table.continues_with(frame):
            return self._table.feed(frame)
        unreported = self.finish()
        self._table = _Table(self._reader, frame)
        return unreported

    def finish(self) -> Sequence[Throw]:
        return self._table.finish() if self._table else ()


class _Table:
    """One unbroken view of the table."""

    def __init__(self, reader: DiceReader, frame: Frame) -> None:
        self._reader, self._frame, self._shrink = reader, frame, frame.shrink
        self._changes = Changes(frame.t, frame.small)
        self._level = Level(max(frame.size))
        self._lying = LyingDice()
        self._side = float(USUAL_SIDE_SMALL_PX)
        """Of the latest die read, in small pixels."""
        self._throw: Throw | None = None
        self._reported_t = frame.t
        """A flight that had ended by then belongs to a throw that is already told."""
        for die in reader.read(frame.bgr, QUICK):
            self._remember(die)

    @property
    def dice(self) -> tuple[Die, ...]:
        return self._lying.dice

    @property
    def activity(self) -> Activity:
        shape, moving = self._frame.small.shape, self._changes.moving
        if any(not is_die_sized(patch, CLUSTER_DICE * self._side, shape) for patch in moving):
            return Activity.HAND
        return Activity.MOVING if moving else Activity.WAITING

    def continues_with(self, frame: Frame) -> bool:
        return frame.size == self._frame.size and frame.t >= self._frame.t

    def feed(self, frame: Frame) -> Sequence[Throw]:
        self._frame = frame
        if frame.t - self._changes.history[-1].t < GLIMPSE_GAP_S:
            return ()
        self._glimpse(REST_S)
        if self._throw is None:
            return ()
        tumbling = any(self._could_be_dice(patch, CLUSTER_DICE) for patch in self._changes.moving)
        return () if tumbling and frame.t - self._throw.t < STRAGGLER_S else self._report()

    def finish(self) -> Sequence[Throw]:
        """A die that had only just stopped when the source ended counts, if the last glimpses agree."""
        self._glimpse(GLIMPSE_GAP_S)
        return self._report()

    def _report(self) -> Sequence[Throw]:
        throw, self._throw = self._throw, None
        if throw is None:
            return ()
        self._reported_t = self._frame.t
        spares = [
            die for die in self.dice if all(die.sides_from(each.die.px) > SAME_PLACE_SIDES for each in throw.dice)
        ]
        return (replace(throw, spares=tuple(spares)),)

    def _glimpse(self, rest_s: float) -> None:
        rested = self._changes.update(self._frame.t, self._frame.small, rest_s)
        self._lying.watch(self._frame.t, lambda die: stirred(self._changes.unsettled, *self._in_small(die)))
        # Slivers come from a shaking camera or a shadow's edge.
        broad = [patch for patch in rested if patch.breadth >= QUICK.smallest_px / self._shrink + HALO_PX]
        for region in regions_around(broad, self._side * self._shrink, self._shrink):
            self._examine(region)

    def _examine(self, region: Region) -> None:
        found = self._reader.read(self._frame.bgr, QUICK, region.box)
        newcomers = self._lying.account_for(found, lambda die: any(self._covers(each, die) for each in region.patches))
        for patch in region.patches:
            unexplained = not any(self._covers(patch, die) for die in found)
            if unexplained and self._could_be_dice(patch) and self._changes.has_gained(patch):
                self._follow(self._unreadable(patch))
        for die in newcomers:
            self._follow(die)
            self._remember(die)

    def _follow(self, die: Die) -> None:
        """Add the die to the throw in progress, if it tumbled to where it lies."""
        flight = trace_flight(self._changes, *self._in_small(die))
        if flight is None or flight.ended <= self._reported_t:
            return
        if self._lying.was_pushed(die, self._in_full(flight.path[0]), flight.began, flight.ended):
            return
        path = (*map(self._in_full, flight.path[:-1]), die.px)
        cocked = self._level.is_cocked(die, self._is_propped(die))
        thrown = ThrownDie(die=die, path=path, cocked=cocked, clear_of_hands=flight.clear)
        so_far = self._throw
        # A die that seemed to have stopped may have toppled since.
        others = [each for each in so_far.dice if not self._lying.is_disturbed(each.die)] if so_far else []
        self._throw = Throw(
            t=max(so_far.t, flight.ended) if so_far else flight.ended,
            began=min(so_far.began, flight.began) if so_far else flight.began,
            frame=self._frame.index,
            frame_t=self._frame.t,
            dice=(*others, thrown),
        )

    def _is_propped(self, die: Die) -> bool:
        """Whether the table had an edge there before it came: another die, a rim, a fold in the cloth."""
        centre, side = self._in_small(die)
        beside = around(self._changes.before.waver, centre, PROP_SIDES * side)
        return bool((beside > NEW_EDGE / 2).sum() >= side)

    def _remember(self, die: Die) -> None:
        self._lying.add(die)
        self._level.learn(die)
        if die.face is not None:
            self._side = die.side_px / self._shrink

    def _unreadable(self, patch: Patch) -> Die:
        px, side_px = self._in_full(patch.centre), self._side * self._shrink
        return Die(px=px, face=None, colour=colour_at(self._frame.bgr, px, side_px), side_px=side_px)

    def _could_be_dice(self, patch: Patch, dice_across: float = 1) -> bool:
        """As broad as a die, about as full of change, and no larger than so many."""
        solid = (
            patch.breadth >= self._side + HALO_PX / 2 and self._changes.unsettled[patch.box].sum() >= self._side**2 / 2
        )
        return bool(solid and is_die_sized(patch, dice_across * self._side, self._frame.small.shape))

    def _covers(self, patch: Patch, die: Die) -> bool:
        (x, y), side = self._in_small(die)
        return (
            abs(x - patch.centre[0]) < (patch.width + side) / 2 and abs(y - patch.centre[1]) < (patch.height + side) / 2
        )

    def _in_small(self, die: Die) -> tuple[Point, float]:
        x, y = ((along + 0.5) / self._shrink - 0.5 for along in die.px)
        return (x, y), die.side_px / self._shrink

    def _in_full(self, small: Point) -> Point:
        x, y = ((along + 0.5) * self._shrink - 0.5 for along in small)
        return x, y
