"""The table: points, and the stated tie-breaks in their order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from tableref.club.competition import ALL_PLAY_ALL, Fixture, Presence, TieBreak
from tableref.club.outcomes import Outcomes, ResultDecision

SEEDING = "seeding"
"""What parts those who are level on everything."""


@dataclass(slots=True)
class Standing:
    entrant: str
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0
    """Each is counted among the wins too."""
    points: int = 0
    games_won: int = 0
    games_lost: int = 0
    scored: int = 0
    conceded: int = 0
    placed_by: str | None = None
    """The tie-break that set this place, where others have the same points."""
    tie_breaks: dict[str, float] = field(default_factory=dict)
    """The value of each one that was needed."""
    meetings: list[tuple[str, int, float]] = field(default_factory=list)
    """Each opponent, the points taken from them, and the share of the match: 1, a half or 0."""

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost


def standings(outcomes: Outcomes, entrants: Sequence[str], fixtures: Sequence[Fixture]) -> list[Standing]:
    """Best first. The entrants come in the order of their seeding."""
    struck = _struck_out(outcomes, fixtures)
    rows = {entrant: Standing(entrant) for entrant in entrants if entrant not in struck}
    _tally(outcomes, rows, (fixture for fixture in fixtures if fixture.home in rows and fixture.away not in struck))
    by_points = groupby(sorted(rows.values(), key=lambda row: -row.points), lambda row: row.points)
    tie_breaks = outcomes.competition.rules.stated_tie_breaks
    return [row for _, level in by_points for row in _parted(list(level), tie_breaks, rows)]


def _tally(outcomes: Outcomes, rows: dict[str, Standing], fixtures: Iterable[Fixture]) -> None:
    rules = outcomes.competition.rules
    win, draw, loss = rules.win_points, rules.draw_points, rules.loss_points
    for fixture in fixtures:
        outcome = outcomes(fixture)
        if outcome.decision is ResultDecision.OPEN:
            continue
        if fixture.away is None:
            if not fixture.knockout:
                row = rows[fixture.home]
                row.won, row.byes, row.points = row.won + 1, row.byes + 1, row.points + win
            continue
        played = outcome.decision is ResultDecision.PLAYED
        for own, row, opponent in ((0, rows[fixture.home], fixture.away), (1, rows[fixture.away], fixture.home)):
            if outcome.winner == row.entrant:
                row.won += 1
                points, share = win, 1.0
            elif outcome.winner is None and played:
                row.drawn += 1
                points, share = draw, 0.5
            else:
                row.lost += 1
                points, share = loss if played else 0, 0.0
            row.points += points
            row.meetings.append((opponent, points, share))
            row.games_won += outcome.wins[own]
            row.games_lost += outcome.wins[1 - own]
            row.scored += outcome.scores[own]
            row.conceded += outcome.scores[1 - own]


def _struck_out(outcomes: Outcomes, fixtures: Sequence[Fixture]) -> set[str]:
    """Those who withdrew with under half of their matches played, where the rules take them out of the table."""
    competition = outcomes.competition
    gone = set(competition.having(Presence.WITHDRAWN))
    if not gone or competition.rules.withdrawals != "strike-out" or competition.rules.format not in ALL_PLAY_ALL:
        return set()
    ahead: Counter[str] = Counter()
    for fixture in fixtures:
        for entrant in gone.intersection(fixture.pair):
            outcome = outcomes(fixture)
            ahead[entrant] += 1 if outcome.decision is ResultDecision.PLAYED or fixture.forfeit else -1
    return {entrant for entrant in gone if ahead[entrant] < 0}


def _parted(level: list[Standing], tie_breaks: Sequence[TieBreak], rows: dict[str, Standing]) -> list[Standing]:
    if len(level) == 1:
        return level
    if not tie_breaks:
        for row in level:
            row.placed_by = SEEDING
        return level
    tie_break, rivals = tie_breaks[0], {row.entrant for row in level}
    for row in level:
        row.placed_by, row.tie_breaks[tie_break] = tie_break, _value(tie_break, row, rivals, rows)
    ranked = groupby(sorted(level, key=lambda row: -row.tie_breaks[tie_break]), lambda row: row.tie_breaks[tie_break])
    return [row for _, still_level in ranked for row in _parted(list(still_level), tie_breaks[1:], rows)]


def _value(tie_break: TieBreak, row: Standing, rivals: set[str], rows: dict[str, Standing]) -> float:
    match tie_break:
        case TieBreak.HEAD_TO_HEAD:
            return sum(points for opponent, points, _ in row.meetings if opponent in rivals)
        case TieBreak.WINS:
            return row.won
        case TieBreak.GAME_DIFFERENCE:
            return row.games_won - row.games_lost
        case TieBreak.SCORE_DIFFERENCE:
            return row.scored - row.conceded
        case TieBreak.SCORED:
            return row.scored
        case TieBreak.BUCHHOLZ:
            return sum(rows[opponent].points for opponent, _, _ in row.meetings)
        case TieBreak.SONNEBORN_BERGER:
            return sum(share * rows[opponent].points for opponent, _, share in row.meetings)
