import random

import pytest

from tableref.live import timekeeper as timekeepers
from tableref.live.clock import GameClock
from tableref.live.timekeeper import Hold, Timekeeper
from tableref.match.commands import Answer, Enter
from tableref.match.header import Header
from tableref.match.match import Match
from vision.pocket_afl.observations import Colour, Die, Throw, ThrownDie


class Table:
    """A match whose source's time is set by hand."""

    def __init__(self, game, waiting=False, **options):
        self.now = 0.0
        self.match = Match.create(Header(game, options))
        self.keeper = Timekeeper(self.match, lambda: self.now, GameClock(), timed=True, waiting=waiting)
        self.match.listeners.append(self.keeper.hear)

    def seconds_left_at(self, now):
        self.now = now
        return self.keeper.clocks()[0].seconds

    def throw(self, now, face):
        self.now = now
        die = ThrownDie(die=Die(px=(9, 9), face=face, colour=Colour.WHITE, side_px=30), path=((9, 9),))
        throw = Throw(t=now, began=now - 1, frame=0, frame_t=now, dice=(die,))
        self.match.observe(throw, offset_s=now - self.keeper.t)


def test_the_clocks_stop_while_a_question_is_open():
    table = Table("pocket-afl")
    table.throw(10, 3)
    table.throw(20, None)
    assert table.seconds_left_at(80) == 290
    assert not table.keeper.clocks()[0].running
    table.match.do(Answer(table.match.history.questions[0].id, 0))
    assert table.seconds_left_at(85) == 285


def test_playing_on_past_a_question_starts_the_clocks_again():
    table = Table("pocket-afl")
    table.throw(10, 3)
    table.throw(20, None)
    table.throw(50, 2)
    assert table.seconds_left_at(55) == 285
    assert len(table.match.history.questions) == 1


def test_the_clocks_stop_until_the_last_review_is_closed():
    table = Table("puck-football")
    table.now = 10
    table.keeper.hold("phone", Hold.REVIEW)
    table.keeper.hold("television", Hold.REVIEW)
    table.keeper.release("phone")
    assert table.seconds_left_at(100) == 890
    table.keeper.release("television")
    assert table.seconds_left_at(101) == 889


def test_a_page_that_vanishes_does_not_hold_the_clocks(monkeypatch):
    monkeypatch.setattr(timekeepers, "LEASE_SECONDS", -1)
    table = Table("puck-football")
    table.keeper.hold("phone", Hold.REVIEW)
    assert table.seconds_left_at(100) == 800


def test_opening_the_rules_pauses_a_game_that_can_be_paused():
    table = Table("puck-football")
    table.keeper.hold("phone", Hold.RULES)
    assert table.seconds_left_at(60) == 900
    table.keeper.release("phone")
    assert [call.entry.type for call in table.match.history.calls] == ["pause", "resume"]


def test_closing_the_rules_does_not_end_the_players_own_pause():
    table = Table("puck-football")
    table.match.do(Enter({"type": "pause"}))
    table.keeper.hold("phone", Hold.RULES)
    table.keeper.release("phone")
    assert table.match.history.state.paused


def test_a_resumed_game_waits_until_it_is_played_on():
    table = Table("puck-football", waiting=True)
    assert table.seconds_left_at(60) == 900
    table.match.do(Enter({"type": "declare", "play": "run"}))
    assert table.seconds_left_at(70) == 890


def test_time_is_logged_only_when_it_decides_something():
    table = Table("puck-football", game_seconds=30, overtime="none")
    for t in (10, 29, 31, 40):
        table.keeper.tick(t)
    assert [line.body["t"] for line in table.match.history.lines] == [31]
    assert table.match.history.state.over


@pytest.mark.parametrize("seed", range(5))
def test_game_time_is_the_sum_of_the_stretches_in_which_the_clock_ran(seed):
    chance, clock, now, ran = random.Random(seed), GameClock(), 0.0, 0.0
    for _ in range(50):
        running, seconds = chance.random() < 0.5, chance.uniform(0, 30)
        clock = clock.started(now) if running else clock.stopped(now)
        now, ran = now + seconds, ran + seconds * running
        assert clock.read(now) == pytest.approx(ran)
