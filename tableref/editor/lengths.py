"""Lengths as people type them: `137 cm`, `1,37 m`, `53 15/16"`, `4 ft 6 in`."""

import re
import unicodedata
from typing import Literal

from common.errors import InputError

Unit = Literal["mm", "cm", "in"]

MM_IN = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
DIGITS = {"mm": 1, "cm": 2, "in": 3}
UNIT_WORDS = {
    "mm": "mm|millimet(?:re|er)s?",
    "cm": "cm|centimet(?:re|er)s?",
    "m": "m|met(?:re|er)s?",
    "in": "in|ins|inch|inches|\"|''|\u201d|\u2033",
    "ft": "ft|foot|feet|'|\u2019|\u2032",
}
AMOUNT = re.compile(r"(?:(\d*[.,]\d+|\d+\.?)(?![\d/])[ -]*)?(?:(\d+)/([1-9]\d*))? *([^\d ]*?)\.?(?: +|$|(?=\d))")
THOUSANDS = re.compile(r"(?<=\d)(?: (?=\d{3}(?![\d/]))|,(?=\d{3}\.\d)|\.(?=\d{3},\d))")
LONGEST_TEXT = 40


def read_length(text: str, unit: Unit, what: str) -> float:
    """In millimetres. A bare number is in `unit`, and a comma is a decimal point."""
    plain = THOUSANDS.sub("", " ".join("".join(map(_spelt_out, text[: LONGEST_TEXT + 1].lower())).split()))
    terms = [term for term in AMOUNT.finditer(plain) if term[0]]
    units = [_unit(term[4]) if term[4] else unit for term in terms]
    if units[:1] == ["ft"] and len(terms) == 2 and not terms[1][4]:
        units[1] = "in"
    whole = len(text) <= LONGEST_TEXT and "".join(term[0] for term in terms) == plain
    if not (whole and all(term[1] or term[2] for term in terms) and all(units)) or not (
        len(terms) == 1 or units == ["ft", "in"]
    ):
        cause = f"{text[:LONGEST_TEXT]!r} is not a length" if plain else "type a length"
        raise InputError(f"{what}: {cause}, such as 1220 mm, 121,9 cm or 48 in")
    return sum(_amount(term) * MM_IN[its] for term, its in zip(terms, units, strict=True))


def written(mm: float, unit: Unit) -> str:
    return f"{round(mm / MM_IN[unit], DIGITS[unit]):g} {unit}"


def _spelt_out(character: str) -> str:
    """A half is ` 1/2`."""
    fraction = unicodedata.decomposition(character).startswith("<fraction>")
    return " " + unicodedata.normalize("NFKC", character).replace("\u2044", "/") if fraction else character


def _unit(word: str) -> str:
    return next((unit for unit, words in UNIT_WORDS.items() if re.fullmatch(words, word)), "")


def _amount(term: re.Match[str]) -> float:
    return float((term[1] or "0").replace(",", ".")) + int(term[2] or 0) / int(term[3] or 1)
