import pytest

from tests.support.mini_football import GRID, LENGTH_YARDS, eleven, left, right
from vision.mini_football.coach import CoachInput, PlayPlan
from vision.mini_football.formations import Formation, House
from vision.mini_football.gridiron import Man
from vision.mini_football.lineups import Dress, Situation, read_lineup
from vision.mini_football.observations import PlayKind

ILLEGAL = "illegal-formation"


def men_of(offence, defence):
    return [Man(number, number < len(offence), pose, 0.2) for number, pose in enumerate([*offence, *defence])]


def faults(offence, defence, kind=PlayKind.RUN, line=40, **house):
    men = men_of(offence, defence)
    found = Formation(men[: len(offence)], men[len(offence) :], GRID, line, House(**house)).faults(kind)
    return [(fault.foul, fault.by_offence, [man.number for man in fault.men]) for fault in found]


def moved(changes, **more):
    offence, defence = eleven(40)
    poses = dict(enumerate([*offence, *defence])) | changes
    return faults([poses[n] for n in range(11)], [poses[n] for n in sorted(poses) if n >= 11], **more)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({0: right(40.03, -120)}, []),
        ({0: right(40.2, -120)}, [("offside", True, [0])]),
        ({11: left(40.05, -150)}, []),
        ({11: left(39.8, -150)}, [("offside", False, [11])]),
        ({13: left(40.4, -11)}, []),
        ({13: left(40.15, -11)}, [("neutral-zone", False, [13])]),
        ({22: left(70)}, [("too-many-men", False, list(range(11, 23)))]),
        ({0: right(38.6, -120)}, []),
        ({0: right(38.3, -120)}, [(ILLEGAL, True, [1, 2, 3, 4, 5, 6])]),
        ({9: right(38.3, -80)}, []),
        ({9: right(38.7, -80)}, [(ILLEGAL, True, [0, 9, 1, 2, 3, 4, 5, 6])]),
        ({7: right(36, 6), 8: right(29, 60)}, []),
        ({7: right(33, 10), 8: right(29, 60)}, [(ILLEGAL, True, [3])]),
        ({7: right(33, -120), 8: right(29, 60)}, [(ILLEGAL, True, [0])]),
        ({8: right(36 - 2 * LENGTH_YARDS - 0.1)}, []),
        ({8: right(36 - 2 * LENGTH_YARDS + 0.2)}, [(ILLEGAL, True, [8])]),
        ({18: left(41 + 2 * LENGTH_YARDS + 0.1, 11)}, []),
        ({18: left(41 + 2 * LENGTH_YARDS - 0.2, 11)}, [(ILLEGAL, False, [18])]),
    ],
)
def test_each_rule_of_the_formation_on_both_sides_of_its_limit(changes, expected):
    assert moved(changes) == expected


def test_a_league_sets_its_own_stacking_neutral_zone_and_line():
    assert moved({8: right(32)}, stacking="allowed") == []
    assert (ILLEGAL, True, [8]) in moved({}, stacking="yards")
    assert moved({13: left(40.15, -11)}, neutral_zone_yards=0) == []
    assert moved({9: right(39.3, -80)}, line_depth_yards=0.5) == [(ILLEGAL, True, [9])]
    assert moved({9: right(38.9, -80)}, line_depth_yards=0.5) == []


def test_somebody_must_be_in_the_backfield():
    offence, defence = eleven(40)
    assert faults(offence[:8], defence) == []
    assert faults(offence[:7], defence) == [(ILLEGAL, True, list(range(7)))]


@pytest.mark.parametrize(
    ("kind", "depth", "legal"),
    [
        (PlayKind.PUNT, 12.2 - LENGTH_YARDS, True),
        (PlayKind.PUNT, 11.8 - LENGTH_YARDS, False),
        (PlayKind.PUNT, 14.8, True),
        (PlayKind.PUNT, 15.2, False),
        (PlayKind.PLACE_KICK, 7.8, True),
        (PlayKind.PLACE_KICK, 8.2, False),
    ],
)
def test_a_kicker_stands_at_his_depth(kind, depth, legal):
    assert moved({7: right(36, 60), 8: right(40 - depth)}, kind=kind) == ([] if legal else [(ILLEGAL, True, [8])])


def kickoff(kicker_front=30, receiver_back=40, above=5):
    lanes = [-30 * n for n in range(1, above + 1)] + [17 * n for n in range(1, 11 - above)]
    kickers = [right(kicker_front), *(right(30, across) for across in lanes)]
    return kickers, [left(receiver_back), *(left(55, across) for across in range(-150, 150, 30))]


