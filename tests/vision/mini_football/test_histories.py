"""Downs from the 40 of which the coaches say nothing."""

import math

import pytest

from tests.support.mini_football import GRID, MIDDLE, Actor, burst, eleven, left, right
from vision.mini_football.coach import CoachInput, PlayPlan
from vision.mini_football.downs import Down
from vision.mini_football.formations import House
from vision.mini_football.lineups import Dress, NextSnap, Situation, read_lineup
from vision.mini_football.observations import CarryEnd, FigureMark, PlayKind, PlayResult
from vision.mini_football.prompts import at_stoppage
from vision.mini_football.touches import Touch

WIDE, QUARTERBACK, TAILBACK, LEFT_BACK, RIGHT_BACK, LEFT_SAFETY, RIGHT_SAFETY = 0, 7, 8, 9, 10, 20, 21
SWAPPED = [Touch((QUARTERBACK,), 2.5, placed=True)]


def unfolded(changes, before=(), stoppage=(), again=False, house=None, line=40, down_number=1):
    offence, defence = eleven(line)
    actors = dict(enumerate([*(Actor(True, {0: p}) for p in offence), *(Actor(False, {0: p}) for p in defence)]))
    cast = (actors | changes).values()
    down = Down(CoachInput(PlayPlan()), {}, [before])
    down.add(burst(*cast), GRID)
    down.note_touches(stoppage)
    if again:
        down.add(burst(*cast, start=3, end=4.5), GRID)
    situation = Situation("home", line, down=down_number)
    return down, read_lineup(down.bursts[0].start, down.told, situation, Dress(), house or House(), GRID)


def played(*args, **more):
    down, lineup = unfolded(*args, **more)
    return down.play(lineup, lambda xy: 0.1)


def tackled(back, safety, across, spot, t=1.5):
    return {
        back: Actor(True, {0: right(35, across), t: right(spot, across)}),
        safety: Actor(False, {0: left(56, across), t: left(spot, across)}),
    }


BOTH_TACKLED = tackled(LEFT_BACK, LEFT_SAFETY, -85, 43.5) | tackled(RIGHT_BACK, RIGHT_SAFETY, 85, 47.5)


@pytest.mark.parametrize(("back", "spot"), [(LEFT_BACK, 43.5), (RIGHT_BACK, 47.5)])
def test_the_back_who_was_touched_last_has_the_ball(back, spot):
    play = played(BOTH_TACKLED, [Touch((TAILBACK,), -3, False), Touch((back,), -2, False), Touch((15,), -1, False)])
    assert (play.ending.spot, play.chance > 0.9) == (pytest.approx(spot, abs=0.1), True)


@pytest.mark.parametrize(
    "touches", [[], [Touch((LEFT_BACK,), -2, True, 0.4)], [Touch((LEFT_BACK, RIGHT_BACK), -2, False)]]
)
def test_a_back_who_was_only_put_in_place_or_not_singled_out_leaves_it_open(touches):
    play = played(BOTH_TACKLED, touches)
    assert play.chance < 0.7
    assert sorted([play.ending.spot, play.others[0].ending.spot]) == pytest.approx([43.5, 47.5], abs=0.1)


def test_a_touch_on_a_back_who_is_still_running_when_the_board_stops_is_not_believed_outright():
    assert played(BOTH_TACKLED, [Touch((TAILBACK,), -2, False)]).chance < 0.9


def test_the_passer_swapped_in_and_no_run_after_it_is_an_incomplete_pass():
    play = played(BOTH_TACKLED, stoppage=SWAPPED)
    assert (play.play, play.result, play.chance > 0.95) == (PlayKind.PASS, PlayResult.INCOMPLETE, True)


