import copy
import json
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from calibration.boards.files import playable, read_board, read_keys
from calibration.locate.calibrate import calibrate
from calibration.table_files import load_table, save_table, table_from_json, table_to_json
from common.errors import BoardError, CalibrationError
from tests.calibration.scenes import folder_of, recorded

ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1e308,
    10**400,
    float("nan"),
    "",
    "x\ny",
    "\0",
    "\ud800",
    [],
    [[]],
    [1] * 4,
    {},
    {"a\n": 1},
]


@cache
def table():
    return calibrate(*recorded("dim-720p-with-pucks")[:2]).turned(1)


def test_a_table_file_holds_everything(tmp_path):
    save_table(table(), tmp_path / "é table.json")
    assert load_table(tmp_path / "é table.json") == table()


def test_a_table_with_no_picture_keeps_its_snapshot():
    bare = replace(table(), design=replace(table().design, picture_bytes=None), snapshot=table().design.picture_bytes)
    assert table_from_json(json.loads(json.dumps(table_to_json(bare)))) == bare


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_file_saved_by_a_windows_editor_reads_the_same(tmp_path, encoding):
    text = (
        json.dumps(table_to_json(table()), indent=1).replace('"centre_px"', '"Center_px"').replace('camera"', 'Camera"')
    )
    (tmp_path / "table.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_table(tmp_path / "table.json") == table()


def test_another_resolution_is_refused_in_one_line():
    table().check_size((1280, 720), "game.mp4")
    with pytest.raises(CalibrationError, match=r"game\.mp4: it is 1920x1080, but the table was calibrated at 1280x720"):
        table().check_size((1920, 1080), "game.mp4")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda keys: json.dumps(keys)[:5000], "line 1: not JSON"),
        (lambda keys: "[1, 2]", "not a table file"),
        (lambda keys: "[" * 100_000, "nested"),
        (lambda keys: json.dumps(keys | {"format": 2}), "newer tableref"),
        (lambda keys: json.dumps(keys | {"picture": "é"}), "damaged"),
        (lambda keys: json.dumps(keys | {"picture": keys["picture"][:4000]}), "cut short"),
        (lambda keys: json.dumps(keys | {"covariance": [[1]]}), "covariance"),
        (lambda keys: json.dumps(keys | {"camera": keys["camera"] | {"rotation": [3, 0, 0]}}), "faces away"),
        (lambda keys: json.dumps(keys | {"camera": keys["camera"] | {"focal_px": 0}}), "camera.focal_px"),
    ],
)
def test_a_broken_table_file_is_refused_by_name(tmp_path, spoil, words):
    (tmp_path / "table.json").write_text(spoil(table_to_json(table())))
    with pytest.raises(BoardError, match=rf"table\.json.*{words}"):
        load_table(tmp_path / "table.json")


def mutated(keys, rng):
    """With one value, at any depth, replaced, removed or given another key."""
    keys = holder = copy.deepcopy(keys)
    while True:
        place = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[place], dict | list) and holder[place] and rng.random() < 0.8):
            break
        holder = holder[place]
    if rng.random() < 0.7:
        holder[place] = rng.choice(ODD_VALUES)
    elif isinstance(holder, dict) and rng.random() < 0.5:
        holder[str(rng.choice(ODD_VALUES))] = holder.pop(place)
    else:
        del holder[place]
    return keys


def refusals(keys, read, rounds):
    rng, count = random.Random(0), 0
    for _ in range(rounds):
        try:
            read(mutated(keys, rng))
        except BoardError as error:
            assert str(error).startswith("file")
            assert str(error).isprintable()
            count += 1
    return count


@pytest.mark.parametrize("name", ["puck-football-b", "puckpool", "mini-football"])
def test_any_damage_to_a_board_gives_a_board_or_one_line(name, rounds=150):
    assert refusals(read_keys(folder_of(name)), lambda keys: playable(read_board(keys, "file"), "file"), rounds) > 100


def test_any_damage_to_a_table_gives_a_working_table_or_one_line(rounds=300):
    def use(keys):
        assert np.isfinite(table_from_json(keys, "file").sigma_mm((300, 200), 8, 0.2))

    assert (
        refusals(table_to_json(replace(table(), design=replace(table().design, picture_bytes=None))), use, rounds) > 150
    )
