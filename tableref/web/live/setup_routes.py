"""First run: the camera, the board, the fit and the players."""

import threading
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from calibration.advice import accuracy, picture_advice
from calibration.table import Table
from common.errors import InputError
from common.shapes import Ink, Outline, Point
from rules.engine import Json
from tableref.games.options import Kind, Option
from tableref.games.registry import GAMES, camera_settings, load_game, load_referee, load_vision, rule_options
from tableref.live import rig
from tableref.live.choices import Choices
from tableref.live.live_table import LiveTable
from tableref.live.preview import Previews
from tableref.live.recording.file import Keep
from tableref.setup.catalogue import board_choices, needs_table
from tableref.web.live.views import kinds_view
from tableref.web.orders import Body, Name
from tableref.web.overlay import overlay
from tableref.web.pictures import jpeg
from tableref.web.views import scoreboard_view
from vision.sources.cameras import Connection, find_camera, is_stream, list_cameras

Text = Annotated[str, Field(min_length=1, max_length=2000)]


class Changes(Body):
    """Only the keys that are sent change."""

    camera: Text | None = None
    game: Name | None = None
    board: Text | None = None
    camera_height: float | None = None
    names: dict[str, str] = Field(default_factory=dict)
    options: Json = Field(default_factory=dict)
    settings: Json = Field(default_factory=dict)
    proposed: tuple[Name, ...] = ()
    keep: Keep = Keep.GAME
    budget_gb: Annotated[float, Field(gt=0, le=1e6)] = 1.0


class Fitting(Body):
    points: tuple[Point, Point, Point, Point] | None = None


def routes(live_table: LiveTable) -> APIRouter:
    router = APIRouter()
    one_at_a_time = threading.Lock()  # One USB port cannot carry several cameras at full size.

    @router.get("/cameras")
    def cameras() -> Json:
        return {"cameras": [camera.name for camera in list_cameras()]}

    @router.get("/cameras/preview.jpg")
    def camera_preview(name: str) -> Response:
        if name == live_table.choices.camera and live_table.feed.latest:
            return jpeg(Previews().jpeg(live_table.feed.latest))
        if is_stream(name):
            raise InputError("a stream is previewed by choosing it")
        with one_at_a_time, Connection(name) as camera:
            return jpeg(Previews().jpeg(next(camera.frames())))

    @router.get("/setup")
    def setup() -> Json:
        return _setup_view(live_table)

    @router.patch("/setup")
    def choose(body: Changes) -> Json:
        with live_table.lock:
            live_table.choose(**_checked(live_table, body.model_dump(exclude_unset=True)))
        return _setup_view(live_table)

    @router.post("/setup/fit")
    def fit(body: Fitting | None = None) -> Json:
        """Find the board, from four `points` if they are given."""
        with live_table.lock:
            live_table.use_table(rig.fit(live_table.choices, live_table.feed, body.points if body else None))
        return _setup_view(live_table)

    @router.get("/setup/advice")
    def advice() -> Json:
        """What would improve the picture."""
        image, table = rig.snapshot(live_table.feed), live_table.table
        fits = table is not None and image.shape[1::-1] == tuple(table.camera.size_px)
        return {"advice": picture_advice(image, table if fits else None)}

    return router


def _checked(live_table: LiveTable, changes: Json) -> Json:
    """A page chooses among what is offered, and never names a file on this computer."""
    if "camera" in changes:
        spec = (changes["camera"] or "").strip()
        name = find_camera(spec).name if spec else None
        changes |= {"camera": spec if is_stream(spec) else name, "video": None}
    if board := changes.get("board"):
        boards = {each.board: each for each in board_choices(live_table.home.boards, live_table.choices.board)}
        if board not in boards:
            raise InputError(f"there is no board {board[:60]!r}")
        game = changes.get("game", live_table.choices.game)
        changes["game"] = game if game in boards[board].games else boards[board].game
    if "settings" in changes:
        changes["settings"] = _settings(
            live_table.choices.but(game=changes.get("game", live_table.choices.game)), changes
        )
    return changes


def _settings(choices: Choices, changes: Json) -> Json:
    """Those sent, with any that the command line gave and the page does not offer."""
    offered = {option.key for option in _offered(camera_settings(choices.chosen_game))}
    if unknown := changes["settings"].keys() - offered:
        raise InputError(f"the camera has no setting {min(unknown)[:60]!r}")
    return {key: value for key, value in choices.settings.items() if key not in offered} | dict(changes["settings"])


def _offered(options: tuple[Option, ...]) -> list[Option]:
    return [option for option in options if option.live and option.kind is not Kind.FILE]


def _setup_view(live_table: LiveTable) -> Json:
    choices = live_table.choices
    return {
        "choices": choices.model_dump(exclude={"camera", "video"}) | {"camera": live_table.feed.name or None},
        "games": [
            {"game": name, "title": load_game(name).title, "fitted": needs_table(name), "teach": game.board_kind}
            for name, game in GAMES.items()
        ],
        "boards": [asdict(board) for board in board_choices(live_table.home.boards, choices.board)],
        "points": "pockets" if rig.found_by_pockets(choices.board) else "corners",
        "fit": _fit_view(live_table, live_table.table) if live_table.table else None,
        "form": _form_view(live_table) if choices.game else None,
        "ready": live_table.ready,
        "folder": str(live_table.home.folder),
    }


def _form_view(live_table: LiveTable) -> Json:
    choices, game = live_table.choices, live_table.choices.chosen_game
    return {
        "sides": scoreboard_view(choices.opening(), choices.names)["sides"],
        "options": [asdict(option) for option in _offered(rule_options(game))],
        "settings": [asdict(option) for option in _offered(camera_settings(game))],
        "kinds": kinds_view(load_referee(game, choices.settings, live=True).calls, choices.proposed),
    }


def _fit_view(live_table: LiveTable, table: Table[Any]) -> Json:
    width, depth = table.board.size
    corners = ((0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth))
    points = table.board.pockets.centres if rig.found_by_pockets(live_table.choices.board) else corners
    game_vision = load_vision(live_table.choices.chosen_game, table, live_table.choices.settings)
    return {
        "shapes": overlay([Outline(corners, Ink.FOCUS, closed=True), *game_vision.board_shapes()], table.camera),
        "points": table.camera.project(points).round(1).tolist(),
        "accuracy": str(accuracy(table)),
        "warnings": table.warnings,
    }
