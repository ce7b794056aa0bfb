"""Proposing every target of a table: its outline, its twin at the other end, its value and its lane."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from calibration.boards.models import End, PuckFootballBoard
from rules.engine import Json
from tableref.games.editor import Edit, Hint
from tableref.games.puck_football.editor.ends import lanes_in_order
from tableref.games.puck_football.editor.outcomes import NOTHING, Worth, printed_worth, worths
from tableref.games.puck_football.editor.targets import COPY_SLACK_MM, zone_place
from tableref.games.puck_football.keys import TURNOVERS
from vision.puck_football.targets import lane_at
from vision.teaching.lettering import Lettering, TextReading, can_read
from vision.teaching.outlines import snapped
from vision.teaching.painted import SAME_SHARE, overlap, painted_figures, rings_about
from vision.teaching.regions import Figure, area_of, carried
from vision.teaching.surface import Surface

WIDEST_SHARE = 0.45
"""Of the table's width. Anything wider is a lane."""
MATCHING_SHARE = 0.6
"""The ends match if this share of the targets have a twin."""
ALIKE = 0.6
"""The correlation of two prints of one value."""
SURE = 0.9
"""The reader's confidence, below which a value that only one end gives is shown first."""
TRIED_EVERY_WAY = 3
"""How many targets of an end are read all four ways round, to learn which way its lettering faces."""
MOST_YARDS = 40
UNREAD = "It could not be read."
UNSURE = "It is hard to read."
DISAGREE = "The two ends read differently."
UNSIGNED = "A loss, or a penalty? A penalty is typed as p5."
COPIED = "It is copied from the other end: its own outline does not show."
ALONE = "The other end has nothing like it."
RINGS = "There are not three rings here."


@dataclass(eq=False)
class _Target:
    figure: Figure
    lettering: Lettering
    twin: "_Target | None" = None
    quarter_turns: int = 0
    worth: Worth | None = None
    confidence: float = 0.0
    doubts: list[str] = field(default_factory=list)


def propose_targets(board: PuckFootballBoard, surface: Surface) -> Edit:
    """The board has its lines already."""
    found = [_figures(surface, end) for end in board.ends]
    targets = [[_target(surface, figure) for figure in figures] for figures, _ in found]
    # The ground between some lines may be closed too, but it is bare, and like no target.
    targets = [[each for each in own if not each.lettering.is_blank or _is_usual(each, own)] for own in targets]
    _pair(surface, *targets)
    if can_read():
        for each in targets:
            _read(each)
        _compare(targets[0])
        targets = [[each for each in own if each.worth or ALONE not in each.doubts] for own in targets]
    ends = [_named_lanes(end, own) for end, own in zip(board.ends, targets, strict=True)]
    ends = _agreed(ends, targets)
    zones, keys = [], {}
    for end, own, (_, rings) in zip(ends, targets, found, strict=True):
        numbers = {str(lane): count(1) for lane in end.lanes}
        for target in sorted(own, key=lambda target: abs(_middle(target)[0] - end.goal)):
            lane = _lane(end, target)
            keys[target] = f"{end.name}-{lane}-{next(numbers[lane])}"
            zones.append(_zone(keys[target], end, lane, target.figure, target.worth))
        known: list[Worth | None] = list(worths("kick"))
        for index, figure in enumerate(rings):
            worth = known[index] if len(rings) == len(known) else None
            zones.append(_zone(f"{end.name}-kick-{index + 1}", end, "kick", figure, worth))
    hints = {
        key: Hint(" ".join(dict.fromkeys(each.doubts)), each.quarter_turns, keys.get(each.twin) if each.twin else None)
        for each, key in keys.items()
    }
    hints |= {zone["id"]: Hint(RINGS) for zone in zones if zone["lane"] == "kick" and not zone["punt"]}
    note = "" if zones else "No targets show, so tap inside each one."
    return Edit({"ends": [end.model_dump() for end in ends], "zones": zones}, note, hints=hints)


def _figures(surface: Surface, end: End) -> tuple[list[Figure], Sequence[Figure]]:
    """The targets of the two outer lanes, and the rings of the middle one."""
    (left, right), wide = sorted((end.edge, end.goal)), surface.size_mm[1]
    figures = painted_figures(surface, (left, 0, right, wide), WIDEST_SHARE * wide)
    central = [figure for figure in figures if lane_at(end, area_of(figure).centroid.y) == "kick"]
    middles = (area_of(each).centroid for each in central)
    rings = (rings_about(surface, (middle.x, middle.y), WIDEST_SHARE * wide) for middle in middles)
    return [figure for figure in figures if figure not in central], max(rings, key=len, default=[])


def _target(surface: Surface, figure: Figure) -> _Target:
    return _Target(figure, Lettering.within(surface, area_of(figure)))


def _middle(target: _Target) -> tuple[float, float]:
    middle = area_of(target.figure).centroid
    return middle.x, middle.y


