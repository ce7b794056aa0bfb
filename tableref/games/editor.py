"""What a game tells the editor: the parts of its board, and how each is changed. The page shows them as they come."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from calibration.boards.check import mistakes
from calibration.boards.files import read_board
from calibration.boards.mistakes import Mistake
from calibration.boards.models import Board, DiscSize
from common.arrays import Floats, Image
from common.shapes import Circle, Ink, Outline, Point, Shape
from tableref.games.options import Option
from vision.teaching.corners import guess_corners
from vision.teaching.piece_views import PieceView
from vision.teaching.silhouettes import find_rim
from vision.teaching.surface import Surface

B = TypeVar("B", bound=Board)
Changes = dict[str, Any]
"""New values for a board file's keys, by paths such as `ends.0.goal`."""


@dataclass(frozen=True)
class Hint:
    """What was learned of a part while it was proposed, which no board file holds."""

    doubt: str = ""
    """Why the user should look at it."""
    quarter_turns: int = 0
    """Anticlockwise, to bring its lettering upright."""
    twin: str | None = None
    """The key of the part that looks the same at the other end."""


@dataclass(frozen=True)
class Edit:
    changes: Changes
    note: str = ""
    select: str | None = None
    """The key of the part to go on with."""
    hints: Mapping[str, Hint] = field(default_factory=dict)
    """By the key of each part whose hint changes."""


@dataclass(frozen=True)
class Measure:
    """A length that may be typed."""

    label: str
    mm: float
    put: Callable[[float], Changes]
    help: str = ""


@dataclass(frozen=True)
class Grip:
    """A point that may be dragged."""

    at: Point
    put: Callable[[Point], Changes]


@dataclass(frozen=True)
class EditKey:
    """A key. `make` takes the values of its inputs."""

    label: str
    group: str
    make: Callable[[Mapping[str, Any]], Edit]
    chosen: bool = False
    inputs: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Card:
    """A close view of what is printed on a part, beside the value that it was read or typed as."""

    box: tuple[float, float, float, float]
    """Left, top, right and bottom."""
    hint: Hint
    text: str
    meaning: str
    put: Callable[[str], Edit]


@dataclass(frozen=True)
class BoardPart:
    key: str
    label: str
    shapes: Sequence[Shape]
    grips: Sequence[Grip] = ()
    measures: Sequence[Measure] = ()
    choices: Sequence[EditKey] = ()
    help: str = ""
    card: Card | None = None


@dataclass(frozen=True)
class Sheet:
    """One step of marking the surface. With `tap`, parts are made by tapping the picture, and are not listed."""

    title: str
    question: str
    help: str
    parts: Sequence[BoardPart]
    choices: Sequence[EditKey] = ()
    tap: Callable[[Point], Edit] | None = None
    card_help: str = ""


@dataclass(frozen=True)
class Sizing:
    changes: Changes
    centre: Point
    """In the piece's view."""
    angle_deg: float = 0.0
    note: str = ""


@dataclass(frozen=True)
class PieceKind:
    key: str
    label: str
    height_mm: float
    measures: Sequence[Measure]
    shapes: Sequence[Shape]
    """About its own centre, facing +x."""
    size: Callable[[PieceView], Sizing]
    help: str = ""


@dataclass(frozen=True)
class PaperInsert:
    """A paper disc with a crosshair, to cut out and put on a piece."""

    diameter_mm: float
    crosshair_mm: float
    use: str


class Editor(ABC, Generic[B]):
    corner_help = ""
    length_help = "Of the surface's longer side."
    pieces_help = "Put the pieces on the table, apart."
    unmeasured_height_mm = 1.0
    """One standard deviation of how far another set's pieces are from the built-in ones' height."""
    least_aspect = 1.0
    """The length over the width of the squattest table on which the game is played."""

    def __init__(self, board: B, surface: Surface, hints: Mapping[str, Hint] | None = None) -> None:
        self.board, self.surface, self.hints = board, surface, hints or {}

    @classmethod
    def corners(cls, bgr: Image) -> Floats:
        """Where in a photo the surface seems to be."""
        return guess_corners(bgr, cls.least_aspect)

    @classmethod
    def slips(cls, surface: Surface) -> Floats | None:
        """What the paint tells of where the sides are, as `straighten` takes it."""
        return None

    @abstractmethod
    def proposal(self) -> Edit:
        """What the surface shows. The board is still the built-in one, but for its size."""

    @abstractmethod
    def sheets(self) -> Sequence[Sheet]: ...

    @abstractmethod
    def pieces(self) -> Sequence[PieceKind]:
        """If there are two kinds, a game has one of the first, which is the wider, and several of the last."""

    def problems(self) -> list[Mistake]:
        return mistakes(self.board)

    def insert(self) -> PaperInsert | None:
        return None

    def shapes(self) -> list[Shape]:
        return [shape for sheet in self.sheets() for each in sheet.parts for shape in each.shapes]

    def line(
        self, key: str, label: str, axis: int, at_mm: float, *paths: str, span: Point | None = None, help: str = ""
    ) -> BoardPart:
        """A straight line at that x (axis 0) or y, across a span of the other. Moving it sets each path."""
        low, high = span or (0, self.board.size[1 - axis])
        start, middle, end = (((at_mm, along), (along, at_mm))[axis] for along in (low, (low + high) / 2, high))
        measure = length(("From the left edge", "From the top edge")[axis], at_mm, *paths)
        grip = Grip(middle, lambda to: measure.put(to[axis]))
        return BoardPart(key, label, [Outline((start, end), Ink.LINE)], [grip], [measure], help=help)


def length(label: str, mm: float, *paths: str, help: str = "") -> Measure:
    return Measure(label, mm, lambda typed: dict.fromkeys(paths, typed), help)


def disc_piece(key: str, label: str, disc: DiscSize, marker: bool = False) -> PieceKind:
    """A plain round piece, whose `diameter` and `height` are under that key. The `marker` is the one that is called."""

    def size(view: PieceView) -> Sizing:
        rim = find_rim(view)
        return Sizing({f"{key}.diameter": 2 * rim.radius}, rim.centre)

    height = Measure("Height", disc.height, lambda mm: {f"{key}.height": mm} | ({"height_sigma": 0} if marker else {}))
    measures = [length("Diameter", disc.diameter, f"{key}.diameter"), height]
    return PieceKind(key, label, disc.height, measures, [Circle((0, 0), disc.diameter / 2, Ink.FOCUS)], size)


def changed(board: B, changes: Changes) -> B:
    keys = board.model_dump(mode="json")
    for path, value in changes.items():
        *parents, last = (int(step) if step.isdecimal() else step for step in path.split("."))
        place: Any = keys
        for parent in parents:
            place = place[parent]
        place[last] = _rounded(value)
    return cast(B, read_board(keys, "That will not do"))


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(float(value), 2) if isinstance(value, float) else value
