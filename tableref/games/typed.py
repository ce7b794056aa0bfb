"""Reading an option's value as a person types it."""

import json
import math
import re
from pathlib import Path
from typing import Any

from common.errors import InputError
from common.typed_json import parse_object
from rules.engine import Json
from tableref.games.options import Kind, Option


def read_option(option: Option, typed: str | bool, name: str) -> Any:
    """`name` is what to call the option in an error."""
    if isinstance(typed, bool):
        return typed
    text = typed.strip()
    match option.kind:
        case Kind.NUMBER:
            return _number(text, name)
        case Kind.POINT if len(words := _words(text)) == 2:
            return [_number(word, name) for word in words]
        case Kind.POINT:
            raise InputError(f"{name} takes a pixel, as in 640,360, not {text!r}")
        case Kind.LIST:
            return [_value(word) for word in _words(text)]
        case Kind.OBJECT:
            return _object(text, name)
        case Kind.FILE:
            return str(Path(text).resolve())
    if (choice := _value(text)) not in option.choices:
        raise InputError(f"{name} is one of {', '.join(map(str, option.choices))}, not {text!r}")
    return choice


def read_pairs(text: str, name: str) -> list[tuple[str, str]]:
    """`a=1,b=2`. A comma that no `key=` follows is part of the value."""
    pairs = [part.partition("=") for part in re.split(r"[,;]\s*(?=[\w.-]+\s*=)", text.strip())]
    if not all(key.strip() and equals for key, equals, _ in pairs):
        raise InputError(f"{name} is typed as key=value,key=value, not {text!r}")
    return [(key.strip(), value.strip()) for key, _, value in pairs]


def _object(text: str, name: str) -> Json:
    try:
        body = json.loads(text) if text.startswith("{") else _nested(read_pairs(text, name))
    except (json.JSONDecodeError, RecursionError, TypeError, AttributeError):
        raise InputError(f"{name} is typed as key=value,key=value or as JSON, not {text[:60]!r}") from None
    try:
        return parse_object(json.dumps(body)) if body else {}
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _nested(pairs: list[tuple[str, str]]) -> Json:
    body: Json = {}
    for path, value in pairs:
        *parents, key = path.replace("-", "_").split(".")
        inner = body
        for parent in parents:
            inner = inner.setdefault(parent, {})
        inner[key] = _value(value)
    return body


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,;()\[\]\"]+", text) if word]


def _value(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except (ValueError, RecursionError):
        return parse_object(json.dumps({"word": text}))["word"]


def _number(text: str, name: str) -> float:
    try:
        number = float(re.sub(r",(?=\d{1,2}$)", ".", text))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name} takes a number, not {text!r}")
    return int(number) if number.is_integer() else number
