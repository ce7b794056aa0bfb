"""A knockout: the seeded draw, the bracket that follows from it, and corrections that come after it has been played."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tableref.club.competition import Fixture, Presence
from tableref.club.outcomes import Outcomes

Pair = tuple[str, str | None]
Draw = list[Pair]
"""The first round, from the top of the bracket to the bottom."""
Played = Mapping[tuple[int, int], Fixture]
"""The matches that have started, by round and slot."""


@dataclass(frozen=True)
class Dispute:
    """A result has changed, and matches have been played that it would not have led to."""

    key: str
    displaced: tuple[Fixture, ...]
    instead: tuple[Fixture, ...]
    """The whole knockout, if those are set aside."""


def seed_order(size: int) -> list[int]:
    """From 0. The top two can meet only in the final, the top four only in the semi-finals, and so on."""
    order = [0]
    while len(order) < size:
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return order


def draw(seeds: Sequence[str]) -> Draw:
    """The byes go to the top seeds."""
    order = seed_order(_size(len(seeds))) if len(seeds) > 1 else []
    pairs = zip(order[::2], order[1::2], strict=True)
    return [(seeds[high], seeds[low] if low < len(seeds) else None) for high, low in pairs]


def seeds_from_groups(qualifiers: Sequence[Sequence[str]]) -> list[str]:
    """Winners, then runners-up and so on, each placed to meet those of their own group as late as can be."""
    from scipy.optimize import linear_sum_assignment

    size = _size(sum(map(len, qualifiers)))
    line = {seed: place for place, seed in enumerate(seed_order(size))}
    group_of = {entrant: number for number, group in enumerate(qualifiers) for entrant in group}
    seeds: list[str] = []

    def cost(entrant: str, seed: int) -> float:
        mates = (earlier for earlier, other in enumerate(seeds) if group_of[other] == group_of[entrant])
        return sum(size**2 / 4.0 ** (line[mate] ^ line[seed]).bit_length() for mate in mates)

    for rank in range(max(map(len, qualifiers), default=0)):
        tier = [group[rank] for group in qualifiers if rank < len(group)]
        costs = [
            [cost(entrant, len(seeds) + place) + (place != own) / size for place in range(len(tier))]
            for own, entrant in enumerate(tier)
        ]
        seeds += [tier[own] for own in linear_sum_assignment(costs)[1].argsort()]
    return seeds


def started(outcomes: Outcomes) -> Played:
    stored = outcomes.competition.stage(knockout=True)
    return {(fixture.round, fixture.slot): fixture for fixture in stored if outcomes(fixture).started}


def standing_draw(outcomes: Outcomes) -> Draw:
    first_round = (fixture for fixture in outcomes.competition.stage(knockout=True) if fixture.round == 1)
    return [(fixture.home, fixture.away) for fixture in sorted(first_round, key=lambda fixture: fixture.slot)]


def open_draw(outcomes: Outcomes) -> Draw:
    """For a knockout with no stage before it. Once it has begun, a latecomer can only take the place of a bye."""
    entrants = outcomes.competition.having(Presence.PRESENT, Presence.AWAY)
    if not started(outcomes):
        return draw(entrants)
    pairs = standing_draw(outcomes)
    drawn = {entrant for pair in pairs for entrant in pair}
    for slot, late in zip(free_byes(outcomes), (each for each in entrants if each not in drawn), strict=False):
        pairs[slot] = pairs[slot][0], late
    return pairs


def free_byes(outcomes: Outcomes) -> list[int]:
    """The slots of those who have a bye and have not yet played, the lowest seed first."""
    busy = {entrant for fixture in started(outcomes).values() for entrant in fixture.pair}
    byes = {home: slot for slot, (home, away) in enumerate(standing_draw(outcomes)) if away is None}
    entrants = reversed(outcomes.competition.having(Presence.PRESENT, Presence.AWAY))
    return [byes[entrant] for entrant in entrants if entrant in byes and entrant not in busy]


def after_stage(outcomes: Outcomes, earned: Draw) -> tuple[list[Fixture], Dispute | None]:
    """`earned` is the draw that the tables now give, or empty while their matches are not all decided."""
    played, standing = started(outcomes), standing_draw(outcomes)
    if not played:
        return bracket(outcomes, earned, {})
    key = _key([sorted((home, away or "")) for home, away in earned])
    if earned and list(map(set, earned)) != list(map(set, standing)) and key not in outcomes.competition.kept:
        instead, _ = bracket(outcomes, earned, {})
        if not (displaced := _missing(played, instead)):
            return instead, None
        return bracket(outcomes, standing, played)[0], Dispute(key, displaced, tuple(instead))
    return bracket(outcomes, standing, played)


def bracket(outcomes: Outcomes, first_round: Draw, played: Played) -> tuple[list[Fixture], Dispute | None]:
    """Every match whose entrants are known. One that has started stays, even if a feeder now has another winner."""
    competition = outcomes.competition
    fixtures = [competition.pairing(*pair, 1, slot, knockout=True) for slot, pair in enumerate(first_round)]
    winners, round_number, dispute = [outcomes(fixture).winner for fixture in fixtures], 1, None
    while len(winners) > 1:
        feeders, winners, round_number = zip(winners[::2], winners[1::2], strict=True), [], round_number + 1
        for slot, (home, away) in enumerate(feeders):
            due = competition.pairing(home, away, round_number, slot, knockout=True) if home and away else None
            fixture = played.get((round_number, slot), due)
            if fixture and due and due.id != fixture.id and dispute is None:
                dispute = _clash(outcomes, first_round, played, fixture, due)
            fixtures += [fixture] if fixture else []
            winners.append(outcomes(fixture).winner if fixture else None)
    return fixtures, dispute


def _clash(outcomes: Outcomes, first_round: Draw, played: Played, fixture: Fixture, due: Fixture) -> Dispute | None:
    if (key := _key([fixture.id, due.id])) in outcomes.competition.kept:
        return None
    onward = {(fixture.round + step, fixture.slot >> step) for step in range(len(first_round).bit_length())}
    instead, _ = bracket(outcomes, first_round, {at: other for at, other in played.items() if at not in onward})
    return Dispute(key, _missing(played, instead), tuple(instead))


def _missing(played: Played, fixtures: Sequence[Fixture]) -> tuple[Fixture, ...]:
    ids = {fixture.id for fixture in fixtures}
    return tuple(fixture for _, fixture in sorted(played.items()) if fixture.id not in ids)


def _key(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _size(count: int) -> int:
    return 1 << (count - 1).bit_length()
