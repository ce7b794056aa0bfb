"""Drills: what each makes of an observation, and what attempts add up to."""

from dataclasses import replace
from math import radians, sin, tan

import pytest

from calibration.boards.files import read_board, read_keys
from tableref.club.club import Club
from tableref.club.practice import DrillSummary, SavedAttempt, Session, by_week, summarise
from tableref.games.club_play import Attempt
from tableref.games.registry import plugin
from tableref.setup.catalogue import BOARDS
from tests.support.club import club_at
from vision.puck_football.observations import Ending, Puck, Slide
from vision.puck_football.targets import call_puck
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import Exit, Path, Shot

FOOTBALL, POOL = (read_board(read_keys(BOARDS / name), name) for name in ("puck-football", "puckpool"))
WHEN = {"t": 1, "began": 0, "frame": 0, "frame_t": 1}


def drill(board, key, place):
    return next(one for one in plugin(board.game).club().drills(board) if one.key == key and place in one.place)


def slide(x, y):
    puck = Puck(px=(0, 0), x=x, y=y, sigma=0.3, angle=0, on_surface=True, height=10, reach=7, reach_sigma=0.2)
    call = call_puck(FOOTBALL, puck)
    return Slide(**WHEN, toward=call.toward, ending=Ending.MEASURED, call=call, puck=puck, path=((x, y),), across=0.5)


@pytest.mark.parametrize(
    ("key", "end", "at", "hit", "long_mm", "right_mm"),
    [
        ("kick", "blue", (1139, 200), True, 10, -5),
        ("kick", "red", (81, 210), True, 10, -5),
        ("kick", "blue", (1099, 215), False, -30, 10),
        ("run-1-1", "blue", (980, 40), True, -4, 2.5),
        ("hanger-run", "blue", (1217, 60), True, -3, None),
        ("hanger-pass", "blue", (1217, 60), False, -3, None),
        ("hanger-pass", "red", (25, 60), False, -25, None),
    ],
)
def test_a_slide_is_measured_from_the_sliders_side(key, end, at, hit, long_mm, right_mm):
    attempt = drill(FOOTBALL, key, end).measure(slide(*at))
    assert (attempt.hit, attempt.long_mm, attempt.right_mm, attempt.close) == (hit, long_mm, right_mm, False)


def test_a_return_is_no_attempt_and_what_the_camera_cannot_tell_is_in_doubt():
    kick = drill(FOOTBALL, "kick", "blue")
    assert kick.measure(slide(300, 200)) is None
    assert kick.measure(slide(1129 + 20.1, 205)).close
    assert kick.measure(replace(slide(1129, 205), ending=Ending.LOST, puck=None)).close
    assert kick.measure(replace(slide(1219, 205), ending=Ending.FELL, puck=None)) == Attempt(
        False, note="Over the edge"
    )


def shot(start, path, exits=()):
    puck = Disc(kind="black", px=(0, 0), x=start[0], y=start[1], sigma=0.3, radius=15.5)
    unused = {"placement": None, "placed_frame_t": 0, "forward": None, "speed": 0, "contacts": (), "after": ()}
    return Shot(**WHEN, **unused, before=(puck,), paths=(Path("black", path),), exits=exits, board_size=POOL.size)


def test_a_missed_pot_is_measured_by_its_line_before_the_rebound():
    """From the south, the far left pocket is at (28, 28). This puck runs 10 degrees to the right of it."""
    run = [(163 - step * tan(radians(35)), 163 - step) for step in (0, 40, 80, 147)]
    attempt = drill(POOL, "short-pot-left", "south").measure(shot((163, 163), (*run, (30, 60), (20, 100))))
    assert (attempt.hit, attempt.right_mm) == (False, pytest.approx(135 * 2**0.5 * sin(radians(10))))


def test_a_pot_counts_only_from_the_spot_and_in_the_marked_pocket():
    pot, path = drill(POOL, "short-pot-left", "north"), ((577, 577), (640, 640), (700, 700))
    sunk = Exit("black", (712, 712), "south-east", sure=True)
    assert (pot.measure(shot(path[0], path, (sunk,))).hit, pot.measure(shot(path[0], path)).right_mm) == (True, 0)
    assert not pot.measure(shot(path[0], path, (replace(sunk, at=(28, 712)),))).hit
    assert pot.measure(shot((370, 370), path, (sunk,))).close


def test_grouping_is_apart_from_bias_and_doubt_is_apart_from_hits():
    attempts = [Attempt(True, 6, 8), Attempt(False, 12, 16), Attempt(True, 9, 12, close=True), Attempt(False)]
    assert summarise(attempts) == DrillSummary(4, 1, 1, error_mm=15, long_mm=9, right_mm=12, grouping_mm=5)


def test_an_attempt_after_midnight_on_sunday_belongs_to_that_week():
    dates = ("2026-03-03T20:00:00+01:00", "2026-03-09T00:30:00+01:00", "2026-03-09T19:00:00+01:00")
    weeks = by_week([SavedAttempt(0, "", "", "", date, Attempt(True)) for date in dates])
    assert [(monday, summary.attempts) for monday, summary in weeks] == [("2026-03-02", 2), ("2026-03-09", 1)]


def test_a_session_saves_each_attempt_that_the_camera_sees_until_it_stops(tmp_path):
    with club_at(tmp_path) as api:
        (ann,) = api.add("Ann")
        assert "measured by the camera" in api.refused("POST", "practice", player=ann, drill="kick")
        api.table.warm_up()
        club, live_game = Club(tmp_path, api.table.archive), api.table.current()
        session = Session(club.database, live_game, club.roster[ann], FOOTBALL, drill(FOOTBALL, "kick", "blue"))
        for at in ((1139, 205), (300, 200), (1149.1, 205), (1029, 205)):
            live_game.match.observe(slide(*at))
        session.stop()
        live_game.match.observe(slide(1129, 205))
        attempts = api.get(f"players/{ann}/practice")["drills"][0]["attempts"]
        assert [(one["long_mm"], one["close"]) for one in attempts] == [(10, False), (20.1, True), (-100, False)]
        api.call("PATCH", f"practice/attempts/{attempts[1]['id']}", hit=True)
        api.call("DELETE", f"practice/attempts/{attempts[2]['id']}")
        (week,) = api.get(f"players/{ann}/practice")["drills"][0]["weeks"]
        assert (week["attempts"], week["hits"], week["in_doubt"], api.get("games")["games"]) == (2, 2, 0, [])
