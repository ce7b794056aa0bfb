"""Named sets of options: a game's own, and those that a league has saved in its table's folder."""

from pathlib import Path
from typing import Any

from common.errors import InputError
from common.files import write_whole
from common.text import decode
from rules.engine import Json, RuleError
from tableref.games.options import Kind, Option, Preset
from tableref.games.registry import camera_settings, check_settings, load_game, plugin, rule_options

FILE = "presets.json"
MAX_NAME_LENGTH = 60
MAX_PRESETS = 50
MAX_FILE_BYTES = 1_000_000

Saved = dict[str, list[Preset]]
"""By game."""


def presets(game: str, folder: Path) -> tuple[Preset, ...]:
    return (*plugin(game).presets(), *_read(folder).get(game, ()))


def find_preset(game: str, name: str, folder: Path) -> Preset:
    """The game's own presets work even if the league's file is damaged."""
    found = _named(plugin(game).presets(), name) or _named(presets(game, folder), name)
    if found is None:
        names = ", ".join(preset.name for preset in presets(game, folder))
        known = f"its presets are {names}" if names else "save one on the set-up page"
        raise InputError(f"{game} has no preset {name[:MAX_NAME_LENGTH]!r}; {known}")
    try:
        load_game(game).engine.begin(found.options)
        check_settings(game, found.settings)
    except (InputError, RuleError) as error:
        raise InputError(f"{folder / FILE}: the preset {found.name!r}: {error}") from None
    return found


def save_preset(game: str, name: str, options: Json, settings: Json, folder: Path) -> None:
    """It replaces one of the same name. What belongs to a single game, such as a starting position, is left out."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"a preset's name has from 1 to {MAX_NAME_LENGTH} letters")
    if _named(plugin(game).presets(), name):
        raise InputError(f"{name!r} is a built-in preset: choose another name")
    saved = _without(_read(folder), game, name)
    if len(saved[game]) >= MAX_PRESETS:
        raise InputError(f"a game may have up to {MAX_PRESETS} presets: remove one first")
    saved[game].append(Preset(name, "", lasting(rule_options(game), options), lasting(camera_settings(game), settings)))
    _write(saved, folder)


def remove_preset(game: str, name: str, folder: Path) -> None:
    if _named(plugin(game).presets(), name):
        raise InputError(f"{name!r} is built in, and cannot be removed")
    _write(_without(_read(folder), game, name), folder)


def lasting(known: tuple[Option, ...], values: Json) -> Json:
    """The values that hold from game to game, and differ from their defaults."""
    return {
        option.key: values[option.key]
        for option in known
        if option.live and option.kind is not Kind.FILE and option.key != "start"
        if _comparable(values.get(option.key, option.default)) != _comparable(option.default)
    }


def _comparable(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _key(name: str) -> list[str]:
    return name.casefold().replace("-", " ").split()


def _named(among: tuple[Preset, ...], name: str) -> Preset | None:
    return next((preset for preset in among if _key(preset.name) == _key(name)), None)


def _without(saved: Saved, game: str, name: str) -> Saved:
    return saved | {game: [preset for preset in saved.get(game, ()) if _key(preset.name) != _key(name)]}


def _read(folder: Path) -> Saved:
    from pydantic import TypeAdapter, ValidationError

    path = folder / FILE
    if not path.exists():
        return {}
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: too large to be a file of presets")
    try:
        return TypeAdapter(Saved).validate_json(decode(path.read_bytes()).text)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg'].lower()}") from None


def _write(saved: Saved, folder: Path) -> None:
    from pydantic import TypeAdapter

    write_whole(folder / FILE, TypeAdapter(Saved).dump_json(saved, indent=1, exclude_defaults=True))
