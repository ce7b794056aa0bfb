"""Refereeing one recording."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rules.engine import Json
from tableref.analysis.splitting import Games
from tableref.games.registry import load_referee
from tableref.match.header import Header
from tableref.match.match import Match
from tableref.pipeline import Pipeline
from tableref.setup.tables import Setup
from vision.conditioning.quality import Spell
from vision.sources.frame import MIN_RATE_HZ, Frame, SourceError
from vision.sources.opening import early_frames, open_video
from vision.sources.read_ahead import read_ahead
from vision.sources.videos import Video

if TYPE_CHECKING:
    from calibration.table import Table

Progress = Callable[[float, float | None], None]
"""Hears the seconds done, and the seconds in all if the file states them."""


@dataclass(frozen=True)
class Plan:
    """How to referee a recording."""

    setup: Setup
    options: Json = field(default_factory=dict)
    settings: Json = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    video_offset: float = 0.0
    slowdown: float | None = None
    split: bool = True


@dataclass(frozen=True)
class Analysis:
    video: Video
    matches: list[Match]
    """One a game, in memory."""
    warnings: list[str]
    broke_off: SourceError | None
    """Why the video ended early. The matches hold all that came before."""


def referee_recording(
    path: Path, plan: Plan, progress: Progress | None = None, chapters: Sequence[str] = ()
) -> Analysis:
    """`chapters` are the names of the files beside `path` that the recording goes on in."""
    game, video = plan.setup.game, open_video(path, plan.slowdown, chapters)
    broke_off, last = None, video.first
    with read_ahead(video) as frames:
        table, reference = plan.setup.find(early_frames(video), path)
        games = Games(_header(video, table, plan), plan.split)
        pipeline = Pipeline(game, table, plan.settings, reference, patient=True)
        try:
            for last in frames:
                sights = pipeline.feed(last, games.current.history.state)
                if pipeline.gap:
                    games.mark_gap(pipeline.gap)
                for seen in sights:
                    games.observe(seen)
                if progress:
                    progress(last.t, video.stated_seconds)
        except SourceError as error:
            broke_off = error
    for seen in pipeline.finish():
        games.observe(seen)
    games.take_a_break()
    for match in games.matches:
        _run_clock(match, last.t)
    poor = map(_poor_picture, pipeline.quality.spells.values())
    found = (*(table.warnings if table else ()), *poor, *pipeline.conditioner.notes, *_warnings(video, last, games))
    warnings = list(dict.fromkeys(found))
    if table and pipeline.game_vision.tracker.camera != pipeline.first_camera:
        warnings.append("the camera or the table was moved; this is corrected")
    return Analysis(video, games.matches, [f"{path}: {warning}" for warning in warnings], broke_off)


def _header(video: Video, table: "Table[Any] | None", plan: Plan) -> Header:
    """It is dated by the recording, so that the same recording always gives the same log."""
    game, saved = plan.setup.game, {}
    if table:
        from calibration.table_files import table_to_json

        saved = table_to_json(table)
    date = datetime.fromtimestamp(video.path.stat().st_mtime, UTC).isoformat(timespec="seconds")
    return Header(
        game,
        load_referee(game, plan.settings, live=False).opening_options(dict(plan.options)),
        plan.settings,
        plan.names,
        plan.video_offset,
        recording=_recording(video),
        table=saved,
        written={"date": date},
    )


def _recording(video: Video) -> Json:
    slowdown = {"slowdown": video.slowdown} if video.slowdown != 1 else {}
    chapters = {"chapters": [path.name for path in video.chapters]} if video.chapters else {}
    return {"file": str(video.path), **slowdown, **chapters}


def _poor_picture(spell: Spell) -> str:
    if spell.began == 0 and spell.ended is None:
        return spell.advice
    until = "the end" if spell.ended is None else f"{spell.ended:.0f} s"
    return f"between about {spell.began:.0f} s and {until}, {spell.advice}"


def _run_clock(match: Match, video_t: float) -> None:
    """If time ran out before the recording did, say so in the log, so that the game has its result."""
    history, t = match.history, round(video_t - match.header.video_offset, 3)
    if history.game.scoreboard(history.now.at(t).state).over and not history.game.scoreboard(history.state).over:
        match.tick(t)


def _warnings(video: Video, last: Frame, games: Games) -> Iterator[str]:
    if video.chapters:
        names = ", ".join(path.name for path in video.chapters)
        yield f"the recording goes on in {names}, and is refereed as one; --separate keeps the files apart"
    if video.slowdown != 1:
        yield f"slow motion, {video.slowdown:g} times; all times are real seconds, not those that a player shows"
    if video.jumps_back_t is not None:
        yield f"its time jumps back at {video.jumps_back_t:.0f} s: later plays are missed; give the original files"
    if video.damaged_frames:
        yield f"{video.damaged_frames} damaged frames were skipped"
    if last.index < MIN_RATE_HZ * last.t:
        yield f"only {last.index / last.t:.0f} frames a second: plays may be missed; film at 30 or more"
    if not any(match.history.calls or match.history.questions for match in games.matches):
        from calibration.advice import blindness

        title = games.current.history.game.title
        yield f"no play was seen: {blindness(last.grey) or f'check that it shows a game of {title} being played'}"
