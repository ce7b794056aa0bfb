import socket
import struct

import cv2
import numpy as np
import pytest

from tests.support.recordings import UNEVEN_TIMES, number_on, numbered, numbered_film
from tests.support.render import write_video
from vision.sources.frame import Frame, SourceError
from vision.sources.inspection import inspect_source
from vision.sources.opening import open_source, open_video

H264 = {"options": {"g": "12", "bf": "2"}}
ENCODINGS = {
    "plain.mp4": H264,
    "rotated-left.mp4": H264 | {"rotation": 90},
    "rotated-right.mov": H264 | {"rotation": -90},
    "upside-down.mp4": H264 | {"rotation": 180},
    "ten-bit.mp4": H264 | {"pixel_format": "yuv420p10le"},
    "browser.webm": {"codec": "libvpx", "options": {"g": "12", "deadline": "realtime"}},
    "matroska.mkv": H264,
    "transport.ts": H264,
    "a café, game 1.mp4": H264,
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_frames_come_upright_at_their_own_times_and_seeking_lands_on_them(tmp_path, name):
    video = open_video(numbered_film(tmp_path / name, UNEVEN_TIMES, **ENCODINGS[name]))
    frames = list(video.frames())
    assert [number_on(frame) for frame in frames] == [frame.index for frame in frames] == list(range(100))
    assert [frame.t for frame in frames] == video.times == pytest.approx(UNEVEN_TIMES, abs=0.001)
    assert video.size == frames[0].size == (160, 96)
    assert frames[0].bgr[4, 4].tolist() == pytest.approx((30, 30, 220), abs=20)
    assert frames[0].small_bgr[4, 4].tolist() == pytest.approx((30, 30, 220), abs=30)
    for index in (0, 1, 11, 12, 13, 50, 73, 99):
        for t in (video.times[index], video.times[index] + 0.01):
            found = video.frame_at(t)
            assert (number_on(found), found.index, found.t) == (index, index, video.times[index])


def test_mjpeg_is_read_and_sought(tmp_path):
    video = open_video(numbered_film(tmp_path / "webcam.avi", codec="mjpeg", pixel_format="yuvj422p"))
    assert number_on(video.frame_at(2.0)) == 60
    assert len(list(video.frames())) == 90


def test_repeated_timestamps_still_name_one_frame_each(tmp_path):
    times = np.repeat(np.arange(20) / 10, 2) + np.tile([0, 0.0002], 20)
    video = open_video(numbered_film(tmp_path / "browser.mkv", times))
    assert len(set(video.times)) == 40
    assert [number_on(video.frame_at(t)) for t in video.times] == list(range(40))


def test_slow_motion_is_timed_in_real_seconds(tmp_path):
    tagged = open_video(numbered_film(tmp_path / "slow.mp4", metadata={"com.android.capture.fps": "240.0"}))
    ordinary = open_video(numbered_film(tmp_path / "plain.mp4", metadata={"com.android.capture.fps": "30.0"}))
    assert (tagged.slowdown, tagged.times[-1]) == (8, pytest.approx(89 / 240, abs=1e-3))
    assert ordinary.slowdown == 1
    assert open_video(ordinary.path, slowdown=4).times[-1] == pytest.approx(89 / 120, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "how"), [("cut.mp4", {}), ("cut.mkv", {}), ("cut.avi", {"codec": "mjpeg", "pixel_format": "yuvj420p"})]
)
def test_a_truncated_video_gives_its_frames_and_then_says_so(tmp_path, name, how):
    grain = np.random.default_rng(0).integers(0, 255, (120, 96, 160, 3), np.uint8)
    path = write_video(tmp_path / name, (Frame(image, index / 30) for index, image in enumerate(grain)), **how)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames = []
    with pytest.raises(SourceError, match=rf"{name}: the video breaks off at [12]\.\d s"):
        frames.extend(open_video(path).frames())
    assert 50 < len(frames) < 70


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "no such file"),
        (b"", "the file is empty"),
        (b"Dear diary, today we played.\n" * 200, "not a picture or a video"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom\0\0\x10\0mdat" + bytes(500), "its index is missing"),
        (cv2.imencode(".jpg", numbered(5))[1].tobytes()[:900], "damaged or cut short"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, contents, cause):
    path = tmp_path / "game.mp4"
    if contents is not None:
        path.write_bytes(contents)
    with pytest.raises(SourceError, match=f"game.mp4: .*{cause}"):
        open_source(path)


@pytest.mark.parametrize("suffix", [".mp4", ".ffconcat"])
def test_a_file_cannot_make_the_decoder_open_another(tmp_path, suffix):
    numbered_film(tmp_path / "private.mp4")
    (script := tmp_path / f"game{suffix}").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(SourceError, match="not a picture or a video"):
        open_source(script)


def test_a_playlist_cannot_make_the_decoder_open_an_address(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = tmp_path / "game.m3u8"
        playlist.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n")
        with pytest.raises(SourceError):
            open_source(playlist)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(("orientation", "store"), [(3, np.s_[::-1, ::-1]), (2, np.s_[:, ::-1])])
def test_a_picture_is_turned_as_its_exif_says(tmp_path, orientation, store):
    from PIL import Image

    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(numbered(5)[store][..., ::-1]).save(tmp_path / "phone.jpg", exif=exif)
    assert number_on(open_source(tmp_path / "phone.jpg").first) == 5


def test_heic_and_sixteen_bit_pictures_are_read(tmp_path):
    import pillow_heif

    pillow_heif.from_bytes("BGR", (160, 96), numbered(9).tobytes()).save(tmp_path / "phone.heic")
    cv2.imencode(".png", numbered(9)[..., 1].astype(np.uint16) << 8)[1].tofile(tmp_path / "deep.png")
    assert [number_on(open_source(tmp_path / name).first) for name in ("phone.heic", "deep.png")] == [9, 9]


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    data = bytearray(cv2.imencode(".jpg", numbered(0))[1])
    at = data.index(b"\xff\xc0") + 5
    data[at : at + 4] = struct.pack(">HH", side, side)
    (tmp_path / "huge.jpg").write_bytes(data)
    with pytest.raises(SourceError, match="over the limit of 70 megapixels"):
        open_source(tmp_path / "huge.jpg")


def test_inspection_counts_decoded_frames_and_notices_a_variable_rate(tmp_path):
    uneven = inspect_source(str(numbered_film(tmp_path / "uneven.mp4", UNEVEN_TIMES, rotation=90)))
    assert (uneven.width, uneven.height, uneven.frames, uneven.timing.variable_rate) == (160, 96, 100, True)
    even = inspect_source(str(numbered_film(tmp_path / "even.mkv")))
    assert (even.timing.fps, even.timing.variable_rate) == (pytest.approx(30, abs=0.1), False)


def test_a_title_in_an_old_encoding_does_not_stop_a_video_opening(tmp_path):
    path = numbered_film(tmp_path / "titled.mp4", metadata={"title": "Zo?'s final"})
    assert path.read_bytes().count(b"Zo?") == 1
    path.write_bytes(path.read_bytes().replace(b"Zo?", "Zoë".encode("latin-1")))
    assert number_on(open_video(path).frame_at(1)) == 30
