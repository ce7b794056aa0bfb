import cv2
import numpy as np
import pytest

from vision.puckpool.shots.smears import DiscColour, sight
from vision.puckpool.shots.streaks import streak
from vision.scene.background import Background
from vision.scene.hands import Hands
from vision.scene.top_view import patch, to_px
from vision.sources.frame import Frame

WOOD, IVORY, RADIUS = (150, 100, 150), (200, 120, 132), 20.5


def foregrounds(*views):
    background = Background(bare(), (), Hands())
    return [background.foreground(Frame(view, t), view) for t, view in enumerate(views)]


def bare():
    grain = np.random.default_rng(0).integers(0, 5, (221, 221, 1), np.uint8)
    return np.full((221, 221, 3), WOOD, np.uint8) + grain


def px(x, y):
    return np.rint(to_px((x, y))).astype(int).tolist()


def flicked(share=0.3):
    return cv2.addWeighted(cv2.line(bare(), px(300, 300), px(340, 410), IVORY, 10), share, bare(), 1 - share, 0)


def test_a_still_head_of_the_strikers_colour_is_not_the_striker_under_it():
    (now,) = foregrounds(cv2.ellipse(bare(), px(330, 700), (22, 35), 0, 0, 360, IVORY, cv2.FILLED))
    expected = np.zeros_like(now.new)
    expected[patch(expected.shape, (330, 624), 25)] = 255
    assert sight(now, {"striker": DiscColour(np.array(IVORY, float), RADIUS)}, 330 + 624j, expected) == []


def test_a_faint_streak_is_placed_at_its_middle():
    before, now = foregrounds(bare(), flicked())
    assert abs(streak(now, before, RADIUS).at - (320 + 355j)) == pytest.approx(0, abs=4)


def test_what_lay_there_already_or_is_too_wide_is_no_streak():
    before, same = foregrounds(flicked(1), flicked(1))
    assert streak(same, before, RADIUS) is None
    before, wide = foregrounds(bare(), cv2.circle(bare(), px(370, 370), 12, IVORY, cv2.FILLED))
    assert streak(wide, before, RADIUS) is None
