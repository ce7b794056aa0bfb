"""Figures keep their numbers from one survey to the next, until the teams line up anew."""

import pytest

from tests.support.mini_football import TABLE, eleven, picture
from vision.mini_football.bases import BaseReader
from vision.mini_football.roster import FigureRoster


@pytest.mark.parametrize(("line", "kept"), [(30.5, 22), (62, 0)])
def test_a_survey_made_just_after_the_board_started_is_no_new_line_up(line, kept):
    roster, numbers = FigureRoster(BaseReader(TABLE)), []
    for t, (offence, defence) in enumerate(map(eleven, (30, line))):
        roster.survey(picture([(pose in offence, pose, False) for pose in offence + defence]), t)
        numbers.append({man.number for man in roster.men})
    assert (len(numbers[1]), len(numbers[0] & numbers[1])) == (22, kept)