def _pair(surface: Surface, first: list[_Target], second: list[_Target]) -> None:
    """Find twins, turned round or mirrored, and add to each end what only the other showed."""
    long, wide = surface.size_mm

    def opposite(target: _Target, turned: bool) -> Figure:
        return carried(target.figure, lambda x, y: (long - x, wide - y if turned else y))

    def pairs(turned: bool) -> Iterator[tuple[_Target, _Target]]:
        for one in first:
            there = area_of(opposite(one, turned))
            yield from ((one, other) for other in second if overlap(there, area_of(other.figure)) > SAME_SHARE)

    turned = max((True, False), key=lambda turned: sum(1 + 2 * _likeness(*pair) for pair in pairs(turned)))
    if len(list(pairs(turned))) < max(MATCHING_SHARE * min(len(first), len(second)), 1):
        return
    for own, others in ((first, second), (second, first)):
        for target in list(own):
            copy = opposite(target, turned)
            if all(overlap(area_of(copy), area_of(other.figure)) < 0.1 for other in others):
                painted = snapped(surface, copy)
                shows = painted and area_of(painted).hausdorff_distance(area_of(copy)) < COPY_SLACK_MM
                if not (shows or _is_usual(target, own)):
                    target.doubts.append(ALONE)
                    continue
                others.append(_target(surface, painted if painted and shows else copy))
                others[-1].doubts += [] if shows else [COPIED]
    for one, other in pairs(turned):
        if _likeness(one, other) > ALIKE:
            one.twin, other.twin = other, one


def _is_usual(target: _Target, targets: list[_Target]) -> bool:
    area = area_of(target.figure).area
    return sum(abs(area_of(each.figure).area / area - 1) < 1 - SAME_SHARE for each in targets) > 2


def _likeness(one: _Target, other: _Target) -> float:
    return max(one.lettering.likeness(other.lettering, turns) for turns in (0, 2))


def _understood(reading: TextReading) -> tuple[float, Worth | None]:
    worth, exact = printed_worth(reading.text)
    # A bare number reads nearly as well upside down, and may have lost its sign.
    bare = reading.text.strip().isdecimal()
    return (reading.confidence * (1 if exact else 0.7) * (0.95 if bare else 1) if worth else 0.0), worth


def _read(targets: list[_Target]) -> None:
    """An end's lettering mostly faces one way. A target that makes no sense so is tried the other ways."""

    def attempt(target: _Target, quarter_turns: int) -> tuple[float, Worth | None]:
        return _understood(target.lettering.read(quarter_turns))

    boldest = sorted(targets, key=lambda target: -float(target.lettering.ink.mean()))
    sample = boldest[:: max(len(targets) // TRIED_EVERY_WAY, 1)][:TRIED_EVERY_WAY]
    ways = sorted(range(4), key=lambda turns: -sum(attempt(target, turns)[0] ** 4 for target in sample))
    for target in targets:
        target.quarter_turns = ways[0]
        target.confidence, target.worth = attempt(target, ways[0])
        for turns in ways[1:] if target.worth is None else ():
            if (other := attempt(target, turns))[0] > SURE:
                target.quarter_turns, target.confidence, target.worth = turns, 0.5, other[1]
                break
        keys = target.worth.keys if target.worth else NOTHING
        if abs(keys["yards"] or 0) > MOST_YARDS:
            target.confidence = 0.1
        if keys["result"] == "gain" and keys["yards"] < 0:
            target.doubts.append(UNSIGNED)
        if target.worth is None or target.confidence < SURE:
            target.doubts.append(UNSURE if target.worth else UNREAD)


def _compare(targets: list[_Target]) -> None:
    """Twins take the surer reading, or that of their two prints together."""
    for one in targets:
        if (other := one.twin) is None:
            continue
        surer, doubter = sorted((one, other), key=lambda target: -target.confidence)
        if doubter.confidence > SURE and surer.worth != doubter.worth:
            one.twin = other.twin = None
            one.doubts, other.doubts = [*one.doubts, DISAGREE], [*other.doubts, DISAGREE]
            continue
        if surer.confidence < SURE:
            both = surer.lettering.pooled(doubter.lettering, (doubter.quarter_turns - surer.quarter_turns) % 4)
            confidence, worth = _understood(both.read(surer.quarter_turns))
            surer.worth = worth if confidence > surer.confidence else surer.worth
            surer.doubts = [UNSURE if doubt == UNREAD and surer.worth else doubt for doubt in surer.doubts]
        elif surer.worth != doubter.worth:
            surer.doubts += [DISAGREE] if doubter.worth else [UNSURE] if surer.worth else []
        doubter.worth = surer.worth
        one.doubts = other.doubts = [*surer.doubts, *(doubt for doubt in doubter.doubts if doubt == COPIED)]


def _lane(end: End, target: _Target) -> str:
    return lane_at(end, _middle(target)[1])


def _named_lanes(end: End, targets: list[_Target]) -> End:
    """The lane with the interception and the longer gains is the pass lane."""

    def passing(lane: str) -> float:
        keys = [each.worth.keys for each in targets if each.worth and _lane(end, each) == lane]
        gains = [each["yards"] for each in keys if each["result"] == "gain"]
        turnovers = Counter(each["result"] for each in keys)
        return float(np.median(gains or [0])) + 10 * (turnovers[TURNOVERS["pass"]] - turnovers[TURNOVERS["run"]])

    return _swapped(end) if passing("run") > passing("pass") else end


def _agreed(ends: list[End], targets: list[list[_Target]]) -> list[End]:
    """Twins lie in lanes of one name, even where no value was read."""
    same = [_lane(ends[0], each) == _lane(ends[1], each.twin) for each in targets[0] if each.twin]
    return [ends[0], _swapped(ends[1])] if same and np.mean(same) < 0.5 else ends


def _swapped(end: End) -> End:
    return end.model_copy(
        update={"lanes": dict(zip(lanes_in_order(end)[::-1], sorted(end.lanes.values()), strict=True))}
    )


def _zone(key: str, end: End, lane: str, figure: Figure, worth: Worth | None) -> Json:
    return {"id": key, "end": end.name, "lane": lane, **(worth.keys if worth else NOTHING), **zone_place(figure)}
