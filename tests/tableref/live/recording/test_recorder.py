import shutil
from contextlib import closing
from types import SimpleNamespace

import av
import numpy as np
import pytest

from tableref.analysis.exhibits import is_recorded
from tableref.live.recording import recorder as recorders
from tableref.live.recording.disputes import disputed_stretches
from tableref.live.recording.file import Keep, RecordingFile
from tableref.live.recording.recorder import Recorder
from tableref.match.commands import Enter, Uphold
from tableref.match.header import Header
from tableref.match.match import Match
from vision.sources.decoded import DecodedFrame
from vision.sources.videos import Video

RATE_HZ = 10
GIGABYTE = 10**9
COLOUR = (40, 90, 200)


@pytest.fixture(autouse=True)
def frames_come_faster_than_life(monkeypatch):
    monkeypatch.setattr(recorders, "WAITING_FRAMES", 10_000)


def frame(t, size=(160, 96), moving=True):
    """A bar whose place tells the time, as a Motion JPEG camera would deliver it."""
    image = np.full((size[1], size[0], 3), COLOUR, np.uint8)
    image[:40, bar_at(t) if moving else 0 :][:, :8] = 255
    return DecodedFrame(av.VideoFrame.from_ndarray(image, "bgr24").reformat(format="yuvj422p"), t, 0)


def bar_at(t):
    return round(t * RATE_HZ) * 4 % 148


def shows(picture, t):
    return np.argmax(picture.grey[20] > 200) == bar_at(t)


def record(recording_file, start, end, **looks):
    recorder = Recorder(recording_file)
    for index in range(start * RATE_HZ, end * RATE_HZ):
        recorder.add(frame(index / RATE_HZ, **looks))
    recorder.close()
    return recorder


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.mp4"


@pytest.mark.parametrize("size", [(160, 96), (161, 97)])
def test_a_frame_is_found_again_at_its_own_time_and_in_its_own_colours(path, size):
    record(RecordingFile(path, Keep.GAME, GIGABYTE), 3, 9, size=size)
    video = Video(path)
    assert video.size == size
    assert all(shows(video.frame_at(t), t) for t in (3.5, 5.0, 8.9))
    assert np.abs(video.frame_at(4).bgr[80, 80].astype(int) - COLOUR).max() <= 4


@pytest.mark.parametrize("share", [0.01, 0.3, 0.55, 0.999])
def test_a_recording_cut_anywhere_by_a_crash_is_continued(path, share):
    record(RecordingFile(path, Keep.GAME, GIGABYTE), 0, 10)
    path.write_bytes(path.read_bytes()[: round(share * path.stat().st_size)])
    record(RecordingFile(path, Keep.GAME, GIGABYTE), 15, 18)
    video = Video(path)
    assert shows(video.frame_at(16.3), 16.3)
    assert all(shows(each, each.t) for each in video.frames() if each.t > 0)


def test_a_still_table_is_recorded_seldom(path):
    record(RecordingFile(path, Keep.GAME, GIGABYTE), 0, 20, moving=False)
    assert 60 < len(Video(path).times) < 80


def test_only_the_seconds_around_calls_are_kept_if_asked(path):
    recording_file = RecordingFile(path, Keep.CALLS, GIGABYTE)
    recording_file.want(20.0, 21.0)
    record(recording_file, 0, 40)
    video = Video(path)
    assert all(shows(video.frame_at(t), t) for t in (18.0, 20.5, 22.0))
    assert not [t for t in video.times if 3 < t < 15 or t > 25]


def test_recent_frames_can_be_recalled_with_nothing_on_the_disk():
    recorder = record(None, 0, 40)
    assert shows(recorder.frame_at(25.3), 25.3)
    assert recorder.frame_at(2.0) is None


