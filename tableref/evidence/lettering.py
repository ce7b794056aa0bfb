"""Text on pictures, in any script that this computer has a font for."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from common.arrays import Image
from common.text import FIRST_STRONG_ISOLATE, POP_ISOLATE, printable

Colour = tuple[int, int, int]

BUILT_IN = "sans"
"""OpenCV's own font has Latin, Cyrillic, Hebrew and Arabic. It shapes the letters of any font, one font at a time."""
FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "%WINDIR%/Fonts",
)
SPACE_EM = 0.28
_ISOLATED = re.compile(f"({FIRST_STRONG_ISOLATE}.*?{POP_ISOLATE})")
_useful_fonts = [BUILT_IN]


def write(image: Image, text: str, baseline: tuple[int, int], colour: Colour, size_px: int, bold: bool = False) -> None:
    x, y = baseline
    for run, font in _runs(text):
        if font:
            cv2.putText(image, run, (x, y), colour, _face(font), size_px, _weight(bold))
        x += _run_width(run, font, size_px, bold)


def text_width(text: str, size_px: int, bold: bool = False) -> int:
    return sum(_run_width(run, font, size_px, bold) for run, font in _runs(text))


def wrap(text: str, width_px: int, size_px: int) -> list[str]:
    """An isolated name stays on one row."""
    rows: list[str] = []
    for word in re.findall(rf"(?:{FIRST_STRONG_ISOLATE}.*?{POP_ISOLATE}|\S)+", text):
        if rows and text_width(f"{rows[-1]} {word}", size_px) <= width_px:
            rows[-1] += f" {word}"
        else:
            rows.append(word)
    return rows


def fitting_size(text: str, width_px: int, largest_px: int, bold: bool = False) -> int:
    return max(1, min(largest_px, largest_px * width_px // max(1, text_width(text, largest_px, bold))))


def can_write(text: str) -> bool:
    """Whether there is a font for every letter. One that has none comes out as a question mark."""
    return all(_font_for(letter) for letter in printable(text))


@lru_cache(maxsize=1024)
def _runs(text: str) -> list[tuple[str, str | None]]:
    """From left to right, each with its font, or None for a space. OpenCV knows no isolates, so each is drawn apart."""
    runs: list[tuple[str, str | None]] = []
    for part in _ISOLATED.split(" ".join(text.split())):
        words = unicodedata.normalize("NFC", printable(part))
        runs += [(" ", None)] * part.startswith(" ")
        for font, letters in groupby(words, lambda letter: _font_for(letter) or BUILT_IN):
            run = "".join(letters)
            runs += [(" ", None)] * run.startswith(" ")
            runs += [(run.strip(), font), *[(" ", None)] * run.endswith(" ")] if run.strip() else []
        runs += [(" ", None)] * (part.endswith(" ") and bool(words))
    return runs


def _run_width(run: str, font: str | None, size_px: int, bold: bool) -> int:
    if font is None:
        return round(SPACE_EM * size_px)
    return int(cv2.getTextSize((0, 0), run, (0, 0), _face(font), size_px, _weight(bold))[2])


def _weight(bold: bool) -> int:
    return 650 if bold else 450


@cache
def _font_for(letter: str) -> str | None:
    """A font that has served already is tried first, so that one name's letters share it."""
    if letter.isascii():
        return BUILT_IN
    for font in _useful_fonts:
        if _has(_face(font), letter):
            return font
    for font in _installed_fonts():
        if _has(cv2.FontFace(font), letter):
            _useful_fonts.append(font)
            return font
    return None


def _has(face: cv2.FontFace, letter: str) -> bool:
    """OpenCV draws every letter that a font lacks alike."""
    drawn, missing = np.zeros((2, 32, 64), np.uint8)
    cv2.putText(drawn, letter, (16, 24), (255,), face, 20)
    cv2.putText(missing, "\U0010fffd", (16, 24), (255,), face, 20)
    return not np.array_equal(drawn, missing)


def _installed_fonts() -> Iterator[str]:
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in FONT_FOLDERS)
    files = [
        path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in (".ttf", ".otf", ".ttc")
    ]
    return map(str, sorted(files, key=lambda path: ("sans" not in path.name.lower(), len(path.name), path.name)))


@cache
def _face(font: str) -> cv2.FontFace:
    return cv2.FontFace(font)