def test_the_receiver_is_the_man_whom_the_defence_is_turned_on():
    x, y, _ = left(58, -90)
    aim = math.atan2(-60, -55)
    changes = {
        WIDE: Actor(True, {0: right(40, -150), 2: right(48, -150), 3: right(48, -150), 4: right(53, -150)}),
        LEFT_SAFETY: Actor(False, {2: (x, y, math.pi), 3: (x, y, aim + math.tau), 4: left(53, -150)}),
    }
    play = played(changes, stoppage=SWAPPED, again=True)
    assert (play.play, play.ending.end, play.chance > 0.95) == (PlayKind.PASS, CarryEnd.TACKLE, True)
    assert (play.catch.spot, play.ending.spot) == pytest.approx((48, 53), abs=0.3)
    assert play.catch.yards == pytest.approx(math.hypot(12, 150 / GRID.yard_mm), abs=0.1)


@pytest.mark.parametrize(("down_number", "punt"), [(4, True), (1, False)])
def test_a_deep_man_behind_the_centre_is_a_punter_on_fourth_down(down_number, punt):
    changes = {QUARTERBACK: Actor(True, {0: right(27)}), TAILBACK: Actor(True, {0: right(33, 40)})}
    assert (played(changes, down_number=down_number).play == PlayKind.PUNT) == punt


def test_a_kicker_with_a_holder_is_a_place_kick():
    changes = {QUARTERBACK: Actor(True, {0: right(73)}), TAILBACK: Actor(True, {0: right(73.5, 17)})}
    assert played(changes, line=80).play == PlayKind.PLACE_KICK


def lined_up(line, away_ball=False, gap=0):
    """Both teams for the next snap, from that line of the team with the ball."""
    offence, defence = eleven(line - 0.5)[0], eleven(line + gap)[1]
    actors = [Actor(not away_ball, {0: pose}) for pose in offence] + [Actor(away_ball, {0: pose}) for pose in defence]
    return NextSnap.of(burst(*(it.mirrored() if away_ball else it for it in actors), end=0).start, GRID)


@pytest.mark.parametrize("spot", [43.5, 47.5])
def test_a_recording_shows_who_had_the_ball_by_where_the_teams_line_up_next(spot):
    down, lineup = unfolded(BOTH_TACKLED)
    down.next_snap = lined_up(int(spot))
    play = down.play(lineup, lambda xy: 0.1)
    assert (play.ending.spot, play.chance > 0.95) == (pytest.approx(spot, abs=0.1), True)


@pytest.mark.parametrize(
    ("down_number", "next_snap", "result"),
    [
        (4, {"line": 30, "gap": 10}, PlayResult.GOOD),
        (4, {"line": 27, "away_ball": True}, PlayResult.MISSED),
        (4, {"line": 35, "away_ball": True}, PlayResult.BLOCKED),
        (4, {"line": 75}, None),
        (None, {"line": 30, "gap": 10}, None),
    ],
)
def test_a_field_goals_result_shows_in_the_next_line_up_and_a_trys_does_not(down_number, next_snap, result):
    changes = {QUARTERBACK: Actor(True, {0: right(73)}), TAILBACK: Actor(True, {0: right(73.5, 17)})}
    down, lineup = unfolded(changes, line=80, down_number=down_number)
    down.next_snap = lined_up(**next_snap)
    play = down.play(lineup, lambda xy: 0.1)
    assert (play.result, play.inferred) == (result, result is not None)


@pytest.mark.parametrize(("spot", "end"), [(36.2, CarryEnd.SACK), (39.2, CarryEnd.TACKLE)])
def test_a_quarterback_caught_behind_the_line_was_sacked_only_if_he_stood(spot, end):
    changes = {
        QUARTERBACK: Actor(True, {0: right(36), 0.8: right(spot)}),
        3: Actor(True, {0: right(40), 0.3: right(40, 170)}),
        18: Actor(False, {0: left(48), 1.4: left(spot)}),
    }
    for rusher in (13, 14):
        changes[rusher] = Actor(False, {0: left(41, 300 * (13.5 - rusher))})
    assert played(changes, [Touch((QUARTERBACK,), -2, False)]).ending.end == end


