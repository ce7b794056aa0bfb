"""Text from a file that a person saved, and text made safe to show beside other text."""

import json
import re
import unicodedata
from typing import NamedTuple

FIRST_STRONG_ISOLATE, POP_ISOLATE = "\u2068", "\u2069"
RIGHT_TO_LEFT = frozenset({"R", "AL", "AN"})
"""Unicode's bidirectional classes that can move the digits next to them."""
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_ESCAPE_SEQUENCES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_SURROGATES = re.compile("[\ud800-\udfff]")


class DecodedText(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes) -> DecodedText:
    """UTF-8, UTF-16 or Windows-1252, without its byte order mark. Line ends are left as they are."""
    from bs4.dammit import UnicodeDammit

    read = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252"])
    return DecodedText(read.unicode_markup or "", read.original_encoding or "utf-8")


def well_formed(text: str) -> str:
    """With a replacement character for each half of a surrogate pair, which no file or page can hold."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


def printable(text: str) -> str:
    """One line that cannot restyle a terminal, or turn the text after it round."""
    return _CONTROLS.sub(" ", _DIRECTION_MARKS.sub("", _ESCAPE_SEQUENCES.sub("", well_formed(text)))).strip()


def isolated(text: str) -> str:
    """A name or note to set in a sentence. Hebrew or Arabic is fenced in, so that the scores beside it stay put."""
    text = printable(text)
    if text.isascii() or RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"{FIRST_STRONG_ISOLATE}{text}{POP_ISOLATE}"
