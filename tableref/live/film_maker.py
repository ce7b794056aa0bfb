"""Films that the pages ask for, made one at a time on a thread that gives way to the camera's."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from common.errors import InputError
from tableref.highlights.cutting import LoggedGame
from tableref.highlights.film import Film
from tableref.highlights.plays import play_of
from tableref.live.archive import Archive
from tableref.live.process import lower_priority

KEPT_FILMS = 6


@dataclass(frozen=True)
class FilmOrder:
    game: str
    call: str | None = None
    """For a clip of that call alone."""
    every: bool = False
    upright: bool = False


@dataclass
class FilmJob:
    id: str
    order: FilmOrder
    stamp: str | None
    """The log's, when the film was asked for."""
    path: Path
    done: float = 0.0
    warnings: list[str] = field(default_factory=list)
    dropped: bool = False
    made: Future[None] = field(init=False)


class FilmMaker:
    """Only the latest few films are kept, and only until the table closes: a screen saves its own copy."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._jobs: dict[str, FilmJob] = {}
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1, "films", lower_priority)

    def order(self, order: FilmOrder) -> FilmJob:
        """The same film is made once, unless its game has changed since."""
        self._archive.folder(order.game)
        stamp = self._archive.stamp(order.game)
        with self._lock:
            for job in self._jobs.values():
                if (job.order, job.stamp) == (order, stamp) and not (job.made.done() and job.made.exception()):
                    return job
            name = os.urandom(8).hex()
            job = self._jobs[name] = FilmJob(name, order, stamp, Path(self._folder.name, f"{name}.mp4"))
            job.made = self._worker.submit(self._make, job)
            if len(self._jobs) > KEPT_FILMS:
                oldest = self._jobs.pop(next(iter(self._jobs)))
                oldest.dropped = True
                self._worker.submit(oldest.path.unlink, missing_ok=True)
            return job

    def job(self, name: str) -> FilmJob | None:
        return self._jobs.get(name)

    def close(self) -> None:
        for job in self._jobs.values():
            job.dropped = True
        self._worker.shutdown()
        if self._jobs:
            self._folder.cleanup()

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="tableref-films-", ignore_cleanup_errors=True)

    def _make(self, job: FilmJob) -> None:
        def progress(done_s: float, whole_s: float) -> None:
            if job.dropped:
                raise InputError("the film is no longer wanted")
            job.done = done_s / whole_s

        progress(0, 1)
        game, order = LoggedGame(self._archive.log(job.order.game)), job.order
        if order.call is None:
            film = Film.of_every_play([game]) if order.every else Film.of_highlights([game])
        elif (entry := game.history.ledger.get(order.call)) and not entry.void:
            film = Film.of_one_play(game, play_of(game.history, entry))
        else:
            raise InputError("That call has been withdrawn.")
        job.warnings = list(film.warnings())
        film.save(job.path, order.upright, progress)
