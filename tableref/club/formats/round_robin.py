"""All play all, in one table or in groups. Whoever comes late is fitted into the rounds that are left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import comb

from tableref.club.competition import Competition, Fixture, Format
from tableref.club.outcomes import Outcomes


def groups(competition: Competition) -> list[list[str]]:
    """Seeds are dealt out to and fro. Once there are fixtures, a newcomer joins the smallest group."""
    entrants = [entrant.id for entrant in competition.entrants]
    if competition.rules.format is not Format.GROUPS:
        return [entrants]
    placed = {entrant: fixture.group for fixture in competition.stage(knockout=False) for entrant in fixture.pair}
    if not placed:
        count = max(1, min(competition.rules.groups, len(entrants) // 2))
        snake = [*range(count), *reversed(range(count))]
        placed = {entrant: snake[seed % len(snake)] for seed, entrant in enumerate(entrants)}
    sizes = [list(placed.values()).count(group) for group in range(max(placed.values(), default=0) + 1)]
    for entrant in entrants:
        if entrant not in placed:
            placed[entrant] = sizes.index(min(sizes))
            sizes[placed[entrant]] += 1
    return [[entrant for entrant in entrants if placed[entrant] == group] for group in range(len(sizes))]


def fixtures(outcomes: Outcomes) -> list[Fixture]:
    competition = outcomes.competition
    stored, members = competition.stage(knockout=False), groups(competition)
    if len(stored) == competition.rules.legs * sum(comb(len(group), 2) for group in members):
        return stored
    started = [fixture for fixture in stored if outcomes(fixture).started]
    return started + [
        fixture for number, group in enumerate(members) for fixture in _remaining(competition, number, group, started)
    ]


def circle(entrants: Sequence[str]) -> Iterator[list[tuple[str, str]]]:
    """The circle method. In an odd field each sits out one round, and each plays first about half of the time."""
    ring: list[str | None] = [*entrants, *[None] * (len(entrants) % 2)]
    turning, fixed = ring[:-1], ring[-1] if ring else None
    for number in range(len(turning)):
        pairs = [(turning[0], fixed) if number % 2 == 0 else (fixed, turning[0])]
        for step in range(1, len(ring) // 2):
            pairs.append((turning[step], turning[-step]) if step % 2 else (turning[-step], turning[step]))
        yield [(home, away) for home, away in pairs if home and away]
        turning = turning[1:] + turning[:1]


def _remaining(
    competition: Competition, group: int, members: Sequence[str], started: Sequence[Fixture]
) -> Iterator[Fixture]:
    done = {fixture.id for fixture in started}
    round_number = max((fixture.round for fixture in started if fixture.group == group), default=0)
    for leg in range(competition.rules.legs):
        for pairs in circle(members):
            turned = pairs if leg % 2 == 0 else [(away, home) for home, away in pairs]
            due = [Fixture(competition.fixture_id(*pair, leg), *pair, round_number + 1, 0, group) for pair in turned]
            due = [fixture for fixture in due if fixture.id not in done]
            round_number += bool(due)
            yield from (replace(fixture, slot=slot) for slot, fixture in enumerate(due))
