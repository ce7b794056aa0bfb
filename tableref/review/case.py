"""What is under review: a game's log, its recording, or both."""

from functools import cached_property
from pathlib import Path

from calibration.arrays import Image
from calibration.camera import Camera
from calibration.errors import InputError
from tableref.exhibits import Exhibits
from tableref.match.ledger import Entry
from tableref.match.match import Match
from tableref.moments import Moment, rule_on_frames
from tableref.pipeline import logged_camera
from tableref.recordings import RecordingError, find_recording, remember_recording
from tableref.review.stepping import Stepper
from vision.frame import Frame
from vision.rests import POOL_FRAMES, nearest_first
from vision.sources import Source, open_source
from vision.steady import laid_onto
from vision.videos import Video


class Case:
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

    def point_to(self, video: Path) -> None:
        """Take the recording from a new place. Any other video is refused."""
        self._open(self._find(video))
        if self.match.path:
            remember_recording(self.match.path, video)

    def entry(self, name: str) -> Entry:
        if name not in self.match.story.ledger:
            raise InputError(f"nothing in this game has the id {name!r}")
        return self.match.story.ledger[name]

    def observation_of(self, entry: Entry) -> Entry | None:
        """Where the camera saw it, and logged enough to show it again."""
        group = self.match.story.ledger.group(entry.observation or "")
        return group[0] if group and _is_filmed(group[0]) else None

    def video_time(self, entry: Entry, t: float) -> float:
        """When in the recording an entry is best seen. A live game's clock stops and starts against the video's."""
        if seen := self.observation_of(entry):
            return float(seen.body["frame_t"])
        near = [other.body for other in self._filmed() if other.body["t"] <= t][-1:]
        return t + float(near[0].get("offset", 0) if near else self.match.header.video_offset)

    def frame(self, index: int) -> Frame:
        """In the pixels that the game was measured in: a hand-held video's frames are held still."""
        frame, onto = self.stepper.frame(index), self._steadied_to
        return frame if onto is None else laid_onto(onto, frame, self.exhibits.table) or frame

    def image_at(self, video_t: float) -> Image:
        return self.frame(self.stepper.index_at(video_t)).bgr

    def camera_at(self, video_t: float) -> Camera | None:
        """As it stood for the nearest observation."""
        if self._match is None:
            return None
        nearest = min(self._filmed(), key=lambda entry: abs(entry.body["frame_t"] - video_t), default=None)
        table = self.exhibits.table
        return logged_camera(nearest, table) if nearest else table.camera if table else None

    def rule_on(self, index: int) -> Moment:
        """Measure a moment afresh, pooling the frames around it in which the pieces lie still."""
        reach, header = POOL_FRAMES // 2, self.match.header
        near = range(max(0, index - reach), min(len(self.stepper.times), index + reach + 1))
        frames = nearest_first([self.frame(other) for other in near or [index]], index)
        return rule_on_frames(
            header.game, self.exhibits.table, frames, header.settings, str(self.video.path), self.video
        )

    @cached_property
    def _steadied_to(self) -> Frame | None:
        bodies = (entry.body for entry in self._filmed())
        return next((self.video.frame_at(body["steadied_to"]) for body in bodies if "steadied_to" in body), None)

    def _filmed(self) -> list[Entry]:
        return list(filter(_is_filmed, self._match.story.observations)) if self._match else []

    def _find(self, pointed: Path | None) -> Path:
        if self._match is None or self._match.path is None:
            raise RecordingError("the recording is not found")
        return find_recording(self._match.header.recording, self._match.path, pointed)

    def _open(self, path: Path) -> Stepper:
        slowdown = self._match.header.recording.get("slowdown") if self._match else None
        self._bytes = path.stat().st_size
        self._stepper = Stepper(open_source(path, slowdown))
        return self._stepper


def _is_filmed(observation: Entry) -> bool:
    """One that was typed or edited may not say where it is in the recording."""
    body = {"offset": 0, "steadied_to": 0} | observation.body
    times = (body.get(key) for key in ("t", "frame_t", "offset", "steadied_to"))
    return "seen" in body and all(isinstance(time, int | float) for time in times)
