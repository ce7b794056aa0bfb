import pytest

from tests.support.mini_football import GRID, LENGTH_YARDS, SHAPE, Actor, burst, eleven, left, right
from vision.mini_football.coach import CoachInput, Playbook, PlayPlan
from vision.mini_football.downs import Down
from vision.mini_football.formations import House
from vision.mini_football.lineups import Dress, Situation, read_lineup
from vision.mini_football.observations import CarryEnd, FigureMark, PlayKind, PlayResult

PASSER, WIDE, CORNER = 7, 0, 11


def played(kind, changes=None, again=False, house=None, setup_s=None, **told):
    """A down from the 40 in which everyone stands still but those in `changes`."""
    offence, defence = eleven(40)
    actors = dict(enumerate([*(Actor(True, {0: p}) for p in offence), *(Actor(False, {0: p}) for p in defence)]))
    cast = (actors | (changes or {})).values()
    down = Down(CoachInput(PlayPlan(kind=kind), **told), setup_s or {})
    down.add(burst(*cast), GRID)
    if again:
        down.add(burst(*cast, start=3, end=4), GRID)
    lineup = read_lineup(down.bursts[0].start, down.told, Situation("home", 40), Dress(), house or House(), GRID)
    return down.play(lineup, lambda xy: 0.1)


def wide_to(*poses, **more):
    return {WIDE: Actor(True, {0: right(40, -120)} | dict(enumerate(poses, 1)), **more)}


@pytest.mark.parametrize(
    ("changes", "mark"),
    [
        (wide_to(right(41 - 1 / 7.2, -120)), FigureMark.ELIGIBLE),
        (wide_to(right(41, -120)), FigureMark.ENGAGED),
        (wide_to(right(41, -120)) | {CORNER: Actor(False, {0: left(41, -120)}, falls_at=1)}, FigureMark.ELIGIBLE),
        (wide_to(right(36.2 - LENGTH_YARDS, -120)), FigureMark.ELIGIBLE),
        (wide_to(right(35.8 - LENGTH_YARDS, -120)), FigureMark.FREE),
        (wide_to(right(45, -192), right(50, -170)), FigureMark.ELIGIBLE),
        (wide_to(right(45, -194), right(50, -170)), FigureMark.FREE),
        (wide_to(right(45, -150), falls_at=1.5), None),
    ],
)
def test_who_is_eligible_when_the_board_stops(changes, mark):
    assert played(PlayKind.PASS, changes, carrier=PASSER).stoppage[WIDE].mark == mark


def test_interior_linemen_are_never_eligible():
    stoppage = played(PlayKind.PASS, carrier=PASSER).stoppage
    assert [n for n, stance in enumerate(stoppage) if stance.mark == FigureMark.ELIGIBLE] == [0, 6, 9, 10]


def test_with_nobody_eligible_the_pass_is_incomplete():
    fallen = {n: Actor(True, {0: eleven(40)[0][n]}, falls_at=1) for n in (0, 6, 9, 10)}
    assert played(PlayKind.PASS, fallen, carrier=PASSER).result == PlayResult.INCOMPLETE


def test_a_catch_by_an_engaged_receiver_is_questioned():
    assert played(PlayKind.PASS, wide_to(right(41, -120)), carrier=PASSER, catcher=WIDE).catch.text == "he is engaged"


def test_a_catch_in_the_end_zone_scores_at_once():
    assert (
        played(PlayKind.PASS, wide_to(right(101, -150)), carrier=PASSER, catcher=WIDE).ending.end == CarryEnd.TOUCHDOWN
    )


@pytest.mark.parametrize(("front", "end"), [(39.5, CarryEnd.SACK), (40.5, CarryEnd.TACKLE)])
def test_a_quarterback_touched_behind_the_line_is_sacked(front, end):
    changes = {PASSER: Actor(True, {0: right(36, 160), 1: right(front, 160)}), 21: Actor(False, {0: left(front, 160)})}
    assert played(PlayKind.PASS, changes, carrier=PASSER).ending.end == end


