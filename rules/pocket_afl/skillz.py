"""Spending Skillz points."""

from dataclasses import replace

from rules.engine import IllegalError, because, require
from rules.fields import Fields
from rules.pocket_afl.dice import FACES, DieName, Effect
from rules.pocket_afl.state import PocketAfl, Ruling

REROLL_COST = 1
NOMINATION_COST = 3


def reroll(game: PocketAfl, event: Fields) -> Ruling:
    _require_skillz(game)
    before = game.before_roll
    if before is None:
        raise IllegalError("only the latest roll can be cancelled: once, with a point held before it, and not a score")
    restored = replace(before, now=game.now, clock=game.clock, skillz=before.skillz - REROLL_COST, rolling_again=True)
    return because(f"{before.team.title()} spends a Skillz point to roll the {before.due} die again.", restored)


def nominate(game: PocketAfl, event: Fields) -> Ruling:
    number = event.whole("face", low=1, high=FACES)
    _require_skillz(game)
    require(game.due is DieName.FORWARD, "a face is nominated only before a shot at goal")
    require(game.nominated is None, "a face is already nominated for this shot")
    require(game.skillz >= NOMINATION_COST, f"nominating a face costs {NOMINATION_COST} Skillz points")
    require(game.face(number).effect is not Effect.GOAL, f"a {number} is a goal already")
    history = f"{game.team.title()} spends {NOMINATION_COST} Skillz points: a {number} is a goal on this shot."
    return because(history, replace(game, skillz=game.skillz - NOMINATION_COST, nominated=number, before_roll=None))


def _require_skillz(game: PocketAfl) -> None:
    require(game.options.skillz, "this game is played without Skillz")
