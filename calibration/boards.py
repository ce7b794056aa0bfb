"""What a board file says about each game's surface and pieces. Every length is in millimetres."""

from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

Point = tuple[float, float]
Span = tuple[float, float]
Circle = tuple[float, float, float]
Lane = Literal["run", "kick", "pass"]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Disc(Part):
    diameter: float
    height: float


class Board(Part):
    sides_alike: ClassVar[bool] = False
    """Whether the game is the same from all four sides, so that the camera's picture decides which is south."""

    format: Literal[1] = 1
    game: str
    size: tuple[float, float]
    picture: str | None = None

    @property
    def square(self) -> bool:
        """Whether the sides are as long as each other, as nearly as a tape can tell."""
        return abs(self.size[0] / self.size[1] - 1) < 0.01

    @property
    def holes(self) -> tuple[Circle, ...]:
        """Where the surface is cut away, so that what shows depends on where it is seen from."""
        return ()

    @property
    def marker_height(self) -> float:
        """The height of the feature by which this game's pieces are measured."""
        return 0.0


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
    circle: Circle | None = None


class PuckFootballBoard(Board):
    puck: CrosshairPuck
    defender: Disc
    ends: tuple[End, End]
    zones: tuple[Zone, ...]

    @property
    def marker_height(self) -> float:
        return self.puck.crosshair_height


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
    sides_alike: ClassVar[bool] = True

    pockets: Pockets
    puck: Disc
    striker: Disc
    drivelines: Drivelines

    @property
    def holes(self) -> tuple[Circle, ...]:
        return tuple((x, y, self.pockets.diameter / 2) for x, y in self.pockets.centres)

    @property
    def marker_height(self) -> float:
        return self.puck.height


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

    @property
    def marker_height(self) -> float:
        return self.base.height


BOARD_TYPES: dict[str, type[Board]] = {
    "puck-football": PuckFootballBoard,
    "puckpool": PuckPoolBoard,
    "mini-football": MiniFootballBoard,
}
