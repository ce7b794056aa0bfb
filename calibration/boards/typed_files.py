"""Reading board and table files as people save and type them, within stated limits."""

import difflib
import json
import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from common.errors import BoardError
from common.text import decode

MAX_NESTING = 8
WORDS = frozenset({"game", "end", "name", "lane", "result"})
"""Keys whose values are words of the format, in any letter case. Others, such as a zone's id, stay as written."""
SPELLINGS = {
    "color": "colour",
    "center": "centre",
    "centers": "centres",
    "center_px": "centre_px",
    "side_lines": "sidelines",
}
WORD_PROCESSOR = str.maketrans(dict(zip("\u201c\u201d\u2018\u2019\u2212\u2013\u00a0", "\"\"''-- ", strict=True)))
TRUTH_VALUE = re.compile(r"(?<==)[ \t]*(true|false)(?=[ \t]*(?:[#,}]|$))", re.IGNORECASE | re.MULTILINE)
DEEP_DOTTED_KEY = re.compile(rf"""(?:\.[ \t]*[\w"'-]++[ \t]*){{{4 * MAX_NESTING}}}""")

Keys = dict[str, Any]


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if not path.is_file():
            raise BoardError(f"{path}: {'not an ordinary file' if path.exists() else 'no such file'}")
        if path.stat().st_size > limit:
            raise BoardError(f"{path}: over the limit of {limit / 10**6:g} MB")
        return path.read_bytes()
    except OSError as error:
        raise BoardError(f"{path}: {error.strerror}") from None


def read_text(path: Path, limit: int) -> str:
    return as_text(read_bytes(path, limit), path)


def as_text(data: bytes, where: object) -> str:
    text = decode(data).text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise BoardError(f"{where}: the file is empty")
    return text


def parse_toml(text: str, where: object) -> Keys:
    if DEEP_DOTTED_KEY.search(text):
        raise _too_deep(where)
    try:
        return _parsed(tomllib.loads, text)
    except RecursionError:
        raise _too_deep(where) from None
    except ValueError as error:
        place = re.fullmatch(r"(.*) \(at (line \d+), column \d+\)", str(error))
        raise BoardError(f"{where}, {place[2]}: {place[1].lower()}" if place else f"{where}: {error}") from None


def parse_json(text: str, where: object) -> Keys:
    try:
        return _parsed(json.loads, text)
    except RecursionError:
        raise _too_deep(where) from None
    except json.JSONDecodeError as error:
        raise BoardError(f"{where}, line {error.lineno}: not JSON, so not a table file ({error.msg.lower()})") from None
    except ValueError:
        raise BoardError(f"{where}: a number is too long") from None


def _parsed(parse: Callable[[str], Keys], text: str) -> Keys:
    """As it stands if that parses; otherwise with a word processor's quotes and a spreadsheet's TRUE put right."""
    try:
        return parse(text)
    except ValueError:
        return parse(TRUTH_VALUE.sub(lambda word: word[0].lower(), text.translate(WORD_PROCESSOR)))


def tidy(value: Any, where: object, words: frozenset[str] = WORDS, depth: int = 0) -> Any:
    """With keys, and the values of `words`, in lower case and in the format's own spelling."""
    if not isinstance(value, dict | list | tuple):
        return value
    if depth >= MAX_NESTING:
        raise _too_deep(where)
    if not isinstance(value, dict):
        return [tidy(item, where, words, depth + 1) for item in value]
    tidied = {}
    for written, item in value.items():
        key = _word(str(written), "_")
        if key in tidied:
            raise BoardError(f"{where}: {key[:40]!r} is given twice")
        if key == "format" and item == "1":
            item = 1
        is_word = key in words and isinstance(item, str)
        tidied[key] = _word(item, "-") if is_word else tidy(item, where, words, depth + 1)
    return tidied


def _word(text: str, joiner: str) -> str:
    word = re.sub(r"[\s_-]+", joiner, text.strip().lower())
    return SPELLINGS.get(word, word)


def _too_deep(where: object) -> BoardError:
    return BoardError(f"{where}: nested more than {MAX_NESTING} deep")


def nearest(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown word."""
    known = list(known)
    close = difflib.get_close_matches(word[:40], known, 1, 0.5)
    return f"did you mean {close[0]!r}?" if close else f"the known ones are {', '.join(known)}"


def complaints(error: ValidationError, model: type[BaseModel]) -> list[str]:
    """Each of pydantic's findings in plain words, unknown keys first: a misspelt key also shows as a missing one."""
    findings = sorted(error.errors(), key=lambda finding: finding["type"] != "extra_forbidden")
    return [_complaint(finding, model) for finding in findings]


def _complaint(finding: ErrorDetails, model: type[BaseModel]) -> str:
    path, kind = finding["loc"], finding["type"]
    if kind == "extra_forbidden":
        key, within = str(path[-1]), f" in {_place(path[:-1])}" if path[:-1] else ""
        return f"unknown key {key[:40]!r}{within}; {nearest(key, _model_at(model, path[:-1]).model_fields)}"
    if kind == "missing":
        return f"{_place(path)} is missing"
    wanted = finding["msg"].removeprefix("Value error, ").replace("Tuple", "Input").replace("tuple", "list")
    wanted = wanted.removeprefix("Input ").replace(" after validation", "").split(", unable")[0]
    given = f", not {str(finding['input'])[:40]!r}" if isinstance(finding["input"], str | int | float) else ""
    return f"{_place(path) or 'the file'} {wanted}{given}"


def _place(path: tuple[int | str, ...]) -> str:
    """Such as zones[3].polygon, counting from one as people do."""
    steps = (
        f"[{step + 1}]" if isinstance(step, int) else "." + repr(step[:40])[1:-1] for step in path if step != "[key]"
    )
    return "".join(steps).removeprefix(".")


def _model_at(model: type[BaseModel], path: tuple[int | str, ...]) -> type[BaseModel]:
    for step in path:
        if isinstance(step, str):
            annotation = model.model_fields[step].annotation
            options = (annotation, *get_args(annotation))
            model = next(each for each in options if isinstance(each, type) and issubclass(each, BaseModel))
    return model
