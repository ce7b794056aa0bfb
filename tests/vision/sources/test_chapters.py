import shutil
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from tests.support.render import write_video
from vision.sources.chapters import group_chapters
from vision.sources.frame import Frame
from vision.sources.inspection import inspect_source
from vision.sources.opening import open_video


def puck_at(x):
    return cv2.circle(np.full((96, 320, 3), 170, np.uint8), (x, 48), 8, (20, 20, 20), -1)


def film(path, places, **how):
    return write_video(path, (Frame(puck_at(x), index / 30) for index, x in enumerate(places)), **how)


def place_of(frame):
    return round(np.nonzero(frame.grey < 90)[1].mean())


def test_files_that_run_on_from_each_other_are_one_recording_whatever_their_names(tmp_path):
    first, second = film(tmp_path / "a.mp4", range(20, 60, 2)), film(tmp_path / "c.mp4", range(60, 100, 2))
    other, broken = film(tmp_path / "b.mp4", [250] * 10), tmp_path / "d.mp4"
    broken.write_bytes(b"no video")
    copy = shutil.copy(other, tmp_path / "e.mp4")
    assert group_chapters([first, other, second, broken, copy]) == [(first, second), (other,), (broken,), (copy,)]


@pytest.mark.parametrize(("second_began", "recordings"), [("10:00:01", 1), ("10:20:00", 2)])
def test_a_table_that_looks_the_same_much_later_is_another_recording(tmp_path, second_began, recordings):
    parts = [("10:00:00", [*range(20, 60, 4), *[60] * 20]), (second_began, [60] * 10)]
    paths = [
        film(tmp_path / f"{n}.mp4", places, metadata={"creation_time": f"2025-01-01T{began}Z"})
        for n, (began, places) in enumerate(parts)
    ]
    assert len(group_chapters(paths)) == recordings


def test_times_and_numbers_run_on_through_the_chapters_in_reading_and_in_seeking(tmp_path):
    first, _ = film(tmp_path / "a.mp4", range(20, 60, 2)), film(tmp_path / "b.mp4", range(60, 100, 2))
    video = open_video(first, chapters=["b.mp4"])
    frames = list(video.frames())
    assert [(frame.index, place_of(frame)) for frame in frames] == list(enumerate(range(20, 100, 2)))
    assert [frame.t for frame in frames] == video.times == pytest.approx(np.arange(40) / 30, abs=0.005)
    assert [video.frame_at(video.times[index]).index for index in (19, 20, 33)] == [19, 20, 33]


def camcorder_film(path, images, options):
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", rate=30, options={"crf": "10"} | options)
        stream.codec_context.height, stream.codec_context.width = images[0].shape[:2]
        stream.codec_context.sample_aspect_ratio = Fraction(320, images[0].shape[1])
        for image in (*images, None):
            file.mux(stream.encode(None if image is None else av.VideoFrame.from_ndarray(image, "bgr24")))
    return path


def test_pixels_that_are_not_square_are_made_so(tmp_path):
    path = camcorder_film(tmp_path / "a.mp4", [cv2.resize(puck_at(200), (240, 96))] * 3, {})
    frame = open_video(path).frame_at(0.04)
    assert (frame.size, place_of(frame)) == ((320, 96), 200)
    assert (inspect_source(str(path)).width, inspect_source(str(path)).pixel_aspect) == (240, 1.3333)


def test_an_interlaced_puck_is_in_one_place(tmp_path):
    odd = np.arange(96)[:, None, None] % 2
    images = [np.where(odd, puck_at(x + 20), puck_at(x)) for x in range(20, 260, 40)]
    video = open_video(camcorder_film(tmp_path / "a.ts", images, {"flags": "+ildct+ilme", "x264-params": "tff=1"}))
    frames = list(video.frames())
    assert [frame.t for frame in frames] == video.times
    places = [place_of(frame) for frame in frames[1:-1]]
    assert places in (pytest.approx(range(60, 220, 40), abs=2), pytest.approx(range(80, 240, 40), abs=2))


def test_files_joined_end_to_end_say_where_their_time_starts_again(tmp_path):
    part = camcorder_film(tmp_path / "a.ts", [puck_at(x) for x in range(20, 260, 6)], {}).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part * 2)
    video = open_video(tmp_path / "joined.ts")
    list(video.frames())
    assert video.jumps_back_t == pytest.approx(1.3, abs=0.1)
