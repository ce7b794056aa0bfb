"""Figures keep their numbers from one survey to the next, until the teams line up anew."""

from dataclasses import replace

import pytest

from tests.support.mini_football import TABLE, eleven, picture
from vision.mini_football.bases import BaseReader
from vision.mini_football.roster import FigureRoster


def lined_up():
    offence, defence = eleven(30)
    roster = FigureRoster(BaseReader(TABLE))
    roster.survey(picture([(pose in offence, pose, False) for pose in offence + defence]), 0)
    return roster


def test_numbers_lost_at_a_stoppage_go_back_to_those_who_stand_where_their_owners_stopped():
    roster = lined_up()
    stopped = roster.men
    for track in roster.tracks[:5]:
        track.number += 100
    roster.begin_burst(1)
    roster.renumber(stopped, None)
    assert roster.men == stopped


def test_in_a_line_up_a_doubtful_kit_is_that_of_the_side_on_which_he_stands():
    roster = lined_up()
    tracks = sorted(roster.tracks, key=lambda track: track.base.pose[0])
    bases = [track.base for track in tracks]
    dark, light = bases[0].colours, bases[-1].colours
    bases[0] = replace(bases[0], colours=0.4 * dark + 0.6 * light)
    bases[-1] = replace(bases[-1], colours=0.6 * dark + 0.4 * light)
    assert roster.kits.learn(bases) == [True] * 11 + [False] * 11


@pytest.mark.parametrize(("line", "kept"), [(30.5, 22), (62, 0)])
def test_a_survey_made_just_after_the_board_started_is_no_new_line_up(line, kept):
    roster, numbers = FigureRoster(BaseReader(TABLE)), []
    for t, (offence, defence) in enumerate(map(eleven, (30, line))):
        roster.survey(picture([(pose in offence, pose, False) for pose in offence + defence]), t)
        numbers.append({man.number for man in roster.men})
    assert (len(numbers[1]), len(numbers[0] & numbers[1])) == (22, kept)


def test_a_man_who_stands_where_he_stopped_keeps_the_kit_that_he_ran_in():
    offence, defence = eleven(30)
    roster, figures = lined_up(), [(pose in offence, pose, False) for pose in offence + defence]
    roster.begin_burst(1)
    for step in range(1, 6):
        roster.follow(picture(figures), 1 + step / 15, roster.tracks)
    roster.survey(picture([(False, offence[0], False), *figures[1:]]), 3)
    assert sum(man.dark for man in roster.men) == 11
