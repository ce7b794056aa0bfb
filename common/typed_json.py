"""One JSON object as people type it: words in any case, and in either spelling."""

import json
import math
from typing import Any

MAX_NESTING = 32

AS_WRITTEN = frozenset(
    {"id", "target", "after", "observation", "request", "undoes", "by", "note", "refused", "zone", "text", "label"}
    | {"names", "settings", "recording", "table", "camera", "seen", "choices", "warnings", "written", "file"}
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
    tidy: dict[str, Any] = _tidy(body, MAX_NESTING, fold=True)
    return tidy


def _refuse_constant(word: str) -> float:
    raise ValueError(f"{word} is not a number")


def _finite(text: str) -> float:
    return number if math.isfinite(number := float(text)) else _refuse_constant(text[:20])


def _tidy(value: Any, depth_left: int, fold: bool) -> Any:
    if isinstance(value, str):
        return _word(value) if fold else value
    if not isinstance(value, dict | list):
        return value
    if not depth_left:
        raise ValueError(f"nested more than {MAX_NESTING} deep")
    if isinstance(value, list):
        return [item if isinstance(item, float) else _tidy(item, depth_left - 1, fold) for item in value]
    keyed = ((_word(key) if fold else key, item) for key, item in value.items())
    return {key: _tidy(item, depth_left - 1, fold and key not in AS_WRITTEN) for key, item in keyed}


def _word(text: str) -> str:
    word = text.strip().lower()
    return SPELLINGS.get(word, word)
