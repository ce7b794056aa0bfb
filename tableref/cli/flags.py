"""The flags that several commands share, and those made from the games' own options."""

import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from common.errors import InputError
from rules.engine import Json
from tableref.games.options import Kind, Option, Preset
from tableref.games.registry import GAMES, camera_settings, rule_options
from tableref.games.typed import read_option, read_pairs
from tableref.setup.catalogue import default_folder
from tableref.setup.presets import find_preset
from tableref.setup.tables import Setup, parse_points

Command = TypeVar("Command", bound=Callable[..., Any])

_TAKE_RULES: dict[Callable[..., Any], bool] = {}
"""The commands that take the games' flags, and whether those include the rules' options."""


def _table_flag(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="The table", show_default=False)


Board = Annotated[str | None, _table_flag("--board", "BOARD", "A board folder, or a built-in board: see `board list`.")]
TableFile = Annotated[Path | None, _table_flag("--table", "FILE", "A table file from `calibrate`.")]
CameraHeight = Annotated[float | None, _table_flag("--camera-height", "MM", "From the surface to the lens.")]
Corners = Annotated[
    str | None,
    _table_flag("--corners", "PIXELS", 'If the board is not found: "x,y x,y x,y x,y", clockwise from its top left.'),
]
Pockets = Annotated[str | None, _table_flag("--pockets", "PIXELS", "The same for the centres of the four pockets.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON lines.")]
Names = Annotated[str | None, typer.Option("--names", metavar="SIDE=NAME,...", help="The players: red=Ann,blue=Bo.")]
VideoOffset = Annotated[
    float, typer.Option(metavar="SECONDS", min=0, max=1e6, help="When in the video the game's clock starts.")
]
SlowMotion = Annotated[
    float | None, typer.Option(metavar="TIMES", min=1, max=100, help="For slow motion that the file does not tag.")
]
Port = Annotated[int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="Serve the page on this port.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]


def setup_from(
    board: str | None,
    table: Path | None,
    camera_height: float | None,
    corners: str | None,
    pockets: str | None,
    game: str | None = None,
) -> Setup:
    corners_px = parse_points(corners, "--corners") if corners else None
    pockets_px = parse_points(pockets, "--pockets") if pockets else None
    return Setup(board, table, camera_height, corners_px, pockets_px, game_from(game, "--game") if game else None)


def game_from(typed: str, flag: str) -> str:
    return str(read_option(Option("game", "", Kind.CHOICE, choices=tuple(GAMES)), typed, flag))


def names_from(text: str | None) -> dict[str, str]:
    return {side.lower(): name for side, name in read_pairs(text, "--names")} if text else {}


def with_game_flags(rules: bool = True) -> Callable[[Command], Command]:
    """Give a command `--game`, `--preset`, and a flag for each camera setting and, with `rules`, each rule option.

    They arrive in `**flags`.
    """

    def decorate(command: Command) -> Command:
        _TAKE_RULES[command] = rules
        return command

    return decorate


def with_flags_added(command: Command) -> Command:
    """The command as Typer should see it. This waits until it is run, so that it has every game registered by then."""
    if command in _TAKE_RULES:
        signature = inspect.signature(command)
        own = [it for it in signature.parameters.values() if it.kind is it.POSITIONAL_OR_KEYWORD]
        uses: dict[str, dict[str, Option]] = {}
        for game in GAMES:
            for option in (*(rule_options(game) if _TAKE_RULES[command] else ()), *camera_settings(game)):
                uses.setdefault(option.key, {})[game] = option
        added = [*_game_parameters(), *(_parameter(key, options) for key, options in uses.items())]
        command.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        command.__annotations__ |= {parameter.name: parameter.annotation for parameter in added}
    return command


def game_flags(game: str, flags: dict[str, Any], folder: Path | None = None) -> tuple[Json, Json]:
    """The rule options and the camera settings that were given, over any preset's. A league's are in `folder`."""
    given = {key: value for key, value in flags.items() if value is not None}
    if game_from(given.pop("game", game), "--game") != game:
        raise InputError(f"--game {flags['game']}: this is a game of {game}")
    name = given.pop("preset", None)
    preset = Preset("") if name is None else find_preset(game, name, folder or default_folder())
    options, settings = (dict(_read(known, given)) for known in (rule_options(game), camera_settings(game)))
    if foreign := given.keys() - options.keys() - settings.keys():
        raise InputError(f"{_flag(min(foreign))} is not an option of {game}")
    return preset.options | options, preset.settings | settings


def _game_parameters() -> Iterator[inspect.Parameter]:
    named = {name: ", ".join(preset.name for preset in game.presets()) for name, game in GAMES.items()}
    built_in = "".join(f" **{game}:** {names}." for game, names in named.items() if names)
    for key, text in (
        ("game", f"One of {', '.join(GAMES)}. Default: the board's own."),
        ("preset", f"A named set of options: one that you saved on the set-up page, or a built-in one.{built_in}"),
    ):
        details = typer.Option(_flag(key), metavar="NAME", help=text, rich_help_panel="The game", show_default=False)
        annotation = Annotated[str | None, details]
        yield inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _read(known: tuple[Option, ...], given: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    return ((it.key, read_option(it, given[it.key], _flag(it.key))) for it in known if it.key in given)


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _parameter(key: str, options: dict[str, Option]) -> inspect.Parameter:
    kind = next(iter(options.values())).kind
    texts = {game: _help(option) for game, option in options.items()}
    shared = len(options) > 1
    details = typer.Option(
        f"{_flag(key)}/--no-{_flag(key)[2:]}" if kind is Kind.FLAG else _flag(key),
        help=" ".join(f"**{game}:** {text}" if shared else text for game, text in texts.items()),
        metavar=None if kind is Kind.FLAG else kind.upper(),
        rich_help_panel="Several games" if shared else next(iter(options)),
        show_default=False,
    )
    annotation = Annotated[bool | None, details] if kind is Kind.FLAG else Annotated[str | None, details]
    return inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _help(option: Option) -> str:
    choices = f" One of {', '.join(map(str, option.choices))}." if option.choices else ""
    default = ",".join(option.default) if isinstance(option.default, list | tuple) else option.default
    return f"{option.help.rstrip('.')}.{choices}" + ("" if default is None else f" Default: {default}.")
