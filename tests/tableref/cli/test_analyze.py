import json
import shutil

import cv2
import numpy as np
import pytest

from tableref.match.commands import Amend
from tableref.match.match import Match
from tableref.review.review import Review
from tests.support.recordings import DEMO_TABLE, ENCODINGS, FIXTURES
from tests.support.render import write_video
from vision.sources.frame import Frame
from vision.sources.opening import open_video


def slides(printed):
    return [line for line in map(json.loads, printed.splitlines()) if line.get("type") == "slide"]


def assert_the_one_slide(printed):
    [slide] = slides(printed)
    assert (slide["toward"], slide["lane"], slide["yards"], slide["close"]) == ("blue", "pass", 12, False)
    assert (slide["x"], slide["y"], slide["t"]) == pytest.approx((1129.47, 291.99, 2.5), abs=0.8)


@pytest.mark.parametrize("name", ENCODINGS)
def test_the_same_footage_gives_the_same_call_however_it_was_filmed(tableref, one_slide, tmp_path, name):
    status, out, _ = tableref("analyze", ENCODINGS[name](tmp_path / f"Zoë's {name}", one_slide), *DEMO_TABLE, "--json")
    assert status == 0
    assert_the_one_slide(out)


def test_printed_events_are_a_log_that_replays_like_the_saved_one(tableref, one_slide_video, tmp_path):
    options = ("--mode", "Competitive", "--start", "spot=40, score.red=7, score.blue=3", "--video-offset", 1)
    status, out, _ = tableref("analyze", one_slide_video, *DEMO_TABLE, *options, "-o", tmp_path / "a.jsonl", "--json")
    (tmp_path / "b.jsonl").write_text(out)
    saved, printed = (json.loads(tableref("replay", tmp_path / name, "--json")[1]) for name in ("a.jsonl", "b.jsonl"))
    assert (status, saved) == (0, printed)
    assert (saved["spot"], saved["score"]) == (52, {"red": 7, "blue": 3})
    assert slides(out)[0]["t"] == pytest.approx(1.5, abs=0.2)


def test_a_game_whose_time_runs_out_on_camera_has_its_result(tableref, one_slide_video):
    out = tableref("analyze", one_slide_video, *DEMO_TABLE, "--game-seconds", 3, "--overtime", "none")[1]
    assert out.splitlines()[-1] == "Red 0, Blue 0. Final: a tie"


def test_a_log_is_only_overwritten_when_asked_and_then_keeps_its_corrections(tableref, one_slide_video, tmp_path):
    words = ("analyze", one_slide_video, *DEMO_TABLE, "-o", log := tmp_path / "game.jsonl")
    assert tableref(*words)[0] == 0
    with Match.open(log) as match:
        match.do(Amend(match.history.calls[0].id, {"type": "slide", "lane": "pass", "result": "hanger"}), by="Ann")
    corrected = log.read_bytes()
    status, out, err = tableref(*words)
    assert (status, out, log.read_bytes()) == (2, "", corrected)
    assert "game.jsonl: it exists already" in err
    status, out, _ = tableref(*words, "--overwrite")
    assert (status, (tmp_path / "game.jsonl.1.bak").read_bytes()) == (0, corrected)
    assert "Red 6, Blue 0" in out
    assert Match.read(log).history.calls[0].event["by"] == "Ann"


def test_a_log_that_is_no_longer_a_game_is_set_aside_and_one_of_another_recording_is_named(
    tableref, one_slide_video, demo_log
):
    words = ("analyze", one_slide_video, *DEMO_TABLE, "-o", demo_log, "--overwrite")
    assert "game.jsonl is not a log of this recording" in tableref(*words)[2]
    second = shutil.copy(demo_log, demo_log.with_name("game.game-2.jsonl"))
    assert "it is kept as game.game-2.jsonl.1.bak" in tableref(*words)[2]
    assert not second.exists()


def test_calls_before_a_video_breaks_off_are_kept(tableref, demo_log, tmp_path):
    video = tmp_path / "game.mp4"
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    status, _, err = tableref("analyze", video, *DEMO_TABLE, "-o", tmp_path / "cut.jsonl")
    assert status == 2
    assert "game.mp4: the video breaks off at" in err.splitlines()[-1]
    assert Match.read(tmp_path / "cut.jsonl").history.calls[0].event["yards"] == 12


def test_a_bad_recording_does_not_stop_the_others(tableref, one_slide_video, tmp_path):
    (tmp_path / "empty.mp4").touch()
    status, out, err = tableref("analyze", tmp_path / "empty.mp4", one_slide_video, *DEMO_TABLE, "--json")
    assert (status, err) == (2, f"{tmp_path / 'empty.mp4'}: the file is empty\n")
    assert_the_one_slide(out)


