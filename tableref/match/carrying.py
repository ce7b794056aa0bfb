"""Carrying what people decided in one log over to a new analysis of the same recording."""

from dataclasses import dataclass
from typing import ClassVar

from rules.engine import Json
from tableref.match.commands import Command, Insert, Settle
from tableref.match.draft import substance
from tableref.match.ledger import MACHINES, Entry
from tableref.match.match import PLAYER, Match
from tableref.match.story import Story

SAME_MOMENT_S = 1.0


@dataclass(frozen=True)
class _Settle(Settle):
    """A ruling that no longer fits is still kept: it shows as skipped, for a person to look at."""

    strict: ClassVar[bool] = False


@dataclass(frozen=True)
class _Insert(Insert):
    strict: ClassVar[bool] = False


def carry_corrections(old: Story, new: Match) -> int:
    """Make each decision again, under the same name and note. Gives their number."""
    shift_s = old.header.video_offset - new.header.video_offset
    times = {call.entry: call.t for call in old.calls}
    carried = 0
    for entry in old.ledger.entries:
        if entry.type == "observation" and (entry.void or old.ledger.settled(entry.id)):
            decided = old.ledger.group(entry.id)
        elif entry.is_event and not entry.void and entry.observation is None and not entry.by_machine:
            decided = [entry]
        else:
            continue
        events = [_moved(other, times[other] + shift_s) for other in decided if other in times]
        twin = _twin(entry, shift_s, new.story) if entry.type == "observation" else None
        if twin:
            _sign(new, _Settle(twin.id, events), decided)
        else:
            for event in events:
                earlier = [call.id for call in new.story.calls if call.t <= event["t"]]
                _sign(new, _Insert(earlier[-1] if earlier else None, event), decided)
        carried += 1
    return carried


def _moved(entry: Entry, t: float) -> Json:
    return substance(entry.body) | {"t": max(0.0, round(t, 3))}


def _twin(observation: Entry, shift_s: float, story: Story) -> Entry | None:
    def gap_s(other: Entry) -> float:
        return abs(float(other.body["t"] - observation.body["t"]) - shift_s)

    alike = [other for other in story.observations if other.body["kind"] == observation.body.get("kind")]
    return min((other for other in alike if gap_s(other) <= SAME_MOMENT_S), key=gap_s, default=None)


def _sign(match: Match, command: Command, decided: list[Entry]) -> None:
    lines = sorted((line for entry in decided for line in (entry.first, *entry.corrections)), key=lambda it: it.number)
    latest = next((line.body for line in reversed(lines) if line.body.get("by") not in MACHINES), {})
    match.do(command, by=str(latest.get("by", PLAYER)), note=str(latest.get("note", "")))
