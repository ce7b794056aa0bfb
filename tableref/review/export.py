"""A ruling to hand over: one self-contained page and a short clip. The same inputs give the same files."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import jinja2

from calibration.advice import accuracy
from calibration.table_files import table_to_json
from common.arrays import Image
from common.errors import InputError
from common.files import write_whole
from common.shapes import Exhibit
from tableref.evidence.drawing import WHITE, letterboxed, tag
from tableref.evidence.films import write_film
from tableref.evidence.stills import encode_jpeg, save_picture
from tableref.match.ledger import Entry
from tableref.match.play_by_play import clock_time, score_line
from tableref.match.recordings import sha256
from tableref.match.rulings import PersonsRuling, persons_rulings, standing_call
from tableref.moments import Moment
from tableref.review.review import Review
from tableref.version import VERSION
from vision.sources.frame import Frame, SourceError
from vision.sources.videos import Video

if TYPE_CHECKING:
    from calibration.table import Table

CLIP_PX = (1280, 720)
CLIP_RATE_HZ = 30
LEAD_S, LONGEST_LEAD_S = 2.0, 8.0
HOLD_S = 3.0
"""How long the clip ends on the evidence picture."""
ONLY_A_STILL = "This call is not in a recording. The picture is the one that the table saved at the time."
NO_PICTURE = "The picture of this call is missing: it is not in a recording."


@dataclass(frozen=True)
class RulingExport:
    title: str
    exhibit: Exhibit | None
    """None for a call that was entered by hand."""
    evidence: Image | None
    source: Path | None
    """None for a camera, which leaves no file."""
    frames: Sequence[Frame]
    """Those measured, the one shown first."""
    table: "Table[Any] | None" = None
    video: Video | None = None
    lead_s: float = LEAD_S
    decided: Sequence[PersonsRuling] = ()
    context: str = ""
    """The game and the time."""
    warnings: Sequence[str] = ()

    def save(self, folder: Path, stem: str) -> list[Path]:
        saved = [] if self.evidence is None else [save_picture(self.evidence, folder / f"{stem}-evidence.jpg")]
        page, clip = folder / f"{stem}-ruling.html", self.clip()
        write_whole(page, self.page(clip).encode(errors="replace"))
        if clip is None:
            return [*saved, page]
        write_whole(page.with_suffix(".mp4"), clip)
        return [*saved, page, page.with_suffix(".mp4")]

    def page(self, clip: bytes | None) -> str:
        pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True)
        picture = None if self.evidence is None else _base64(encode_jpeg(self.evidence))
        media = {"picture": picture, "clip": clip and _base64(clip), "clock_time": clock_time}
        return pages.get_template("ruling.html").render(ruling=self, facts=list(self._facts()), **media)

    def clip(self) -> bytes | None:
        if self.video is None or self.evidence is None:
            return None
        with TemporaryDirectory() as folder:
            write_film(Path(folder, "clip.mp4"), self._clip_frames(self.video, self.evidence))
            return Path(folder, "clip.mp4").read_bytes()

    def _facts(self) -> Iterator[tuple[str, str]]:
        if self.source:
            yield "Recording", self.source.name
            yield "SHA-256", sha256(self.source)
        if self.video:
            shown, numbers = self.frames[0], ", ".join(map(str, sorted(frame.index for frame in self.frames)))
            yield "Frames", f"{numbers}, counted from 0. Shown: frame {shown.index}, at {shown.t:.3f} s."
        if self.exhibit:
            yield "Calibration", _calibration(self.table) if self.table else "None: measured in the picture alone."
        yield "Version", f"tableref {VERSION}"

    def _clip_frames(self, video: Video, evidence: Image) -> Iterator[Frame]:
        end, t = self.frames[0], 0.0
        with suppress(SourceError):
            for frame in video.frames(max(0.0, end.t - self.lead_s)):
                if frame.t > end.t:
                    break
                if frame.t < end.t - self.lead_s - LEAD_S:  # The last frame before a hole in the recording.
                    continue
                image, t = letterboxed(frame.bgr, CLIP_PX), frame.t
                tag(image, f"{video.path.name}, frame {frame.index}, {frame.t:.2f} s", (0, 0), WHITE, 22)
                yield Frame(image, t)
        held = letterboxed(evidence, CLIP_PX)
        tag(held, f"Ruling: {self.title}", (CLIP_PX[0] / 2, 40), WHITE, 36)
        yield from (Frame(held, t + step / CLIP_RATE_HZ) for step in range(1, round(HOLD_S * CLIP_RATE_HZ)))


def moment_ruling(moment: Moment) -> RulingExport:
    exhibit, source = moment.sighting.exhibit, Path(moment.source)
    file = source if source.is_file() else None
    return RulingExport(
        exhibit.title,
        exhibit,
        moment.evidence(),
        file,
        moment.frames,
        moment.table,
        moment.video,
        warnings=moment.warnings,
    )


def call_ruling(review: Review, entry: Entry) -> RulingExport:
    """A logged call as it now stands, with every ruling on it and whatever evidence there is."""
    with review.match.lock:
        history, seen = review.match.history, review.observation_of(entry)
        score = score_line(history.game.scoreboard(history.state), history.names)
        context = f"{history.game.title}, at {clock_time(history.time_of(entry))}. The game stands at {score}."
        title, decided = standing_call(history, entry), persons_rulings(history, entry)
    ruling = RulingExport(title, None, None, None, (), decided=decided, context=context)
    if seen is None:
        return replace(ruling, warnings=("The camera did not measure this call.",))
    warnings = tuple(map(history.named, seen.body.get("warnings", ())))
    ruling = replace(ruling, exhibit=review.exhibits.exhibit(seen), table=review.exhibits.table, warnings=warnings)
    if not review.holds(seen):
        try:
            return replace(ruling, evidence=review.evidence(seen), warnings=(*warnings, ONLY_A_STILL))
        except InputError:
            return replace(ruling, warnings=(*warnings, NO_PICTURE))
    return replace(
        ruling,
        evidence=review.evidence(seen),
        source=review.video.path,
        frames=[review.video.frame_at(seen.body["frame_t"])],
        video=review.video,
        lead_s=min(LONGEST_LEAD_S, seen.body["t"] - seen.body["began"] + LEAD_S / 2),
    )


def _calibration(table: "Table[Any]") -> str:
    digest = hashlib.sha256(json.dumps(table_to_json(table), sort_keys=True).encode()).hexdigest()[:16]
    height = f"{table.camera.position_mm[2]:.0f} ± {table.height_sigma_mm:.0f} mm"
    return f"Board {table.design.name}; camera {height} above it; {accuracy(table)}. Fingerprint {digest}."


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
