"""The recordings that stand in for a camera, and how a table is set up for each."""

import itertools
import json
from dataclasses import dataclass
from pathlib import Path

import cv2

from benchmarks.footage import Footage
from tableref.analysis.recording import Plan
from tableref.cli.flags import game_flags
from tableref.games.registry import GAMES
from tableref.setup.tables import Setup
from tests.support.live import demo
from vision.sources.frame import Frame
from vision.sources.videos import Video

SIZE_PX = (1920, 1080)
RATE_HZ = 30


@dataclass(frozen=True)
class Recording:
    path: Path
    plan: Plan
    events: list | None
    """Its truth, if it has one, less the declarations, which no camera sees."""

    @classmethod
    def named(cls, name):
        """A game, for its demo, or a video with its truth in a .json beside it."""
        if name in GAMES:
            path, about = demo(name)
            setup = Setup(about["board"], camera_height=about.get("camera_height"), chosen_game=name)
            return cls(path, Plan(setup, about["options"], about["settings"]), None)
        path = Path(name).resolve()
        truth = json.loads(path.with_suffix(".json").read_text("utf-8"))
        board = Footage(path.parents[1]).board(truth["board"])
        words = truth.get("args", [])
        flags = {flag[2:].replace("-", "_"): str(value) for flag, value in zip(words[::2], words[1::2], strict=True)}
        setup = Setup(board, camera_height=truth["camera_height"], chosen_game=truth["game"])
        events = [event for event in truth["events"] if event["type"] != "declare"]
        return cls(path, Plan(setup, *game_flags(truth["game"], flags)), events)

    def frames(self, size_px=SIZE_PX, rate_hz=RATE_HZ):
        """The picture on show at each tick of that rate."""
        index = 0
        for frame, following in itertools.pairwise(Video(self.path).frames()):
            while index / rate_hz < following.t - 1e-4:
                how = cv2.INTER_AREA if size_px < frame.size else cv2.INTER_CUBIC
                yield Frame(cv2.resize(frame.bgr, size_px, interpolation=how), index / rate_hz, index)
                index += 1

    def settings(self, size_px=SIZE_PX):
        """A setting that is a pair of numbers is a pixel, and grows with the picture."""
        scale, given = size_px[0] / Video(self.path).size[0], self.plan.settings.items()
        return {key: [scale * each for each in value] if isinstance(value, list) else value for key, value in given}

    @property
    def flags(self):
        """For `tableref watch`, at 1080p."""
        setup = self.plan.setup
        words = ["--board", setup.board, "--game", setup.game]
        for key, value in ({"camera_height": setup.camera_height} | self.plan.options | self.settings()).items():
            if value is not None:
                words += [f"--{key.replace('_', '-')}", value if isinstance(value, str) else json.dumps(value)]
        return words
