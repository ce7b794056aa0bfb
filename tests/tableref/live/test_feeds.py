from contextlib import closing

import numpy as np

from tableref.live.feeds import WAITING_FRAMES, CameraFeed, Signal, VideoFeed
from tableref.live.rig import snapshot
from tests.support.live import eventually
from tests.support.render import write_video
from tests.support.streams import MjpegCamera, jpeg
from vision.sources.frame import Frame
from vision.sources.videos import Video

GREY = np.full((48, 64, 3), 120, np.uint8)


def test_a_camera_that_is_not_read_drops_its_oldest_frames_and_says_so():
    with MjpegCamera(jpeg(GREY), 100) as camera, closing(CameraFeed(camera.url)) as feed:
        eventually(lambda: feed.dropped and feed.backlog == WAITING_FRAMES)
        assert feed.behind
        assert feed.take(0).index > 0


def test_a_camera_that_is_not_there_yet_is_taken_up_when_it_comes():
    with MjpegCamera(jpeg(GREY)) as camera:
        camera.plugged = False
        with closing(CameraFeed(camera.url)) as feed:
            eventually(lambda: feed.signal is Signal.LOST and camera.url in feed.problem)
            camera.plugged = True
            eventually(lambda: feed.signal is Signal.LIVE and not feed.problem)


def test_looking_for_the_board_at_once_waits_for_the_cameras_first_picture():
    with MjpegCamera(jpeg(GREY)) as camera, closing(CameraFeed(camera.url)) as feed:
        assert snapshot(feed).shape == GREY.shape


def test_a_video_waits_for_a_slow_reader_and_loses_no_frame(tmp_path):
    video = Video(write_video(tmp_path / "a.mp4", (Frame(GREY, index / 100) for index in range(40))))
    with closing(VideoFeed(video)) as feed:
        assert feed.take(0.05) is None
        feed.play_from(0.0)
        eventually(lambda: feed.backlog >= WAITING_FRAMES // 2)
        assert [eventually(lambda: feed.take(1)).index for _ in range(40)] == list(range(40))
        eventually(lambda: feed.signal is Signal.ENDED)
        assert feed.now() == video.times[-1]
