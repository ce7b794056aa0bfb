"""Ruling on one moment: a picture, a time in a video, or what a camera shows now."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calibration.advice import blindness
from calibration.camera.model import Camera
from common.arrays import Image
from common.errors import CalibrationError, InputError
from rules.engine import Json
from tableref.evidence.stills import draw_evidence
from tableref.games.registry import load_vision
from tableref.games.vision import StillReading
from tableref.setup.tables import Setup
from vision.scene.rests import frames_around, last_rests, same_rest
from vision.sources.frame import Frame
from vision.sources.opening import early_frames, names_camera, open_source, snapshot
from vision.sources.videos import Video

if TYPE_CHECKING:
    from calibration.table import Table

DIGITS = 3
RESTLESS_STEP_S = 0.5
RESTLESS_TRIES = 6
"""A hand-held video may have no rest at all, so then its last few seconds are tried."""


@dataclass(frozen=True)
class Moment:
    """A sighting, with the frames and the camera that it was measured on."""

    source: str
    frames: Sequence[Frame]
    """The one that was asked for, then those pooled with it."""
    table: "Table[Any] | None"
    camera: Camera | None
    sighting: StillReading
    video: Video | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        blind = None if self.sighting.pieces else blindness(self.frames[0].grey) or "no piece is in view"
        return (*(self.table.warnings if self.table else ()), *self.sighting.warnings, *([blind] if blind else []))

    def to_json(self) -> Json:
        """One line of `call --json`."""
        objects = [asdict(piece) for piece in self.sighting.pieces]
        when = {"t": self.frames[0].t, "frame": self.frames[0].index} if self.video else {}
        line = {"file": self.source, "objects": objects, "call": self.sighting.call, "warnings": self.warnings}
        rounded: Json = _rounded(line | when)
        return rounded

    def evidence(self) -> Image:
        frame = self.frames[0]
        when = f", frame {frame.index} at {frame.t:.2f} s" if self.video else ""
        return draw_evidence(frame.bgr, self.camera, self.sighting.exhibit, Path(self.source).name + when)


def find_table(source: str | Path, setup: Setup) -> tuple["Table[Any]", Frame]:
    """Calibrate from a picture, a video or a camera. Gives the frame that the board was found in, too."""
    frames = [snapshot(str(source))] if names_camera(source) else early_frames(open_source(source))
    table, frame = setup.find(frames, source)
    if table is None:
        raise InputError(f"{setup.board} needs no calibration: use it with --board")
    return table, frame


def rule_on_source(
    source: str | Path,
    setup: Setup,
    at: float | None = None,
    settings: Json | None = None,
    slowdown: float | None = None,
) -> Moment:
    """A video is ruled on at `at` seconds, or by default at its last rest with pieces in view."""
    game, name, moment, failure = setup.game, str(source), None, None
    for frames, video in _candidate_frames(source, at, slowdown):
        try:
            found = rule_on_frames(game, setup.table_in(frames[:1], name), frames, settings or {}, name, video)
        except CalibrationError as error:
            failure = failure or error
            continue
        if found.sighting.pieces:
            return found
        moment = moment or found
    if moment is None:
        raise failure or InputError(f"{name}: there is no frame to rule on")
    return moment


def rule_on_frames(
    game: str,
    table: "Table[Any] | None",
    frames: Sequence[Frame],
    settings: Json,
    source: str,
    video: Video | None = None,
) -> Moment:
    """Measure the first frame, pooled with those of the others in which its pieces lie still.

    If the camera was knocked since the table was made, that is corrected.
    """
    if table:
        from vision.stabilise.mount import Mount

        mount = Mount(table)
        mount.refit(frames[0])
        table = mount.table
        if mount.lost:
            cause = blindness(frames[0].grey) or "it is hidden, or this is another table"
            raise CalibrationError(f"{source}: {table.design.name}: this board is not in the picture: {cause}")
    game_vision = load_vision(game, table, settings)
    sighting = game_vision.look(frames[:1])
    pooled = same_rest(frames, (piece.px for piece in sighting.pieces)) if sighting.pieces else frames[:1]
    if len(pooled) > 1:
        sighting = game_vision.look(pooled)
    return Moment(source, pooled, table, game_vision.tracker.camera, sighting, video)


def _candidate_frames(
    source: str | Path, at: float | None, slowdown: float | None
) -> Iterator[tuple[list[Frame], Video | None]]:
    """The frames of each moment that could be meant, likeliest first, with the video if they are from one."""
    if names_camera(source):
        yield [snapshot(str(source))], None
        return
    opened = open_source(source, slowdown)
    if not isinstance(opened, Video):
        yield [opened.first], None
        return
    for t in _times(opened, at):
        yield frames_around(opened, t), opened


def _times(video: Video, at: float | None) -> list[float]:
    end = video.times[-1]
    if at is None:
        restless = [end - step * RESTLESS_STEP_S for step in range(RESTLESS_TRIES) if step * RESTLESS_STEP_S <= end]
        return last_rests(video.frames()) + restless
    if not 0 <= at <= max(end, video.stated_seconds or 0):
        raise InputError(f"{video.path}: --at {at:g} is outside the video, which lasts {end:.2f} s")
    return [at]


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, DIGITS) if isinstance(value, float) else value
