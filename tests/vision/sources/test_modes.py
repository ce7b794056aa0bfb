import struct

import av
import av.logging
import pytest

from vision.sources import modes
from vision.sources.capture import CaptureError, open_camera
from vision.sources.modes import Mode, requests

LOGS = {
    "dshow": [
        "  pixel_format=yuyv422",
        "  min s=1920x1080 fps=5 max s=1920x1080 fps=5\n",
        "  vcodec=mjpeg",
        "  min s=1280x720 fps=5 max s=1280x720 fps=60.0002 (pc, bt470bg/bt709/unknown, center)\n",
    ],
    "avfoundation": [
        "Supported modes:\n",
        "  640x480@[1.000000 30.000000]fps\n",
        "  1280x720@[29.970030 29.970030]fps\n",
    ],
}


@pytest.mark.parametrize(
    ("offered", "best"),
    [
        ([(3840, 2160, 30), (1920, 1080, 60), (1920, 1080, 30), (1280, 720, 30)], 2),
        ([(1920, 1080, 15), (1280, 720, 29.97)], 1),
        ([(1920, 1080, 5), (1280, 720, 10), (640, 480, 30)], 2),
        ([(1280, 720, 15), (640, 480, 30)], 0),
    ],
)
def test_the_best_mode_is_fast_enough_first_and_sharp_second(offered, best):
    assert max((Mode(*each) for each in offered), key=lambda mode: mode.merit) == Mode(*offered[best])


@pytest.mark.parametrize(
    ("driver", "wanted"),
    [
        ("dshow", {"rtbufsize": "64M", "framerate": "30"}),
        ("avfoundation", {"pixel_format": "nv12", "framerate": "29.97"}),
    ],
)
def test_a_camera_is_asked_for_a_mode_that_its_driver_listed(monkeypatch, driver, wanted):
    def list_modes(*_, **__):
        for line in LOGS[driver]:
            av.logging.log(av.logging.INFO, driver, line)
        raise av.ExitError(1, "listed")

    monkeypatch.setattr(av, "open", list_modes)
    assert requests(driver, "camera")[0] == wanted | {"video_size": "1280x720"}


def test_a_linux_camera_is_asked_for_a_mode_that_the_kernel_listed(monkeypatch, tmp_path):
    yuyv, mjpeg = struct.unpack("<2I", b"YUYVMJPG")
    rates = {(yuyv, 1920, 1080): [5], (mjpeg, 1600, 896): [15, 30]}

    def ioctl(device, request, asked):
        index, *fields = struct.unpack(f"{len(asked) // 4}I", asked)
        answers = {
            modes.ENUM_FMT: [(1, *[0] * 9, code) for code in (yuyv, mjpeg)],
            modes.ENUM_FRAMESIZES: [(code, 1, *size) for code, *size in rates if code == fields[0]],
            modes.ENUM_FRAMEINTERVALS: [(*fields[:3], 1, 1, rate) for rate in rates.get(tuple(fields[:3]), ())],
        }[request]
        if index >= len(answers):
            raise OSError(22, "Invalid argument")
        return struct.pack(f"{1 + len(answers[index])}I", index, *answers[index]).ljust(len(asked), b"\0")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "ioctl", ioctl)
    (tmp_path / "camera").touch()
    best, *_, last = requests("v4l2", str(tmp_path / "camera"))
    assert (best, last) == ({"video_size": "1600x896", "framerate": "30", "input_format": "mjpeg"}, {})


def test_what_is_asked_of_a_driver_never_reaches_the_decoder(monkeypatch, tmp_path):
    asked = []

    def refuse(file, mode, **how):
        asked.append((how["container_options"].get("video_size"), how.get("options")))
        raise av.PermissionError(13, "Permission denied")

    monkeypatch.setattr(av, "open", refuse)
    with pytest.raises(CaptureError, match="not allowed"):
        open_camera(str(tmp_path / "camera"), "v4l2")
    assert (asked[0], asked[-1]) == (("1920x1080", None), (None, None))
