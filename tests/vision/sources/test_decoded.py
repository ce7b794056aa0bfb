import av
import numpy as np
import pytest
from av.video.reformatter import ColorTrc

from vision.sources.decoded import DecodedFrame, DisplayFormat
from vision.sources.frame import Frame


def raw_frame(image, pixel_format):
    return av.VideoFrame.from_ndarray(image, format="bgr24").reformat(format=pixel_format)


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuvj422p", "yuyv422", "uyvy422", "nv12", "rgb24", "yuv420p10le"])
def test_every_camera_format_gives_the_same_picture(pixel_format):
    image = np.full((482, 642, 3), (200, 120, 40), np.uint8)
    frame = DecodedFrame(raw_frame(image, pixel_format), 0.0, 0)
    assert frame.grey.shape == (482, 642)
    assert frame.bgr[99, 99].tolist() == pytest.approx((200, 120, 40), abs=4)
    assert frame.small_bgr[99, 99].tolist() == pytest.approx(Frame(image).small_bgr[99, 99].tolist(), abs=14)


def test_a_change_of_resolution_in_mid_stream_keeps_the_first_size():
    look = DisplayFormat.of(raw_frame(np.zeros((96, 160, 3), np.uint8), "yuv420p"))
    later = DecodedFrame(raw_frame(np.zeros((48, 80, 3), np.uint8), "yuv420p"), 1.0, 30, look)
    assert later.grey.shape == later.bgr.shape[:2] == (96, 160)


def test_hdr_is_shown_with_ordinary_contrast():
    paper_white, mid_grey = 148, 97  # 58 % and 38 % on the PQ curve: 203 and 26 nits.
    image = np.full((64, 64, 3), paper_white, np.uint8)
    image[:, 32:] = mid_grey
    raw = raw_frame(image, "yuv420p10le")
    raw.color_trc = ColorTrc.SMPTE2084
    frame = DecodedFrame(raw, 0.0, 0)
    assert frame.grey[9, [9, 50]].tolist() == pytest.approx((255, 100), abs=8)
    assert frame.bgr[9, [9, 50], 1].tolist() == pytest.approx((255, 100), abs=8)


@pytest.mark.parametrize("size", [(1920, 1080), (1280, 720), (3840, 2160), (1001, 1603), (200, 100)])
def test_small_is_the_mean_of_each_square(size):
    grey = np.random.default_rng(0).integers(0, 256, size[::-1], np.uint8)
    frame = Frame(np.dstack([grey] * 3))
    step, (rows, columns) = frame.shrink, frame.small.shape
    means = grey[: rows * step, : columns * step].reshape(rows, step, columns, step).mean((1, 3))
    assert np.abs(frame.small - means).max() <= 1.5