def test_the_oldest_recordings_make_way_within_the_budget(path):
    older = [path.with_name(name) for name in ("oldest.mp4", "newer.mp4")]
    for each in older:
        each.write_bytes(bytes(500_000))
    recording_file = RecordingFile(path, Keep.GAME, 1_000_000, older)
    record(recording_file, 0, 4)
    assert [each.exists() for each in older] == [False, True]
    assert recording_file.problem is None


def test_a_game_that_outgrows_the_budget_keeps_what_it_has(path):
    recording_file = RecordingFile(path, Keep.GAME, 8000)
    record(recording_file, 0, 60)
    assert "budget" in recording_file.problem
    assert path.stat().st_size <= 8000
    assert shows(Video(path).frame_at(1.0), 1.0)


def test_recording_stops_while_there_is_still_room_for_the_log(path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=50_000_000))
    recording_file = RecordingFile(path, Keep.GAME, GIGABYTE)
    assert shows(record(recording_file, 0, 4).frame_at(1.0), 1.0)
    assert (recording_file.problem, path.exists()) == ("the disk is full", False)


def test_another_picture_size_stops_the_recording_and_leaves_it_whole(path):
    record(RecordingFile(path, Keep.GAME, GIGABYTE), 0, 2)
    before = path.read_bytes()
    recording_file = RecordingFile(path, Keep.GAME, GIGABYTE)
    record(recording_file, 5, 7, size=(320, 96))
    assert "no longer" in recording_file.problem
    assert path.read_bytes() == before


def test_a_call_stays_in_memory_after_the_half_minute_and_steps_both_ways():
    recorder = Recorder(None)
    recorder.keep_call(3.0, 5.0)
    for index in range(50 * RATE_HZ):
        recorder.add(frame(index / RATE_HZ))
    recorder.close()
    assert recorder.clip(10.0, 12.0) is None
    clip = recorder.clip(3.0, 5.0)
    assert clip.times[0] <= 3.0 and clip.times[-1] >= 5.0
    for index in (0, 25, 24, 19, 20, 39, 1):
        assert shows(clip.frame(index), clip.times[index])


def test_calls_in_memory_are_bounded(monkeypatch):
    monkeypatch.setattr(recorders, "KEPT_CALL_BYTES", 1)
    recorder = Recorder(None)
    recorder.keep_call(3.0, 5.0)
    for index in range(40 * RATE_HZ):
        recorder.add(frame(index / RATE_HZ))
    recorder.close()
    assert recorder.clip(3.0, 5.0) is None


def old_game(folder, disputed_t=None):
    folder.mkdir()
    record(RecordingFile(folder / "game.mp4", Keep.GAME, GIGABYTE), 0, 60)
    with closing(Match.create(Header("puck-football"), folder / "game.jsonl")) as match:
        slide = {"type": "slide", "lane": "run", "result": "gain", "yards": 3, "t": disputed_t or 40}
        (call,) = match.do(Enter(slide)).calls
        if disputed_t:
            match.do(Uphold(call.id))
    return folder / "game.mp4"


def test_an_old_recording_that_makes_room_keeps_its_disputed_calls(path, tmp_path):
    disputed, plain = old_game(tmp_path / "disputed", disputed_t=40), old_game(tmp_path / "plain")
    whole = disputed.stat().st_size
    recording_file = RecordingFile(path, Keep.GAME, whole, [disputed, plain], disputed=disputed_stretches)
    record(recording_file, 0, 4)
    assert (recording_file.problem, plain.exists()) == (None, False)
    assert disputed.stat().st_size < whole / 2
    video = Video(disputed)
    assert [is_recorded(video, t) for t in (15, 31, 40, 55)] == [False, True, True, False]
    assert shows(video.frame_at(39.5), 39.5)

    kept = disputed.read_bytes()
    recording_file = RecordingFile(tmp_path / "next.mp4", Keep.GAME, len(kept), [disputed], disputed=disputed_stretches)
    record(recording_file, 0, 4)
    assert "disputed calls" in recording_file.problem
    assert disputed.read_bytes() == kept
