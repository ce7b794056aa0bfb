"""A ruling to hand over: one self-contained page and a short clip. The same inputs give the same files."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import cv2
import jinja2
import numpy as np

from calibration.advice import accuracy
from calibration.table_files import table_to_json
from common.arrays import Image
from common.shapes import Exhibit
from tableref.evidence.drawing import WHITE, tag
from tableref.evidence.films import write_film
from tableref.evidence.stills import encode_jpeg, save_picture
from tableref.match.decisions import Decision, decisions
from tableref.match.ledger import Entry
from tableref.match.play_by_play import name_of
from tableref.match.recordings import sha256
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


@dataclass(frozen=True)
class Ruling:
    title: str
    exhibit: Exhibit
    evidence: Image
    source: Path | None
    """None for a camera, which leaves no file."""
    frames: Sequence[Frame]
    """Those measured, the one shown first."""
    table: "Table[Any] | None" = None
    video: Video | None = None
    lead_s: float = LEAD_S
    decisions: Sequence[Decision] = ()
    warnings: Sequence[str] = ()

    def save(self, folder: Path, stem: str) -> list[Path]:
        picture = save_picture(self.evidence, folder / f"{stem}-evidence.jpg")
        page, clip = folder / f"{stem}-ruling.html", self.clip()
        page.write_text(self.page(clip), "utf-8", errors="replace")
        if clip is None:
            return [picture, page]
        page.with_suffix(".mp4").write_bytes(clip)
        return [picture, page, page.with_suffix(".mp4")]

    def page(self, clip: bytes | None) -> str:
        pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True)
        media = {"picture": _base64(encode_jpeg(self.evidence)), "clip": clip and _base64(clip)}
        return pages.get_template("ruling.html").render(ruling=self, facts=list(self._facts()), **media)

    def clip(self) -> bytes | None:
        if self.video is None:
            return None
        with TemporaryDirectory() as folder:
            write_film(Path(folder, "clip.mp4"), self._clip_frames(self.video))
            return Path(folder, "clip.mp4").read_bytes()

    def _facts(self) -> Iterator[tuple[str, str]]:
        if self.source:
            yield "Recording", self.source.name
            yield "SHA-256", sha256(self.source)
        if self.video:
            shown, numbers = self.frames[0], ", ".join(map(str, sorted(frame.index for frame in self.frames)))
            yield "Frames", f"{numbers}, counted from 0. Shown: frame {shown.index}, at {shown.t:.3f} s."
        yield "Calibration", _calibration(self.table) if self.table else "None: measured in the picture alone."
        yield "Version", f"tableref {VERSION}"

    def _clip_frames(self, video: Video) -> Iterator[Frame]:
        end, t = self.frames[0], 0.0
        with suppress(SourceError):
            for frame in video.frames(max(0.0, end.t - self.lead_s)):
                if frame.t > end.t:
                    break
                image, t = _letterboxed(frame.bgr), frame.t
                tag(image, f"{video.path.name}, frame {frame.index}, {frame.t:.2f} s", (0, 0), WHITE, 22)
                yield Frame(image, t)
        held = _letterboxed(self.evidence)
        tag(held, f"Ruling: {self.title}", (CLIP_PX[0] / 2, 40), WHITE, 36)
        yield from (Frame(held, t + step / CLIP_RATE_HZ) for step in range(1, round(HOLD_S * CLIP_RATE_HZ)))


def moment_ruling(moment: Moment) -> Ruling:
    exhibit, source = moment.sighting.exhibit, Path(moment.source)
    file = source if source.is_file() else None
    return Ruling(
        exhibit.title,
        exhibit,
        moment.evidence(),
        file,
        moment.frames,
        moment.table,
        moment.video,
        warnings=moment.warnings,
    )


def call_ruling(review: Review, entry: Entry, seen: Entry) -> Ruling:
    """A logged call as it now stands, with what the camera measured and every decision since."""
    history, video = review.match.history, review.video
    return Ruling(
        name_of(history, entry, entry.body) + (" (withdrawn)" if entry.void and entry.is_event else ""),
        review.exhibits.exhibit(seen),
        review.exhibits.picture_from(seen, video),
        video.path,
        [video.frame_at(seen.body["frame_t"])],
        review.exhibits.table,
        video,
        min(LONGEST_LEAD_S, seen.body["t"] - seen.body["began"] + LEAD_S / 2),
        decisions(history, entry),
        seen.body.get("warnings", ()),
    )


def _calibration(table: "Table[Any]") -> str:
    digest = hashlib.sha256(json.dumps(table_to_json(table), sort_keys=True).encode()).hexdigest()[:16]
    height = f"{table.camera.position_mm[2]:.0f} ± {table.height_sigma_mm:.0f} mm"
    return f"Board {table.design.name}; camera {height} above it; {accuracy(table)}. Fingerprint {digest}."


def _letterboxed(image: Image) -> Image:
    scale = min(CLIP_PX[0] / image.shape[1], CLIP_PX[1] / image.shape[0])
    fitted = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[: CLIP_PX[1], : CLIP_PX[0]]
    canvas = np.zeros((CLIP_PX[1], CLIP_PX[0], 3), np.uint8)
    top, left = (len(canvas) - len(fitted)) // 2, (canvas.shape[1] - fitted.shape[1]) // 2
    canvas[top : top + len(fitted), left : left + fitted.shape[1]] = fitted
    return canvas


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
