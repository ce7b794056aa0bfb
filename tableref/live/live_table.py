"""An evening at one table: setting up, warming up, and one game after another."""

import os
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from calibration.table import Table
from calibration.table_files import table_to_json
from common.errors import InputError
from rules.engine import Json
from tableref.games.registry import load_referee
from tableref.live.archive import RECORDING, Archive
from tableref.live.bookmark import Bookmark
from tableref.live.choices import Choices
from tableref.live.feeds import Feed
from tableref.live.film_maker import FilmMaker
from tableref.live.home import Home
from tableref.live.live_game import LiveGame, Start
from tableref.live.recording.file import Keep
from tableref.live.rig import open_feed
from tableref.match.header import Header
from tableref.match.match import Match
from tableref.match.recordings import describe_recording, growing_recording
from tableref.pipeline import logged_table
from tableref.setup.catalogue import needs_table

EVENING_WIDE = ("camera", "keep", "budget_gb")
"""The choices that a resumed game takes from this evening, and not from the one on which it began."""


class LiveTable:
    """`choices` and `table` are those of the next game. The one being played takes up a new camera or fit at once."""

    def __init__(self, home: Home, choices: Choices, feed: Feed | None = None) -> None:
        self.home = home
        self.archive = Archive(home.games)
        self.films = FilmMaker(self.archive)
        self.choices = choices
        self.feed = feed or open_feed(choices)
        self.table = home.table(choices)
        self.live_game: LiveGame | None = None
        self.lock = threading.RLock()

    @property
    def sees(self) -> bool:
        """Whether the camera is ready to make calls in the next game."""
        game = self.choices.game
        return bool(game and self.choices.source and (self.table or not needs_table(game)))

    @property
    def ready(self) -> bool:
        return self.sees or bool(self.choices.game and not self.choices.source)

    def current(self) -> LiveGame:
        if (live_game := self.live_game) is None:
            raise InputError("no game has been set up yet")
        return live_game

    def choose(self, **changes: Any) -> None:
        with self.lock:
            before = self.choices
            self._adopt(before.but(**changes))
            self.home.remember(self.choices)
            if self.choices.source != before.source:
                self._rewatch()

    def use_table(self, table: Table[Any] | None) -> None:
        with self.lock:
            self.table = table
            if table:
                self.home.remember_table(self.choices, table)
            if self.live_game and self._suits(self.live_game):
                self._rewatch()

    def propose(self, types: tuple[str, ...]) -> None:
        """From now on the camera only proposes events of these types."""
        with self.lock:
            live_game = self.current()
            live_game.choices = live_game.choices.but(proposed=types)
            if live_game.choices.game == self.choices.game:
                self.choose(proposed=types)

    def warm_up(self) -> None:
        with self.lock:
            self._seat(f"warm-up-{os.urandom(3).hex()}", Match.create(self._header()), Start())

    def start(self, extra: Json | None = None) -> None:
        """`extra` adds keys to the log's header."""
        with self.lock:
            header = replace(self._header(), extra=extra or {})
            self._seat(*self.home.with_room(lambda: self.archive.create(header)), Start())

    def resume(self, game_id: str) -> None:
        with self.lock:
            if self.live_game and self.live_game.id == game_id:
                return
            match = self.archive.match(game_id)
            bookmark, header = Bookmark.read(self.archive.folder(game_id)), match.header
            then = {"game": header.game, "names": header.names, "options": header.options, "settings": header.settings}
            now = self.choices.model_dump(include=set(EVENING_WIDE))
            self._adopt(bookmark.choices.but(**then, **now))
            self.table = self.table or logged_table(header)
            source_t, clock = bookmark.resumption(match.history)
            timed = bool(match.history.game.scoreboard(match.history.state).clocks)
            self._seat(game_id, match, Start(source_t, clock, waiting=timed and not self.choices.video))

    def _adopt(self, choices: Choices) -> None:
        before = self.choices
        if choices.source != before.source:
            self.feed, old = open_feed(choices), self.feed
            old.close()
        if (choices.source, choices.game, choices.board) != (before.source, before.game, before.board):
            self.table = self.home.table(choices)
        self.choices = choices

    def _seat(self, game_id: str, match: Match, start: Start) -> None:
        self.archive.playing = game_id
        live_game = LiveGame(game_id, match, self.choices, self.home, self.archive.recordings_besides(game_id), start)
        if self.live_game:
            self.live_game.close()
        self._watch(live_game)
        self.home.set_current_game(game_id if live_game.counts else "")
        self.live_game = live_game
        if live_game.counts:
            self.choices = self.choices.for_later_games()

    def _suits(self, live_game: LiveGame) -> bool:
        """Whether the table that is set up is the one that this game began on."""
        same = all(getattr(live_game.choices, key) == getattr(self.choices, key) for key in ("game", "board", "video"))
        return same and bool(live_game.match.header.table) == bool(self.table)

    def _watch(self, live_game: LiveGame) -> None:
        live_game.watch(self.feed, self.table, self.sees and self._suits(live_game))

    def _rewatch(self) -> None:
        if self.live_game:
            self._watch(self.live_game)

    def _header(self) -> Header:
        choices, game, live = self.choices, self.choices.chosen_game, not self.choices.video
        if not self.ready:
            raise InputError("the board has not been found yet: finish setting up, or choose the keypad alone")
        options = dict(choices.options)
        if self.sees:
            options = load_referee(game, choices.settings, live).opening_options(options)
        table = table_to_json(self.table) if self.table else {}
        return Header(game, options, choices.settings, choices.names, 0.0, live, self._recording(), table)

    def _recording(self) -> Json:
        if self.choices.video:
            return describe_recording(Path(self.choices.video))
        return growing_recording(RECORDING) if self.sees and self.choices.keep is not Keep.NOTHING else {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self.lock:
            if self.live_game:
                self.live_game.close()
            self.feed.close()
            self.films.close()
            self.archive.close()
