"""What a board file says about each game's surface and pieces. Every length is in millimetres."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Point = tuple[float, float]
Span = tuple[float, float]
Lane = Literal["run", "kick", "pass"]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Disc(Part):
    diameter: float
    height: float


class Board(Part):
    format: Literal[1] = 1
    game: str
    size: tuple[float, float]
    picture: str | None = None


class CrosshairPuck(Disc):
    window: float
    crosshair: float
    crosshair_height: float


class End(Part):
    name: Literal["red", "blue"]
    edge: float
    goal: float
    release: float
    lanes: dict[Lane, Span]


class Zone(Part):
    id: str
    end: Literal["red", "blue"]
    lane: Lane
    result: str
    yards: int | None = None
    loss_of_down: bool = False
    punt: int | None = None
    field_goal: int | None = None
    polygon: tuple[Point, ...] | None = None
    circle: tuple[float, float, float] | None = None


class PuckFootballBoard(Board):
    puck: CrosshairPuck
    defender: Disc
    ends: tuple[End, End]
    zones: tuple[Zone, ...]


class Pockets(Part):
    diameter: float
    centres: tuple[Point, Point, Point, Point]


class Drivelines(Part):
    back: float
    back_width: float
    front: float
    front_width: float
    red_dot: float
    blue_dot: float
    dot_diameter: float


class PuckPoolBoard(Board):
    pockets: Pockets
    puck: Disc
    striker: Disc
    drivelines: Drivelines


class Field(Part):
    goal_lines: Span
    end_lines: Span
    sidelines: Span


class Base(Part):
    height: float
    outline: tuple[Point, ...]


class Figure(Part):
    height: float


class MiniFootballBoard(Board):
    field: Field
    base: Base
    figure: Figure


BOARD_TYPES: dict[str, type[Board]] = {
    "puck-football": PuckFootballBoard,
    "puckpool": PuckPoolBoard,
    "mini-football": MiniFootballBoard,
}
