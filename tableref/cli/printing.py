"""Printing a game: as a play-by-play, as its events or as its final state."""

from pathlib import Path

from tableref.cli.output import say, say_json, warn
from tableref.match.match import Match
from tableref.match.story import Story
from tableref.play_by_play import effective_lines, play_by_play


def print_replay(log: Path, as_json: bool) -> None:
    match = Match.read(log)
    for warning in match.warnings:
        warn(warning)
    if as_json:
        say_json(match.story.game.engine.view(match.story.state))
    else:
        print_game(match.story, as_json=False)


def print_game(story: Story, as_json: bool) -> None:
    """As JSON it is the effective events, with questions and warnings beside them on standard error."""
    if not as_json:
        for row in play_by_play(story):
            say(row)
        return
    for line in effective_lines(story):
        say_json(line)
    for question in story.questions:
        warn(f"question at {question.body['t']:.1f} s: {question.body['text']}")
    for entry in story.observations:
        for warning in entry.body.get("warnings", ()):
            warn(f"at {entry.body['t']:.1f} s: {warning}")
