"""Where a competition stands: the fixtures that are due, its tables, who plays next and who has won."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache

from tableref.club.competition import ALL_PLAY_ALL, Competition, Fixture, Format, Presence
from tableref.club.formats import knockout, round_robin, swiss, winner_stays_on
from tableref.club.formats.knockout import Dispute
from tableref.club.outcomes import Outcomes, ResultDecision
from tableref.club.standings import Standing, standings

EVENING_ENDS = timedelta(hours=6)
"""A game after midnight belongs to the evening before."""


@lru_cache(maxsize=1 << 15)
def evening_of(date: str) -> str:
    return (datetime.fromisoformat(date) - EVENING_ENDS).date().isoformat() if date[:4] > "0001" else ""


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Progress:
    competition: Competition
    """With every fixture that is due."""
    outcomes: Outcomes
    tables: list[list[Standing]]
    """One for each group."""
    stage_over: bool
    """Whether all that comes before the knockout has been decided."""
    dispute: Dispute | None

    @cached_property
    def knockout(self) -> list[Fixture]:
        return self.competition.stage(knockout=True)

    @cached_property
    def open(self) -> list[Fixture]:
        return [
            fixture for fixture in self.competition.fixtures if self.outcomes(fixture).decision is ResultDecision.OPEN
        ]

    @cached_property
    def started(self) -> bool:
        return any(self.outcomes(fixture).started for fixture in self.competition.fixtures)

    @property
    def knockout_rounds(self) -> int:
        return sum(fixture.round == 1 for fixture in self.knockout).bit_length()

    @property
    def finished(self) -> bool:
        return self.competition.closed or (self.stage_over and self.started and not self.open and not self.dispute)

    @property
    def champion(self) -> str | None:
        if not (self.finished and self.started) or self.dispute:
            return None
        if self.knockout:
            finals = (fixture for fixture in self.knockout if fixture.round == self.knockout_rounds)
            return next((self.outcomes(final).winner for final in finals), None)
        return self.tables[0][0].entrant if len(self.tables) == 1 and self.tables[0] else None

    @property
    def queue(self) -> list[str]:
        """Those who wait behind the next match, where the winner stays on."""
        if self.competition.rules.format is not Format.WINNER_STAYS_ON:
            return []
        called = {entrant for fixture in self.open for entrant in fixture.pair}
        waiting = winner_stays_on.queue(self.outcomes, self.competition.fixtures)
        return [entrant for entrant in waiting if entrant not in called]

    def at_table(self, fixture: Fixture) -> bool:
        unfinished = self.outcomes(fixture).unfinished
        return unfinished is not None and unfinished.id == self.outcomes.playing

    @cached_property
    def busy(self) -> dict[str, Fixture]:
        """Those who are playing now, here or at another table."""
        under_way = (fixture for fixture in self.open if fixture.elsewhere or self.at_table(fixture))
        return {entrant: fixture for fixture in under_way for entrant in fixture.pair}

    def played_on(self, evening: str) -> bool:
        latest = (games[-1].date for fixture in self.competition.fixtures if (games := self.outcomes(fixture).games))
        return evening_of(max(latest, default="")) == evening

    def upcoming(self, evening: str, most: int) -> list[Fixture]:
        """The next matches for this table, in order. Nobody plays twice running while another match could be played."""
        competition, outcomes = self.competition, self.outcomes
        if competition.closed:
            return []
        free = set(competition.having(Presence.PRESENT)) - {who for who, at in self.busy.items() if at.elsewhere}
        due = [
            fixture
            for fixture in self.open
            if fixture.home in free and fixture.away in free and not (self.dispute and fixture.knockout)
        ]
        tonight, just_played = self._activity(evening)
        in_league = competition.rules.format is Format.LEAGUE
        allowed = (in_league and competition.rules.matches_an_evening) or len(competition.fixtures)
        begun = sorted((fixture for fixture in due if outcomes(fixture).started), key=lambda at: not self.at_table(at))
        due = [fixture for fixture in due if not outcomes(fixture).started]
        due.sort(key=lambda fixture: (fixture.knockout, fixture.round, fixture.slot, fixture.group))
        order: list[Fixture] = []
        while len(order) < most:
            if begun:
                chosen = begun.pop(0)
            elif best := _fairest(due, tonight if in_league else Counter(), allowed, just_played):
                due.remove(chosen := best)
            else:
                break
            order.append(chosen)
            tonight.update(chosen.pair)
            just_played = set(chosen.pair)
        return order

    def _activity(self, evening: str) -> tuple[Counter[str], set[str]]:
        """How many matches each has had this evening, and who played the last of them."""
        tonight: Counter[str] = Counter()
        latest, just_played = 0.0, set[str]()
        for fixture in self.competition.fixtures:
            outcome = self.outcomes(fixture)
            if outcome.decision is ResultDecision.PLAYED and evening_of(outcome.games[-1].date) == evening:
                tonight.update(fixture.pair)
                if outcome.games[-1].order > latest:
                    latest, just_played = outcome.games[-1].order, set(fixture.pair)
        return tonight, just_played


def plan(outcomes: Outcomes) -> Progress:
    """A new fixture may find games that were played for it already, as after a restore, and so lead to another."""
    while True:
        progress = _plan_once(outcomes)
        before, outcomes.competition = outcomes.competition, progress.competition
        if progress.competition is before:
            return progress
        for fixture_id in before.fixtures_by_id.keys() - progress.competition.fixtures_by_id.keys():
            outcomes.forget(fixture_id)


def _fairest(due: list[Fixture], tonight: Counter[str], allowed: int, just_played: set[str]) -> Fixture | None:
    best, least = None, (0, 0)
    for fixture in due:
        home, away = tonight.get(fixture.home, 0), tonight.get(fixture.away or "", 0)
        if home >= allowed or away >= allowed or (best and fixture.knockout and fixture.round > best.round):
            continue
        load = home + away, (fixture.home in just_played) + (fixture.away in just_played)
        if best is None or load < least:
            best, least = fixture, load
        if least == (0, 0):
            break
    return best


def _plan_once(outcomes: Outcomes) -> Progress:
    competition = outcomes.competition
    rules, everyone = competition.rules, [entrant.id for entrant in competition.entrants]
    if rules.format is Format.KNOCKOUT:
        fixtures, dispute = knockout.bracket(outcomes, knockout.open_draw(outcomes), knockout.started(outcomes))
        tables, stage_over = [_by_round_reached(outcomes, everyone, fixtures)], True
    else:
        fixtures, stage_over = _stage(outcomes)
        members = round_robin.groups(competition)
        parts = ([fixture for fixture in fixtures if fixture.group == number] for number in range(len(members)))
        tables = [standings(outcomes, group, part) for group, part in zip(members, parts, strict=True)]
        earned = knockout.draw(_qualifiers(outcomes, tables)) if stage_over and rules.has_knockout else []
        finals, dispute = knockout.after_stage(outcomes, earned)
        fixtures = fixtures + finals
    fixtures = [_back_from_elsewhere(outcomes, fixture) if fixture.elsewhere else fixture for fixture in fixtures]
    if tuple(fixtures) != competition.fixtures and set(fixtures) != set(competition.fixtures):
        competition = replace(competition, fixtures=in_playing_order(fixtures))
    return Progress(competition, outcomes, tables, stage_over, dispute)


def _back_from_elsewhere(outcomes: Outcomes, fixture: Fixture) -> Fixture:
    """Once it is decided. If a correction reopens it, its players are not still at that table."""
    if not outcomes(fixture).decided:
        return fixture
    outcomes.forget(fixture.id)
    return replace(fixture, elsewhere=False)


def in_playing_order(fixtures: list[Fixture]) -> tuple[Fixture, ...]:
    return tuple(sorted(fixtures, key=lambda fixture: (fixture.knockout, fixture.round, fixture.slot, fixture.group)))


def _stage(outcomes: Outcomes) -> tuple[list[Fixture], bool]:
    competition = outcomes.competition
    if competition.rules.format in ALL_PLAY_ALL:
        fixtures = round_robin.fixtures(outcomes)
    elif competition.rules.format is Format.WINNER_STAYS_ON:
        return winner_stays_on.fixtures(outcomes), False
    elif knockout.started(outcomes):
        fixtures = competition.stage(knockout=False)
    else:
        return swiss.fixtures(outcomes)
    return fixtures, bool(fixtures) and all(outcomes(fixture).decided for fixture in fixtures)


def _qualifiers(outcomes: Outcomes, tables: list[list[Standing]]) -> list[str]:
    """One who withdraws gives their place to the next in the table, until the knockout has begun."""
    competition = outcomes.competition
    eligible = set(competition.having(Presence.PRESENT, Presence.AWAY))
    if knockout.started(outcomes):
        eligible |= {entrant for pair in knockout.standing_draw(outcomes) for entrant in pair if entrant}
    ranked = [[row.entrant for row in table if row.entrant in eligible] for table in tables]
    if competition.rules.format is Format.GROUPS:
        return knockout.seeds_from_groups([group[: competition.rules.advance] for group in ranked])
    return ranked[0][: competition.rules.finalists]


def _by_round_reached(outcomes: Outcomes, entrants: list[str], fixtures: list[Fixture]) -> list[Standing]:
    reached = {}
    for fixture in fixtures:
        outcome = outcomes(fixture)
        for entrant in fixture.pair:
            through = outcome.winner == entrant
            reached[entrant] = fixture.round + through, through or not outcome.decided
    rows = standings(outcomes, entrants, fixtures)
    for row in rows:
        row.placed_by, row.tie_breaks = None, {}
    return sorted(rows, key=lambda row: reached.get(row.entrant, (0, False)), reverse=True)
