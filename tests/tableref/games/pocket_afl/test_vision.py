"""Pocket AFL from pictures to calls, through the real pipeline."""

import json
from pathlib import Path

import cv2
import pytest

from common.shapes import Label, Outline
from tableref.cli import run
from tableref.evidence.stills import draw_evidence
from tableref.games.registry import load_referee, load_vision
from tableref.match.verdicts import read_observation
from tests.support.refereeing import referee_frames
from tests.support.render import write_video
from tests.vision.pocket_afl.staging import Cube, film, picture, reaching, thrown
from vision.sources.frame import Frame

CLIPS = sorted((Path(__file__).parents[4] / "fixtures" / "pocket-afl").glob("*.mp4"))
RED_FIVE = Cube((380, 150), 5, "red")


def printed(capsys, *words):
    run([*map(str, words), "--board", "pocket-afl", "--json"])
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("clip", CLIPS, ids=lambda clip: clip.stem)
def test_a_rendered_clip_gives_its_rolls(clip, capsys, tmp_path):
    wanted = json.loads(clip.with_suffix(".json").read_text())["events"]
    rolls = printed(capsys, "analyze", clip, "-o", tmp_path / "game.jsonl")[1:]
    assert [(roll["face"], roll["colour"]) for roll in rolls] == [(each["face"], each["colour"]) for each in wanted]
    assert [roll["t"] for roll in rolls] == pytest.approx([each["t"] for each in wanted], abs=0.15)


def test_call_lists_the_dice_of_a_picture(capsys, tmp_path):
    cv2.imwrite(str(tmp_path / "dice.png"), picture([Cube((100, 100), 2), RED_FIVE]))
    (line,) = printed(capsys, "call", tmp_path / "dice.png")
    seen = [(each["kind"], each["face"], each["colour"]) for each in line["objects"]]
    assert seen == [("die", 2, "white"), ("die", 5, "red")]


def test_call_on_a_video_finds_the_die_before_it_was_picked_up(capsys, tmp_path):
    def script(t):
        return [*(thrown(t, RED_FIVE, 0.1) if t < 2 else []), *reaching(t, (380, 60), 1.9, 2.0)]

    (line,) = printed(capsys, "call", write_video(tmp_path / "roll.mp4", film(script, 3.2)))
    assert [each["face"] for each in line["objects"]] == [5]


def test_an_empty_table_has_no_dice():
    sighting = load_vision("pocket-afl", None, {}).look([Frame(picture([]))])
    assert (sighting.pieces, sighting.exhibit.title) == ((), "No dice")


def test_the_evidence_shows_the_path_the_face_and_each_pip():
    game_vision, frames = load_vision("pocket-afl", None, {}), list(film(lambda t: thrown(t, RED_FIVE, 0.1), 1.3))
    (throw,) = [throw for frame in frames for throw in game_vision.tracker.feed(frame)]
    exhibit = game_vision.exhibit(throw)
    assert (exhibit.title, exhibit.close) == ("Red 5", False)
    assert [shape.text for shape in exhibit.shapes if isinstance(shape, Label)] == ["5"]
    assert any(isinstance(shape, Outline) and shape.points[0][0] < 200 for shape in exhibit.shapes)
    assert len(exhibit.close_ups[0].shapes) == 5
    assert draw_evidence(frames[throw.frame].bgr, None, exhibit).shape[1] > frames[0].size[0]


def test_the_wrong_colour_waits_for_the_players():
    frames = film(lambda t: thrown(t, RED_FIVE, 0.1), 1.3)
    match = referee_frames("pocket-afl", None, frames, {"start": {"position": "wing"}}, {"check_colour": True})
    assert len(match.history.questions) == 1
    assert not match.history.calls


def test_a_throw_and_a_die_that_was_not_seen_thrown_are_read_back_from_the_log_and_drawn():
    def script(t):
        return thrown(t, RED_FIVE, 0.1) if t < 1.4 else [Cube((200, 250), 2, "red")]

    match = referee_frames("pocket-afl", None, film(script, 2), {}, {})
    referee, game_vision = load_referee("pocket-afl", {}, live=False), load_vision("pocket-afl", None, {})
    logged = [entry for entry in match.history.ledger.entries if entry.type == "observation"]
    titles = [game_vision.exhibit(read_observation(entry, referee)).title for entry in logged]
    assert titles == ["Red 5", "Red 2, not seen thrown"]
    assert len(match.history.questions) == 1
