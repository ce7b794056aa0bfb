"""What is under review: a game's log, its recording, or both."""

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from calibration.camera.model import Camera
from common.arrays import Image
from common.errors import InputError
from tableref.analysis.exhibits import Exhibits, check_recorded, is_filmed, is_recorded
from tableref.games.registry import games_played_on
from tableref.match.ledger import Entry
from tableref.match.match import Match
from tableref.match.recordings import RecordingError, find_recording, remember_recording, still_path
from tableref.moments import Moment, rule_on_frames
from tableref.review.stepping import Stepper
from tableref.setup.tables import Setup
from vision.scene.rests import POOL_FRAMES, nearest_first
from vision.sources.frame import Frame
from vision.sources.opening import Source, early_frames, open_source
from vision.sources.videos import Video


class Review:
    """Without a match it is a bare video or picture. Without a recording, calls can still be read and corrected."""

    def __init__(self, match: Match | None, source: Source | None = None) -> None:
        self._match = match
        self._stepper = Stepper(source) if source else None
        self._bytes = source.path.stat().st_size if source else 0

    @property
    def has_match(self) -> bool:
        return self._match is not None

    @property
    def match(self) -> Match:
        if self._match is None:
            raise InputError("this video has not been refereed yet")
        return self._match

    @cached_property
    def exhibits(self) -> Exhibits:
        return Exhibits(self.match)

    @property
    def stepper(self) -> Stepper:
        """Raises `InputError` while the recording is missing. That of a running game is opened again as it grows."""
        if self._stepper is None or not self._stepper.source.path.exists():
            return self._open(self._find(None))
        path = self._stepper.source.path
        return self._stepper if path.stat().st_size == self._bytes else self._open(path)

    @property
    def video(self) -> Video:
        if not isinstance(source := self.stepper.source, Video):
            raise InputError(f"{source.path}: a picture, not a video")
        return source

    def calibrate(self, setup: Setup) -> None:
        """Find the table in the recording, for a log that has none."""
        if self.match.header.game not in games_played_on(setup.board_kind):
            raise InputError(f"that board is for {setup.game}, and this is a game of {self.match.header.game}")
        if self.exhibits.table is None:
            self.exhibits = Exhibits(self.match, setup.table_in(early_frames(self.video), self.video.path))

    def point_to(self, video: Path) -> None:
        """Take the recording from a new place. Any other video is refused."""
        self._open(self._find(video))
        if self.match.path:
            remember_recording(self.match.path, video)

    def entry(self, name: str) -> Entry:
        if name not in self.match.history.ledger:
            raise InputError(f"nothing in this game has the id {name!r}")
        return self.match.history.ledger[name]

    def observation_of(self, entry: Entry) -> Entry | None:
        """Where the camera saw it, and logged enough to show it again."""
        group = self.match.history.ledger.group(entry.observation or "")
        return group[0] if group and is_filmed(group[0]) and self.exhibits.can_measure else None

    def holds(self, observation: Entry) -> bool:
        """Whether there is a recording, and the observation's frame is in it."""
        try:
            return is_recorded(self.video, observation.body["frame_t"])
        except InputError:
            return False

    def evidence(self, observation: Entry) -> Image:
        """From the recording, or else as the live table drew it. Never on another moment's frame."""
        try:
            check_recorded(self.video, observation.body["frame_t"])
        except InputError:
            if (still := self.still(observation)) is None:
                raise
            if (image := cv2.imdecode(np.fromfile(still, np.uint8), cv2.IMREAD_COLOR)) is None:
                raise
            return np.asarray(image, np.uint8)
        return self.exhibits.picture(observation, self.image_at, self.video.path.name)

    def still(self, observation: Entry) -> Path | None:
        path = self.match.path and still_path(self.match.path.parent, observation.id)
        return path if path and path.is_file() and path.stat().st_size else None

    def frame(self, index: int) -> Frame:
        frame, source = self.stepper.frame(index), self.stepper.source
        return self.exhibits.as_measured(source, frame) if self._match and isinstance(source, Video) else frame

    def image_at(self, video_t: float) -> Image:
        return self.frame(self.stepper.index_at(video_t)).bgr

    def camera_at(self, video_t: float) -> Camera | None:
        return self.exhibits.camera_at(video_t) if self._match else None

    def rule_on(self, index: int) -> Moment:
        """Measure a moment afresh, pooling the frames around it in which the pieces lie still."""
        self.exhibits.check_measurable()
        reach, header = POOL_FRAMES // 2, self.match.header
        near = range(max(0, index - reach), min(len(self.stepper.times), index + reach + 1))
        frames = nearest_first([self.frame(other) for other in near or [index]], index)
        return rule_on_frames(
            header.game, self.exhibits.table, frames, header.settings, str(self.video.path), self.video
        )

    def _find(self, pointed: Path | None) -> Path:
        if self._match is None or self._match.path is None:
            raise RecordingError("the recording is not found")
        return find_recording(self._match.header.recording, self._match.path, pointed)

    def _open(self, path: Path) -> Stepper:
        recording = self._match.header.recording if self._match else {}
        self._bytes = path.stat().st_size
        self._stepper = Stepper(open_source(path, recording.get("slowdown"), recording.get("chapters", ())))
        return self._stepper
