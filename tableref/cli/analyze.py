"""`tableref analyze`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from common.errors import InputError
from tableref.cli import flags
from tableref.cli.output import Failures, note, progress_bar, say, warn
from tableref.cli.printing import print_game
from tableref.games.names import checked_names
from tableref.match.match import Match
from tableref.match.play_by_play import score_line

if TYPE_CHECKING:
    from tableref.analysis.recording import Analysis, Plan


@flags.with_game_flags()
def analyze(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Recordings, or folders of them.")],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="LOG", help="Save the log here; for several recordings, a folder."),
    ] = None,
    as_json: flags.AsJson = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Analyse again over an existing log, keeping its corrections.")
    ] = False,
    evidence: Annotated[Path | None, typer.Option(metavar="DIR", help="Save a picture of each call here.")] = None,
    annotated: Annotated[
        Path | None,
        typer.Option(metavar="MP4", help="Save the recording with the calls drawn on it. So does `-o NAME.mp4`."),
    ] = None,
    names: flags.Names = None,
    video_offset: flags.VideoOffset = 0.0,
    slow_motion: flags.SlowMotion = None,
    one_game: Annotated[bool, typer.Option("--one-game", help="Never split the recording into games.")] = False,
    separate: Annotated[
        bool, typer.Option("--separate", help="Never join files as chapters of one recording.")
    ] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster.")] = None,
    board: flags.Board = None,
    table: flags.TableFile = None,
    camera_height: flags.CameraHeight = None,
    corners: flags.Corners = None,
    pockets: flags.Pockets = None,
    **given: Any,
) -> None:
    """Referee recordings into game logs."""
    from tableref.analysis.recording import Plan

    setup = flags.setup_from(board, table, camera_height, corners, pockets, given["game"])
    options, settings = flags.game_flags(setup.game, given)
    players = checked_names(setup.game, options, flags.names_from(names))
    plan = Plan(setup, options, settings, players, video_offset, slow_motion, split=not one_game)
    failures = Failures()
    if output and output.suffix.lower() == ".mp4":
        output, annotated = output.with_suffix(".jsonl"), output
    in_bulk = bool(scheduler) or any(video.is_dir() for video in videos)
    chapters: dict[Path, tuple[str, ...]] = {}
    if len(videos) > 1 and not in_bulk:
        from tableref.analysis.archive import find_chapters

        chapters = find_chapters(videos, separate)
        videos = list(chapters)
    if annotated:
        _check_annotated(annotated, videos, overwrite)
    if in_bulk:
        if evidence or annotated:
            raise InputError("pictures and videos are made for recordings named one by one, not in a folder or cluster")
        _archive(videos, output, plan, overwrite, separate, scheduler, as_json, failures)
    else:
        for video, log in _with_logs(videos, output):
            with failures.caught():
                analysis = analyze_one(video, log, plan, overwrite, as_json, evidence, chapters.get(video, ()))
                if annotated:
                    _annotate(analysis, annotated)
                if analysis.broke_off:
                    failures.add(analysis.broke_off)
    failures.exit()


def analyze_one(
    video: Path,
    log: Path | None,
    plan: "Plan",
    overwrite: bool,
    as_json: bool,
    evidence: Path | None,
    chapters: Sequence[str] = (),
) -> "Analysis":
    from tableref.analysis.recording import referee_recording
    from tableref.analysis.saving import check_writable, save_logs

    if log:
        check_writable(log, overwrite)
    with progress_bar(video.name) as progress:
        analysis = referee_recording(video, plan, progress, chapters)
    for warning in analysis.warnings:
        warn(warning)
    notes = save_logs(analysis, log, overwrite) if log else []
    for match in analysis.matches:
        print_game(match.history, as_json)
    if evidence:
        from tableref.analysis.exhibits import save_evidence

        stems = (video.stem + (f"-game-{n + 1}" if n else "") for n in range(len(analysis.matches)))
        saved = [save_evidence(*game, analysis.video, evidence) for game in zip(analysis.matches, stems, strict=True)]
        notes.append(f"Saved {sum(map(len, saved))} evidence pictures in {evidence}")
    for text in notes:
        note(text)
    return analysis


def _check_annotated(path: Path, videos: list[Path], overwrite: bool) -> None:
    if len(videos) > 1 or videos[0].is_dir():
        raise InputError("an annotated video is made of one recording at a time")
    if path.exists() and videos[0].exists() and path.samefile(videos[0]):
        raise InputError(f"{path}: that is the recording itself; give the annotated video another name")
    if path.exists() and not overwrite:
        raise InputError(f"{path}: it exists already; --overwrite replaces it")


def _annotate(analysis: "Analysis", path: Path) -> None:
    from tableref.analysis.annotating import annotated_frames
    from tableref.evidence.films import write_film

    with progress_bar(path.name) as progress:
        write_film(path, annotated_frames(analysis, progress))
    note(f"Saved {path}")


def _with_logs(videos: list[Path], output: Path | None) -> list[tuple[Path, Path | None]]:
    if output is None or (len(videos) == 1 and not output.is_dir()):
        return [(video, output) for video in videos]
    from tableref.analysis.archive import pair_with_logs

    return list(pair_with_logs(videos, output))


def _archive(
    sources: list[Path],
    output: Path | None,
    plan: "Plan",
    overwrite: bool,
    separate: bool,
    scheduler: str | None,
    as_json: bool,
    failures: Failures,
) -> None:
    from tableref.analysis.archive import Task, find_chapters, on_cluster, on_every_core, pair_with_logs
    from tableref.analysis.saving import log_paths

    logs = dict(pair_with_logs(sources, output))
    finished = not overwrite and all(log.exists() for log in logs.values())
    found = [
        Task(video, logs[video], plan, overwrite, rest)
        for video, rest in find_chapters(list(logs), separate or finished).items()
    ]
    tasks = [task for task in found if overwrite or not task.log.exists()]
    if len(tasks) < len(found):
        note(f"Skipping {len(found) - len(tasks)} of {len(found)} recordings: they have logs already")
    with progress_bar("Recordings") as progress:
        for number, done in enumerate(on_cluster(tasks, scheduler) if scheduler else on_every_core(tasks), 1):
            for text in done.notes:
                note(text)
            for _, log in zip(range(done.games), log_paths(done.task.log), strict=False):
                with failures.caught():
                    _summarise(log, as_json)
            if done.error:
                failures.add(done.error)
            if progress:
                progress(number, len(tasks))


def _summarise(log: Path, as_json: bool) -> None:
    match = Match.read(log)
    if as_json:
        print_game(match.history, as_json)
    else:
        say(f"{log}: {score_line(match.history.game.scoreboard(match.history.state), match.header.names)}")
