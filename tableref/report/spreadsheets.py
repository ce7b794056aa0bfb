"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from rules.engine import Json

READ_AS_A_VALUE = re.compile(r"[=+\-@].*|\W*\d[\d\We]*|true|false", re.DOTALL | re.IGNORECASE)
"""A spreadsheet would run `=1+1`, and turn `007` into 7 and `1/2` into a date."""
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads a UTF-8 name as another encoding."""


def csv_lines(columns: Sequence[str], records: Iterable[Json]) -> Iterator[str]:
    """Each string is kept as text, so give a date as a `date`."""
    yield BYTE_ORDER_MARK + _line(columns)
    yield from (_line([_kept_as_text(record.get(column)) for column in columns]) for record in records)


def _line(cells: Sequence[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue()


def _kept_as_text(value: object) -> object:
    misread = isinstance(value, str) and READ_AS_A_VALUE.fullmatch(unicodedata.normalize("NFKC", value).strip())
    return f"'{value}" if misread else value
