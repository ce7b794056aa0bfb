"""The tables and charts of a report, as data."""

from dataclasses import dataclass
from typing import ClassVar

from common.shapes import Point

Cell = str | int | float | None

INK = "#1c2530"
FAINT = "#76828f"
PAPER = "#ffffff"
GRASS = "#e3f1e2"
FOUL = "#d6336c"
MOST_NARROW_COLUMNS = 7


@dataclass(frozen=True)
class ReportTable:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""

    @property
    def wide(self) -> bool:
        return len(self.columns) > MOST_NARROW_COLUMNS


@dataclass(frozen=True)
class ChartSeries:
    name: str
    colour: str
    counts: tuple[int, ...]


@dataclass(frozen=True)
class Bars:
    """A count for each category, in each series."""

    title: str
    categories: tuple[str, ...]
    series: tuple[ChartSeries, ...]
    note: str = ""
    expected: float | None = None
    wide: ClassVar[bool] = False


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    colour: str
    width_px: float = 1.0
    dashed: bool = False
    tip: str = ""
    """Shown when the pointer rests on it."""


@dataclass(frozen=True)
class Area:
    points: tuple[Point, ...]
    fill: str
    edge: str = "none"
    tip: str = ""


@dataclass(frozen=True)
class Dot:
    centre: Point
    radius: float
    fill: str
    edge: str = PAPER
    tip: str = ""


@dataclass(frozen=True)
class Words:
    at: Point
    text: str
    size: float
    colour: str = FAINT
    anchor: str = "middle"


Part = Stroke | Area | Dot | Words


@dataclass(frozen=True)
class Drawing:
    """Parts in any unit of length, with y down."""

    title: str
    corners: tuple[Point, Point]
    parts: tuple[Part, ...]
    note: str = ""
    key: tuple[tuple[str, str], ...] = ()
    """Each colour's meaning, and the colour."""
    wide: bool = False


@dataclass(frozen=True)
class FigureGroup:
    title: str
    drawings: tuple[Drawing, ...]
    note: str = ""
    wide: ClassVar[bool] = True


Figure = ReportTable | Bars | Drawing | FigureGroup


def box(left: float, top: float, right: float, bottom: float) -> tuple[Point, ...]:
    return (left, top), (right, top), (right, bottom), (left, bottom)
