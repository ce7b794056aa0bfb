"""Refereeing a folder of recordings, on every core or over a Dask cluster."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path

from common.errors import InputError
from rules.engine import RuleError
from tableref.analysis.recording import Plan, referee_recording
from tableref.analysis.saving import save_logs
from vision.sources.chapters import group_chapters

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".wmv", ".3gp"}
CONNECT_TIMEOUT_S = 10


@dataclass(frozen=True)
class Task:
    video: Path
    log: Path
    plan: Plan
    overwrite: bool = False
    chapters: tuple[str, ...] = ()


@dataclass(frozen=True)
class Done:
    task: Task
    notes: Sequence[str] = ()
    games: int = 0
    error: str | None = None


def pair_with_logs(sources: Sequence[Path], into: Path | None) -> list[tuple[Path, Path]]:
    """Each video under these files and folders, and its log: beside it, or at the same place under `into`."""
    pairs: dict[Path, Path] = {}
    for source in sources:
        root = source if source.is_dir() else source.parent
        for video in _videos_in(source) if source.is_dir() else [source]:
            pairs[video] = (into or root) / video.relative_to(root)
    stems = Counter(str(place.with_suffix("")).lower() for place in pairs.values())
    logs = {
        video: Path(f"{place}.jsonl") if stems[str(place.with_suffix("")).lower()] > 1 else place.with_suffix(".jsonl")
        for video, place in pairs.items()
    }
    if shared := [log for log, uses in Counter(logs.values()).items() if uses > 1]:
        raise InputError(f"{shared[0]}: two recordings would share this log; give them different names or folders")
    return list(logs.items())


def find_chapters(videos: Sequence[Path], separate: bool) -> dict[Path, tuple[str, ...]]:
    """The first file of each recording, with the names of those that it goes on in."""
    groups = [(video,) for video in videos] if separate else group_chapters(videos)
    return {first: tuple(path.name for path in rest) for first, *rest in groups}


def run_task(task: Task) -> Done:
    try:
        analysis = referee_recording(task.video, task.plan, chapters=task.chapters)
        notes = [*analysis.warnings, *save_logs(analysis, task.log, task.overwrite)]
    except (InputError, RuleError) as error:
        return Done(task, error=str(error))
    return Done(task, notes, len(analysis.matches), str(analysis.broke_off) if analysis.broke_off else None)


def on_every_core(tasks: Sequence[Task]) -> Iterator[Done]:
    """In the order they finish. If a file takes a worker down, those that were lost with it are run again alone."""
    lost: list[Task] = []
    yield from _in_pool(tasks, min(len(tasks), os.cpu_count() or 1), lost)
    for task in lost:
        again: list[Task] = []
        yield from _in_pool([task], 1, again)
        if again:
            yield Done(task, error=f"{task.video}: reading it stopped the program; the file is probably damaged")


def on_cluster(tasks: Sequence[Task], address: str) -> Iterator[Done]:
    """The workers need tableref installed, and must see the videos, board and logs at the same paths."""
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs the Dask extra: pip install ".[dask]"') from None
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"{address}: no Dask scheduler answers there") from None
    with client:
        futures = {client.submit(_run_once, _absolute(task), pure=False): task for task in tasks}
        for future in distributed.as_completed(futures, loop=client.loop):
            task = futures[future]
            try:
                done = replace(future.result(), task=task)
            except (CancelledError, OSError):
                done = Done(
                    task, error=f"{task.video}: the Dask scheduler at {address} went away; run this again to go on"
                )
            except Exception as error:
                done = _failed(task, error)
            yield done


def _in_pool(tasks: Sequence[Task], workers: int, lost: list[Task]) -> Iterator[Done]:
    pool = ProcessPoolExecutor(max(1, workers), get_context("spawn"))
    try:
        futures = {pool.submit(run_task, task): task for task in tasks}
        for future in as_completed(futures):
            if isinstance(error := future.exception(), BrokenProcessPool):
                lost.append(futures[future])
            else:
                yield _failed(futures[future], error) if error else future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _run_once(task: Task) -> Done:
    """Dask runs a task again if its worker dies, even after the log was saved."""
    return Done(task, games=1) if task.log.exists() and not task.overwrite else run_task(task)


def _failed(task: Task, error: BaseException) -> Done:
    return Done(task, error=f"{task.video}: the analysis failed: {type(error).__name__}: {error}".splitlines()[0])


def _absolute(task: Task) -> Task:
    setup = task.plan.setup
    board = Path(setup.board).resolve() if setup.board and Path(setup.board).exists() else setup.board
    setup = replace(setup, board=board, table=setup.table and setup.table.resolve())
    return replace(task, video=task.video.absolute(), log=task.log.resolve(), plan=replace(task.plan, setup=setup))


def _videos_in(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES and path.is_file())
    if not (videos := sorted(path for path in files if not path.name.startswith("."))):
        raise InputError(f"{folder}: there is no video in this folder")
    return videos
