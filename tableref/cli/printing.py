"""Printing a game: as a play-by-play, as its events or as its final state."""

from pathlib import Path

from tableref.cli.output import say, say_json, warn
from tableref.match.history import GameHistory
from tableref.match.match import Match
from tableref.match.play_by_play import caveat, effective_lines, moments_to_review, name_of, play_by_play


def print_replay(log: Path, as_json: bool) -> None:
    match = Match.read(log)
    for warning in match.warnings:
        warn(warning)
    if as_json:
        history = match.history
        doubts = {"close": True, "rests_on": [question.id for question in history.rests_on]}
        say_json(history.game.engine.view(history.state) | (doubts if history.rests_on else {}))
        _warn_of_doubts(history)
    else:
        print_game(match.history, as_json=False)


def print_game(history: GameHistory, as_json: bool) -> None:
    """As JSON it is the effective events, with questions and warnings beside them on standard error."""
    if not as_json:
        for row in play_by_play(history):
            say(row)
        return
    for line in effective_lines(history):
        say_json(line)
    for entry in history.observations:
        for warning in entry.body.get("warnings", ()):
            warn(f"at {entry.body['t']:.1f} s: {history.named(warning)}")
    for entry in moments_to_review(history):
        kind = "look" if entry.is_event else "question"
        warn(f"{kind} at {history.time_of(entry):.1f} s: {name_of(history, entry, entry.body)}")
    _warn_of_doubts(history)


def _warn_of_doubts(history: GameHistory) -> None:
    if history.rests_on:
        warn(f"the result rests on {caveat(history, history.rests_on)}")
