"""Follows the dice through time, and reports each throw once."""

from collections.abc import Callable, Sequence

import cv2

from common.shapes import Point
from vision.observation import Activity, Observation
from vision.pieces.differences import Difference
from vision.pocket_afl.arrivals import Arrival, ArrivalCause, cause_of
from vision.pocket_afl.colours import colour_at
from vision.pocket_afl.flight import (
    LONG_FLIGHT,
    around,
    is_die_sized,
    is_part_of_a_hand,
    looked_the_same,
    stirred,
    top_differs,
    trace_flight,
    was_held,
)
from vision.pocket_afl.level import FlatDieModel
from vision.pocket_afl.lying import LyingDice
from vision.pocket_afl.moment import read_box, second_opinion
from vision.pocket_afl.observations import Die, ThrownDie
from vision.pocket_afl.plausible import ODD_SIZE_RATIO
from vision.pocket_afl.reader import QUICK, DiceReader
from vision.pocket_afl.regions import boxes_around
from vision.pocket_afl.throws import DieLanding, OpenThrows
from vision.pocket_afl.tumbling import SETTLING_S, RecentFrames, turned_over
from vision.scene.edge_changes import HALO_PX, NEW_EDGE, EdgeChanges, Patch
from vision.scene.motion import LOOK_S, REST_S
from vision.sources.frame import Frame

USUAL_SIDE_SMALL_PX = 9
"""Until a die has been measured."""
AWAY_S = 3.0
"""Longer than it takes to move a die aside, or to put back the wrong one."""
CLUSTER_DICE = 1.6
"""Dice that tumble together make a patch this much larger than one does."""


class DiceTracker:
    camera = None
    board_lost = False

    def __init__(self, reader: Callable[[], DiceReader]) -> None:
        self._reader = reader
        self._view: _UnbrokenView | None = None

    @property
    def activity(self) -> Activity:
        return self._view.activity if self._view else Activity.WAITING

    @property
    def pieces(self) -> Sequence[Die]:
        return self._view.lying.dice if self._view else ()

    def feed(self, frame: Frame) -> Sequence[Observation]:
        if self._view and self._view.continues_with(frame):
            return self._view.feed(frame)
        unreported = self.finish()
        self._view = _UnbrokenView(self._reader(), frame)
        return unreported

    def finish(self) -> Sequence[Observation]:
        return self._view.finish() if self._view else ()


