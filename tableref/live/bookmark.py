"""Where a live game had got to, beyond what its log says: the time that passed since the last line."""

import contextlib
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from common.errors import InputError
from common.files import write_whole
from tableref.live.choices import Choices
from tableref.live.clock import GameClock
from tableref.match.history import GameHistory
from tableref.match.ledger import CORRECTIONS

FILE = "bookmark.json"
GAP_SECONDS = 5.0
"""The recording goes on this much after the bookmark, which is safely past whatever it holds already."""


class Bookmark(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    source_t: float = 0.0
    game_t: float = 0.0
    lines: int | None = None
    """How long the log was. A later correction has put the clocks back."""
    choices: Choices = Choices()

    @classmethod
    def read(cls, folder: Path) -> "Bookmark":
        """The log alone is enough to go on from, so a damaged bookmark is as none."""
        try:
            return cls.model_validate_json((folder / FILE).read_bytes())
        except (OSError, ValueError):
            return cls()

    def save(self, folder: Path) -> None:
        """Without the camera, whose address may hold a password: a game's folder gets passed around."""
        with contextlib.suppress(InputError):
            write_whole(folder / FILE, self.model_dump_json(exclude={"choices": {"camera"}}).encode())

    def resumption(self, history: GameHistory) -> tuple[float, GameClock]:
        """The source's time from which to go on, and the game's clock. A video goes back to its last call."""
        times = (entry.body for entry in history.observations)
        seen_t = max((max(body["t"] + body.get("offset", 0.0), body["frame_t"]) for body in times), default=0.0)
        since = history.lines[self.lines :] if self.lines is not None else []
        game_t = history.now.t if any(line.body.get("type") in CORRECTIONS for line in since) else self.game_t
        if self.choices.video:
            return seen_t, GameClock(self.source_t - game_t)
        game_t = max(game_t, history.now.t)
        source_t = max(self.source_t, seen_t, game_t) + GAP_SECONDS
        return source_t, GameClock(source_t - game_t)
