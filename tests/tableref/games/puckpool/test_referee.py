"""What the camera's observations come to, with no pictures."""

import pytest

from rules.puckpool import ENGINE
from tableref.games.puckpool.counts import counts
from tableref.games.referee import Verdict
from tableref.games.registry import load_referee
from tests.support.puckpool import SPREAD, seen
from vision.puckpool.observations import (
    Cause,
    Contact,
    Disturbance,
    Exit,
    Limit,
    Margin,
    Move,
    Placement,
    PuckLayout,
    Rack,
    Shot,
)

PUCKS = tuple(seen(*puck) for puck in SPREAD)
BLACK, WHITE, COLOURED = PUCKS[:3]
WHEN = {"t": 2.0, "began": 1.0, "frame": 60, "frame_t": 2.0}
PLAYING = ENGINE.begin({"start": {"black": 2, "white": 2}})
REFEREE = load_referee("puckpool", {}, live=False)
CLEAR, BARELY = Margin(6.0, 0.3), Margin(0.4, 0.3)


def hit(puck, chance=1.0, on_side=CLEAR):
    return Contact(puck, puck is not None, chance, (370.0, 440.0), on_side)


def judge_shot(*contacts, side="south", margin=CLEAR, state=PLAYING, **more):
    fields = {"forward": Margin(80, 0.5), "speed": 1500, "before": PUCKS, "after": PUCKS, "board_size": (740, 740)}
    placement = Placement(side, (370, 624), 20.5, Limit.FRONT_LINE, margin)
    shot = Shot(**WHEN, placement=placement, placed_frame_t=1.0, contacts=contacts, **fields | more)
    return REFEREE.judge(state, shot)


def offered(verdict, key):
    return [[event[key] for event in choice.events] for choice in verdict.question.choices]


def test_a_doubt_that_cannot_change_the_ruling_is_not_asked():
    assert judge_shot(hit(BLACK, 0.55), hit(WHITE, 0.45)).question is None
    sunk_striker = (Exit("striker", (28, 28), "north-west", sure=True),)
    assert judge_shot(hit(BLACK), margin=BARELY, exits=sunk_striker).question is None


@pytest.mark.parametrize(("chance", "asked"), [(0.2, True), (0.02, False)])
def test_another_first_contact_is_asked_about_if_it_is_likely_enough(chance, asked):
    assert bool(judge_shot(hit(BLACK, 1 - chance), hit(COLOURED, chance)).question) == asked


@pytest.mark.parametrize(
    ("contact", "doubt", "foul", "reason"),
    [
        (hit(BLACK), {"margin": BARELY}, "placement", "too close to call"),
        (hit(BLACK), {"forward": Margin(0.5, 0.5)}, "backwards", "along the drivelines"),
        (hit(BLACK), {"forward": Margin(-30, 50)}, "backwards", "between two frames"),
        (hit(BLACK, on_side=BARELY), {}, "backwards", "near the front driveline"),
    ],
)
def test_a_close_foul_stands_as_measured_until_it_is_answered(contact, doubt, foul, reason):
    verdict = judge_shot(contact, **doubt)
    assert (verdict.events[0]["fouls"], verdict.events[0]["close"]) == ([], True)
    assert offered(verdict, "fouls") == [[[]], [[foul]]]
    assert reason in verdict.question.text


def test_a_placement_that_was_not_seen_is_not_judged():
    verdict = judge_shot(hit(BLACK), margin=Margin(-20, 50))
    assert (verdict.events[0]["fouls"], verdict.question) == ([], None)
    assert "not judged" in verdict.warnings[0]


def test_the_striker_slid_across_by_the_player_who_has_finished_is_no_shot():
    assert judge_shot(hit(None), side="north", speed=600) == Verdict()


@pytest.mark.parametrize("how", [{"margin": Margin(-20, 0.3), "speed": 500}, {"side": "north"}])
def test_a_slow_misplaced_miss_or_a_hard_one_out_of_turn_may_be_a_pass(how):
    verdict = judge_shot(hit(None), **how)
    assert (verdict.events, offered(verdict, "type")) == ((), [[], ["shot"]])


def test_a_shot_from_a_side_where_nobody_plays_is_asked_about():
    verdict = judge_shot(hit(BLACK), side="west")
    assert (verdict.events, offered(verdict, "side")) == ((), [[], ["south"]])


def test_a_game_joined_at_a_shot_starts_from_the_pucks_before_it():
    joined, shot = judge_shot(hit(BLACK), side="north", state=ENGINE.begin({})).events
    assert (joined["set"], shot["side"]) == ({"black": 2, "white": 2, "turn": "north"}, "north")


def test_a_rack_of_nine_a_side_is_counted():
    pucks = (COLOURED, *[BLACK, WHITE] * 9)
    verdict = REFEREE.judge(ENGINE.begin({}), PuckLayout(**WHEN, pucks=pucks, rack=Rack()))
    assert verdict.events == ({"type": "adjust", "set": {"pucks": 9}},)


def test_a_fresh_rack_opens_the_next_game():
    assert REFEREE.opens_game(PuckLayout(**WHEN, pucks=PUCKS, racked_again=True))
    assert not REFEREE.opens_game(PuckLayout(**WHEN, pucks=PUCKS))


@pytest.mark.parametrize(("side", "moved"), [(None, 1), ("west", 1), ("south", 5)])
def test_a_hand_that_is_no_players_or_that_sweeps_the_board_is_asked_about(side, moved):
    moves = tuple(Move(puck, puck) for puck in PUCKS[:moved])
    swept = Disturbance(**WHEN, cause=Cause.HAND, moves=moves, side=side, pucks=PUCKS, before_frame_t=0.5)
    verdict = REFEREE.judge(PLAYING, swept)
    assert (verdict.events, offered(verdict, "kind")) == ((), [["jilt"], ["moved-out-of-turn"], []])


@pytest.mark.parametrize("extra", [0, 1])
def test_a_jilt_is_marked_if_the_board_has_a_puck_too_many_which_may_be_a_bottle_cap(extra):
    pucks, game = (*PUCKS, *PUCKS[:extra]), ENGINE.adjust(PLAYING, counts(PLAYING, PUCKS)).state
    moved = Disturbance(
        **WHEN, cause=Cause.HAND, moves=(Move(pucks[0], pucks[0]),), side="south", pucks=pucks, before_frame_t=0.5
    )
    assert [(event["kind"], "close" in event) for event in REFEREE.judge(game, moved).events] == [("jilt", bool(extra))]