class _UnbrokenView:
    """The table, for as long as the frames keep their size and their time runs on."""

    def __init__(self, reader: DiceReader, frame: Frame) -> None:
        self._reader, self._frame, self._shrink = reader, frame, frame.shrink
        self._changes = EdgeChanges(frame.t, frame.small)
        self._recent = RecentFrames(frame)
        self._level = FlatDieModel(max(frame.size))
        self._throws = OpenThrows()
        self._side = float(USUAL_SIDE_SMALL_PX)
        """Of the latest die read, in small pixels."""
        self.lying = LyingDice(reader.read(frame.bgr, QUICK), frame.t)
        for die in self.lying.dice:
            self._learn(die)

    @property
    def activity(self) -> Activity:
        shape, moving = self._frame.small.shape, self._changes.moving
        if any(not is_die_sized(patch, CLUSTER_DICE * self._side, shape) for patch in moving):
            return Activity.HAND
        return Activity.MOVING if moving else Activity.WAITING

    def continues_with(self, frame: Frame) -> bool:
        return frame.size == self._frame.size and frame.t >= self._frame.t

    def feed(self, frame: Frame) -> Sequence[Observation]:
        self._frame = frame
        if frame.t - self._changes.history[-1].t < LOOK_S:
            return ()
        self._sample(REST_S)
        if not self._throws:
            return ()
        tumbling = any(self._could_be_dice(patch, CLUSTER_DICE) for patch in self._changes.moving)
        return self._throws.close(frame, self.lying.dice, tumbling)

    def finish(self) -> Sequence[Observation]:
        """A die that had only just stopped when the source ended counts, if the last frames agree."""
        self._sample(LOOK_S)
        return self._throws.close(self._frame, self.lying.dice, tumbling=False)

    def _sample(self, rest_s: float) -> None:
        changes, frame = self._changes, self._frame
        rested = changes.update(frame.t, frame.small, self._could_be_dice, rest_s)
        if changes.moving:
            self._recent.add(frame)
        busy = bool(changes.moving or rested)
        self.lying.watch(frame.t, lambda die: busy and stirred(changes.unsettled, *self._in_small(die)))
        # Slivers come from a shaking camera or a shadow's edge.
        broad = [patch for patch in rested if patch.breadth >= QUICK.smallest_px / self._shrink + HALO_PX]
        if broad:
            self._take_stock(broad)

    def _take_stock(self, patches: Sequence[Patch]) -> None:
        boxes = boxes_around(list(filter(self._has_new_edges, patches)), self._side * self._shrink, self._shrink)

        def was_searched(die: Die) -> bool:
            return any(self._covers(patch, die) for patch in patches)

        found = [
            die for box in boxes for die in read_box(self._reader, self._frame, box, QUICK, self._level.may_be_low)
        ]
        found = [die for die in found if was_searched(die) and not self._is_a_fist(die)]
        for die in [die for die in found if not self._lies_still(die)]:
            (x, y), side = self._in_small(die)
            self._changes.unsettle(Patch(max(0, round(x - side)), max(0, round(y - side)), *[round(2 * side) + 1] * 2))
            found.remove(die)
        found = [second_opinion(self._reader, die, self._frame) for die in found]
        # Knuckles can pass for a die that cannot be read.
        found = [die for die in found if die.face or not is_part_of_a_hand(self._changes, *self._in_small(die))]
        for patch in patches:
            if not any(self._covers(patch, die) for die in (*found, *self.lying.dice)):
                found += self._unrecognised(patch)
        for difference in self.lying.reconcile(found, was_searched):
            self._explain(difference)

    def _has_new_edges(self, patch: Patch) -> bool:
        """Most changes are a die taken away or a soft shadow, and are not worth reading."""
        reach = max(3, round(self._side))
        new_edges = self._changes.edges.waver[patch.box] * self._changes.unsettled[patch.box]
        return bool(cv2.blur(new_edges, (reach, reach)).max() >= NEW_EDGE / 3)

    def _is_a_fist(self, die: Die) -> bool:
        large = die.face is None and die.side_px > ODD_SIZE_RATIO * self._side * self._shrink
        return large and is_part_of_a_hand(self._changes, *self._in_small(die))

    def _lies_still(self, die: Die) -> bool:
        return not top_differs(self._changes.history[-2].edges, self._changes.edges, *self._in_small(die))

    def _unrecognised(self, patch: Patch) -> list[Die]:
        """Something that does not look like a die is taken for one only if it had a long flight."""
        changes, px, side_px = self._changes, self._in_full(patch.centre), self._side * self._shrink
        if not self._could_be_dice(patch) or patch.touches_border(self._frame.small.shape):
            return []
        if not changes.has_gained(patch) or len(trace_flight(changes, patch.centre, self._side).path) < LONG_FLIGHT:
            return []
        die = Die(px=px, face=None, colour=colour_at(self._frame.bgr, px, side_px), side_px=side_px)
        return [second_opinion(self._reader, die, self._frame)]

    def _arrival(self, die: Die) -> Arrival:
        changes, (centre, side) = self._changes, self._in_small(die)
        flight = trace_flight(changes, centre, side)
        path, settling_t = [(t, self._in_full(point)) for t, point in flight.path], flight.ended - SETTLING_S
        tumbled, held = flight.free and not was_held(changes, centre, side, settling_t, flight.ended), False
        poses = []
        if not tumbled:
            others = [each for each in self.lying.dice if each != die]
            poses = self._recent.poses(self._reader, die, flight.ended, others)
            afar_t = max((pose.t for pose in poses if die.sides_from(pose.px) > 0.5), default=settling_t)
            held = was_held(changes, centre, side, afar_t, flight.ended)
            tumbled = turned_over(poses, die) and not held
            path = path if flight.free or not poses else [(pose.t, pose.px) for pose in poses]
        return Arrival(
            die,
            began=path[0][0] if path else flight.ended,
            ended=flight.ended,
            path=(*(px for _, px in path), die.px),
            tumbled=tumbled,
            tilted=any(pose.turned and die.sides_from(pose.px) > 0.5 for pose in poses),
            touched=flight.from_hand and not flight.free,
            held=held,
            was_there=any(looked_the_same(changes, changes.edges, centre, side)),
        )

    def _explain(self, difference: Difference[Die]) -> None:
        assert difference.after
        die, arrival = difference.after, self._arrival(difference.after)
        pushed = self.lying.pushed_from(die, arrival.path[0], arrival.began, arrival.ended)
        bumped = self.lying.pushed_from(die, die.px, arrival.ended, arrival.ended)
        pushed = pushed or (bumped if bumped and bumped.face == die.face else None)
        cause = cause_of(arrival, difference.before, pushed, self._was_away(difference.before))
        if cause is not ArrivalCause.HANDLED:
            cocked = self._level.is_cocked(die, self._is_propped(die))
            thrown = ThrownDie(die=die, path=arrival.path, cocked=cocked, clear_of_hands=cause is ArrivalCause.THROWN)
            self._throws.add(DieLanding(thrown, cause, difference, arrival.began, arrival.ended, self._frame))
        self._learn(die)

    def _was_away(self, die: Die | None) -> bool:
        """Whether it was off the table long enough for a throw, and not just lying under a hand."""
        if die is None or self.lying.away_s(die) < AWAY_S:
            return False
        return not top_differs(self._changes.history[0].edges, self._changes.edges, *self._in_small(die))

    def _is_propped(self, die: Die) -> bool:
        """Whether the table had an edge there before it came: another die, a rim, a fold in the cloth."""
        centre, side = self._in_small(die)
        return bool((around(self._changes.before.waver, centre, side) > NEW_EDGE / 2).sum() >= side)

    def _learn(self, die: Die) -> None:
        self._level.learn(die)
        if die.face is not None:
            self._side = die.side_px / self._shrink

    def _could_be_dice(self, patch: Patch, dice_across: float = 1) -> bool:
        """As broad as a die, about as full of change, and no larger than so many."""
        return bool(
            patch.breadth >= self._side + HALO_PX / 2
            and is_die_sized(patch, dice_across * self._side, self._frame.small.shape)
            and self._changes.unsettled[patch.box].sum() >= self._side**2 / 2
        )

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
