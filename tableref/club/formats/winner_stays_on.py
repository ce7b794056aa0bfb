"""Winner stays on: the loser goes to the back of the queue, and whoever is at the front plays next."""

from collections.abc import Sequence

from tableref.club.competition import Fixture, Presence
from tableref.club.outcomes import Outcomes

LOSER, STANDING_DOWN, NEWCOMER = range(3)
"""The order in which those who join the back of the queue after the same match do so."""


def fixtures(outcomes: Outcomes) -> list[Fixture]:
    competition = outcomes.competition
    last = max((fixture.round for fixture in competition.fixtures if outcomes(fixture).started), default=0)
    played = [fixture for fixture in competition.fixtures if fixture.round <= last]
    if played and not outcomes(played[-1]).decided:
        return played
    waiting = queue(outcomes, played)
    return played + ([competition.pairing(waiting[0], waiting[1], last + 1, 0)] if len(waiting) > 1 else [])


def queue(outcomes: Outcomes, played: Sequence[Fixture]) -> list[str]:
    """Those who are here, in the order in which they will play, with whoever holds the table first."""
    competition = outcomes.competition
    places = {entrant.id: (entrant.arrival, NEWCOMER) for entrant in competition.entrants}
    holder, run = None, 0
    for fixture in played:
        if not (outcome := outcomes(fixture)).decided:
            continue
        # After a draw the table stays with whoever had it.
        keeper = outcome.winner or (None if fixture.forfeit else fixture.home)
        holder, run = keeper, run + 1 if keeper == holder else 1
        for entrant in fixture.pair:
            places[entrant] = max(places[entrant], (fixture.round, STANDING_DOWN if entrant == keeper else LOSER))
        if run == competition.rules.most_in_a_row or (holder and places[holder][1] == NEWCOMER):
            holder = None
    return sorted(competition.having(Presence.PRESENT), key=lambda entrant: (entrant != holder, places[entrant]))
