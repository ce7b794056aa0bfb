"""What a board file says about each game's surface and pieces. Every length is in millimetres."""

from typing import Annotated, ClassVar, Literal

import pydantic
from pydantic import BaseModel, ConfigDict

MAX_ZONES = 500
MAX_CORNERS = 200

Place = Annotated[float, pydantic.Field(ge=-100_000, le=100_000)]
Length = Annotated[float, pydantic.Field(gt=0, le=10_000)]
Thickness = Annotated[float, pydantic.Field(gt=0, le=150)]
Doubt = Annotated[float, pydantic.Field(ge=0, le=50)]
Yards = Annotated[int, pydantic.Field(ge=-120, le=120)]
Name = Annotated[str, pydantic.Field(max_length=200)]
Point = tuple[Place, Place]
Span = tuple[Place, Place]
Circle = tuple[Place, Place, Place]
Outline = Annotated[tuple[Point, ...], pydantic.Field(min_length=3, max_length=MAX_CORNERS)]
Lane = Literal["run", "kick", "pass"]


class StrictModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class DiscSize(StrictModel):
    diameter: Length
    height: Thickness


class Board(StrictModel):
    sides_alike: ClassVar[bool] = False
    """Whether the game is the same from all four sides, so that the camera's picture decides which is south."""

    format: Literal[1] = 1
    game: str
    size: tuple[Length, Length]
    picture: Name | None = None
    outline_sigma: Doubt = 0.0
    """One standard deviation of where a taught board's lines and outlines lie, against the paint."""
    height_sigma: Doubt = 0.0
    """Likewise of `marker_height`, where nobody has measured that with a ruler."""
    printed_circles: Annotated[tuple[Circle, ...], pydantic.Field(max_length=MAX_ZONES)] = ()
    """The x, y and radius of each mark that the detector took for a piece when the table was empty."""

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


class CrosshairPuck(DiscSize):
    window: Annotated[float, pydantic.Field(ge=0)]
    crosshair: Length
    crosshair_height: Annotated[float, pydantic.Field(ge=0)]


class End(StrictModel):
    name: Literal["red", "blue"]
    edge: Place
    goal: Place
    release: Place
    lanes: dict[Lane, Span]


class Zone(StrictModel):
    id: Name
    end: Literal["red", "blue"]
    lane: Lane
    result: Name
    yards: Yards | None = None
    loss_of_down: bool = False
    punt: Yards | None = None
    field_goal: Yards | None = None
    polygon: Outline | None = None
    circle: Circle | None = None


class PuckFootballBoard(Board):
    puck: CrosshairPuck
    defender: DiscSize
    ends: tuple[End, End]
    zones: Annotated[tuple[Zone, ...], pydantic.Field(max_length=MAX_ZONES)]

    @property
    def marker_height(self) -> float:
        return self.puck.crosshair_height


class Pockets(StrictModel):
    diameter: Length
    centres: tuple[Point, Point, Point, Point]


class Drivelines(StrictModel):
    back: Length
    back_width: Length
    front: Length
    front_width: Length
    red_dot: Length
    blue_dot: Length
    dot_diameter: Length


class PuckPoolBoard(Board):
    sides_alike: ClassVar[bool] = True

    pockets: Pockets
    puck: DiscSize
    striker: DiscSize
    drivelines: Drivelines

    @property
    def holes(self) -> tuple[Circle, ...]:
        return tuple((x, y, self.pockets.diameter / 2) for x, y in self.pockets.centres)

    @property
    def marker_height(self) -> float:
        return self.puck.height


class Field(StrictModel):
    goal_lines: Span
    end_lines: Span
    sidelines: Span


class FigureBase(StrictModel):
    height: Thickness
    outline: Outline


class FigureSize(StrictModel):
    height: Thickness


class MiniFootballBoard(Board):
    field: Field
    base: FigureBase
    figure: FigureSize

    @property
    def marker_height(self) -> float:
        return self.base.height


BOARD_TYPES: dict[str, type[Board]] = {
    "puck-football": PuckFootballBoard,
    "puckpool": PuckPoolBoard,
    "mini-football": MiniFootballBoard,
}
