"""The match: the only writer of a game's log. Live play, analysis and review all go through it."""

import os
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from rules.engine import IllegalError, Json, MalformedError, RuleError
from tableref.games.referee import Referee
from tableref.games.registry import check_settings, load_referee
from tableref.match.commands import Command, Enter, Undo
from tableref.match.decisions import latest_decision
from tableref.match.draft import Draft
from tableref.match.header import Header
from tableref.match.history import GameHistory
from tableref.match.journal import Journal
from tableref.match.ledger import CAMERA, CLOCK, CORRECTIONS, MACHINES, Entry
from tableref.match.lines import MAX_HEADER_BYTES, Contents, LineError, LogError, as_read, read_lines
from tableref.match.outcome import Outcome as Outcome
from tableref.match.outcome import difference
from tableref.match.play_by_play import clock_time
from tableref.match.rereading import Rereading, refund_dispute
from tableref.match.verdicts import observation_body, on_game_clock, read_observation, rule
from tableref.version import VERSION
from vision.observation import Observation

PLAYER = "player"
MAX_SIGNATURE_LENGTH = 200
MAX_NOTE_LENGTH = 2000
MOVED_ON = "The game has moved on since you looked."


class StaleError(IllegalError):
    """A command was given by someone who had not seen the newest call or correction."""


