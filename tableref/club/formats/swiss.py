"""Swiss rounds: those with the same points meet, nobody meets twice, and byes go round from the bottom."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from tableref.club.competition import Competition, Fixture, Presence
from tableref.club.outcomes import Outcomes
from tableref.club.standings import Standing, standings

Pairs = tuple[tuple[str, str], ...]


def round_count(competition: Competition) -> int:
    return competition.rules.rounds or max(1, (len(competition.entrants) - 1).bit_length())


def fixtures(outcomes: Outcomes) -> tuple[list[Fixture], bool]:
    """With whether no round is left to pair. A round is paired afresh until one of its matches starts."""
    competition = outcomes.competition
    stored = competition.stage(knockout=False)
    current = max((fixture.round for fixture in stored if outcomes(fixture).started), default=0)
    played = [fixture for fixture in stored if fixture.round <= current]
    if not all(outcomes(fixture).decided for fixture in played):
        return _with_latecomer(competition, played, current), False
    if current >= round_count(competition):
        return played, True
    present = competition.having(Presence.PRESENT)
    table = standings(outcomes, [entrant.id for entrant in competition.entrants], played)
    pairs = _pair_round([row for row in table if row.entrant in present], played) if len(present) > 1 else []
    due = [competition.pairing(home, away, current + 1, slot) for slot, (home, away) in enumerate(pairs)]
    return played + due, bool(played) and not due and not competition.having(Presence.AWAY)


def _with_latecomer(competition: Competition, played: list[Fixture], current: int) -> list[Fixture]:
    """Someone new takes on whoever has this round's bye."""
    drawn = {entrant for fixture in played for entrant in fixture.pair}
    present = competition.having(Presence.PRESENT)
    late = next((entrant for entrant in present if entrant not in drawn), None)
    return [
        competition.pairing(fixture.home, late, current, fixture.slot)
        if late and fixture.round == current and fixture.away is None and fixture.home in present
        else fixture
        for fixture in played
    ]


def _pair_round(table: Sequence[Standing], played: Sequence[Fixture]) -> list[tuple[str, str | None]]:
    """Nothing, if every way would be a rematch."""
    ranked = tuple(row.entrant for row in table)
    pair_all = _pairer({row.entrant: row.points for row in table}, {frozenset(fixture.pair) for fixture in played})
    byes = Counter(fixture.home for fixture in played if fixture.away is None)
    homes = Counter(fixture.home for fixture in played if fixture.away)
    due_a_bye = sorted(ranked, key=lambda entrant: (byes[entrant], -ranked.index(entrant)))
    for idle in due_a_bye if len(ranked) % 2 else [None]:
        if (pairs := pair_all(tuple(entrant for entrant in ranked if entrant != idle))) is not None:
            seated: list[tuple[str, str | None]] = [(b, a) if homes[a] > homes[b] else (a, b) for a, b in pairs]
            return seated + ([(idle, None)] if idle else [])
    return []


def _pairer(points: dict[str, int], met: set[frozenset[str]]) -> Callable[[tuple[str, ...]], Pairs | None]:
    """Backtracking from the top. Among those on the same points, the upper half meets the lower half."""

    @cache
    def pair_all(waiting: tuple[str, ...]) -> Pairs | None:
        if not waiting:
            return ()
        first = waiting[0]
        fold = sum(points[entrant] == points[first] for entrant in waiting) // 2
        for place in sorted(range(1, len(waiting)), key=lambda at: (-points[waiting[at]], abs(at - fold), -at)):
            if frozenset((first, waiting[place])) not in met:
                rest = pair_all(waiting[1:place] + waiting[place + 1 :])
                if rest is not None:
                    return (first, waiting[place]), *rest
        return None

    return pair_all
