"""One JSON object as people type it: words in any case and either spelling, and numbers as `6.0` or in quotes."""

import json
import math
import re
from functools import lru_cache
from typing import Any

from common.text import well_formed

MAX_NESTING = 32
SCALARS = frozenset({int, float, bool, type(None)})
EXACT_INTEGERS = 2**53
NUMERAL = re.compile(r"[-+]?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")

AS_WRITTEN = frozenset(
    {"id", "target", "after", "observation", "request", "undoes", "by", "note", "refused", "zone", "text", "label"}
    | {"names", "settings", "recording", "table", "camera", "seen", "choices", "warnings", "written", "file"}
    | {"replaces", "effects", "rests_on", "doubt", "comment"}
)
"""Keys that hold names, free text or the camera's own data. Any other word is read in lower case."""
SPELLINGS = {"color": "colour", "colors": "colours", "colored": "coloured", "offense": "offence", "defense": "defence"}
SPELLINGS |= {"colored_on_the_full": "coloured_on_the_full"}


def parse_object(text: str) -> dict[str, Any]:
    """Raises `ValueError` with the cause."""
    try:
        body = json.loads(text, parse_constant=_refuse_constant, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON ({error.msg.lower().removesuffix(' at')} at column {error.colno})") from None
    except RecursionError:
        raise ValueError(f"nested more than {MAX_NESTING} deep") from None
    if not isinstance(body, dict) or not body:
        raise ValueError('each line must be a JSON object, such as {"type": "tick", "t": 5}')
    typed = "request" not in body and "written" not in body  # In the match's own lines, text is text.
    tidy: dict[str, Any] = _tidy(body, MAX_NESTING, typed)
    return tidy


def _refuse_constant(word: str) -> float:
    raise ValueError(f"{word} is not a number")


def _finite(text: str) -> float:
    return number if math.isfinite(number := float(text)) else _refuse_constant(text[:20])


def _tidy(value: Any, depth_left: int, typed: bool) -> Any:
    if isinstance(value, str):
        value = _word(value)
        value = float(value) if typed and NUMERAL.fullmatch(value) else value
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < EXACT_INTEGERS else value
    if isinstance(value, list):
        return [_tidy(item, _deeper(depth_left), typed) for item in value]
    if not isinstance(value, dict):
        return value
    keyed, depth_left = ((_word(key), item) for key, item in value.items()), _deeper(depth_left)
    return {
        key: _as_written(item, depth_left) if key in AS_WRITTEN else _tidy(item, depth_left, typed)
        for key, item in keyed
    }


def _as_written(value: Any, depth_left: int) -> Any:
    """Most of a camera's log passes through here, and most of that is numbers."""
    if isinstance(value, str):
        return well_formed(value)
    if not isinstance(value, dict | list):
        return value
    left = _deeper(depth_left)
    if isinstance(value, list):
        return [item if type(item) in SCALARS else _as_written(item, left) for item in value]
    return {well_formed(key): it if type(it) in SCALARS else _as_written(it, left) for key, it in value.items()}


def _deeper(depth_left: int) -> int:
    if not depth_left:
        raise ValueError(f"nested more than {MAX_NESTING} deep")
    return depth_left - 1


@lru_cache(maxsize=1024)
def _word(text: str) -> str:
    word = well_formed(text).strip().lower()
    return SPELLINGS.get(word, word)
