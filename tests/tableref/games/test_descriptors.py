"""Each game's descriptor agrees with its engine."""

import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from tableref.games.descriptor import Action
from tableref.games.keypad import pressed
from tableref.games.registry import GAMES, load_game, rule_options
from tests.rules.test_conformance import CASES
from tests.support.games import RANDOM_GAMES, random_game

each_game = pytest.mark.parametrize(("name", "seed"), [game for game in RANDOM_GAMES if game[1] < 4])


@each_game
def test_every_key_offered_is_accepted_with_its_default_inputs(name, seed):
    game = load_game(name)
    for state in random_game(name, seed)[-1]:
        keys = json.loads(json.dumps([pressed(action) for action in game.actions(state)]))
        assert bool(keys) != state.over
        for event in keys:
            assert game.engine.apply(state, event).reasons


def _can_enter(action, event):
    """Whether the key gives the event, in all but its numbers and what the inputs ask for."""
    asked = {option.key.partition(".")[0] for option in action.inputs}
    words = {key: value for key, value in event.items() if isinstance(value, str) or key in ("return", "alternative")}
    return all(key in asked or action.event.get(key) == value for key, value in words.items() if key != "zone")


@pytest.mark.parametrize("name", GAMES)
def test_every_event_of_the_conformance_cases_has_a_key(name):
    game = load_game(name)
    for case in (case for case in CASES if "expect" in case and case["log"][0]["game"] == name):
        state = game.engine.begin(case["log"][0]["options"])
        for event in case["log"][1:]:
            state = game.engine.apply(state, {"type": "tick", "t": event.get("t", state.now)}).state
            assert event["type"] == "tick" or any(_can_enter(key, event) for key in game.actions(state)), event
            state = game.engine.apply(state, event).state


@each_game
def test_the_scoreboard_and_descriptions_follow_the_game(name, seed):
    game, (_, events, states) = load_game(name), random_game(name, seed)
    for state in states:
        board = game.scoreboard(state)
        assert (board.over, board.winner) == (state.over, state.winner)
        assert sum(side.active for side in board.sides) <= (not state.over)
        assert all(0 <= mark.at <= 1 for mark in board.field)
        assert "None" not in json.dumps(asdict(board))
    assert all("None" not in game.describe(event) for event in events)


@each_game
def test_adjustable_fields_left_as_they_are_change_no_score_or_position(name, seed):
    game = load_game(name)
    for state in random_game(name, seed)[-1][:-1]:
        if getattr(state, "flag", None) is None and state.phase not in ("break", "decision"):
            changes = pressed(Action("", "", {}, tuple(game.adjustable(state))))
            before, after = game.scoreboard(state), game.scoreboard(game.engine.adjust(state, changes).state)
            assert (after.sides, after.headline, after.field) == (before.sides, before.headline, before.field)


@pytest.mark.parametrize("name", GAMES)
def test_the_options_offered_are_those_of_the_engine(name):
    engine, options = load_game(name).engine, rule_options(name)
    assert engine.begin({option.key: option.default for option in options if option.default}) == engine.begin({})
    for option in options:
        for choice in option.choices:
            assert (engine.begin({option.key: choice}) == engine.begin({})) == (choice == option.default)


def test_listing_the_options_loads_no_engine():
    script = (
        "import sys; from tableref.games.registry import GAMES, rule_options; [rule_options(game) for game in GAMES];"
        "sys.exit('rules.rulebook' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize(("team", "ball", "gain"), [("red", 0.25, 0.35), ("blue", 0.75, 0.65)])
def test_the_teams_attack_opposite_ends_of_the_drawn_field(team, ball, gain):
    game = load_game("puck-football")
    marks = {mark.role: mark.at for mark in game.scoreboard(game.engine.begin({"start": {"possession": team}})).field}
    assert (marks["ball"], marks["gain"]) == pytest.approx((ball, gain))
