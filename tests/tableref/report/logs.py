"""Logs to report on."""

import json

from tableref.games.figures import Dot
from tableref.match.match import Match
from tableref.report.results import read_result
from tableref.report.seasons import seasons
from tests.rules.test_conformance import CASES


def write_log(path, game, events, **header):
    lines = [{"format": 1, "game": game, "options": {}, **header}, *events]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return path


def case_log(path, name, **header):
    first, *events = next(case["log"] for case in CASES if case["name"] == name)
    return write_log(path, first["game"], events, options=first["options"], **header)


def season_of(*paths):
    return seasons(read_result(Match.read(path), path) for path in paths)[0]


def figures_of(path):
    season = season_of(path)
    return {figure.title: figure for figure in (*season.game_figures(season.results[0]), *season.shared_figures())}


def box_score(path):
    return {label: tuple(cells) for label, *cells in figures_of(path)["Box score"].rows}


def tipped_dots(drawing):
    return [part for part in drawing.parts if isinstance(part, Dot) and part.tip]
