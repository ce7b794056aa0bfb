"""Whose shot it is after each event, and how a game ends."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rules.engine import Step, because
from rules.fields import Fields
from rules.puckpool.fouls import DISTURBANCES, FOULS, ShotEvent, fouls_of, read_shot
from rules.puckpool.state import COLOURED, COLOURS, STRIKER, Phase, PuckPool

Ruling = Step[PuckPool]


def pass_time(game: PuckPool, t: Fraction) -> Ruling:
    return Step(replace(game, now=t))


def shot(game: PuckPool, event: Fields) -> Ruling:
    played = read_shot(game, event)
    fouls = fouls_of(game, played)
    after = replace(
        game,
        phase=game.phase if played.first_contact is None else Phase.PLAY,
        black=game.black - played.sunk.count("black"),
        white=game.white - played.sunk.count("white"),
        last_fouls=fouls,
    )
    step = because(_history(played), after)
    if fouls:
        return step.then(lambda game: _penalise(game, played.side)).then(lambda game: _put_back(game, played))
    if COLOURED in played.sunk:
        return step.then(lambda game: _win(game, game.team_of(played.side), COLOURED))
    if played.sunk:
        return step.then(lambda game: _claim_colour(game, played)).then(_shoot_again)
    return step.then(_use_a_shot)


def foul(game: PuckPool, event: Fields) -> Ruling:
    side, kind = event.choice("side", game.options.sides), event.choice("kind", DISTURBANCES)
    return _penalise(replace(game, last_fouls=(kind,)), side)


def major_earthquake(game: PuckPool, event: Fields) -> Ruling:
    side = event.choice("side", game.options.sides)
    shaken = because(f"{side.title()} shook every puck on the board, which loses the game.", game)
    return shaken.then(lambda game: _win(game, game.opponents_of(side), "major-earthquake"))


def forfeit(game: PuckPool, event: Fields) -> Ruling:
    side = event.choice("side", game.options.sides)
    return because(f"{side.title()} gives up.", game).then(lambda game: _win(game, game.opponents_of(side), "forfeit"))


def pieces_in_words(sunk: Sequence[str]) -> str:
    """`2 black and the striker`."""
    pieces = [f"{sunk.count(colour)} {colour}" for colour in COLOURS if colour in sunk]
    pieces += [name for kind, name in ((COLOURED, "the coloured puck"), (STRIKER, "the striker")) if kind in sunk]
    return " and ".join(pieces) or "nothing"


def _history(played: ShotEvent) -> str:
    rebound = "" if played.on_the_full else " off the frame"
    contact = "touches no puck" if played.first_contact is None else f"hits {played.first_contact} first{rebound}"
    return f"{played.side.title()} {contact}, and sinks {pieces_in_words(played.sunk)}."


def _penalise(game: PuckPool, offender: str) -> Ruling:
    on_turn = game.team_of(offender) == game.team_of(game.shooter)
    after = replace(game, shooter=game.next_side if on_turn else game.shooter, spare_shot=True)
    why = "; ".join(FOULS[foul] for foul in game.last_fouls)
    return Step(after, (f"Foul by {offender.title()}: {why}.", f"Two shots to {after.shooter.title()}."))


def _put_back(game: PuckPool, played: ShotEvent) -> Ruling:
    returned = [kind for kind in played.off_board if kind != STRIKER] + [COLOURED] * played.sunk.count(COLOURED)
    return Step(game, tuple(f"Put the {kind} puck back in the middle of the star." for kind in returned))


def _claim_colour(game: PuckPool, played: ShotEvent) -> Ruling:
    if game.colours is not None:
        return Step(game)
    if len(set(played.sunk)) > 1:
        return because("Both colours went down, so the table stays open.", game)
    colour = played.sunk[0]
    return because(f"{played.side.title()} is on {colour}.", replace(game, colours=game.owning(played.side, colour)))


def _shoot_again(game: PuckPool) -> Ruling:
    target = ", for the coloured puck" if game.cleared(game.shooter) else ""
    again = replace(game, spare_shot=game.spare_shot and game.options.two_shots_carry)
    return because(f"{game.shooter.title()} shoots again{target}.", again)


def _use_a_shot(game: PuckPool) -> Ruling:
    if game.phase is Phase.BREAK:
        return because("That is no break: it is taken again.", game)
    if game.spare_shot:
        return because(f"{game.shooter.title()} has one shot left.", replace(game, spare_shot=False))
    return because(f"{game.next_side.title()}'s turn.", replace(game, shooter=game.next_side))


def _win(game: PuckPool, team: str, ended_by: str) -> Ruling:
    return because(f"{team.title()} wins.", replace(game, phase=Phase.OVER, winner=team, ended_by=ended_by))
