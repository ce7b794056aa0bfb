import os
import signal
from itertools import islice, pairwise, takewhile

import av
import numpy as np
import pytest

from tests.support.recordings import number_on, numbered
from tests.support.streams import MjpegCamera, jpeg
from vision.sources import cameras, capture_process
from vision.sources.cameras import Connection, Device, find_camera, is_camera, list_cameras
from vision.sources.capture import tls_options
from vision.sources.decoding import Stamper
from vision.sources.frame import SourceError

PICTURE = jpeg(np.full((120, 160, 3), (40, 90, 200), np.uint8))


def plug_in(monkeypatch, driver, *devices):
    listed = [av.DeviceInfo(address, name, False, [kind]) for address, name, kind in devices]
    monkeypatch.setattr(cameras, "DRIVER", driver)
    monkeypatch.setattr(av, "enumerate_input_devices", lambda driver: listed)


def test_a_stream_gives_its_pictures_in_order():
    with MjpegCamera(PICTURE, 50) as camera, Connection(camera.url) as connection:
        frames = list(islice(connection.frames(), 5))
    assert frames[0].size == (160, 120)
    assert np.abs(frames[0].bgr[60, 80].astype(int) - (40, 90, 200)).max() <= 3
    assert all(earlier.t < later.t for earlier, later in pairwise(frames))


def test_a_damaged_picture_does_not_end_a_stream():
    with MjpegCamera(PICTURE, 50) as camera, Connection(camera.url) as connection:
        camera.play([PICTURE, b"not a picture", PICTURE])
        frames = connection.frames()
        while not connection.skipped:
            next(frames)
        assert next(frames).size == (160, 120)


@pytest.mark.parametrize(("fault", "value"), [("plugged", False), ("stalled", True)])
def test_a_stream_that_ends_or_stalls_says_so(monkeypatch, fault, value):
    with MjpegCamera(PICTURE, 50) as camera:
        monkeypatch.setattr(capture_process, "STALL_SECONDS", 1.0)
        with Connection(camera.url) as connection, pytest.raises(SourceError, match=camera.url):
            for _ in connection.frames():
                setattr(camera, fault, value)


def test_a_streams_password_is_left_out_of_its_name():
    with MjpegCamera(PICTURE) as camera:
        camera.plugged = False
        with pytest.raises(SourceError) as caught:
            Connection(camera.url.replace("//", "//ann:se@same@") + "?token=sesame")
    assert str(caught.value).startswith(f"{camera.url}: ")
    assert "same" not in str(caught.value)


def test_an_address_that_is_no_stream_is_refused():
    with pytest.raises(SourceError, match="starts with one of http"):
        find_camera("file:///game.mp4")


def test_cameras_are_found_by_number_name_or_part_of_it(monkeypatch):
    devices = [("0", "FaceTime HD", "video"), ("1", "C920", "video"), ("2", "C920", "video")]
    plug_in(monkeypatch, "avfoundation", *devices, ("3", "Capture screen 0", "video"), ("0", "Microphone", "audio"))
    assert [camera.name for camera in list_cameras()] == ["FaceTime HD", "C920", "C920 (2)"]
    assert [find_camera(spec).address for spec in ("2", "facetime", "c920", "C920 (2)")] == ["2", "0", "1", "2"]
    assert is_camera("facetime") and not is_camera("missing.mp4")
    with pytest.raises(SourceError, match="could be any of"):
        find_camera("c92")
    with pytest.raises(SourceError, match="not found; there is FaceTime HD"):
        find_camera("7")


def test_the_ids_that_macos_adds_are_no_part_of_a_name(monkeypatch):
    plug_in(monkeypatch, "avfoundation", ("0", "C920  [uid:0x1400000046d082d] [serial:A1]", "video"))
    assert find_camera("c920") == Device("C920", "0")


def test_a_crash_in_the_driver_is_an_error_like_any_other():
    with MjpegCamera(PICTURE, 50) as camera, Connection(camera.url) as connection:
        frames = connection.frames()
        next(frames)
        os.kill(connection._capture._process.pid, signal.SIGSEGV)
        with pytest.raises(SourceError, match="its driver crashed"):
            list(frames)


def test_an_idle_table_is_decoded_less_often_but_nothing_is_lost_when_something_begins():
    passage = [jpeg(numbered(index)) for index in range(1, 9)]
    with MjpegCamera(jpeg(numbered(0)), 20) as camera, Connection(camera.url) as connection:
        frames = connection.frames(idle=lambda frame: number_on(frame) == 0)
        assert [frame.index for frame in islice(frames, 3)] == [0, 4, 8]
        camera.play(passage)
        shown = list(takewhile(lambda frame: number_on(frame) < 8, frames))
    assert [number for number in map(number_on, shown) if number] == list(range(1, 8))
    assert all(earlier.t < later.t for earlier, later in pairwise(shown))


@pytest.mark.parametrize(
    ("address", "checked"),
    [
        ("https://192.168.1.4/video", "0"),
        ("rtsps://table.local/1", "0"),
        ("https://camera.example/video", "1"),
        ("http://camera.example/", None),
    ],
)
def test_only_a_camera_outside_the_home_must_have_a_trusted_certificate(address, checked):
    assert tls_options(address).get("tls_verify") == checked


def test_frames_that_arrive_in_a_burst_keep_their_own_spacing():
    stamper = Stamper()
    stamps = [stamper.stamp(own, arrived) for own, arrived in [(7.0, 100.0), (7.1, 100.5), (7.2, 100.5), (7.3, 100.5)]]
    assert stamps == pytest.approx([100.0, 100.1, 100.2, 100.3], abs=0.005)


def test_a_camera_whose_clock_jumps_is_put_back_on_ours():
    stamper = Stamper()
    stamps = [stamper.stamp(own, arrived) for own, arrived in [(500.0, 100.0), (0.0, 100.1), (900.0, 100.2)]]
    assert stamps == pytest.approx([100.0, 100.1, 100.2])
