"""The real pipeline, from calibration to evidence, on path-traced pictures and clips."""

import math

import pytest

from common.shapes import Ink
from tableref.analysis.recording import Plan, referee_recording
from tableref.games.registry import load_vision
from tests.support.puck_football import (
    PASS_12,
    RECORDED,
    STILLS,
    TABLE,
    Play,
    defender,
    puck,
    recorded,
    recorded_still,
    stage,
)
from tests.support.refereeing import referee_frames
from tests.support.render import arm
from vision.sources.frame import Frame

READING = ("toward", "lane", "result", "yards", "loss_of_down", "punt", "field_goal")


def reading(call):
    """A hanger behind the kicking rings is worth what a miss is."""
    kept = {key: call[key] for key in READING if key in call}
    return kept | {"result": "miss"} if (kept["lane"], kept["result"]) == ("kick", "hanger") else kept


def look(solids):
    return load_vision("puck-football", TABLE, {}).look([Frame(stage().render(solids))])


@pytest.mark.parametrize("name", STILLS)
def test_every_piece_is_found_within_three_sigmas(name):
    wanted, found = recorded(name)[0]["objects"], recorded_still(name).sighting.pieces
    assert sorted(piece.kind for piece in found) == sorted(piece["kind"] for piece in wanted)
    for truth in wanted:
        nearest = min(found, key=lambda piece: math.dist(piece.px, truth["px"]))
        assert math.dist((nearest.x, nearest.y), (truth["x"], truth["y"])) < 3 * nearest.sigma
        assert getattr(nearest, "on_surface", None) == truth.get("on_surface")


@pytest.mark.parametrize("name", STILLS)
def test_a_call_is_right_or_else_close_with_the_right_alternative(name):
    truth, call = recorded(name)[0], recorded_still(name).sighting.call
    if truth["margin"] >= 2:
        assert (reading(call), call["close"], "alternative" in call) == (truth["call"], False, False)
    elif reading(call) != truth["call"]:
        assert truth["margin"] < 1
        assert (call["close"], call["alternative"] | {"toward": call["toward"]}) == (True, truth["call"])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("hanger-from-a-tilted-camera", "mm past the back edge"),
        ("tilted-over-the-edge", "tilted over the edge"),
        ("in-the-trough-in-dim-light", "in the trough"),
        ("dead-on-a-line-in-hard-shadow", "from the nearest other outcome"),
    ],
)
def test_the_evidence_says_why(name, words):
    moment = recorded_still(name)
    assert words in moment.sighting.exhibit.detail
    assert moment.evidence().std() > 20


@pytest.mark.parametrize("clip", sorted(RECORDED.glob("*.mp4")), ids=lambda path: path.stem)
def test_a_clip_gives_every_play_and_no_other(clip):
    truth, setup = recorded(clip.stem)
    history = referee_recording(clip, Plan(setup, truth["options"])).matches[0].history
    events = [call.event for call in history.calls]
    assert (list(map(reading, events)), history.questions) == (list(map(reading, truth["events"])), [])
    assert [event["t"] for event in events] == pytest.approx([event["t"] for event in truth["events"]], abs=0.3)
    assert len(history.observations) > len(events)


def test_a_hidden_puck_gives_no_call():
    sighting = look([puck(PASS_12), *arm((1010, 300), (1900, 360), height=30)])
    assert (sighting.call, sighting.pieces, sighting.exhibit.title) == (None, (), "No puck in view")


def test_too_many_and_misplaced_defenders_are_pointed_out():
    sighting = look([puck(PASS_12), *(defender((880, y)) for y in (40, 120, 280, 370)), defender((925, 200))])
    misplaced, many = sighting.warnings
    assert (misplaced.endswith("over the goal line."), many.startswith("There are 5 defenders")) == (True, True)
    assert sum(shape.ink is Ink.FOUL for shape in sighting.exhibit.shapes) == 1


def test_a_puck_picked_up_before_it_was_measured_gives_a_question_and_a_marked_call():
    play = Play().reach("red").slide("red", PASS_12).wait(-0.4).hover("blue").wait(0.1)
    history = referee_frames("puck-football", TABLE, play.carry("blue", (1540, 205), 0.3, 20).wait(1.5).film()).history
    [question] = history.questions
    assert "before it could be measured" in question.body["text"]
    assert [call.event["close"] for call in history.calls] == [True]
