import json
import subprocess
import sys

import av
import cv2
import pytest

from tableref.cli import COMMANDS
from tableref.games.registry import GAMES
from tableref.match.recordings import sha256
from tests.support.recordings import DEMO_TABLE


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_command_explains_itself(tableref, command):
    status, out, _ = tableref(*command.split(), "--help")
    assert status == 0
    assert f"tableref {command}".strip() in out


@pytest.mark.parametrize("game", GAMES)
def test_the_demo_referees_a_recording_and_saves_its_evidence_with_no_display(tableref, tmp_path, game):
    status, out, _ = tableref("demo", game, "-o", tmp_path)
    assert status == 0
    assert tableref("replay", tmp_path / f"{game}.jsonl")[1] == out
    assert "Not counted" not in out
    assert cv2.imread(str(min(tmp_path.glob(f"{game}-*.jpg")))).shape[1] > 1200


@pytest.mark.parametrize("words", [[], ["--json"], ["--json", "--"]])
def test_replay_loads_no_vision_library(demo_log, words):
    line = ["replay", *words, str(demo_log)] if "--" in words else ["replay", str(demo_log), *words]
    probe = f"import sys, tableref.cli; print(tableref.cli.run({line!r}), {{'cv2', 'av', 'numpy'}} & set(sys.modules))"
    out = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout
    assert out.splitlines()[-1] == "0 set()"


def test_a_name_cannot_steer_the_terminal(tableref, tmp_path):
    (log := tmp_path / "game.jsonl").write_text(json.dumps({"game": "puck-football", "names": {"red": "A\x1b[2J\nB"}}))
    assert tableref("replay", log)[1].splitlines()[-1].startswith("A B 0, Blue 0")


def test_a_video_is_called_at_its_last_rest_with_pieces_in_view(tableref, one_slide_video):
    status, out, _ = tableref("call", one_slide_video, *DEMO_TABLE, "--json")
    line = json.loads(out)
    assert (status, line["file"], line["call"]["yards"]) == (0, str(one_slide_video), 12)
    assert line["t"] > 2.5


def test_a_moment_outside_the_video_and_a_table_of_another_resolution_are_refused(tableref, one_slide_video, demo_log):
    status, _, err = tableref("call", one_slide_video, *DEMO_TABLE, "--at", 60)
    assert (status, err.count("\n")) == (2, 1)
    assert "--at 60 is outside the video" in err
    table = demo_log.with_name("table.json")
    assert tableref("calibrate", one_slide_video, *DEMO_TABLE, "-o", table)[0] == 0
    for command in ("call", "analyze"):
        status, _, err = tableref(command, demo_log.with_suffix(".mp4"), "--table", table)
        assert (status, err.count("\n")) == (2, 1)
        assert "1920x1080" in err
        assert "1280x720" in err


def test_a_ruling_states_its_sources_and_is_the_same_each_time(tableref, one_slide_video, tmp_path):
    for folder in ("once", "again"):
        assert tableref("call", one_slide_video, *DEMO_TABLE, "--at", 3, "--evidence", tmp_path / folder)[0] == 0
    once, again = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in ("once", "again"))
    assert once == again
    page = once["slide-frame-90-ruling.html"].decode()
    for stated in (sha256(one_slide_video), "Shown: frame 90", "Board puck-football", "tableref 0.", "12 yards"):
        assert stated in page
    assert "http" not in page.replace("http-equiv", "").partition("base64")[0]
    with av.open(str(tmp_path / "once" / "slide-frame-90-ruling.mp4")) as clip:
        stream = clip.streams.video[0]
        assert (stream.codec_context.name, stream.codec_context.pix_fmt, stream.codec_context.width) == (
            "h264",
            "yuv420p",
            1280,
        )
    data = once["slide-frame-90-ruling.mp4"]
    assert data.index(b"moov") < data.index(b"mdat")