def test_the_recording_can_be_saved_with_its_calls_drawn_on_it(tableref, one_slide_video, tmp_path):
    assert tableref("analyze", one_slide_video, *DEMO_TABLE, "-o", tmp_path / "shown.mp4")[0] == 0
    plain, shown = open_video(one_slide_video), open_video(tmp_path / "shown.mp4")
    assert (shown.codec, shown.times) == ("h264", pytest.approx(plain.times, abs=0.001))
    caption = np.s_[640:710, 500:780]
    before, after = (cv2.absdiff(plain.frame_at(t).grey, shown.frame_at(t).grey)[caption].mean() for t in (1, 3))
    assert before < 5 < 20 < after
    assert (tmp_path / "shown.jsonl").exists()


def test_the_annotated_video_never_replaces_the_recording(tableref, one_slide_video, tmp_path):
    video = shutil.copy(one_slide_video, tmp_path / "game.mp4")
    status, _, err = tableref("analyze", video, *DEMO_TABLE, "-o", video, "--overwrite")
    assert (status, video.read_bytes()) == (2, one_slide_video.read_bytes())
    assert "that is the recording itself" in err


@pytest.mark.parametrize("board", ["puck-football", "puckpool", "mini-football", "carrom", "pocket-afl"])
@pytest.mark.parametrize("scene", ["covered lens", "dark room"])
def test_footage_that_shows_nothing_gives_no_calls_and_a_message(tableref, one_slide, tmp_path, board, scene):
    light, glow = (0, 70) if scene == "covered lens" else (0.03, 2)
    small = (cv2.resize(frame.bgr, (640, 360)) for frame in one_slide[:12])
    frames = (Frame(cv2.convertScaleAbs(image, alpha=light, beta=glow), n / 30) for n, image in enumerate(small))
    _, out, err = tableref("analyze", write_video(tmp_path / "game.mp4", frames), "--board", board, "--json")
    assert len(out.splitlines()) <= 1
    assert "the lens" in err


@pytest.mark.parametrize("board", ["puckpool", "mini-football", "carrom", "pocket-afl"])
def test_footage_of_another_game_gives_no_calls_and_a_message(tableref, one_slide_video, board):
    _, out, err = tableref("analyze", one_slide_video, "--board", board, "--json")
    assert len(out.splitlines()) <= 1
    assert "slide.mp4: " in err


def test_an_empty_table_gives_no_calls_and_a_message(tableref, one_slide, tmp_path):
    video = write_video(tmp_path / "game.mp4", (Frame(one_slide[0].bgr, n / 30) for n in range(45)))
    status, out, err = tableref("analyze", video, *DEMO_TABLE, "--json")
    assert (status, len(out.splitlines())) == (0, 1)
    assert "no play was seen" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "give either --table FILE or --board BOARD"),
        (("--board", "chess"), "chess: no such board folder"),
        (("--table", "nowhere.json"), "nowhere.json: "),
        (("--board", FIXTURES), "board.toml"),
        (("--board", "puckpool", "--mode", "casual"), "--mode is not an option of puckpool"),
        ((*DEMO_TABLE, "--mode", "fierce"), "--mode is one of casual, competitive"),
        ((*DEMO_TABLE, "--game-seconds", "soon"), "--game-seconds takes a number"),
        ((*DEMO_TABLE, "--start", "spot=400"), "spot"),
        ((*DEMO_TABLE, "--start", "{"), "--start is typed as"),
        ((*DEMO_TABLE, "--names", "green=Al"), "no side 'green'"),
        ((*DEMO_TABLE, "--corners", "1,2 3,4"), "--corners takes four pixels"),
        ((*DEMO_TABLE, "--video-offset", "nan"), "video-offset"),
        (("--board", "puck-football", "--camera-height", "1.2"), "in millimetres"),
        ((*DEMO_TABLE, "--frobnicate"), "--frobnicate"),
    ],
    ids=range(14),
)
def test_bad_input_gives_one_line_and_exit_2(tableref, one_slide_video, words, cause):
    status, out, err = tableref("analyze", one_slide_video, *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_slide_that_is_cut_across_two_chapters_is_called_once_with_its_evidence(tableref, one_slide, tmp_path):
    first = write_video(tmp_path / "GX010042.mp4", (frame for frame in one_slide if frame.t < 2))
    later = [frame for frame in one_slide if frame.t >= 2]
    second = write_video(tmp_path / "GX020042.mp4", (Frame(frame.bgr, frame.t - later[0].t) for frame in later))
    log = tmp_path / "game.jsonl"
    status, out, err = tableref("analyze", first, second, *DEMO_TABLE, "--json", "-o", log, "--evidence", tmp_path)
    assert_the_one_slide(out)
    assert (status, "goes on in GX020042.mp4" in err, len(list(tmp_path.glob("*.jpg")))) == (0, True, 1)
    with Match.open(log) as match:
        assert len(Review(match).stepper.times) == len(one_slide)


def test_a_gap_in_a_recording_is_among_the_moments_to_look_at(tableref, one_slide, tmp_path):
    video = write_video(tmp_path / "a.mp4", (Frame(frame.bgr, frame.t + 8 * (frame.t > 0.2)) for frame in one_slide))
    assert "No pictures came for 8 s" in tableref("analyze", video, *DEMO_TABLE)[1]
