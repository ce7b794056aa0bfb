"""The evidence for a logged game: each observation's exhibit, drawn on the frame that it was made from."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calibration.camera.model import Camera
from common.arrays import Image
from common.errors import InputError
from common.shapes import Exhibit
from tableref.evidence.replays import FilmedPlay
from tableref.evidence.stills import draw_evidence, save_picture
from tableref.games.registry import load_vision
from tableref.games.vision import GameVision
from tableref.match.ledger import Entry
from tableref.match.lines import LogError
from tableref.match.match import Match
from tableref.match.recordings import RecordingError
from tableref.pipeline import logged_camera, logged_table
from tableref.setup.catalogue import needs_table
from vision.sources.frame import Frame
from vision.sources.videos import Video
from vision.stabilise.handheld import laid_onto

if TYPE_CHECKING:
    from calibration.table import Table

SAME_FRAME_S = 0.01
LONGEST_FRAME_S = 0.6
"""A table at rest is recorded a few times a second. A longer wait between frames is a hole in the recording."""
NOT_RECORDED = "the recording does not hold this call"


class Exhibits:
    def __init__(self, match: Match, table: "Table[Any] | None" = None) -> None:
        """`table` serves a log that has none of its own."""
        self.match = match
        self.table = logged_table(match.header) or table
        self._reference: Frame | None = None

    @property
    def can_measure(self) -> bool:
        return self.table is not None or not needs_table(self.match.header.game)

    def check_measurable(self) -> None:
        if not self.can_measure:
            raise InputError("this log has no calibration: give `tableref review` its --board or --table")

    @cached_property
    def game_vision(self) -> GameVision[Any]:
        self.check_measurable()
        return load_vision(self.match.header.game, self.table, self.match.referee.settings)

    def nearest(self, video_t: float) -> Entry | None:
        filmed = filter(is_filmed, self.match.history.observations)
        return min(filmed, key=lambda entry: abs(entry.body["frame_t"] - video_t), default=None)

    def camera_at(self, video_t: float) -> Camera | None:
        """As it stood for the nearest observation."""
        nearest = self.nearest(video_t)
        return logged_camera(nearest, self.table) if nearest else self.table.camera if self.table else None

    def reference(self, video: Video, video_t: float) -> Frame | None:
        """The frame that the video was being laid onto by then, if it was hand-held."""
        onto_t = nearest.body.get("steadied_to") if (nearest := self.nearest(video_t)) else None
        if onto_t is not None and (self._reference is None or self._reference.t != onto_t):
            self._reference = video.frame_at(onto_t)
        return None if onto_t is None else self._reference

    def called(self) -> list[Entry]:
        """The observations that became a call, a question or a warning."""
        history = self.match.history
        return [
            entry for entry in history.observations if history.ledger.group(entry.id)[1:] or "warnings" in entry.body
        ]

    def exhibit(self, observation: Entry) -> Exhibit:
        seen = self.match.observation(observation)
        try:
            return self.game_vision.exhibit(seen)
        except (LookupError, ArithmeticError, ValueError) as error:
            raise LogError(f"line {observation.first.number}: this observation's parts do not fit together") from error

    def filmed_play(self, observation: Entry) -> FilmedPlay:
        seen, camera = self.match.observation(observation), logged_camera(observation, self.table)
        began, ended = (self.match.history.video_time(t, observation) for t in (seen.began, seen.t))
        board_mm = self.table.board.size if self.table else None
        return FilmedPlay(self.exhibit(observation), camera, board_mm, min(began, ended), ended, seen.frame_t)

    def as_measured(self, video: Video, frame: Frame) -> Frame:
        """In the pixels that the game was measured in: a hand-held video's frames are held still."""
        onto = self.reference(video, frame.t)
        return frame if onto is None else laid_onto(onto, frame, self.table) or frame

    def picture_from(self, observation: Entry, video: Video) -> Image:
        check_recorded(video, observation.body["frame_t"])
        return self.picture(observation, lambda t: self.as_measured(video, video.frame_at(t)).bgr, video.path.name)

    def picture(self, observation: Entry, image_at: Callable[[float], Image], source: str) -> Image:
        """`image_at` gives the recording's picture at a time of the source."""
        seen = self.match.observation(observation)
        footnote = f"{source}, frame {seen.frame} at {seen.frame_t:.2f} s"
        camera = logged_camera(observation, self.table)
        return draw_evidence(image_at(seen.frame_t), camera, self.exhibit(observation), footnote, image_at)


def is_filmed(observation: Entry) -> bool:
    """One that was typed or edited may not say where it is in the recording."""
    body = {"offset": 0, "steadied_to": 0} | observation.body
    times = (body.get(key) for key in ("t", "frame_t", "offset", "steadied_to"))
    return "seen" in body and all(isinstance(time, int | float) for time in times)


def is_recorded(video: Video, t: float) -> bool:
    """Whether the frame on show at that time really is of that time, and not the last before a crash or a gap."""
    index = video.index_at(t)
    shown, *following = video.times[index : index + 2]
    return abs(t - shown) <= SAME_FRAME_S or any(later - shown <= LONGEST_FRAME_S for later in following)


def check_recorded(video: Video, t: float) -> None:
    if not is_recorded(video, t):
        raise RecordingError(NOT_RECORDED)


def save_evidence(match: Match, stem: str, video: Video, folder: Path) -> list[Path]:
    exhibits, saved = Exhibits(match), []
    for number, entry in enumerate(exhibits.called(), 1):
        picture = exhibits.picture_from(entry, video)
        saved.append(save_picture(picture, folder / f"{stem}-{number:03}-{entry.body['kind']}.jpg"))
    return saved
