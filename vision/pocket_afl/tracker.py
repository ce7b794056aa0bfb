"""Follows the dice through time, and reports each throw once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.frame import Frame
from vision.observation import Activity
from vision.pocket_afl.changes import MEMORY_S, REST_S, Changes, Patch
from vision.pocket_afl.colours import colour_at
from vision.pocket_afl.flight import Flight, is_die_sized, stirred, trace_flight
from vision.pocket_afl.level import Level
from vision.pocket_afl.observations import Die, Point, Throw, ThrownDie
from vision.pocket_afl.reader import QUICK, Box, DiceReader

GLIMPSE_GAP_S = 0.055
"""About 15 glimpses a second, whatever the camera's rate: enough to see a die tumble."""
USUAL_SIDE_SMALL_PX = 9
"""Until a die has been measured."""
SAME_PLACE_SIDES = 1.5
PUSH_S, PUSH_SIDES = 0.35, 3.0
"""A die that starts to slide this soon after it lay still, and this near, was never picked up."""
STRAGGLER_S = 1.2
"""How long a throw waits for other dice that are still tumbling."""


@dataclass
class _Lying:
    die: Die
    undisturbed_t: float
    """When it was last seen untouched."""
    gone: bool = False


class DiceTracker:
    camera = None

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
        self._reader, self._latest, self._size, self._shrink = reader, frame, frame.size, frame.shrink
        self._changes = Changes(frame.t, frame.small)
        self._level = Level(max(frame.size))
        self._lying: list[_Lying] = []
        self._side_px = float(USUAL_SIDE_SMALL_PX * frame.shrink)
        self._throw: Throw | None = None
        for die in reader.read(frame.bgr, QUICK):
            self._remember(die, frame.t)

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(each.die for each in self._lying if not each.gone)

    @property
    def activity(self) -> Activity:
        if not self._changes.moving:
            return Activity.WAITING
        return Activity.MOVING if all(map(self._could_be_a_die, self._changes.moving)) else Activity.HAND

    def continues_with(self, frame: Frame) -> bool:
        return frame.size == self._size and frame.t >= self._latest.t

    def feed(self, frame: Frame) -> Sequence[Throw]:
        self._latest = frame
        if frame.t - self._changes.history[-1].t < GLIMPSE_GAP_S:
            return ()
        self._glimpse(frame)
        tumbling = any(map(self._could_be_a_die, self._changes.moving))
        return () if self._throw and tumbling and frame.t - self._throw.t < STRAGGLER_S else self._report()

    def finish(self) -> Sequence[Throw]:
        """A die that had only just stopped when the source ended counts, if the last two glimpses agree."""
        self._glimpse(self._latest, rest_s=GLIMPSE_GAP_S * 2)
        return self._report()

    def _report(self) -> Sequence[Throw]:
        throw, self._throw = self._throw, None
        if throw is None:
            return ()
        spares = [die for die in self.dice if all(die.sides_from(each.die.px) > 0.5 for each in throw.dice)]
        return (replace(throw, spares=tuple(spares)),)

    def _glimpse(self, frame: Frame, rest_s: float = REST_S) -> None:
        rested = self._changes.update(frame.t, frame.small, rest_s)
        self._lying = [each for each in self._lying if not each.gone or frame.t - each.undisturbed_t < MEMORY_S]
        for each in self._lying:
            if not each.gone and not stirred(self._changes.unsettled, *self._in_small(each.die)):
                each.undisturbed_t = frame.t
        for box, patches in self._regions(rested):
            self._examine(frame, box, patches)

    def _regions(self, patches: list[Patch]) -> list[tuple[Box, list[Patch]]]:
        """Boxes to read, with room round each patch for the rest of a die. Those that overlap become one."""
        regions: list[tuple[Box, list[Patch]]] = []
        for patch in patches:
            margin = round(max(0.7 * self._side_px, min(0.3 * patch.extent, 12) * self._shrink))
            left, top = patch.left * self._shrink, patch.top * self._shrink
            right, bottom = left + patch.width * self._shrink + margin, top + patch.height * self._shrink + margin
            box, members = (max(0, left - margin), max(0, top - margin), right, bottom), [patch]
            while met := next((region for region in regions if _overlap(region[0], box)), None):
                regions.remove(met)
                box, members = _union(met[0], box), members + met[1]
            regions.append((box, members))
        return regions

    def _examine(self, frame: Frame, box: Box, patches: list[Patch]) -> None:
        found = self._reader.read(frame.bgr, QUICK, box)
        arrivals = self._account_for(found, patches, frame.t)
        for patch in patches:
            if patch.sharper and self._could_be_a_die(patch) and not any(self._covers(patch, die) for die in found):
                self._follow(frame, self._unreadable(frame, patch))
        for die in arrivals:
            self._follow(frame, die)
            self._remember(die, frame.t)

    def _account_for(self, found: Sequence[Die], patches: list[Patch], t: float) -> list[Die]:
        """Match what was found with the dice known to lie there. What is left over has just arrived."""
        unmatched, missing = list(found), [each for each in self._lying if not each.gone]
        pairs = [(each.die.sides_from(die.px), each, die) for each in missing for die in found]
        for apart, each, die in sorted(pairs, key=lambda pair: pair[0]):
            shifted = apart < SAME_PLACE_SIDES and _alike(each.die, die) and t - each.undisturbed_t < 2 * PUSH_S
            untouched = apart < 0.5 and each.undisturbed_t == t
            if (shifted or untouched) and each in missing and die in unmatched:
                each.die, each.undisturbed_t = die, t
                missing.remove(each)
                unmatched.remove(die)
        for each in missing:
            each.gone = each.undisturbed_t < t and any(self._covers(patch, each.die) for patch in patches)
        return [die for die in unmatched if any(self._covers(patch, die) for patch in patches)]

    def _follow(self, frame: Frame, die: Die) -> None:
        """Add the die to the throw in progress, if it tumbled to where it lies."""
        flight = trace_flight(self._changes, *self._in_small(die))
        if flight is None or self._was_pushed(die, flight):
            return
        path = (*map(self._in_full, flight.path[:-1]), die.px)
        thrown = ThrownDie(die=die, path=path, cocked=self._level.is_cocked(die))
        throw = self._throw or Throw(t=flight.ended, began=flight.began, frame=0, frame_t=0.0, dice=())
        self._throw = Throw(
            t=max(throw.t, flight.ended),
            began=min(throw.began, flight.began),
            frame=frame.index,
            frame_t=frame.t,
            dice=(*(each for each in throw.dice if self._still_lies(each.die, die)), thrown),
        )

    def _still_lies(self, earlier: Die, latest: Die) -> bool:
        """False if a die that seemed to have stopped has toppled since."""
        moved_on = any(each.die == earlier and each.undisturbed_t < self._latest.t for each in self._lying)
        return not moved_on and earlier.sides_from(latest.px) > 0.5

    def _was_pushed(self, die: Die, flight: Flight) -> bool:
        return any(
            _alike(each.die, die)
            and flight.began - PUSH_S < each.undisturbed_t < flight.ended
            and each.die.sides_from(self._in_full(flight.path[0])) < PUSH_SIDES
            for each in self._lying
        )

    def _remember(self, die: Die, t: float) -> None:
        self._lying.append(_Lying(die, t))
        self._level.learn(die)
        if die.face is not None:
            self._side_px = die.side_px

    def _unreadable(self, frame: Frame, patch: Patch) -> Die:
        px = self._in_full(patch.centre)
        return Die(px=px, face=None, colour=colour_at(frame.bgr, px, self._side_px), side_px=self._side_px)

    def _could_be_a_die(self, patch: Patch) -> bool:
        side = self._side_px / self._shrink
        return patch.extent >= side + 4 and is_die_sized(patch, side, self._changes.unsettled.shape)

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


def _alike(one: Die, other: Die) -> bool:
    return (one.face, one.colour) == (other.face, other.colour)


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _union(one: Box, other: Box) -> Box:
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])
