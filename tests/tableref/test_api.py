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
