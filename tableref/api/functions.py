"""Refereeing, calibrating and replaying from a program."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from tableref.api.results import GameRecord, MomentRuling, game_record
from tableref.games.options import Preset
from tableref.games.registry import check_settings
from tableref.match.match import Match
from tableref.setup.catalogue import default_folder
from tableref.setup.presets import find_preset
from tableref.setup.tables import Setup


def replay(log: str | Path) -> GameRecord:
    """Run a log through its rules. This loads no vision library."""
    match = Match.read(Path(log))
    return game_record(match.history, match.warnings)


def calibrate(source: str | Path, board: str | Path, output: str | Path, *, camera_height: float | None = None) -> Path:
    """Find the board in a picture or video, and save a table file."""
    from calibration.table_files import check_replaceable, save_table
    from tableref.moments import find_table

    check_replaceable(Path(output))
    save_table(find_table(source, Setup(board, camera_height=camera_height))[0], Path(output))
    return Path(output)


def call(
    source: str | Path,
    *,
    board: str | Path | None = None,
    table: str | Path | None = None,
    camera_height: float | None = None,
    game: str | None = None,
    at: float | None = None,
    settings: Mapping[str, Any] | None = None,
) -> MomentRuling:
    """Rule on a picture or a moment of a video. The result is a line of `call --json`."""
    from tableref.moments import rule_on_source

    setup = _setup(board, table, camera_height, game, settings)
    return cast(MomentRuling, rule_on_source(source, setup, at, dict(settings or {})).to_json())


def analyze(
    video: str | Path,
    *,
    board: str | Path | None = None,
    table: str | Path | None = None,
    camera_height: float | None = None,
    game: str | None = None,
    preset: str | None = None,
    options: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    log: str | Path | None = None,
) -> list[GameRecord]:
    """Referee a recording, and give each game in it. If the video breaks off, the games so far carry a warning."""
    from tableref.analysis.recording import Plan, referee_recording
    from tableref.analysis.saving import check_writable, save_logs

    if log:
        check_writable(Path(log), overwrite=False)
    setup = _setup(board, table, camera_height, game, settings)
    usual = Preset("") if preset is None else find_preset(setup.game, preset, default_folder())
    plan = Plan(setup, usual.options | dict(options or {}), usual.settings | dict(settings or {}))
    analysis = referee_recording(Path(video), plan)
    if log:
        save_logs(analysis, Path(log))
    warnings = (*analysis.warnings, *([str(analysis.broke_off)] if analysis.broke_off else []))
    return [game_record(match.history, warnings) for match in analysis.matches]


def _setup(
    board: str | Path | None,
    table: str | Path | None,
    camera_height: float | None,
    game: str | None,
    settings: Mapping[str, Any] | None,
) -> Setup:
    setup = Setup(board, Path(table) if table else None, camera_height, chosen_game=game)
    check_settings(setup.game, settings or {})
    return setup
