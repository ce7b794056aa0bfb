"""Puck football: American football, played by sliding a puck at painted targets."""

from dataclasses import replace

from rules.engine import Engine
from rules.puck_football import clocks, setup, slides
from rules.puck_football.state import PuckFootball
from rules.rulebook import Rulebook

__all__ = ["ENGINE", "PuckFootball"]

ENGINE: Engine[PuckFootball] = Rulebook(
    opening=setup.opening,
    pass_time=clocks.pass_time,
    rules={
        "declare": slides.declare,
        "slide": slides.slide,
        "decline": slides.decline,
        "timeout": clocks.timeout,
        "pause": clocks.pause,
        "resume": clocks.resume,
        "delay-of-game": clocks.delay_of_game,
    },
    set_by_hand=setup.set_by_hand,
    excuse=lambda game: replace(game, play_clock=None),
)
