"""A game as the plays that a spectator saw, each as it now stands and with what made it matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from tableref.games.descriptor import Scoreboard
from tableref.games.registry import plugin
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry
from tableref.match.play_by_play import marks, name_of


class Merit(IntEnum):
    """Why a play matters. Its value is its weight when a film has no room for everything."""

    CLOSE = 2
    FEAT = 3
    OVERTURNED = 4
    SCORE = 5
    LEAD = 6
    WINNER = 100


@dataclass(frozen=True)
class CalledPlay:
    """All that came of one observation, or one call from the keypad."""

    id: str
    """That of its last call or question."""
    t: float
    observation: Entry | None
    title: str
    reasons: str
    before: Scoreboard
    after: Scoreboard
    merits: dict[Merit, str]
    """Each in words."""
    caveat: str = ""
    """Why it is not to be taken as settled, or how it was."""

    @property
    def weight(self) -> int:
        points = sum(abs(now.score - was.score) for was, now in zip(self.before.sides, self.after.sides, strict=False))
        return sum(self.merits) + points

    @property
    def labels(self) -> list[str]:
        return [self.merits[merit] for merit in sorted(self.merits, reverse=True)]


def plays(history: GameHistory) -> Iterator[CalledPlay]:
    """In order. One that was withdrawn or does not count is left out, and so is time that decided nothing."""
    told: set[str] = set()
    for call in history.calls:
        if not call.refused and (source := call.entry.observation or call.id) not in told:
            told.add(source)
            play = play_of(history, call.entry)
            if not call.entry.keeps_time or play.merits:
                yield play


def play_of(history: GameHistory, entry: Entry) -> CalledPlay:
    group = history.ledger.group(entry.observation or "") or [entry]
    calls = [call for call in map(history.call_of, group) if call and not call.refused]
    questions = [other for other in group if other.is_open_question]
    opening = history.position_before(entry).state
    states = (calls[0].before, calls[-1].after) if calls else (opening, opening)
    before, after = map(history.game.scoreboard, states)
    made = [call for call in calls if not call.entry.body.get("assumed")] or calls
    merits = _score_merits(before, after)
    if feat := next(
        filter(None, (plugin(history.header.game).feat(it.entry.body, before, after) for it in made)), None
    ):
        merits[Merit.FEAT] = feat
    original = _overturned(history, group, calls)
    if original:
        merits[Merit.OVERTURNED] = "Overturned"
    elif questions or any(map(_was_close, made)):
        merits[Merit.CLOSE] = "Close call"
    return CalledPlay(
        id=(questions or [call.entry for call in made] or [entry])[-1].id,
        t=made[-1].t if made else history.time_of(entry),
        observation=group[0] if group[0].type == "observation" else None,
        title="; ".join(name_of(history, it.entry, it.entry.body) for it in made) or "No call",
        reasons=" ".join(reason for call in made for reason in call.reasons),
        before=before,
        after=after,
        merits=merits,
        caveat=_caveat(history, made, questions, original),
    )


def _score_merits(before: Scoreboard, after: Scoreboard) -> dict[Merit, str]:
    merits = {}
    if any(now.score > was.score for was, now in zip(before.sides, after.sides, strict=False)):
        merits[Merit.SCORE] = "Score"
        if _leader(after) not in (None, _leader(before)) and any(side.score for side in before.sides):
            merits[Merit.LEAD] = "Takes the lead"
    if after.over and not before.over:
        merits[Merit.WINNER] = "Final"
    return merits


def _leader(board: Scoreboard) -> str | None:
    best = max(side.score for side in board.sides)
    leaders = [side.key for side in board.sides if side.score == best]
    return leaders[0] if len(leaders) == 1 else None


def _was_close(call: Call) -> bool:
    return any(body.get("close") or body.get("alternative") for body in (call.entry.original, call.entry.body))


def _overturned(history: GameHistory, group: Sequence[Entry], calls: Sequence[Call]) -> str:
    """The camera's call in words, if a person has made something else of it."""
    standing = [name_of(history, call.entry, call.entry.body) for call in calls]
    for entry in group:
        disputed = entry.is_event and entry.by_machine and entry.corrected_by_person and not entry.upheld
        if disputed and (original := name_of(history, entry, entry.original)) not in standing:
            return original
    return ""


def _caveat(history: GameHistory, calls: Sequence[Call], questions: Sequence[Entry], original: str) -> str:
    marked = {mark for call in calls for mark in marks(call)}
    if questions:
        return f"Not settled: {history.named(questions[0].text)}"
    if original:
        return f"The camera had: {original}."
    if "provisional" in marked:
        return "It rests on an open question."
    return "The players upheld it." if "upheld" in marked else ""
