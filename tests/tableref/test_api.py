import json

import pytest

import tableref


def test_calibrating_never_replaces_a_file_that_is_no_table(one_slide_video, demo_log):
    before = demo_log.read_bytes()
    with pytest.raises(tableref.InputError, match=r"game\.jsonl"):
        tableref.calibrate(one_slide_video, "puck-football", demo_log)
    assert demo_log.read_bytes() == before


@pytest.mark.parametrize("function", [tableref.call, tableref.analyze])
@pytest.mark.parametrize(
    ("board", "settings", "cause"),
    [
        ("puck-football", {"retruns": "carried"}, "no setting 'retruns'"),
        ("puck-football", {"returns": "thrown"}, "one of slid, carried"),
        ("mini-football", {"line": "20"}, "line must be a number"),
        ("mini-football", {"carrier": [1]}, "carrier must be a pixel"),
        ("pocket-afl", {"check_colour": "yes"}, "true or false"),
    ],
)
def test_a_bad_camera_setting_is_named(function, board, settings, cause):
    with pytest.raises(tableref.InputError, match=cause):
        function("game.mp4", board=board, settings=settings)


@pytest.fixture
def typed_log(tmp_path):
    lines = [
        {"format": 1, "game": "puck-football", "names": {"red": "Left", "blue": "Right"}},
        {"t": 3, "type": "slide", "lane": "pass", "result": "gain", "yards": 12},
        {"t": 9, "type": "slide", "lane": "pass", "result": "hanger"},
    ]
    (tmp_path / "game.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return tmp_path / "game.jsonl"


def test_a_script_steps_through_the_calls_and_corrects_one(typed_log):
    game = tableref.replay(typed_log)
    assert [(call.t, call.type, call.score["red"]) for call in game.calls] == [(3, "slide", 0), (9, "slide", 6)]
    log, miss = tableref.GameLog(typed_log, by="the umpire"), {"type": "slide", "lane": "pass", "result": "miss"}
    assert log.amend(game.calls[1], miss, preview=True).score == {"red": 0, "blue": 0}
    assert tableref.replay(typed_log) == game
    corrected = log.amend(game.calls[1], miss, note="No wood")
    assert (corrected, corrected.calls[1].event["by"]) == (tableref.replay(typed_log), "the umpire")
    assert log.undo().state == game.state


def test_a_script_withdraws_a_call_and_adds_one(typed_log):
    log, first = tableref.GameLog(typed_log), tableref.replay(typed_log).calls[0]
    assert [call.event["result"] for call in log.void(first).calls] == ["hanger"]
    fumble = {"t": 1, "type": "slide", "lane": "run", "result": "fumble"}
    assert log.insert(None, fumble).score == {"red": 0, "blue": 6}
    with pytest.raises(tableref.RuleError, match="nothing-here"):
        log.void("nothing-here")
