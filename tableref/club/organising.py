"""What an organiser can do to a competition. Each change is checked, and gives the competition as it is to be."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from math import comb

from pydantic import ValidationError

from common.errors import InputError
from rules.engine import IllegalError, Json
from tableref.club.competition import (
    ALL_PLAY_ALL,
    BOTH,
    GAMES_START,
    MOST_ENTRANTS,
    MOST_FIXTURES,
    Competition,
    Entrant,
    Fixture,
    Format,
    Presence,
    Rules,
)
from tableref.club.formats import knockout, round_robin
from tableref.club.outcomes import ResultDecision
from tableref.club.progress import Progress, in_playing_order
from tableref.club.roster import Roster
from tableref.club.storage.database import new_id
from tableref.games.club_play import Handicap
from tableref.games.registry import load_game, plugin
from tableref.games.seats import seats_by_side

FIXED_BY_PLAY = ("format", "best_of", "groups", "handicap")
FIXED_BY_KNOCKOUT = ("finalists", "advance", "knockout_best_of", "legs", "rounds")


def game_options(rules: Rules) -> Json:
    return (plugin(rules.game).club().doubles if rules.doubles else {}) | rules.options


def own_handicap(rules: Rules) -> Handicap | None:
    """The one that the game itself applies."""
    return next((kind for kind in plugin(rules.game).club().handicaps if kind.key == rules.handicap), None)


def check(competition: Competition) -> None:
    rules, count = competition.rules, len(competition.entrants)
    title, handicap = load_game(rules.game).title, own_handicap(rules)
    if not rules.doubles and any(len(seats) > 1 for seats in seats_by_side(rules.game, game_options(rules)).values()):
        raise InputError("those options seat four players; choose doubles, or two sides")
    if rules.handicap not in (None, GAMES_START) and handicap is None:
        raise InputError(f"{title} has no handicap called {str(rules.handicap)[:40]!r}")
    if rules.handicap == GAMES_START and max(rules.best_of, rules.knockout_best_of or 1) < 2:
        raise InputError("a start in games needs matches of more than one game")
    if handicap and any(entrant.handicap > handicap.most for entrant in competition.entrants):
        raise InputError(f"{handicap.label}: up to {handicap.most}")
    if rules.finalists == 1 or (
        rules.finalists and rules.format not in (Format.ROUND_ROBIN, Format.LEAGUE, Format.SWISS)
    ):
        raise InputError("a round robin, league or Swiss can end in a knockout, of two or more; no other format can")
    if not rules.loss_points <= rules.draw_points <= rules.win_points or rules.win_points == rules.loss_points:
        raise InputError("a win must be worth more than a loss, and a draw must lie between them")
    if len(set(rules.stated_tie_breaks)) < len(rules.stated_tie_breaks):
        raise InputError("each tie-break can be used once")
    if count > MOST_ENTRANTS:
        raise InputError(f"a competition may have up to {MOST_ENTRANTS} entrants")
    matches = rules.legs * sum(comb(len(group), 2) for group in round_robin.groups(competition))
    if rules.format in ALL_PLAY_ALL and matches > MOST_FIXTURES:
        raise InputError(f"that would be {matches} matches, and the limit is {MOST_FIXTURES}; try groups or a Swiss")


def new_entrant(competition: Competition, roster: Roster, players: Sequence[str], handicap: int) -> Entrant:
    people = [roster[player] for player in players]
    if len(people) != 1 + competition.rules.doubles or len(set(people)) < len(people):
        raise InputError("doubles are entered in pairs" if competition.rules.doubles else "singles are entered alone")
    entered = {roster.resolve(player) for entrant in competition.entrants for player in entrant.players}
    if again := next((player for player in people if player.id in entered), None):
        raise IllegalError(f"{again.name} is in {competition.name} already")
    return Entrant(tuple(player.id for player in people), new_id(), handicap=handicap)


def change_rules(progress: Progress, changes: Json) -> Competition:
    before = progress.competition.rules
    try:
        rules = Rules.model_validate(before.model_dump() | changes)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg'].lower()}") from None
    fixed = ["game", "doubles", *FIXED_BY_PLAY * progress.started]
    fixed += FIXED_BY_KNOCKOUT * bool(knockout.started(progress.outcomes))
    if key := next((key for key in fixed if getattr(rules, key) != getattr(before, key)), None):
        raise IllegalError(f"{key.replace('_', ' ')} can no longer be changed; start another competition")
    if progress.started and rules.legs < before.legs:
        raise IllegalError("once play has begun, legs can be added but not taken away")
    return _redrawn(progress, replace(progress.competition, rules=rules))


def enter(progress: Progress, roster: Roster, players: Sequence[str], handicap: int = 0) -> Competition:
    competition = progress.competition
    entrant = replace(new_entrant(competition, roster, players, handicap), arrival=_matches_decided(progress))
    entered = replace(competition, entrants=(*competition.entrants, entrant))
    if knockout.started(progress.outcomes):
        if competition.rules.format is not Format.KNOCKOUT:
            raise IllegalError("the knockout has begun, so it is too late to join")
        if not knockout.free_byes(progress.outcomes):
            raise IllegalError("the knockout has begun, and has no bye left for a latecomer to take")
    return _redrawn(progress, entered)


def remove(progress: Progress, entrant_id: str) -> Competition:
    competition, gone = progress.competition, progress.competition.entrant(entrant_id)
    own = [fixture for fixture in competition.fixtures if gone.id in fixture.pair]
    in_rounds = competition.rules.format is Format.SWISS or knockout.started(progress.outcomes)
    if any(progress.outcomes(fixture).started for fixture in own) or (own and progress.started and in_rounds):
        raise IllegalError("they are part of what has been played, so withdraw them instead")
    entrants = tuple(entrant for entrant in competition.entrants if entrant is not gone)
    fixtures = tuple(fixture for fixture in competition.fixtures if gone.id not in fixture.pair)
    return _redrawn(progress, replace(competition, entrants=entrants, fixtures=fixtures))


def set_presence(progress: Progress, presences: dict[str, Presence]) -> Competition:
    competition = progress.competition
    departure, arrival = (
        max((entrant.departure for entrant in competition.entrants), default=0),
        _matches_decided(progress),
    )
    changed = {}
    for entrant_id, presence in presences.items():
        if (entrant := competition.entrant(entrant_id)).presence is not presence:
            departure += 1
            left = departure if presence is Presence.WITHDRAWN else 0
            changed[entrant_id] = replace(entrant, presence=presence, departure=left, arrival=arrival)
    return replace(competition, entrants=tuple(changed.get(entrant.id, entrant) for entrant in competition.entrants))


def take_attendance(progress: Progress, present: Collection[str]) -> Competition:
    """Everyone else who is still in the competition is away."""
    away = dict.fromkeys(progress.competition.having(Presence.PRESENT), Presence.AWAY)
    return set_presence(progress, away | dict.fromkeys(present, Presence.PRESENT))


def set_handicap(progress: Progress, entrant_id: str, handicap: int) -> Competition:
    """A game keeps the handicap that it began with. A start in games is part of the match's score, and so is fixed."""
    competition, entrant = progress.competition, progress.competition.entrant(entrant_id)
    played = any(progress.outcomes(fixture).started for fixture in competition.fixtures if entrant_id in fixture.pair)
    if played and competition.rules.handicap == GAMES_START and handicap != entrant.handicap:
        raise IllegalError("a start in games cannot be changed once they have played")
    entrants = (replace(each, handicap=handicap) if each is entrant else each for each in competition.entrants)
    return replace(competition, entrants=tuple(entrants))


