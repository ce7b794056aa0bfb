"""Logs whose observations somebody has edited."""

import json
from contextlib import closing

import pytest

from tableref.match.lines import LogError
from tableref.review.opening import open_log
from tableref.web.review.views import case_view


def with_first_observation(log, change):
    lines = [json.loads(line) for line in log.read_text("utf-8").splitlines()]
    change(next(line for line in lines if line.get("type") == "observation"))
    log.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return open_log(log)


@pytest.mark.parametrize("key", ["frame_t", "offset", "steadied_to"])
def test_a_call_whose_place_in_the_video_is_spoilt_is_still_listed(demo_log, key):
    case = with_first_observation(demo_log, lambda observation: observation.update({key: []}))
    with closing(case.match):
        first, second, *_ = case_view(case)["timeline"]
        assert (first["observation"], first["video_t"]) == (None, first["t"])
        assert second["observation"]
        assert case.camera_at(0) == case.exhibits.table.camera
        assert case.frame(3).index == 3


def test_an_observation_that_cannot_be_drawn_is_named_by_its_line(tableref, tmp_path):
    assert tableref("demo", "pocket-afl", "-o", tmp_path)[0] == 0
    case = with_first_observation(
        tmp_path / "pocket-afl.jsonl", lambda observation: observation["seen"].update(dice=[])
    )
    with closing(case.match), pytest.raises(LogError, match="line 2: "):
        case.exhibits.exhibit(case.match.story.observations[0])
