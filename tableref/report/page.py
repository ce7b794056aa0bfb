"""The report as one page that needs no other file, no network and no script."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from common.shapes import Point
from tableref.match.play_by_play import clock_time
from tableref.report.charts import bar_chart
from tableref.report.exports import as_csv
from tableref.report.seasons import Season
from tableref.version import VERSION

PART_BYTES = 1_000_000
"""The room for each of four parts: players' charts, games in full, games in a line, and spreadsheets. With the
standings, a page of any number of games stays under 5 MB."""
MOST_PLAYERS = 500


@dataclass
class Room:
    """What is left of one part's share of the page."""

    left: int

    def fit(self, html: Markup) -> Markup | None:
        """Once something does not fit, there is no room for anything after it."""
        self.left -= len(html.encode(errors="replace"))
        return html if self.left > 0 else None


def as_page(seasons: Sequence[Season]) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.loopcontrols"],
    )
    environment.filters |= {
        "kind": lambda thing: type(thing).__name__,
        "points": _points,
        "clock_time": clock_time,
        "bar_chart": bar_chart,
    }
    return environment.get_template("report.html").generate(
        seasons=seasons,
        game_count=sum(len(season.results) for season in seasons),
        most_players=MOST_PLAYERS // len(seasons),
        room=lambda: Room(PART_BYTES // len(seasons)),
        downloads=dict(_downloads(seasons)),
        version=VERSION,
    )


def _downloads(seasons: Sequence[Season]) -> Iterator[tuple[str, str | None]]:
    """Each spreadsheet in base 64, or None where it is too large for the page."""
    left = PART_BYTES * 3 // 4
    for rows in ("players", "games", "plays"):
        data = _within(as_csv(seasons, rows), left)
        left -= len(data or b"")
        yield rows, None if data is None else b64encode(data).decode()


def _within(lines: Iterable[str], most_bytes: int) -> bytes | None:
    data = bytearray()
    for line in lines:
        data += line.encode(errors="replace")
        if len(data) > most_bytes:
            return None
    return bytes(data)


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
