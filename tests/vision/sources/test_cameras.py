from itertools import islice, pairwise

import av
import numpy as np
import pytest

from tests.support.streams import MjpegCamera, jpeg
from vision.sources import cameras
from vision.sources.cameras import Connection, Stamper, find_camera, is_camera, list_cameras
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
        monkeypatch.setattr(cameras, "STALL_SECONDS", 1.0)
        with Connection(camera.url) as connection, pytest.raises(SourceError, match=camera.url):
            setattr(camera, fault, value)
            list(connection.frames())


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


@pytest.mark.parametrize(
    ("driver", "address"), [("v4l2", "first"), ("dshow", "video=first"), ("avfoundation", "first:none")]
)
def test_a_camera_is_asked_for_its_best_mode_first_and_then_for_any(monkeypatch, driver, address):
    asked = []

    def refuse(file, mode, format, options, **more):
        asked.append((file, format, options.get("video_size")))
        raise av.PermissionError(13, "Permission denied")

    plug_in(monkeypatch, driver, ("first", "C920", "video"))
    monkeypatch.setattr(av, "open", refuse)
    with pytest.raises(SourceError, match="C920: this program is not allowed"):
        Connection("C920")
    assert (asked[0], asked[-1]) == ((address, driver, "1920x1080"), (address, driver, None))


def test_frames_that_arrive_in_a_burst_keep_their_own_spacing():
    stamper = Stamper(trusted=True)
    stamps = [stamper.stamp(own, arrived) for own, arrived in [(7.0, 100.0), (7.1, 100.5), (7.2, 100.5), (7.3, 100.5)]]
    assert stamps == pytest.approx([100.0, 100.1, 100.2, 100.3], abs=0.005)


def test_a_camera_whose_clock_jumps_is_put_back_on_ours():
    stamper = Stamper(trusted=True)
    stamps = [stamper.stamp(own, arrived) for own, arrived in [(500.0, 100.0), (0.0, 100.1), (900.0, 100.2)]]
    assert stamps == pytest.approx([100.0, 100.1, 100.2])
