"""The opening state, and setting a game by hand."""

from dataclasses import replace

from rules.clock import Countdown, require_time_left
from rules.engine import MalformedError
from rules.fields import REQUIRED, Fields
from rules.pocket_afl.dice import POSITIONS, DieName
from rules.pocket_afl.quarters import check_time
from rules.pocket_afl.state import QUARTERS, TEAMS, Options, Phase, PocketAfl, Ruling
from rules.teams import each

QUARTER_SECONDS = 300


def opening(fields: Fields) -> PocketAfl:
    fields.only("quarter_seconds", "skillz", "start")
    options = Options(fields.positive("quarter_seconds", QUARTER_SECONDS), fields.flag("skillz"))
    nobody: frozenset[DieName] = frozenset()
    game = PocketAfl(options, Countdown(options.quarter_seconds), each(TEAMS, 0), each(TEAMS, 0), each(TEAMS, nobody))
    if not fields.has("start"):
        return game
    require_time_left(fields.nested("start"))
    return _in_open_play(_set(game, fields.nested("start")))


def set_by_hand(game: PocketAfl, changes: Fields) -> Ruling:
    """Naming the position resumes in open play, with that position's die due."""
    if changes.choice("possession", TEAMS, game.team) != game.team:
        game = replace(game, skillz=0, nominated=None)
    if changes.whole("quarter", game.quarter, 1, QUARTERS) != game.quarter and game.over:
        game = replace(game, clock=Countdown(game.options.quarter_seconds))
    if game.over:
        game = replace(game, phase=Phase.CENTRE, clock=game.clock.stop(), winner=None)
    after = _set(replace(game, before_roll=None, last_roll=None), changes)
    return check_time(_in_open_play(after) if changes.has("position") else after)


def _in_open_play(game: PocketAfl) -> PocketAfl:
    return replace(game, phase=Phase.PLAY, due=game.position, nominated=None, rolling_again=False)


def _set(game: PocketAfl, fields: Fields) -> PocketAfl:
    fields.only("quarter", "clock", "possession", "position", "goals", "behinds", "skillz", "injured")
    skillz = fields.whole("skillz", game.skillz, low=0)
    if skillz and not game.options.skillz:
        raise MalformedError("Skillz points need the skillz option")
    return replace(
        game,
        quarter=fields.whole("quarter", game.quarter, 1, QUARTERS),
        clock=game.clock.set_from(fields, game.options.quarter_seconds),
        team=fields.choice("possession", TEAMS, game.team),
        position=fields.choice("position", POSITIONS, game.position),
        goals=fields.counts("goals", game.goals),
        behinds=fields.counts("behinds", game.behinds),
        skillz=skillz,
        injured=fields.per_team("injured", game.injured, _injuries),
    )


def _injuries(fields: Fields, team: str) -> frozenset[DieName]:
    return frozenset(fields.choices(team, POSITIONS, REQUIRED))
