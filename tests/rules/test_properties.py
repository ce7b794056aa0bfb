"""What holds for every engine, over seeded random games."""

import json
import random
from contextlib import suppress

import pytest

from rules.engine import MalformedError, RuleError
from tableref.games.registry import GAMES, load_game
from tests.support.games import RANDOM_GAMES, SHORT_GAMES, random_game

each_game = pytest.mark.parametrize(("name", "seed"), RANDOM_GAMES)

JUNK = (
    *(None, True, False, "", "x", "run", "home", "south", "touchdown", [], [[]], ["black"] * 50, {}, {"end": {}}),
    *(0, -1, 1, 3, 2.5, 100, 1e-300, 1e308, -1e308, 10**30, 10**5000, float("nan"), float("inf")),
)


def check_football(view):
    if view["down"] is not None:
        assert 1 <= view["down"] <= 4
        assert 1 <= view["spot"] < view["spot"] + view["to_go"] <= 100
    assert view["spot"] is None or 1 <= view["spot"] <= 99
    assert all(0 <= left <= 3 for left in view["timeouts"].values())
    assert view["clock"] is None or view["clock"] > 0 or (view["clock"] == 0 and not view["clock_running"])
    assert view["clock"] != 0 or view["phase"] != "scrimmage" or view.get("flag")
    if view["winner"] in view["score"]:
        assert view["score"][view["winner"]] == max(view["score"].values())


def check_puckpool(view):
    assert all(0 <= left <= 9 for left in view["remaining"].values())
    assert (view["remaining"]["coloured"] == 0) == (view["ended_by"] == "coloured")
    assert (view["shots"] == 0) == (view["turn"] is None) == (view["phase"] == "over")
    assert view["colours"] is None or sorted(view["colours"].values()) == ["black", "white"]


def check_carrom(view):
    assert all(1 <= view["remaining"][colour] <= 9 for colour in ("black", "white"))
    assert all(not owed or view["remaining"][colour] == 9 for colour, owed in view["dues"].items())
    assert view["remaining"]["coloured"] == (view["queen"] == "board")
    assert (view["turn"] is None) == (view["colours"] is None) == (view["phase"] in ("toss", "over"))
    assert sorted(view["seats"]) == sorted(view["seats"].values())


def check_pocket_afl(view):
    assert view["score"] == {team: 6 * view["goals"][team] + view["behinds"][team] for team in ("home", "away")}
    assert view["die"] in (view["position"], "pass", "whistle", "contest")
    assert view["nominated"] is None or view["die"] == "forward"
    assert view["skillz"] >= 0
    assert (view["clock"] == 0) == (view["phase"] == "over")


def check(name, state):
    view = load_game(name).engine.view(state)
    assert json.loads(json.dumps(view, allow_nan=False)) == view
    assert (view["winner"] is not None) == (view["phase"] == "over")
    {"carrom": check_carrom, "puckpool": check_puckpool, "pocket-afl": check_pocket_afl}.get(name, check_football)(view)


def spoiled(fields, chance):
    """A copy with one value, at any depth, replaced by junk or left out."""
    key = chance.choice(list(fields))
    if isinstance(fields[key], dict) and fields[key] and chance.random() < 0.7:
        return fields | {key: spoiled(fields[key], chance)}
    if chance.random() < 0.1:
        return {other: value for other, value in fields.items() if other != key}
    return fields | {key: chance.choice(JUNK)}


@each_game
def test_a_random_game_keeps_its_invariants_and_ends(name, seed):
    *_, states = random_game(name, seed)
    for state in states:
        check(name, state)
    assert states[-1].over


@each_game
def test_every_event_but_a_tick_is_explained(name, seed):
    _, events, states = random_game(name, seed)
    for state, event in zip(states, events, strict=False):
        reasons = load_game(name).engine.apply(state, event).reasons
        assert reasons or event["type"] == "tick"
        assert all(reason[-1] in ".!" and "None" not in reason for reason in reasons)


@each_game
def test_ticks_change_nothing(name, seed):
    _, events, states = random_game(name, seed)
    engine, chance = load_game(name).engine, random.Random(seed)
    state = states[0]
    for event, expected in zip(events, states[1:], strict=True):
        for t in sorted(chance.uniform(float(state.now), event["t"]) for _ in range(3)):
            state = engine.apply(state, {"type": "tick", "t": min(t, event["t"])}).state
        state = engine.apply(state, event).state
        assert state == expected


@each_game
def test_a_junk_event_gives_a_sound_state_or_a_rule_error(name, seed):
    _, events, states = random_game(name, seed)
    chance = random.Random(seed)
    for state, event in zip(states, events, strict=False):
        for junk in (spoiled(event, chance), spoiled(event, chance), spoiled(chance.choice(events), chance)):
            with suppress(RuleError):
                check(name, load_game(name).engine.apply(state, junk).state)


@each_game
def test_any_adjustment_gives_a_sound_state_or_a_rule_error(name, seed):
    *_, states = random_game(name, seed)
    game, chance = load_game(name), random.Random(seed)
    for state in (*states, *[states[-1]] * 20):
        fields = chance.sample(game.adjustable(state), 2)
        changes = {}
        for field in fields:
            key, _, team = field.key.partition(".")
            value = chance.choice(field.choices or (0, 1, 2, 40, *chance.sample(JUNK, 1)))
            changes[key] = {team: value} if team else value
        with suppress(RuleError):
            adjusted = game.engine.adjust(state, changes).state
            check(name, adjusted)
            assert adjusted.over or game.actions(adjusted)


@pytest.mark.parametrize("name", GAMES)
def test_junk_options_give_a_sound_state_or_a_rule_error(name):
    chance = random.Random(0)
    for _ in range(300):
        options = spoiled(chance.choice([options for options in SHORT_GAMES[name] if options]), chance)
        with suppress(RuleError):
            check(name, load_game(name).engine.begin(options))


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("t", [True, "5", None, float("nan"), float("inf"), [1]])
def test_a_time_must_be_a_finite_number(name, t):
    engine = load_game(name).engine
    with pytest.raises(MalformedError, match="t must be a number"):
        engine.apply(engine.begin({}), {"type": "tick", "t": t})


@pytest.mark.parametrize("name", GAMES)
def test_a_leap_to_the_largest_time_is_worked_out_not_counted_through(name):
    *_, states = random_game(name, 1)
    for state in states:
        check(name, load_game(name).engine.apply(state, {"type": "tick", "t": 1e308}).state)
