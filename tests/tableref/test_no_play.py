"""A short run of `python -m benchmarks.no_play`."""

from itertools import islice

import cv2
import pytest

from tableref.games.registry import GAMES
from tests.support.idle_table import IdleTable, false_calls
from tests.support.live import demo
from vision.sources.frame import Frame
from vision.sources.videos import Video

SECONDS = 20


@pytest.mark.parametrize("game", GAMES)
def test_hands_lamps_knocks_and_odd_things_give_no_unmarked_event(game):
    table = IdleTable(game, seed=7)
    assert [call for call in false_calls(table, table.frames(SECONDS)) if not call.marked] == []
    assert table.pieces


def test_a_real_throw_at_that_size_is_an_unmarked_event():
    table, frames = IdleTable("pocket-afl", seed=0), islice(Video(demo("pocket-afl")[0]).frames(), 0, 150, 2)
    small = (Frame(cv2.resize(frame.bgr, table.picture.shape[1::-1]), frame.t, frame.index) for frame in frames)
    assert [(call.event["type"], call.marked) for call in false_calls(table, small)] == [("roll", False)]
