"""Reviewing logs that somebody has typed or edited, or that are still being written."""

import json
from bisect import bisect_right
from contextlib import closing, contextmanager
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from fastapi.testclient import TestClient

from tableref.analysis.exhibits import is_recorded
from tableref.evidence.stills import save_picture
from tableref.match.commands import Enter
from tableref.match.lines import LogError
from tableref.match.recordings import still_path
from tableref.review.opening import open_log
from tableref.setup.tables import Setup
from tableref.web.app import create_app
from tableref.web.review import case_section
from tableref.web.review.views import case_view


def with_first_observation(log, change):
    lines = [json.loads(line) for line in log.read_text("utf-8").splitlines()]
    change(next(line for line in lines if line.get("type") == "observation"))
    log.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return open_log(log)


@pytest.mark.parametrize("key", ["frame_t", "offset", "steadied_to"])
def test_a_call_whose_place_in_the_video_is_spoilt_is_still_listed(demo_log, key):
    review = with_first_observation(demo_log, lambda observation: observation.update({key: []}))
    with closing(review.match):
        first, second, *_ = case_view(review)["timeline"]
        assert (first["observation"], first["video_t"]) == (None, first["t"])
        assert second["observation"]
        assert review.camera_at(0) == review.exhibits.table.camera
        assert review.frame(3).index == 3


def test_an_observation_that_cannot_be_drawn_is_named_by_its_line(tableref, tmp_path):
    assert tableref("demo", "pocket-afl", "-o", tmp_path)[0] == 0
    review = with_first_observation(
        tmp_path / "pocket-afl.jsonl", lambda observation: observation["seen"].update(dice=[])
    )
    with closing(review.match), pytest.raises(LogError, match="line 2: "):
        review.exhibits.exhibit(review.match.history.observations[0])


@contextmanager
def reviewing(review):
    with closing(review.match):
        yield TestClient(create_app([case_section(lambda _: review)]), "http://127.0.0.1/review/api/")


def typed_log(beside):
    lines = [{"game": "puck-football"}, {"type": "question", "t": 3, "text": "In?", "choices": ["Yes", "No"]}]
    log = beside.with_name("typed.jsonl")
    log.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return open_log(log, beside.with_suffix(".mp4"))


def test_a_typed_log_shows_its_video_and_its_questions(demo_log):
    with reviewing(typed_log(demo_log)) as page:
        [question] = page.get("case").json()["timeline"]
        assert question["choices"] == ["Yes", "No"]
        assert page.get("frame?t=3").json()["shapes"] == []
        assert "has no calibration" in page.get("moment?index=108").json()["error"]
        assert page.post("decision", json={"do": "answer", "target": question["id"], "choice": 1}).is_success
        assert page.get(f"entry?entry={question['id']}").json()["history"][-1]["what"] == "Answered: No"


def test_given_the_board_a_typed_logs_moments_can_be_measured(demo_log):
    review = typed_log(demo_log)
    review.calibrate(Setup("puck-football", camera_height=1387))
    with reviewing(review) as page:
        assert page.get("moment?index=108").json()["call"]["yards"] == 12


def test_an_undo_is_refused_if_the_game_has_moved_on_since_its_preview(demo_log):
    review = open_log(demo_log)
    with reviewing(review) as page:
        seen = page.post("decision", json={"do": "undo", "dry_run": True}).json()["revision"]
        review.match.do(Enter({"type": "timeout", "team": "red"}))
        assert page.post("decision", json={"do": "undo", "seen": seen}).status_code == 409
        assert review.match.history.calls[-1].entry.type == "timeout"


@pytest.mark.parametrize("still", [False, True])
def test_a_call_that_the_recording_lacks_is_never_shown_on_another_frame(demo_log, still):
    """As after a kill, which loses the end of a live recording."""
    review = with_first_observation(demo_log, lambda observation: observation.update(frame_t=500.0))
    seen = review.match.history.observations[0].id
    if still:
        save_picture(np.full((40, 60, 3), 200, np.uint8), still_path(demo_log.parent, seen))
    with reviewing(review) as page:
        details, picture = page.get(f"entry?entry={seen}").json(), page.get(f"evidence.jpg?entry={seen}")
        assert (details["recorded"], details["pictured"]) == (False, still)
        if still:
            assert cv2.imdecode(np.frombuffer(picture.content, np.uint8), cv2.IMREAD_COLOR).shape == (40, 60, 3)
        else:
            assert picture.json() == {"error": "the recording does not hold this call"}
        ruling = page.get(f"ruling.html?entry={seen}").text
        assert ("<img" in ruling, "is missing" in ruling, "<video" in ruling) == (still, not still, False)


def test_a_hole_in_a_recording_is_told_from_a_table_at_rest():
    times = [0.0, 0.25, 0.5, 7.0, 7.25]
    video = SimpleNamespace(times=times, index_at=lambda t: bisect_right(times, t) - 1)
    assert [is_recorded(video, t) for t in (0.4, 0.5, 0.6, 6.9, 7.25, 7.4)] == [True, True, False, False, True, False]
