"""What a throw comes to: a roll, or a question."""

import pytest

from rules.engine import MalformedError
from rules.pocket_afl import ENGINE
from tableref.games.referee import Verdict
from tableref.games.registry import load_referee
from vision.pocket_afl.observations import Colour, Die, Throw, ThrownDie

CENTRE = ENGINE.begin({})


def at(position):
    return ENGINE.begin({"start": {"position": position}})


def die(face, colour="white", **doubts):
    seen = Die(px=(10.0, 20.0), face=face, colour=Colour(colour), side_px=30.0)
    return ThrownDie(die=seen, path=((0.0, 0.0), seen.px), **doubts)


def judge(state, *dice, **settings):
    throw = Throw(t=2.0, began=1.0, frame=66, frame_t=2.2, dice=dice)
    return load_referee("pocket-afl", settings, live=False).judge(state, throw)


def rolled(events):
    return [event["face"] for event in events]


def offered(verdict):
    assert verdict.events == ()
    return [rolled(choice.events) for choice in verdict.question.choices]


@pytest.mark.parametrize("colour", Colour)
def test_any_die_serves_by_default(colour):
    verdict = judge(at("wing"), die(2, colour))
    assert verdict.question is None
    assert [(event["type"], event["face"], event["colour"]) for event in verdict.events] == [("roll", 2, colour)]


def test_an_unreadable_die_is_a_question_not_a_number():
    assert offered(judge(CENTRE, die(None))) == [[1], [2], [3], [4], [5], [6], []]


def test_a_die_that_may_have_been_carried_is_a_question():
    assert offered(judge(CENTRE, die(3, clear_of_hands=False))) == [[3], []]


def test_a_cocked_die_is_no_roll_unless_the_players_say_so():
    assert offered(judge(CENTRE, die(3, cocked=True))) == [[3], []]


@pytest.mark.parametrize(
    ("position", "colour"), [("defence", "red"), ("midfield", "yellow"), ("wing", "blue"), ("forward", "green")]
)
def test_the_colour_check_takes_only_the_die_that_is_due(position, colour):
    assert rolled(judge(at(position), die(5, colour), check_colour=True).events) == [5]
    wrong = judge(at(position), die(5, "black"), check_colour=True)
    assert offered(wrong) == [[5], []]
    assert f"{colour} {position} die is due" in wrong.question.text


def test_a_die_with_no_set_colour_passes_the_check():
    assert rolled(judge(CENTRE, die(5, "red"), check_colour=True).events) == [5]


def test_players_can_name_their_own_colours():
    own = {"Contest": " Black"}
    assert rolled(judge(CENTRE, die(1, "black"), dice_colours=own).events) == [1]
    assert offered(judge(CENTRE, die(1, "white"), dice_colours=own)) == [[1], []]


@pytest.mark.parametrize(
    ("given", "cause"), [({"ruck": "red"}, "no 'ruck' die"), ({"pass": "teal"}, "'teal'"), ("red", "pass=white")]
)
def test_bad_colours_are_refused_with_the_cause(given, cause):
    with pytest.raises(MalformedError, match=cause):
        load_referee("pocket-afl", {"dice_colours": given}, live=False)


def test_several_dice_at_once_are_a_question():
    assert offered(judge(CENTRE, die(2, "red"), die(6, "blue"))) == [[2], [6], []]


def test_of_several_dice_the_colour_check_picks_the_one_due():
    assert rolled(judge(at("wing"), die(2, "red"), die(6, "blue"), check_colour=True).events) == [6]


def test_a_throw_after_the_final_siren_is_nothing():
    last = ENGINE.begin({"start": {"quarter": 4, "clock": 1}})
    for event in ({"t": 0, "type": "roll", "face": 2}, {"t": 5, "type": "tick"}):
        last = ENGINE.apply(last, event).state
    assert judge(last, die(4)) == Verdict()