@pytest.mark.parametrize(
    ("lined_up", "gap", "expected"),
    [
        (kickoff(29.8 + LENGTH_YARDS), 10, []),
        (kickoff(30.2 + LENGTH_YARDS), 10, [("offside", True, [0])]),
        (kickoff(receiver_back=40.2 - LENGTH_YARDS), 10, []),
        (kickoff(receiver_back=39.8 - LENGTH_YARDS), 10, [("offside", False, [11])]),
        (kickoff(), 20, [("offside", False, [11])]),
        (kickoff(above=4), 10, []),
        (kickoff(above=3), 10, [(ILLEGAL, True, [1, 2, 3])]),
    ],
)
def test_a_free_kick_keeps_to_its_restraining_lines_with_four_on_each_side(lined_up, gap, expected):
    assert faults(*lined_up, PlayKind.KICKOFF, 30, restraining_gap_yards=gap) == expected


def lineup(men, situation=None, dress=None, **told):
    return read_lineup(men, CoachInput(PlayPlan(), **told), situation or Situation(), dress or Dress(), House(), GRID)


def test_with_nothing_said_the_formation_shows_the_offence_the_line_and_the_kind_of_play():
    scrimmage, kick = lineup(men_of(*eleven(37))), lineup(men_of(*kickoff()))
    assert (scrimmage.kind, scrimmage.offence, scrimmage.line, scrimmage.grid.toward) == ("run", "home", 37, 1)
    assert (kick.kind, kick.offence, kick.line) == ("kickoff", "home", 30)


def test_teams_may_change_ends_unless_the_ends_are_fixed():
    men = [Man(m.number, m.dark, (912 - m.pose[0], m.pose[1], m.pose[2] + 3.1416)) for m in men_of(*eleven(37))]
    changed = lineup(men, Situation("home", 37))
    assert (changed.grid.toward, changed.line, changed.faults(CoachInput(PlayPlan()))) == (-1, 37, [])
    assert lineup(men, Situation("home", 37), Dress(fixed_ends=True)).grid.toward == 1


@pytest.mark.parametrize(("dark", "offence"), [("home", "home"), ("away", "away"), ("offence", "away")])
def test_the_carriers_kit_names_the_offence_unless_teams_dress_by_possession(dark, offence):
    assert lineup(men_of(*eleven(37)), Situation("away", 37), Dress(dark), carrier=8).offence == offence


@pytest.mark.parametrize(("expected", "line"), [(39, 39), (45, 37)])
def test_teams_that_line_up_far_from_the_ball_mean_another_line(expected, line):
    assert lineup(men_of(*eleven(37)), Situation("home", expected)).line == line


def placed(carrier=8, across=0, ball_y=None, **house):
    """What is wrong with the place of a legal formation that is shifted across the field."""
    offence = [Man(n, True, (x, y + across, angle)) for n, (x, y, angle) in enumerate(eleven(30)[0])]
    formation = Formation(offence, [], GRID, 30, House(**house), ball_y)
    return [fault.text for fault in formation.misplaced(PlayKind.RUN, offence[carrier])]


@pytest.mark.parametrize(
    ("across", "ball_across", "hash_gap", "off"),
    [(0, 150, 0, False), (40, 150, 0, True), (40, 150, 0.2, False), (0, 150, 0.2, True), (20, 20, 0.2, False)],
)
def test_the_centre_is_on_the_ball_in_the_middle_or_at_the_nearer_hash_mark(across, ball_across, hash_gap, off):
    assert bool(placed(across=across, ball_y=right(0, ball_across)[1], hash_gap=hash_gap)) == off


def test_a_run_starts_in_the_box_between_the_tackles():
    assert placed() == []
    assert placed(carrier=9) == ["the run starts outside the tackles"]
    assert placed(run_box_yards=10) == ["the run starts more than 10 yards deep"]


def test_a_stray_between_the_teams_does_not_turn_a_kickoff_into_a_run():
    kickers = [right(30, across) for across in range(-150, 151, 30)]
    receivers = [left(31, 170), *(left(40, across) for across in range(-135, 136, 30))]
    expected = Situation("home", 30, kickoff=True)
    lineup = read_lineup(men_of(kickers, receivers), CoachInput(PlayPlan()), expected, Dress(), House(), GRID)
    assert lineup.kind == PlayKind.KICKOFF


@pytest.mark.parametrize(("sigma_mm", "nose", "flagged"), [(0.8, 41, True), (1.6, 41, False), (1.6, 42.5, True)])
def test_a_base_that_is_poorly_seen_is_offside_only_by_half_its_length(sigma_mm, nose, flagged):
    _, *men = men_of(*eleven(40))
    wide = Man(0, True, right(nose, -170), sigma_mm)
    found = Formation([wide, *men[:10]], men[10:], GRID, 40, House()).faults(PlayKind.RUN)
    assert [fault.foul for fault in found] == ["offside"] * flagged