class Match:
    """Threads may share one. Hold `lock` to read `history` while another thread may write."""

    def __init__(self, history: GameHistory, journal: Journal | None = None, warnings: Sequence[str] = ()) -> None:
        self.history = history
        self.warnings = tuple(warnings)
        """What was set aside or skipped in opening the log."""
        self.lock = threading.RLock()
        self.listeners: list[Callable[[Outcome], None]] = []
        """Each hears of every change once it is on the disk, under the lock."""
        self._journal = journal
        self._requests = {str(line.body.get("request")) for line in history.lines}

    @classmethod
    def create(cls, header: Header, path: Path | None = None) -> Self:
        """A new game: in a new file, or with no path in memory only."""
        written = {"version": VERSION, "date": datetime.now().astimezone().isoformat(timespec="seconds")}
        body = as_read(replace(header, written=written | header.written).to_json(), MAX_HEADER_BYTES)
        history = GameHistory(replace(header, written=written | header.written, names=body.get("names", {})))
        if path is None:
            return cls(history)
        journal = Journal(path, create=True)
        try:
            journal.append([history.header.to_json()])
        except LogError:
            journal.close()
            path.unlink()
            raise
        return cls(history, journal)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Take over a log, to go on writing it."""
        with ExitStack() as on_failure:
            journal = on_failure.enter_context(closing(Journal(path, create=False)))
            match = cls._of(path, journal.recover(), journal)
            on_failure.pop_all()
        return match

    @classmethod
    def read(cls, path: Path) -> Self:
        """A copy in memory. The file is left alone, and may be one that another match is writing."""
        return cls._of(path, read_lines(path), None)

    @classmethod
    def _of(cls, path: Path, contents: Contents, journal: Journal | None) -> Self:
        first, *rest = contents.lines
        try:
            history = GameHistory(Header.from_json(first.body), rest)
            history.check()
        except RuleError as error:
            raise LogError(f"{path}, line {first.number}: {error}") from None
        except LineError as error:
            raise LogError(f"{path}, {error}") from None
        skipped = (call for call in history.calls if call.refused)
        warnings = [f"{path}, line {call.entry.first.number}: skipped: {call.refused}" for call in skipped]
        if contents.torn:
            warnings.append(f"{path}: its end was cut short, as by a crash, and is set aside")
        return cls(history, journal, warnings)

    @property
    def header(self) -> Header:
        return self.history.header

    @property
    def path(self) -> Path | None:
        return self._journal.path if self._journal else None

    @property
    def set_aside(self) -> Path | None:
        """Where a file that another program put in the log's place has been kept."""
        return self._journal.set_aside if self._journal else None

    @cached_property
    def referee(self) -> Referee[Any]:
        check_settings(self.header.game, self.header.settings, others_allowed=True)
        return load_referee(self.header.game, self.header.settings, self.header.live)

    def observation(self, entry: Entry) -> Observation:
        return read_observation(entry, self.referee)

    def has_done(self, request: str | None) -> bool:
        return request is not None and request in self._requests

    def do(
        self,
        command: Command,
        *,
        by: str = PLAYER,
        note: str = "",
        request: str | None = None,
        seen: int | None = None,
        dry_run: bool = False,
    ) -> Outcome:
        """Carry out a person's command, or raise `RuleError`. A `request` that is sent twice takes effect once.

        `seen` is the revision that the person was looking at. If there is a newer one, they are told of it instead.
        """
        if by in MACHINES:
            raise MalformedError(f"a person cannot sign as {by!r}")
        if max(len(by), len(request or "")) > MAX_SIGNATURE_LENGTH or len(note) > MAX_NOTE_LENGTH:
            raise MalformedError(f"a name may have {MAX_SIGNATURE_LENGTH} letters, and a note {MAX_NOTE_LENGTH}")
        with self.lock:
            history = self.history
            if self.has_done(request):
                return Outcome((), history.state, history.state, repeated=True)
            if seen not in (None, history.revision):
                raise StaleError(f"{MOVED_ON} {latest_decision(history)}".strip())
            draft = Draft(history, request or os.urandom(6).hex(), by, note)
            try:
                self._draft(command, draft)
                asked = {line.body["id"] for line in draft.lines if line.body["type"] in ("amend", "insert")}
                if not isinstance(command, Enter):
                    self._follow_through(draft, undoing=isinstance(command, Undo))
                return self._commit(draft, dry_run, must_fit=asked if command.strict else ())
            except LineError as error:
                raise MalformedError(str(error).partition(": ")[2]) from None

    def _draft(self, command: Command, draft: Draft) -> None:
        try:
            command.write(self.history, draft)
        except IllegalError as error:
            raise IllegalError(self.history.named(error)) from None

    def _follow_through(self, draft: Draft, undoing: bool) -> None:
        if not undoing:
            refund_dispute(self.history, draft)
        Rereading(self.history, draft, lambda: self.referee).write(undoing=undoing)

    def observe(
        self,
        observation: Observation,
        *,
        offset_s: float | None = None,
        proposed: Collection[str] = (),
        extra: Json | None = None,
        doubt: str = "",
        dry_run: bool = False,
    ) -> Outcome:
        """Log what the camera saw, and what the referee makes of it. An event that the rules refuse is kept, flagged.

        The game's clock runs `offset_s` behind the source's: by default the header's `video_offset`. A verdict with an
        event whose type is in `proposed` becomes a question. `extra` adds keys to the observation's line.
        A `doubt`, such as a gap in the pictures, marks its events close and becomes a warning.
        """
        offset_s = self.header.video_offset if offset_s is None else offset_s
        observation = on_game_clock(observation, offset_s)
        with self.lock:
            history, body = self.history, observation_body(observation) | {"offset": offset_s} | (extra or {})
            ruling = rule(self.header.game, self.referee, history.now, observation, proposed, doubt)
            body |= ({"proposed": sorted(proposed)} if proposed else {}) | ({"doubt": doubt} if doubt else {})
            draft = self._camera_draft()
            seen = draft.write(body | ({"warnings": ruling.warnings} if ruling.warnings else {}))
            for line in (*ruling.events, *([ruling.question] if ruling.question else [])):
                draft.write(line | {"observation": seen})
            return self._commit(draft, dry_run)

    def mark_gap(self, began: float, ended: float, *, offset_s: float | None = None) -> Outcome:
        """Ask whether a play was missed between these times of the source, when no pictures came."""
        offset_s = self.header.video_offset if offset_s is None else offset_s
        t = max(0.0, round(began - offset_s, 3))
        text = f"No pictures came for {ended - began:.0f} s from {clock_time(t)}. Was anything played?"
        question = {"type": "question", "t": t, "text": text, "choices": [{"label": "Nothing was played"}]}
        with self.lock:
            draft = self._camera_draft()
            draft.write(question | {"offset": offset_s, "gap": round(ended - began, 3)})
            return self._commit(draft, dry_run=False)

    def tick(self, t: float) -> Outcome:
        """Log that time has passed, as when it runs out with no event to show it."""
        with self.lock:
            draft = self._camera_draft()
            Enter({"type": "tick", "t": max(t, self.history.now.t)}).write(self.history, draft)
            return self._commit(draft, dry_run=False)

    def keep_time(self, event: Json) -> Outcome:
        """Enter a pause, or its end, on the table's own account. No undo stops at it."""
        with self.lock:
            draft = Draft(self.history, f"{CLOCK}-{len(self.history.lines)}", CLOCK, "")
            Enter(event).write(self.history, draft)
            return self._commit(draft, dry_run=False)

    def keep_log(self) -> None:
        """Put the log back at once, if another program has replaced it."""
        with self.lock:
            if self._journal:
                self._journal.keep()

    def save_as(self, path: Path) -> None:
        """Write a copy of the whole log to a new file."""
        with self.lock, closing(Journal(path, create=True)) as journal:
            journal.append([self.header.to_json(), *(line.body for line in self.history.lines)])

    def close(self) -> None:
        if self._journal:
            self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _camera_draft(self) -> Draft:
        """Its request is numbered, not random, so that the same recording always gives the same log."""
        return Draft(self.history, f"{CAMERA}-{len(self.history.lines)}", CAMERA, "")

    def _commit(self, draft: Draft, dry_run: bool, must_fit: Collection[str] = ()) -> Outcome:
        before, known = self.history.state, len(self.history.calls)
        if dry_run or any(line.body["type"] in CORRECTIONS for line in draft.lines):
            history = draft.history()
            outcome = difference(self.history, history, draft.lines)
            asked = {history.ledger[name] for name in must_fit}
            if misfit := next((call for call in outcome.calls if call.refused and call.entry in asked), None):
                raise IllegalError(misfit.refused)
            if dry_run:
                return outcome
            self._save(draft)
            self.history = history
        else:
            self._save(draft)
            for line in draft.lines:
                self.history.append(line)
            outcome = Outcome(tuple(draft.lines), before, self.history.state, tuple(self.history.calls[known:]))
        for listener in tuple(self.listeners):
            listener(outcome)
        return outcome

    def _save(self, draft: Draft) -> None:
        if self._journal:
            *earlier, last = (line.body for line in draft.lines)
            self._journal.append([*(body | {"continued": True} for body in earlier), last])
        self._requests.update(line.body["request"] for line in draft.lines)
