"""Every ruling that a call has had, and who made it."""

from dataclasses import dataclass

from common.text import isolated
from rules.engine import Json
from tableref.match.history import GameHistory
from tableref.match.ledger import MACHINES, REFEREE, Entry, line_id
from tableref.match.lines import Line
from tableref.match.play_by_play import clock_time, name_of


@dataclass(frozen=True)
class Decision:
    what: str
    by: str
    note: str


def decisions(history: GameHistory, entry: Entry) -> list[Decision]:
    """Oldest first."""
    opening = signed(entry.first, name_of(history, entry, entry.original))
    return [opening, *(signed(line, _change(history, entry, line.body)) for line in entry.corrections)]


def latest_decision(history: GameHistory) -> str:
    """The newest call or correction, as a sentence for someone who has not seen it."""
    lines = [line for line in history.lines if line.number <= history.revision and line.body.get("by") != REFEREE]
    if not lines:
        return ""
    entry = history.ledger[line_id(last := lines[-1])]
    if request := last.body.get("request"):
        last = next(it for it in lines if it.body.get("request") == request and it.body.get("type") != "observation")
        entry = history.ledger[line_id(last)]
    what = name_of(history, entry, entry.original)
    if "undoes" in last.body:
        what += ". Taken back" if entry.void else f". Back to: {name_of(history, entry, entry.body)}"
    elif last in entry.corrections:
        what = f"{what}. {_change(history, entry, last.body)}"
    decision = signed(last, what.rstrip("."))
    return f"{clock_time(history.time_of(entry))} {decision.what}, by {decision.by}."


def _change(history: GameHistory, entry: Entry, correction: Json) -> str:
    if correction["type"] == "amend":
        verb = "Upheld" if correction.get("upheld") else "Changed to"
        return f"{verb}: {name_of(history, entry, correction['event'])}"
    if correction.get("choice") in range(len(entry.choices)):
        return f"Answered: {history.named(entry.choices[int(correction['choice'])])}"
    return "Closed" if entry.type == "question" else "Withdrawn"


def signed(line: Line, what: str) -> Decision:
    by = isolated(str(line.body.get("by", "the log")))
    return Decision(what, f"the {by}" if by in MACHINES else by, isolated(str(line.body.get("note", ""))))
