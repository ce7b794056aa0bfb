from itertools import pairwise

import cv2
import numpy as np
import pytest

from tests.support.render import write_video
from vision.sources.frame import Frame
from vision.sources.videos import Video

FLICK = range(41, 49)


def picture(index):
    image = np.full((360, 640, 3), 150, np.uint8)
    x = 40 + 70 * min(max(index - FLICK.start + 1, 0), len(FLICK))
    return cv2.circle(image, (x, 180), 20, (20, 60, 200), cv2.FILLED)


@pytest.mark.parametrize(("name", "rate"), [("game.mp4", 15), ("game.mp4", 30), ("game.mkv", 60), ("game.ts", 30)])
def test_thinning_keeps_every_frame_of_a_flick_and_fifteen_a_second_of_the_rest(tmp_path, name, rate):
    frames = (Frame(picture(index), index / rate) for index in range(90))
    options = {"bf": "3", "b_strategy": "0", "preset": "veryfast"}
    video = Video(write_video(tmp_path / name, frames, options=options))
    whole, thinned = list(video.frames()), list(video.frames(thinned=True))
    assert len(thinned) == 90 if rate == 15 else len(thinned) < 65
    assert set(FLICK[:-1]) <= {frame.index for frame in thinned}
    assert max(after.t - before.t for before, after in pairwise(thinned)) < 0.07
    for frame in thinned:
        assert frame.t == whole[frame.index].t
        assert np.array_equal(frame.grey, whole[frame.index].grey)