def test_at_a_stoppage_each_pass_is_measured_for_the_sticks_and_a_knocked_man_is_shown_his_place():
    down, lineup = unfolded({}, stoppage=SWAPPED, house=House(sticks=True))
    men = burst(
        *(Actor(m.dark, {0: left(60, 150) if m.number == RIGHT_SAFETY else m.pose}) for m in down.bursts[0].stop)
    )
    prompts = at_stoppage(down, down.histories(lineup, final=False)[0], men.stop)
    assert (prompts[RIGHT_BACK].mark, prompts[RIGHT_BACK].note) == (FigureMark.ELIGIBLE, "11.2 yd, 80 mm")
    assert prompts[LEFT_SAFETY].mark == FigureMark.FREE
    place = prompts[RIGHT_SAFETY].belongs
    assert (place.x, place.y) == pytest.approx(left(56, 90)[:2])


@pytest.mark.parametrize(("lengths", "thrown"), [(2, False), (1, True)])
def test_a_pitch_out_is_automatic_only_within_the_leagues_distance(lengths, thrown):
    down, lineup = unfolded({}, again=True, house=House(pitch_lengths=lengths))
    down.told = CoachInput(PlayPlan(kind=PlayKind.RUN), QUARTERBACK, TAILBACK)
    assert ("had to be thrown" in down.play(lineup, lambda xy: 0.1).warning) == thrown


@pytest.mark.parametrize(("most", "warned"), [(1, False), (0, True)])
def test_a_league_may_limit_the_stoppages(most, warned):
    assert ("the limit is" in played({}, again=True, house=House(stoppages=most)).warning) == warned


@pytest.mark.parametrize("first", [LEFT_BACK, RIGHT_BACK])
def test_of_two_men_touched_after_the_throw_the_first_caught_it(first):
    changes = {}
    for back, safety, across in ((LEFT_BACK, LEFT_SAFETY, -85), (RIGHT_BACK, RIGHT_SAFETY, 85)):
        changes[back] = Actor(
            True, {0: right(35, across), 2: right(44, across), 3: right(44, across), 4: right(50, across)}
        )
        changes[safety] = Actor(False, {3: left(56, across), 4: left(50, across)})
    passing_over = Touch((LEFT_BACK + RIGHT_BACK - first,), 2.2, False, 0.3)
    touches = [
        passing_over,
        *SWAPPED,
        Touch((first,), 2.6, False),
        Touch((LEFT_BACK + RIGHT_BACK - first,), 2.8, False),
    ]
    play = played(changes, stoppage=touches, again=True)
    assert (play.catch.by.y < MIDDLE, play.chance > 0.8) == (first == LEFT_BACK, True)


def test_a_later_look_at_the_hands_replaces_an_earlier_one_as_far_back_as_it_reaches():
    down, _ = unfolded({}, stoppage=[Touch((WIDE,), 3, False), Touch((TAILBACK,), 9, False)])
    down.note_touches([Touch((LEFT_BACK,), 12, False)], since_t=5)
    assert [touch.numbers for touch in down.touches[1]] == [(WIDE,), (LEFT_BACK,)]


@pytest.mark.parametrize(("lifted", "kind"), [(False, PlayKind.RUN), (True, PlayKind.PASS)])
def test_a_quarterback_who_is_off_the_field_when_the_board_runs_again_has_thrown(lifted, kind):
    changes = {
        QUARTERBACK: Actor(True, {0: right(36)} | ({2.5: None} if lifted else {})),
        LEFT_BACK: Actor(True, {0: right(33, -85), 2: right(38, -85), 3: right(38, -85), 4: right(50, -85)}),
        LEFT_SAFETY: Actor(False, {3: left(56, -85), 4: left(50, -85)}),
    }
    assert played(changes, again=True).play == kind