def test_an_interception_is_run_back_the_other_way():
    thief = {21: Actor(False, {3: left(56, 170), 4: left(46, 170)})}
    play = played(PlayKind.PASS, thief, again=True, carrier=PASSER, catcher=21)
    assert (play.catch.by.team, play.catch.spot, play.ending.spot) == ("away", 56, 54)


@pytest.mark.parametrize(("front", "forward"), [(35.8, False), (36.2, True)])
def test_a_pitch_out_goes_backward(front, forward):
    play = played(PlayKind.RUN, {10: Actor(True, {0: right(front, 80)})}, carrier=PASSER, catcher=10)
    assert bool(play.catch.text) == forward


@pytest.mark.parametrize(("arrives_s", "result"), [(0.9, PlayResult.BLOCKED), (1.2, None)])
def test_a_punt_is_blocked_only_in_the_one_second_rush(arrives_s, result):
    rusher = {21: Actor(False, {0: left(41, 90), arrives_s - 0.2: left(29, 40), arrives_s: left(29)})}
    assert played(PlayKind.PUNT, rusher).result == result


@pytest.mark.parametrize(("deep", "barred"), [(70.2, False), (69.8, True)])
def test_a_punt_is_returned_only_with_a_man_30_yards_deep(deep, barred):
    returner = {21: Actor(False, {3: left(deep - LENGTH_YARDS, 150), 4: left(60, 150)})}
    assert bool(played(PlayKind.PUNT, returner, again=True, catcher=21).catch.text) == barred


@pytest.mark.parametrize(("reached", "result"), [(90.2, PlayResult.TOUCHBACK), (89.8, None)])
def test_coverage_that_reaches_the_returner_forces_a_touchback(reached, result):
    changes = wide_to(right(reached, -150)) | {21: Actor(False, {0: left(90, 90)})}
    assert played(PlayKind.KICKOFF, changes, catcher=21).result == result


@pytest.mark.parametrize(("gap_mm", "blocked"), [(0, True), (2, False)])
def test_a_team_mate_who_touches_the_place_kicker_blocks_the_kick(gap_mm, blocked):
    mate = {10: Actor(True, {0: right(35, 80), 1: right(29, SHAPE.width + gap_mm)})}
    holder = {7: Actor(True, {0: right(29 + LENGTH_YARDS)})}
    assert (played(PlayKind.PLACE_KICK, mate | holder).ending is not None) == blocked


@pytest.mark.parametrize(("kicker_s", "team"), [(0.8, "home"), (1.2, "away")])
def test_an_onside_kick_goes_to_the_first_to_touch_it(kicker_s, team):
    changes = {
        WIDE: Actor(True, {0: right(40, -160), kicker_s: right(50, -160)}),
        CORNER: Actor(False, {0: left(60, -160), 1: left(50, -160)}),
    }
    ending = played(PlayKind.ONSIDE, changes, ball_mm=(GRID.x_mm(50), right(0, -160)[1])).ending
    assert (ending.carrier.team, ending.spot) == (team, 50)


@pytest.mark.parametrize(("offence_s", "defence_s", "late"), [(59, 73, []), (61, 70, ["home"]), (50, 66, ["away"])])
def test_each_side_has_its_time_to_set_up(offence_s, defence_s, late):
    play = played(PlayKind.RUN, house=House(setup_s=(60, 15)), setup_s={True: offence_s, False: defence_s})
    assert [flag.team for flag in play.flags if flag.foul == "delay-of-game"] == late


def test_a_plan_with_a_time_waits_for_its_play_and_puts_the_rest_back_in_step():
    first, skipped, timed, last = PlayPlan(line=1), PlayPlan(line=2), PlayPlan(line=3, at_s=60), PlayPlan(line=4)
    book = Playbook([first, skipped, timed, last])
    assert [book.take(t) for t in (5, 61, 90, 120)] == [first, timed, last, None]
    book = Playbook([timed, last])
    assert [book.take(t) for t in (5, 90)] == [None, last]
