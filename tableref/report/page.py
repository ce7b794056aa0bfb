"""The report as one page that needs no other file, no network and no script."""

from base64 import b64encode
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from common.shapes import Point
from tableref.match.play_by_play import clock_time
from tableref.report.charts import bar_chart
from tableref.report.exports import as_csv
from tableref.report.seasons import Season
from tableref.version import VERSION


def as_page(seasons: Sequence[Season]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda thing: type(thing).__name__,
        "points": _points,
        "clock_time": clock_time,
        "bar_chart": bar_chart,
        "base64": lambda text: b64encode(text.encode(errors="replace")).decode(),
    }
    downloads = {f"{rows}.csv": as_csv(seasons, rows) for rows in ("players", "games", "plays")}
    return environment.get_template("report.html").render(
        seasons=seasons,
        game_count=sum(len(season.results) for season in seasons),
        downloads=downloads,
        version=VERSION,
    )


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
