"""Reading what is printed within a figure, with the optional RapidOCR library, whose models come in its package."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from typing import Any

import cv2
import numpy as np
import shapely

from common.arrays import Image
from vision.teaching.surface import FINEST_PX_PER_MM, Surface

RIM_MM = 3.5
"""Left out all round, since it is the figure's own outline."""
FAINTEST_INK = 18.0
"""In Lab levels."""
LEAST_INK = 0.01
LOWEST_LINE_MM = 2.5
MOST_LINES = 3
LINE_SHAPE = (3, 48, 144)
"""Channels, height and the width to which the reader pads a line. Short lines are read faster so."""
LIKENESS_PX = 24


@dataclass(frozen=True)
class TextReading:
    text: str
    confidence: float
    """From 0 to 1: that of its least certain line."""


def can_read() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


@dataclass(frozen=True, eq=False)
class Lettering:
    """How far each point within an area differs from that area's own colour, from 0 to 1."""

    ink: Image

    @classmethod
    def within(cls, surface: Surface, area: shapely.Geometry) -> "Lettering":
        left, top, right, bottom = shapely.bounds(area)
        xs, ys = (np.arange(low, high + 1, 1 / FINEST_PX_PER_MM) for low, high in ((left, right), (top, bottom)))
        xy = np.stack(np.meshgrid(xs, ys), -1)
        lab = cv2.cvtColor(surface.colours(xy).astype(np.uint8), cv2.COLOR_BGR2Lab).astype(np.float32)
        inside = shapely.contains_xy(shapely.buffer(area, -RIM_MM), xy[..., 0], xy[..., 1])
        if not inside.any():
            return cls(np.zeros(inside.shape, np.float32))
        away = (lab - np.median(lab[inside], 0)) * inside[..., None]
        boldest = np.linalg.norm(away, axis=-1) >= np.quantile(np.linalg.norm(away[inside], axis=-1), 0.96)
        ink_colour = np.median(away[boldest], 0)
        return cls((away @ ink_colour / max(ink_colour @ ink_colour, 4 * FAINTEST_INK**2)).clip(0, 1))

    @property
    def is_blank(self) -> bool:
        return bool((self.ink > 0.5).mean() < LEAST_INK)

    def likeness(self, other: "Lettering", quarter_turns: int) -> float:
        """The correlation of this one's ink with the other's, turned anticlockwise."""
        one, two = self._thumbnail, np.rot90(other._thumbnail, quarter_turns)
        return float((one * two).sum())

    def pooled(self, other: "Lettering", quarter_turns: int) -> "Lettering":
        """With another print of the same, turned anticlockwise. Half the noise is gone, so it can be sharpened."""
        mean = (self.ink + cv2.resize(np.rot90(other.ink, quarter_turns), self.ink.shape[::-1])) / 2
        return Lettering((2 * mean - cv2.GaussianBlur(mean, (0, 0), FINEST_PX_PER_MM)).clip(0, 1))

    def read(self, quarter_turns: int) -> TextReading:
        """Once it is turned anticlockwise. Lines are joined by spaces."""
        lines = [_read_line(line) for line in _lines(np.rot90(self.ink, quarter_turns))]
        return TextReading(" ".join(line.text for line in lines), min((line.confidence for line in lines), default=0.0))

    @cached_property
    def _thumbnail(self) -> Image:
        small = cv2.GaussianBlur(cv2.resize(self.ink, (LIKENESS_PX,) * 2, interpolation=cv2.INTER_AREA), (0, 0), 0.8)
        small -= small.mean()
        return np.asarray(small / max(float(np.linalg.norm(small)), 1e-6))


def _lines(ink: Image) -> list[Image]:
    """Each line of text, dark on light, with a margin."""
    strokes = np.maximum(ink - 0.3, 0)
    amounts = strokes.sum(1)
    if amounts.max(initial=0) < 1:
        return []
    # A thin row within one line, such as the stem of a 1 or a 7, is not blank: the gap between two lines nearly is.
    inked = (strokes.max(1) > 0.25) & (amounts > 0.04 * amounts.max())
    bands = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2)
    lines = []
    for top, bottom in bands[np.diff(bands)[:, 0] >= LOWEST_LINE_MM * FINEST_PX_PER_MM][:MOST_LINES]:
        columns, margin = np.flatnonzero(strokes[top:bottom].max(0) > 0.1), (bottom - top) // 4
        line = ink[max(top - 2, 0) : bottom + 2, max(columns[0] - 3, 0) : columns[-1] + 4]
        lines.append((255 - 255 * np.pad(line, [(margin, margin), (2 * margin, 2 * margin)])).astype(np.uint8))
    return lines


def _read_line(line: Image) -> TextReading:
    result = _reader()(cv2.cvtColor(line, cv2.COLOR_GRAY2BGR), use_det=False, use_cls=False, use_rec=True)
    return TextReading(result.txts[0].strip(), float(result.scores[0])) if result.txts else TextReading("", 0.0)


@cache
def _reader() -> Any:
    # Left alone, ONNX Runtime reports its use over the network.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Rec.rec_img_shape": list(LINE_SHAPE),
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
