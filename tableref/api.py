"""The functions behind `import tableref`. Bad input raises `InputError`; what the rules refuse, `RuleError`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rules.engine import Json
from tableref.games.options import Preset
from tableref.games.registry import check_settings
from tableref.match.history import GameHistory
from tableref.match.match import Match
from tableref.match.play_by_play import play_by_play
from tableref.setup.catalogue import default_folder
from tableref.setup.presets import find_preset
from tableref.setup.tables import Setup


@dataclass(frozen=True)
class GameRecord:
    """One game, after any corrections."""

    game: str
    state: Json
    """As `replay --json` prints it."""
    events: tuple[Json, ...]
    questions: tuple[Json, ...]
    """Those that nobody has answered."""
    play_by_play: tuple[str, ...]
    warnings: tuple[str, ...]


def replay(log: str | Path) -> GameRecord:
    """Run a log through its rules. This loads no vision library."""
    match = Match.read(Path(log))
    return _record(match.history, match.warnings)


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
) -> Json:
    """Rule on a picture or a moment of a video. The result is a line of `call --json`."""
    from tableref.moments import rule_on_source

    setup = _setup(board, table, camera_height, game, settings)
    return rule_on_source(source, setup, at, dict(settings or {})).to_json()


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
    return [_record(match.history, warnings) for match in analysis.matches]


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


def _record(history: GameHistory, warnings: tuple[str, ...]) -> GameRecord:
    events = tuple(call.event for call in history.calls)
    questions = tuple(entry.body for entry in history.questions)
    state = history.game.engine.view(history.state)
    return GameRecord(history.game.name, state, events, questions, tuple(play_by_play(history)), warnings)
