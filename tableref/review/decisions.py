"""Every ruling that a call has had, and who made it."""

from dataclasses import dataclass

from rules.engine import Json
from tableref.match.history import GameHistory
from tableref.match.ledger import MACHINES, Entry
from tableref.match.lines import Line
from tableref.match.play_by_play import title


@dataclass(frozen=True)
class Decision:
    what: str
    by: str
    note: str


def decisions(history: GameHistory, entry: Entry) -> list[Decision]:
    """Oldest first."""
    opening = _signed(entry.first, name_of(history, entry, entry.original))
    return [opening, *(_signed(line, _change(history, entry, line.body)) for line in entry.corrections)]


def name_of(history: GameHistory, entry: Entry, body: Json) -> str:
    if entry.type == "question":
        return entry.text
    if entry.type == "observation":
        return f"{str(body.get('kind', 'something')).replace('-', ' ').capitalize()}, not counted"
    try:
        return title(history.game, body, entry.by_machine)
    except (KeyError, TypeError, ValueError, AttributeError):  # An event that the rules refused may lack any field.
        return str(body.get("type")).capitalize()


def _change(history: GameHistory, entry: Entry, correction: Json) -> str:
    if correction["type"] == "amend":
        verb = "Upheld" if correction.get("upheld") else "Changed to"
        return f"{verb}: {name_of(history, entry, correction['event'])}"
    if correction.get("choice") in range(len(entry.choices)):
        return f"Answered: {entry.choices[int(correction['choice'])]}"
    return "Closed" if entry.type == "question" else "Withdrawn"


def _signed(line: Line, what: str) -> Decision:
    by = str(line.body.get("by", "the log"))
    return Decision(what, f"the {by}" if by in MACHINES else by, str(line.body.get("note", "")))
