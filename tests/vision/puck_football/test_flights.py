"""Telling a puck's run from scraps that happen to line up."""

import pytest

from vision.puck_football.flights import Detection, Trail


@pytest.mark.parametrize(
    ("path", "straight"),
    [
        ([(380, 41), (569, 51), (723, 54), (862, 57), (987, 63)], True),
        ([(700 + 12 * step, 100 + step % 2) for step in range(14)], True),
        ([(300, 200), (450, 200), (590, 200), (680, 260), (760, 313), (830, 360), (890, 400)], True),
        ([(184, 203), (504, 227), (1357, 278), (1452, 288), (1464, 164)], False),
        ([(412, 224), (523, 190), (639, 166), (778, 138), (907, 152), (1042, 112), (1180, 117)], False),
        ([(342, 8), (601, 9), (1173, 11), (1156, 11), (1073, 11)], False),
    ],
    ids=["fast", "slow", "off a defender", "an arm's shadow", "an arm drawn back", "to and fro"],
)
def test_only_a_puck_runs_straight(path, straight):
    assert Trail([Detection(index / 15, *xy) for index, xy in enumerate(path)]).runs_straight(5) == straight
