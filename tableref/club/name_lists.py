"""Reading a list of players, pasted or as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from common.errors import InputError
from common.text import decode
from tableref.club.roster import MOST_PLAYERS, name_key, tidy_name

DELIMITERS = "\t;,|"
MOST_ROWS_ABOVE_HEADING = 20
MOST_COLUMNS_OFFERED = 30
WHOLE_NAME = re.compile(r"(full|player|member|display)s? ?names?|names?|players?|members?|entrants?|participants?")
FIRST_NAME = re.compile(r"(first|given|fore|christian) ?names?|first")
LAST_NAME = re.compile(r"(last|family|sur) ?names?|last")
LIST_MARK = re.compile(r"^(\d+[.)]|[-*•])\s+|^'(?=[=+\-@\d])")
"""A bullet, a number, or the apostrophe that keeps a name from being read as a formula."""
FOOTER = re.compile(r"(grand )?totals?\b[\W\d]*(players|members|rows)?")
FILLER = " ,;|.-_?`"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Row = tuple[int, list[str]]
"""Its line, and its cells."""


@dataclass(frozen=True)
class NameList:
    columns: tuple[str, ...]
    """Each column's heading, or else its first entry."""
    chosen: tuple[int, ...]
    """Those that make up a name. There are none where that cannot be told."""
    names: tuple[str, ...]
    repeated: tuple[str, ...] = ()


def read_names(data: bytes, chosen: Sequence[int] = ()) -> NameList:
    """`chosen` gives the columns to join, counted from 0, where the headings do not say."""
    rows = _rows(data)
    heading = _heading(rows)
    if heading:
        rows = [row for row in rows if row[0] > heading[0] and row[1] != heading[1]]
    elif len(rows) == 1 and not chosen:
        rows = [(rows[0][0], [cell]) for cell in rows[0][1] if cell]
    if not rows:
        raise InputError("there are no names in the list")
    columns = (heading or max(rows, key=lambda row: len(row[1])))[1]
    if any(not 0 <= column < len(columns) for column in chosen):
        raise InputError(f"the list has only {len(columns)} columns")
    chosen = chosen or (_name_columns(columns) if heading else _only_text_column(rows, len(columns)))
    names: dict[str, str] = {}
    repeated = []
    for name in filter(None, (_name(row, chosen) for row in rows)):
        if name_key(name) in names:
            repeated.append(name)
        names.setdefault(name_key(name), name)
    if chosen and not names:
        raise InputError("there are no names in the list")
    return NameList(tuple(columns[:MOST_COLUMNS_OFFERED]), tuple(chosen), tuple(names.values()), tuple(repeated))


def _rows(data: bytes) -> list[Row]:
    if data.startswith(WORKBOOKS):
        raise InputError("that is a workbook; save it as CSV, or copy its column of names and paste that")
    text = decode(data).text.replace("\x1a", "").rstrip("\0")
    if "\0" in text:
        raise InputError("that file is not text; save the list as CSV")
    stated = re.match(r'"?sep=(.)"?(?=[\r\n])', text)
    text = text[stated.end() :] if stated else text
    readings = [_split(text, delimiter) for delimiter in (stated[1] if stated else DELIMITERS)]
    rows = max(readings, key=lambda rows: sum(len(cells) > 1 for _, cells in rows))
    if len(rows) > MOST_PLAYERS + MOST_ROWS_ABOVE_HEADING:
        raise InputError(f"the list has {len(rows)} rows, and a club may have up to {MOST_PLAYERS} players")
    one_column = (heading := _heading(rows)) and len(heading[1]) == 1
    # Under a heading of one column, a comma is part of the name: `Brown, Ann`.
    return [(line, [", ".join(filter(None, cells))]) for line, cells in rows] if one_column else rows


def _split(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("# ")]


def _heading(rows: Sequence[Row]) -> Row | None:
    """A title may say `Members` too, but fills fewer cells. So may a column of roles, but in more than one row."""
    candidates = [(row, columns) for row in rows[:MOST_ROWS_ABOVE_HEADING] if (columns := _name_columns(row[1]))]
    headings = (
        row
        for row, columns in candidates
        if not any(
            len(other[1]) > 1 and other[1] != row[1] and columns == its and columns != (0,) for other, its in candidates
        )
    )
    return max(headings, key=lambda row: (sum(map(bool, row[1])), "name" in "".join(row[1]).lower()), default=None)


def _name_columns(cells: Sequence[str]) -> tuple[int, ...]:
    headings = [" ".join(re.sub(r"\(.*\)|[\W_]", " ", name_key(cell)).split()) for cell in cells]

    def find(pattern: re.Pattern[str]) -> tuple[int, ...]:
        return tuple(index for index, heading in enumerate(headings) if pattern.fullmatch(heading))

    first, last, whole = find(FIRST_NAME)[:1], find(LAST_NAME)[:1], find(WHOLE_NAME)
    whole = tuple(sorted(whole, key=lambda index: "name" not in headings[index]))[:1]
    if first and last:
        return first + last
    if whole and headings[whole[0]] == "name":
        return first + whole + last
    return whole or first or last


def _only_text_column(rows: Sequence[Row], width: int) -> tuple[int, ...]:
    def holds_text(column: int) -> bool:
        cells = [cells[column] for _, cells in rows if column < len(cells) and cells[column]]
        return 2 * sum(any(map(str.isalpha, cell)) and "@" not in cell for cell in cells) > len(cells)

    text = tuple(filter(holds_text, range(min(width, MOST_COLUMNS_OFFERED))))
    return (0,) if width == 1 else text if len(text) == 1 else ()


def _name(row: Row, columns: Sequence[int]) -> str:
    line, cells = row
    name = LIST_MARK.sub("", " ".join(cells[column] for column in columns if column < len(cells)).strip())
    if not name.strip(FILLER) or FOOTER.fullmatch(name_key(name)):
        return ""
    if "\n" in name and len(name.splitlines()) > 2:
        raise InputError(f"line {line}: a quotation mark is not closed")
    try:
        return tidy_name(name)
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None
