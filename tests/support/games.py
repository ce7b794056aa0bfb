"""Whole games, played by pressing random keys of the keypad."""

import random
from contextlib import suppress
from functools import cache

from rules.engine import RuleError
from tableref.games.keypad import pressed
from tableref.games.options import Kind
from tableref.games.registry import load_game

SHORT_GAMES = {
    "puck-football": (
        {"game_seconds": 300},
        {"game_seconds": 200, "mode": "competitive"},
        {"game_seconds": 40, "mode": "competitive", "delay_of_game": "proposed"},
        {"game_seconds": 100.5, "overtime": "none", "start": {"spot": 3, "down": 3}},
    ),
    "puckpool": (
        {},
        {"sides": ["west", "north", "east", "south"], "two_shots_carry": False, "pucks": 9},
        {"colours": "white", "coloured_on_the_full": "never", "start": {"black": 2, "white": 1}},
    ),
    "mini-football": (
        {"period_seconds": 60},
        {"timing": "plays", "period_plays": 4, "fumble_returns": True, "onside": "last-period"},
        {"timing": "plays", "overtime": "college", "start": {"period": 4, "plays_left": 1}},
        {"periods": 2, "overtime": "yardage", "start": {"period": 2, "clock": 0.1}},
    ),
    "carrom": (
        {"points": 9},
        {"sides": ["south", "east", "north", "west"], "boards": 1, "back_shots": False},
        {"boards": 2, "best_of": 1, "striker_ends_turn": True, "start": {"score": {"north": 3}, "white": 2}},
    ),
    "pocket-afl": (
        {"quarter_seconds": 90},
        {"quarter_seconds": 60.5, "skillz": True, "start": {"position": "forward", "skillz": 9}},
    ),
}
RANDOM_GAMES = [(name, seed) for name in SHORT_GAMES for seed in range(8)]
MOST_EVENTS = 300
RARE = ("forfeit", "major-earthquake")


@cache
def random_game(name, seed):
    """The options, the events, and the state before each event and after the last."""
    options = SHORT_GAMES[name][seed % len(SHORT_GAMES[name])]
    game, chance = load_game(name), random.Random(seed)
    states, events, t = [game.engine.begin(options)], [], 0
    while not states[-1].over and len(events) < MOST_EVENTS:
        t = round(t + chance.choice((0, 0.1, 2.7, 4.3, 15, 17.2)), 1)
        waited = game.engine.apply(states[-1], {"type": "tick", "t": t}).state
        event = {"type": "tick"} if waited.over else _press(game, waited, chance)
        with suppress(RuleError):
            states.append(game.engine.apply(states[-1], event | {"t": t}).state)
            events.append(event | {"t": t})
    return options, events, states


def _press(game, state, chance):
    keys = game.actions(state)
    key = chance.choices(keys, [0.01 if key.event["type"] in RARE else 1 for key in keys])[0]
    return pressed(key, {option.key: _typed(option, chance) for option in key.inputs})


def _typed(option, chance):
    if option.kind is Kind.CHOICE:
        return chance.choice(option.choices)
    if option.kind is Kind.NUMBER:
        return option.default + chance.choice((0, 1, 3.4, 7, 12, 30.5, -4, -25))
    return chance.random() < 0.5 if option.kind is Kind.FLAG else option.default
