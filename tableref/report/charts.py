"""Laying out the charts that every game has: bars, and the score over time."""

from collections.abc import Iterator
from itertools import chain, count

from common.shapes import Point
from tableref.games.figures import INK, Area, Bars, Dot, Drawing, Part, Stroke, Words, box
from tableref.match.play_by_play import clock_time
from tableref.report.results import Result

WIDTH = 440
PLOT_HEIGHT = 250
TEXT = 13
BAR = 15
LETTER_WIDTH = 0.62 * TEXT
MOST_GRID_LINES = 6
TIME_STEPS = (1, 5, 15, 30, 60, 120, 300, 600, 1800, 3600)
GRID = "#e6eaee"


def bar_chart(bars: Bars) -> Drawing:
    left = TEXT + LETTER_WIDTH * max(map(len, bars.categories))
    longest = max(max(series.counts) for series in bars.series) or 1
    scale, row = (WIDTH - left - 3 * TEXT) / longest, BAR * len(bars.series) + TEXT
    parts: list[Part] = []
    for index, category in enumerate(bars.categories):
        parts.append(Words((left - TEXT / 2, (index + 0.5) * row), category, TEXT, INK, "end"))
        for place, series in enumerate(bars.series):
            top, end = index * row + TEXT / 2 + place * BAR, left + scale * series.counts[index]
            parts.append(Area(box(left, top + 1, end, top + BAR - 1), series.colour, tip=series.name))
            parts.append(Words((end + TEXT / 2, top + BAR / 2), str(series.counts[index]), TEXT, INK, "start"))
    bottom = row * len(bars.categories)
    if bars.expected is not None:
        x = left + scale * bars.expected
        parts.append(Stroke(((x, 0), (x, bottom)), INK, dashed=True))
    key = tuple((series.name, series.colour) for series in bars.series if len(bars.series) > 1)
    return Drawing(bars.title, ((0, 0), (WIDTH, bottom)), tuple(parts), bars.note, key)


def score_over_time(result: Result) -> list[Drawing]:
    """A log that was typed with no times is charted call by call."""
    if not result.rows:
        return []
    timed = result.rows[-1].t > 0
    moments = [(row.t if timed else number, row) for number, row in enumerate(result.rows, 1)]
    end, highest = moments[-1][0], max(1, *result.opening_scores, *(max(row.scores) for row in result.rows))

    def at(moment: float, score: int) -> Point:
        return moment / end * WIDTH, PLOT_HEIGHT * (1 - score / highest)

    parts = list(_grid(highest))
    for tick in _round_numbers(int(end), TIME_STEPS if timed else ()):
        parts.append(Words((at(tick, 0)[0], PLOT_HEIGHT + 1.3 * TEXT), clock_time(tick) if timed else str(tick), TEXT))
    for index, side in enumerate(result.sides):
        score = result.opening_scores[index]
        line, dots = [at(0, score)], []
        for moment, row in moments:
            if row.scores[index] != score:
                line += [at(moment, score), at(moment, row.scores[index])]
                score = row.scores[index]
                dots.append(Dot(line[-1], 3.5, side.colour, tip=f"{side.label} {score}: {row.call}"))
        parts += [Stroke((*line, at(end, score)), side.colour, 2.5), *dots]
    corners = (-3 * TEXT, -TEXT), (WIDTH + 2 * TEXT, PLOT_HEIGHT + 2.5 * TEXT)
    key = tuple((side.label, side.colour) for side in result.sides)
    return [Drawing("Score over time", corners, tuple(parts), "" if timed else "By the number of the call.", key)]


def _round_numbers(highest: int, preferred_steps: tuple[int, ...] = ()) -> range:
    steps = chain(preferred_steps, (digit * 10**power for power in count() for digit in (1, 2, 5)))
    return range(0, highest + 1, next(step for step in steps if step * MOST_GRID_LINES >= highest))


def _grid(highest: int) -> Iterator[Part]:
    for score in _round_numbers(highest):
        y = PLOT_HEIGHT * (1 - score / highest)
        yield Stroke(((0, y), (WIDTH, y)), GRID)
        yield Words((-TEXT / 2, y), str(score), TEXT, anchor="end")
