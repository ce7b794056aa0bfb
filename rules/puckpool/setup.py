"""The opening state, and setting a game by hand."""

from dataclasses import replace

from rules.engine import Step
from rules.fields import Fields
from rules.puckpool.state import COLOURS, SIDES, Options, Phase, PuckPool

PUCK_COUNTS = (8, 9)
START_KEYS = ("turn", "shots", *COLOURS)


def opening(fields: Fields) -> PuckPool:
    fields.only("sides", "colours", "pucks", "two_shots_carry", "coloured_on_the_full", "start")
    sides = fields.choices("sides", SIDES, ("south", "north"))
    if len(sides) not in (2, 4) or len(set(sides)) < len(sides):
        raise fields.refusal("sides", "two or four different sides", sides)
    on_the_full = fields.choice("coloured_on_the_full", ("when-cleared", "never"), "when-cleared")
    options = Options(
        sides=sides,
        pucks=fields.choice("pucks", PUCK_COUNTS, 8),
        two_shots_carry=fields.flag("two_shots_carry", default=True),
        on_the_full_when_cleared=on_the_full == "when-cleared",
    )
    game = _set_colours(PuckPool(options, sides[0], options.pucks, options.pucks), fields)
    if not fields.has("start"):
        return game
    return _set(replace(game, phase=Phase.PLAY), fields.nested("start").only(*START_KEYS))


def set_by_hand(game: PuckPool, changes: Fields) -> Step[PuckPool]:
    """Counting the pucks that are left moves past the break, unless `phase` says not. A finished game resumes."""
    changes.only(*START_KEYS, "pucks", "colours", "phase")
    usual = Phase.PLAY if game.over or changes.has(*COLOURS) else game.phase
    pucks = changes.choice("pucks", PUCK_COUNTS, game.options.pucks)
    extra = pucks - game.options.pucks
    recounted = replace(
        game,
        options=replace(game.options, pucks=pucks),
        phase=changes.choice("phase", (Phase.BREAK, Phase.PLAY), usual),
        black=max(0, game.black + extra),
        white=max(0, game.white + extra),
        winner=None,
        ended_by=None,
    )
    return Step(_set(_set_colours(recounted, changes), changes))


def _set_colours(game: PuckPool, fields: Fields) -> PuckPool:
    first = game.teams[0]
    colour = fields.choice("colours", ("open", *COLOURS), game.colour_of(first) or "open")
    return replace(game, colours=None if colour == "open" else game.owning(first, colour))


def _set(game: PuckPool, fields: Fields) -> PuckPool:
    return replace(
        game,
        shooter=fields.choice("turn", game.options.sides, game.shooter),
        spare_shot=fields.whole("shots", game.shots, 1, 2) == 2,
        black=fields.whole("black", game.black, 0, game.options.pucks),
        white=fields.whole("white", game.white, 0, game.options.pucks),
    )