def find_fixture(progress: Progress, fixture_id: str) -> Fixture:
    fixture = progress.competition.fixtures_by_id.get(fixture_id)
    if fixture is None or fixture.away is None:
        raise IllegalError("that match is no longer in the draw; look at the page again")
    return fixture


def playable(progress: Progress, fixture_id: str) -> Fixture:
    """One that can take another game."""
    fixture = find_fixture(progress, fixture_id)
    if progress.competition.closed:
        raise IllegalError(f"{progress.competition.name} is closed; reopen it first")
    if progress.outcomes(fixture).decided:
        raise IllegalError("that match has been decided already")
    if progress.dispute and fixture.knockout:
        raise IllegalError("a correction has changed the knockout; decide about that first")
    return fixture


def forfeit(progress: Progress, fixture_id: str, by: str | None) -> Competition:
    """None takes a forfeit back."""
    fixture = find_fixture(progress, fixture_id)
    if by is not None and fixture.forfeit is None:
        playable(progress, fixture_id)
    if by not in (None, BOTH, *fixture.pair):
        raise InputError("only one of the two in a match can forfeit it")
    if by == BOTH and fixture.knockout:
        raise IllegalError("someone must go through in a knockout; say who forfeits")
    return _with_fixture(progress, replace(fixture, forfeit=by, elsewhere=False))


def send_elsewhere(progress: Progress, fixture_id: str, elsewhere: bool) -> Competition:
    fixture = playable(progress, fixture_id) if elsewhere else find_fixture(progress, fixture_id)
    if elsewhere and any(entrant in progress.busy for entrant in fixture.pair) and not fixture.elsewhere:
        raise IllegalError("one of them is playing already")
    return _with_fixture(progress, replace(fixture, elsewhere=elsewhere))


def settle(progress: Progress, key: str, replay: bool) -> Competition:
    competition, dispute = progress.competition, progress.dispute
    if dispute is None or dispute.key != key:
        raise IllegalError("that has been decided already, or the results have changed again")
    if replay:
        return replace(competition, fixtures=in_playing_order([*competition.stage(knockout=False), *dispute.instead]))
    return replace(competition, kept=(*competition.kept, key))


def _with_fixture(progress: Progress, changed: Fixture) -> Competition:
    fixtures = (changed if fixture.id == changed.id else fixture for fixture in progress.competition.fixtures)
    return replace(progress.competition, fixtures=tuple(fixtures))


def _redrawn(progress: Progress, competition: Competition) -> Competition:
    """Until play begins, any change makes a fresh draw."""
    return competition if progress.started else replace(competition, fixtures=())


def _matches_decided(progress: Progress) -> int:
    decided = (
        fixture
        for fixture in progress.competition.fixtures
        if progress.outcomes(fixture).decision is not ResultDecision.OPEN
    )
    return max((fixture.round for fixture in decided), default=0)
