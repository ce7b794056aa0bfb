"""What people ruled on one call: what it was, what it became, and what that did to the game."""

from dataclasses import dataclass

from tableref.match.decisions import Decision, signed
from tableref.match.history import GameHistory
from tableref.match.ledger import MACHINES, Entry
from tableref.match.lines import Line
from tableref.match.outcome import difference
from tableref.match.play_by_play import name_of
from tableref.match.preview import Preview, preview

NO_CALL = "No call"


@dataclass(frozen=True)
class PersonsRuling:
    was: str
    decision: Decision
    """Its `what` is the call as the person left it."""
    effect: Preview


def standing_call(history: GameHistory, entry: Entry) -> str:
    """All that counts of the thing that an entry is about, in words."""
    return _in_words(history, _related(history, entry))


def persons_rulings(history: GameHistory, entry: Entry) -> list[PersonsRuling]:
    """Oldest first, each with its effect on the game as that stood then. Those that were undone are left out."""
    related = _related(history, entry)
    lines = [line for other in related for line in other.corrections]
    lines += [other.first for other in related if other.first.body.get("type") == "insert" or "replaces" in other.body]
    commands = {_command_of(line): line for line in lines if line.body.get("by") not in MACHINES}
    undone = {line.body.get("undoes") for line in history.lines}
    rulings = []
    for command, line in sorted(commands.items(), key=lambda item: item[1].number):
        if command in undone:
            continue
        own = [place for place, other in enumerate(history.lines) if _command_of(other) == command]
        before, after = (GameHistory(history.header, history.lines[:end]) for end in (own[0], own[-1] + 1))
        outcome = difference(before, after, after.lines[own[0] :])
        decision = signed(line, _in_words(after, related))
        rulings.append(PersonsRuling(_in_words(before, related), decision, preview(after, outcome)))
    return rulings


def _related(history: GameHistory, entry: Entry) -> list[Entry]:
    """With all that came of the same observation, and of those that it measured again."""
    related = history.ledger.group(entry.observation or "") or [entry]
    while (earlier := history.ledger.group(str(related[0].body.get("replaces")))) and earlier[0] not in related:
        related = earlier + related
    return related


def _in_words(history: GameHistory, related: list[Entry]) -> str:
    entries = (history.ledger.get(entry.id) for entry in related)
    standing = [entry for entry in entries if entry and not entry.void]
    words = [name_of(history, entry, entry.body) for entry in standing if entry.is_event]
    asked = [f"(asked: {history.named(entry.text)})" for entry in standing if entry.is_open_question]
    return " ".join(["; ".join(words) or NO_CALL, *asked])


def _command_of(line: Line) -> str:
    """A typed line is a command by itself."""
    return str(line.body.get("request", line.number))
