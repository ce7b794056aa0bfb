"""The corners of Pocket AFL that its conformance cases leave out."""

from functools import partial

import pytest

from rules.engine import IllegalError
from rules.pocket_afl import ENGINE
from rules.pocket_afl.dice import DICE
from tests.rules.playing import adjust, assert_shows, played, tick

after = partial(played, ENGINE)
REROLL = {"type": "reroll"}


def skilled(position, points):
    return {"skillz": True, "start": {"position": position, "skillz": points}}


def roll(face):
    return {"type": "roll", "face": face}


def nominate(face):
    return {"type": "nominate", "face": face}


def test_every_face_has_commentary_of_its_own():
    assert len({face.commentary for faces in DICE.values() for face in faces}) == 7 * 6


def test_a_reroll_heals_the_injury_but_not_the_clock():
    view = after(skilled("wing", 1), roll(6), roll(2), tick(9), REROLL)
    assert_shows(view, die="whistle", injured={"home": [], "away": []}, skillz=0, clock=291, clock_running=True)


def test_a_reroll_does_not_bring_back_a_nomination():
    assert_shows(after(skilled("forward", 4), nominate(2), roll(6), REROLL), die="forward", nominated=None, skillz=0)


@pytest.mark.parametrize(
    "events",
    [
        [roll(6), tick(300)],
        [roll(6), REROLL],
        [roll(6), REROLL, nominate(2), roll(6)],
        [roll(4), roll(3), nominate(2)],
        [nominate(6), roll(6)],
        [roll(6), adjust(goals={"home": 1})],
    ],
)
def test_a_roll_can_no_longer_be_cancelled(events):
    after(skilled("forward", 9), *events)
    with pytest.raises(IllegalError, match="cancelled"):
        after(skilled("forward", 9), *events, REROLL)


def test_a_goal_face_cannot_be_nominated():
    with pytest.raises(IllegalError, match="already"):
        after(skilled("forward", 3), nominate(3))


def test_setting_the_position_makes_its_die_due():
    assert_shows(after({}, adjust(possession="away", position="wing")), phase="play", possession="away", die="wing")


def test_setting_the_final_score_decides_the_game_again():
    view = after({"start": {"quarter": 4}}, roll(2), tick(300), adjust(behinds={"away": 1}))
    assert_shows(view, phase="over", winner="away")
