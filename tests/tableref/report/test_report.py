"""`tableref report`, as a user runs it."""

import csv
import io
import json
import random
import re

import pytest

from tableref.cli import run
from tests.rules.test_properties import JUNK
from tests.support.browser import PHONE, TELEVISION, browser, check_layout, open_page  # noqa: F401
from tests.support.games import RANDOM_GAMES, random_game
from tests.tableref.report.logs import case_log, write_log

MARKUP = "<img src=x onerror=alert(1)>\"'"


def report(*words):
    return run(["report", *map(str, words)])


def spreadsheet(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


@pytest.fixture
def season(tmp_path):
    (folder := tmp_path / "season").mkdir()
    for name, seed in (game for game in RANDOM_GAMES if game[1] < 3):
        options, events, _ = random_game(name, seed)
        names = dict.fromkeys(("red", "home", "south"), MARKUP)
        write_log(folder / f"{name}-{seed}.jsonl", name, events, options=options, names=names)
    return folder


def test_with_no_file_named_the_box_score_is_printed(tmp_path, capsys):
    assert report(case_log(tmp_path / "game.jsonl", "whole casual game", names={"red": "Ann"})) == 0
    printed = capsys.readouterr().out
    assert "game.jsonl: Ann 10, Blue 8. Ann won." in printed
    assert re.search(r"Total yards +130 +77", printed)


@pytest.mark.parametrize("size", [PHONE, TELEVISION])
def test_the_page_stands_alone_and_shows_names_as_text(season, tmp_path, open_page, size):  # noqa: F811
    assert report(season, "-o", tmp_path / "report.html") == 0
    page = open_page((tmp_path / "report.html").as_uri(), size)
    page.locator("summary").first.click()
    assert page.get_by_role("heading", name="Results").first.is_visible()
    assert page.get_by_role("rowheader", name=MARKUP).first.is_visible()
    assert page.locator("script, img, link, [src], a:not([href^='data:'])").count() == 0
    assert page.locator("svg[aria-label='Score over time']").count() == len(list(season.iterdir()))
    check_layout(page, f"report-{size[0]}")


def test_json_and_csv_hold_the_same_numbers(season, tmp_path, capsys):
    assert report(season, "--json") == report(season, "-o", tmp_path / "games.csv") == 0
    sides = [side for game in json.loads(capsys.readouterr().out)["games"] for side in game["sides"]]
    rows = spreadsheet(tmp_path / "games.csv")
    assert len(rows) == 2 * len(list(season.iterdir()))
    for side, row in zip(sides, rows, strict=True):
        assert {key: row[key] for key in side} == {
            key: "" if value is None else str(value) for key, value in side.items()
        }


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\uff1d1", "007", "1/2", "1e5", "TRUE"])
def test_a_name_stays_text_in_a_spreadsheet(tmp_path, name):
    log = case_log(
        tmp_path / "game.jsonl", "short run loses 2 and short pass loses 6", names={"red": name, "blue": 'Zoë, "Z"'}
    )
    assert report(log, "-o", tmp_path / "out.csv", "--rows", "players") == 0
    first, second = spreadsheet(tmp_path / "out.csv")
    assert (first["player"], first["yards"], second["player"]) == (f"'{name.strip()}", "-8", 'Zoë, "Z"')


def test_a_bad_log_does_not_stop_the_others(tmp_path, capsys):
    good, bad = (
        case_log(tmp_path / "good.jsonl", "whole casual game"),
        case_log(tmp_path / "bad.jsonl", "a gain needs yards"),
    )
    assert report(bad, good, good, tmp_path / "gone.jsonl", "-o", tmp_path / "out.csv") == 2
    assert "bad.jsonl, line 2: yards is missing" in capsys.readouterr().err
    assert [row["file"] for row in spreadsheet(tmp_path / "out.csv")] == ["good.jsonl"] * 2


@pytest.mark.parametrize("name", ["game.jsonl", "game.json"])
def test_a_log_is_never_overwritten_by_its_report(tmp_path, name):
    log = case_log(tmp_path / name, "whole casual game")
    before = log.read_bytes()
    assert report(log, "-o", log) == 2
    assert log.read_bytes() == before


@pytest.mark.parametrize("name", sorted({name for name, _ in RANDOM_GAMES}))
def test_empty_games_junk_measurements_and_vast_times_still_give_a_page(tmp_path, name):
    chance, junk = (
        random.Random(0),
        [*JUNK[:-3], {"x": 5, "y": 6}, [3, 4], [{"kind": "striker", "points": [[1, 2], 3]}]],
    )
    options, events, _ = random_game(name, 0)
    keys = ("x", "y", "striker", "contact", "paths", "board_size", "colour")
    spoiled = [event | {key: chance.choice(junk) for key in keys} for event in events]
    junk_log = write_log(tmp_path / "junk.jsonl", name, [*spoiled, {"type": "tick", "t": 1e308}], options=options)
    for log in (junk_log, write_log(tmp_path / "empty.jsonl", name, [])):
        assert report(log, "-o", tmp_path / "report.html") == 0
        assert "Box score" in (tmp_path / "report.html").read_text("utf-8")


def test_a_season_too_large_for_its_page_keeps_every_result_and_its_totals(season, tmp_path, monkeypatch):
    assert report(season, "-o", tmp_path / "held.json") == 0
    monkeypatch.setattr("tableref.cli.report.HELD_BYTES", 0)
    monkeypatch.setattr("tableref.report.page.PART_BYTES", 20_000)
    assert report(season, "-o", tmp_path / "read-again.json") == report(season, "-o", tmp_path / "report.html") == 0
    assert (tmp_path / "read-again.json").read_text() == (tmp_path / "held.json").read_text()
    page = (tmp_path / "report.html").read_text("utf-8")
    assert len(page) < 100_000 and "--rows plays" in page and "<img" not in page
    assert all(log.name in page for log in season.iterdir())
