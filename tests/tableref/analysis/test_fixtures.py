"""Every moment kept by `tableref fixture` in fixtures/moments is refereed again, and must match its truth file."""

import json

import pytest

from tableref.analysis.recording import Plan, referee_recording
from tableref.moments import rule_on_source
from tableref.setup.tables import Setup
from tests.support.recordings import DEMO_TABLE, FIXTURES

TOLERANCES = {"x": 1.0, "y": 1.0, "t": 0.5, "began": 0.5, "ended": 0.25, "spot": 0.3}


def matches(truth, seen):
    """Only the keys in the truth are compared."""
    return all(
        seen.get(key) == (pytest.approx(value, abs=TOLERANCES[key]) if key in TOLERANCES else value)
        for key, value in truth.items()
    )


def fixture_plan(truth_file, truth):
    """A truth may name a board under fixtures/, in place of a table file with its bulky picture."""
    table, game = truth_file.with_suffix(".table"), truth["game"]
    if table.exists():
        setup = Setup(table=table, chosen_game=game)
    else:
        board = FIXTURES / truth["board"] if "board" in truth else game
        setup = Setup(board, camera_height=truth.get("camera_height"), chosen_game=game)
    return Plan(setup, truth["options"], truth["settings"])


def misses(truth_file):
    truth = json.loads(truth_file.read_text("utf-8-sig"))
    plan, media = fixture_plan(truth_file, truth), truth_file.with_name(truth["file"])
    if "events" in truth:
        wanted, seen = truth["events"], [call.event for call in referee_recording(media, plan).matches[0].history.calls]
    else:
        line = rule_on_source(media, plan.setup, settings=plan.settings).to_json()
        wanted, seen = [*truth["objects"], truth["call"] or {}], [*line["objects"], line["call"] or {}]
    return [item for item in wanted if not any(matches(item, other) for other in seen)] + seen[len(wanted) :]


@pytest.mark.parametrize("truth_file", sorted((FIXTURES / "moments").glob("*.json")), ids=lambda path: path.stem)
def test_a_kept_moment_is_called_as_its_truth_says(truth_file):
    assert misses(truth_file) == []


@pytest.mark.parametrize("when", [("--at", 3), ("--at", 0.5, "--seconds", 2.7)], ids=["frame", "clip"])
def test_a_new_fixture_passes_until_its_truth_is_corrected(tableref, one_slide_video, tmp_path, when):
    words = ("fixture", one_slide_video, *DEMO_TABLE, *when, "-o", tmp_path / "pass-for-12")
    assert tableref(*words)[0] == 0
    truth_file = tmp_path / "pass-for-12.json"
    assert misses(truth_file) == []
    truth_file.write_text(truth_file.read_text().replace('"yards": 12', '"yards": 20'))
    assert [miss["yards"] for miss in misses(truth_file)] == [20]
    assert tableref(*words)[0] == 2
