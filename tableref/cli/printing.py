"""Printing a game: as a play-by-play, as its events or as its final state."""

from pathlib import Path

from tableref.cli.output import say, say_json, warn
from tableref.match.history import GameHistory
from tableref.match.match import Match
from tableref.match.play_by_play import effective_lines, play_by_play


def print_replay(log: Path, as_json: bool) -> None:
    match = Match.read(log)
    for warning in match.warnings:
        warn(warning)
    if as_json:
        say_json(match.history.game.engine.view(match.history.state))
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
    for question in history.questions:
        warn(f"question at {question.body['t']:.1f} s: {question.body['text']}")
    for entry in history.observations:
        for warning in entry.body.get("warnings", ()):
            warn(f"at {entry.body['t']:.1f} s: {warning}")
