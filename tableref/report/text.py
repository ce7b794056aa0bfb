"""The report for a terminal: its tables, without the charts."""

from collections.abc import Iterator, Sequence

from tableref.games.figures import ReportTable
from tableref.report.seasons import Season


def as_lines(seasons: Sequence[Season]) -> Iterator[str]:
    for season in seasons:
        yield season.game.title
        for result in season.results:
            score = ", ".join(f"{side.label} {side.score}" for side in result.sides)
            yield f"  {result.file}: {score}. {result.verdict}."
        one_game = len(season.results) == 1
        figures = [season.box_score(season.results[0])] if one_game else [season.standings(), season.totals()]
        for figure in (*figures, *season.shared_figures()):
            if isinstance(figure, ReportTable):
                yield from ("", figure.title, *_aligned(figure))
        yield ""


def _aligned(table: ReportTable) -> Iterator[str]:
    rows = [["-" if cell is None else str(cell) for cell in row] for row in (table.columns, *table.rows)]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join(
            ["", label.ljust(first), *(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))]
        )
