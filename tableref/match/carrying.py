"""Carrying what people decided in earlier logs over to a new analysis of the same recording.

Entries are matched by their time in the video, since the games may now be split, or their clocks started, differently.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rules.engine import Json
from tableref.match.commands import Command, Insert, Settle, Uphold
from tableref.match.draft import substance
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import MACHINES, Entry
from tableref.match.match import PLAYER, Match

SAME_MOMENT_S = 1.0

Twins = dict[Entry, tuple[Match, str]]
"""For an earlier observation, the new game and the id of the observation that saw the same thing."""


@dataclass(frozen=True)
class _Settle(Settle):
    """A ruling that no longer fits is still kept: it shows as skipped, for a person to look at."""

    strict: ClassVar[bool] = False


@dataclass(frozen=True)
class _Insert(Insert):
    strict: ClassVar[bool] = False


def carry_corrections(earlier: Sequence[GameHistory], games: Sequence[Match]) -> int:
    """Make each decision again, under the same name and note. Gives their number."""
    twins = _twins(earlier, games)
    decisions = [(old, entry, decided) for old in earlier for entry, decided in _decisions(old)]
    for old, entry, decided in decisions:
        calls = [call for call in old.calls if call.entry in decided]
        if entry in twins:
            _decide_again(old, calls, decided, *twins[entry])
            continue
        for call in calls:
            video_t = old.video_time(call.t, entry)
            new = next((game for game in reversed(games) if game.header.video_offset <= video_t), games[0])
            event = _moved(call, video_t, new)
            before = [other.id for other in new.history.calls if other.t <= event["t"]]
            _sign(new, _Insert(before[-1] if before else None, event), decided)
    return len(decisions)


def _decisions(old: GameHistory) -> Iterator[tuple[Entry, list[Entry]]]:
    """Each observation that a person settled, with all that came of it, and each event that a person entered."""
    current = _current(old)
    for entry in old.ledger.entries:
        if entry in current and (entry.void or old.ledger.settled(entry.id)):
            yield entry, old.ledger.group(entry.id)
        elif entry.is_event and not entry.void and entry.observation is None and not entry.by_machine:
            yield entry, [entry]


def _current(history: GameHistory) -> list[Entry]:
    """Its observations, but for those that were measured again and those measurements that were undone."""
    measurings = {entry.first.body.get("request") for entry in history.observations if "replaces" in entry.body}

    def is_superseded(entry: Entry) -> bool:
        return any("undoes" in line.body or line.body.get("request") in measurings for line in entry.corrections)

    timed = (entry for entry in history.observations if isinstance(entry.body.get("t"), int | float))
    return [entry for entry in timed if not (entry.void and is_superseded(entry))]


def _twins(earlier: Sequence[GameHistory], games: Sequence[Match]) -> Twins:
    """One to one, nearest first, so that the ruling on a false call cannot land on the true one beside it."""
    olds = [(old.video_time(entry.body["t"], entry), entry) for old in earlier for entry in _current(old)]
    news = [(new.history.video_time(it.body["t"], it), it, new) for new in games for it in new.history.observations]
    near = (
        (abs(old_t - new_t), entry, twin, new)
        for old_t, entry in olds
        for new_t, twin, new in news
        if abs(old_t - new_t) <= SAME_MOMENT_S and entry.body.get("kind") == twin.body["kind"]
    )
    twins: Twins = {}
    taken: set[Entry] = set()
    for _, entry, twin, new in sorted(near, key=lambda pair: pair[0]):
        if entry not in twins and twin not in taken:
            twins[entry] = (new, twin.id)
            taken.add(twin)
    return twins


def _decide_again(old: GameHistory, calls: list[Call], decided: list[Entry], new: Match, twin: str) -> None:
    fresh = [call for call in new.history.calls if call.entry.observation == twin]
    upheld = [call.entry.upheld for call in calls]
    if any(upheld) and _rulings(calls) == _rulings(fresh) and not any(it.refused for it in fresh):
        for call in (call for call, was_upheld in zip(fresh, upheld, strict=True) if was_upheld):
            _sign(new, Uphold(call.id), decided)
    else:
        events = [_moved(call, old.video_time(call.t, decided[0]), new) for call in calls]
        _sign(new, _Settle(twin, events), decided)


def _rulings(calls: list[Call]) -> list[tuple[str, ...]]:
    """What the events came to, whatever their measurements."""
    return [(call.entry.type, *call.reasons) for call in calls]


def _moved(call: Call, video_t: float, new: Match) -> Json:
    return substance(call.entry.body) | {"t": max(0.0, round(video_t - new.header.video_offset, 3))}


def _sign(match: Match, command: Command, decided: list[Entry]) -> None:
    lines = sorted((line for entry in decided for line in (entry.first, *entry.corrections)), key=lambda it: it.number)
    latest = next((line.body for line in reversed(lines) if line.body.get("by") not in MACHINES), {})
    match.do(command, by=str(latest.get("by", PLAYER)), note=str(latest.get("note", "")))
