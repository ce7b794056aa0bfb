"""A folder of footage with its truth: `stills/SETUP/truth.json`, `clips/NAME.json` and, if needed, `boards/`."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.support.recordings import FIXTURES

SAMPLE = FIXTURES / "footage"


@dataclass(frozen=True)
class Scene:
    """A clip, or one camera's stills."""

    path: Path
    truth: dict
    board: str

    @property
    def game(self):
        return self.truth["game"]

    @property
    def video(self):
        return self.path.with_suffix(".mp4")

    @property
    def empty(self):
        return self.path.with_name("empty.jpg")

    @property
    def camera_height(self):
        return None if self.board == "pocket-afl" else self.truth["camera_height"]

    @property
    def flags(self):
        height = ["--camera-height", self.camera_height] if self.camera_height else []
        return ["--board", self.board, *height, *self.truth.get("args", [])]


@dataclass(frozen=True)
class Footage:
    root: Path

    def stills(self, game):
        return self._scenes(f"stills/{game}-*/truth.json")

    def clips(self, game):
        return self._scenes(f"clips/{game}-*.json")

    def _scenes(self, pattern):
        truths = {path: json.loads(path.read_text("utf-8")) for path in sorted(self.root.glob(pattern))}
        return [Scene(path, truth, self.board(truth["board"])) for path, truth in truths.items()]

    def board(self, name):
        """The `-a` boards are the built-in ones."""
        folder = next((root / name for root in (self.root, FIXTURES) if (root / name / "board.toml").exists()), None)
        return str(folder) if folder else Path(name).name.removesuffix("-a")
