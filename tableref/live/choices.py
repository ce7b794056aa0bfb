"""What the players have chosen, which is remembered from one evening to the next."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from calibration.locate.calibrate import check_height
from common.errors import InputError
from rules.engine import Json
from tableref.games.descriptor import Scoreboard
from tableref.games.names import checked_names, side_keys
from tableref.games.registry import camera_settings, check_settings, load_game, load_referee
from tableref.live.recording.file import Keep


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    camera: str | None = None
    """A camera's name or a stream's URL."""
    video: str | None = None
    """A file that is played in the camera's place."""
    game: str | None = None
    board: str | None = None
    """As `--board` takes it. None with a table file, or where the keypad alone keeps the game."""
    camera_height: float | None = None
    names: dict[str, str] = {}
    options: Json = {}
    settings: Json = {}
    proposed: tuple[str, ...] = ()
    """The types of event that the camera only proposes."""
    keep: Keep = Keep.GAME
    budget_gb: Annotated[float, Field(gt=0)] = 10.0
    auto_replay: bool = True
    challenges: Annotated[int, Field(ge=0)] | None = None
    """How many a side may lose in a game."""

    @property
    def source(self) -> str | None:
        return self.video or self.camera

    def but(self, **changes: Any) -> "Choices":
        """Changed, and checked against the rules. What belongs to one game or one camera goes with it."""
        forgotten: Json = {}
        if changes.get("game", self.game) != self.game:
            forgotten |= {"board": None, "names": {}, "options": {}, "settings": {}, "proposed": ()}
        if changes.get("camera", self.camera) not in (self.camera, None) and self.camera:
            forgotten |= {"camera_height": None}
        try:
            choices = Choices.model_validate(self.model_dump() | forgotten | changes)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{first['loc'][0]}: {first['msg'].lower()}") from None
        check_height(choices.camera_height)
        return choices._checked() if choices.game else choices

    def for_later_games(self) -> "Choices":
        """Without a starting position or a first play, which are one game's. A video begins the same way each time."""
        if self.game is None or self.video:
            return self
        once = {option.key for option in camera_settings(self.game) if not option.live}
        options = {key: value for key, value in self.options.items() if key != "start"}
        settings = {key: value for key, value in self.settings.items() if key not in once}
        return self.model_copy(update={"options": options, "settings": settings})

    def opening(self) -> Scoreboard:
        game = load_game(self.chosen_game)
        return game.scoreboard(game.engine.begin(self.options))

    @property
    def chosen_game(self) -> str:
        if self.game is None:
            raise InputError("choose a game first")
        return self.game

    def _checked(self) -> "Choices":
        check_settings(self.chosen_game, self.settings)
        kinds = load_referee(self.chosen_game, self.settings, live=True).calls
        if unknown := set(self.proposed) - kinds.keys():
            raise InputError(f"the camera makes no call of the type {min(unknown)!r}; it makes {', '.join(kinds)}")
        sides = side_keys(self.chosen_game, self.options)
        seated = {side: name for side, name in self.names.items() if side in sides}
        return self.model_copy(update={"names": checked_names(self.chosen_game, self.options, seated)})
