import av
import numpy as np

from tableref.live.preview import STILL_SECONDS, Previews
from vision.sources.decoded import DecodedFrame


def frame(t, puck_x=100):
    image = np.full((180, 320, 3), 120, np.uint8)
    image[80:90, puck_x : puck_x + 10] = 20
    return DecodedFrame(av.VideoFrame.from_ndarray(image, "bgr24"), t, 0)


def test_a_still_table_is_sent_once_a_second_and_a_move_at_once():
    previews, shown = Previews(), frame(5.0)
    previews.jpeg(shown)
    assert previews.worth_showing(frame(5.1)) is shown
    for news in (frame(5.1, puck_x=103), frame(5.0 + STILL_SECONDS), frame(0.0)):
        assert previews.worth_showing(news) is news
