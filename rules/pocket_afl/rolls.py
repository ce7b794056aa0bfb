"""What a roll does."""

from dataclasses import replace

from rules.engine import Step, because, require
from rules.fields import Fields
from rules.pocket_afl.dice import FACES, DieName, Effect, Face
from rules.pocket_afl.state import TEAMS, Phase, PocketAfl, Ruling

FOR_THE_OTHER_TEAM = {DieName.DEFENCE: DieName.FORWARD, DieName.FORWARD: DieName.DEFENCE}


def roll(game: PocketAfl, event: Fields) -> Ruling:
    face = game.face(event.whole("face", low=1, high=FACES))
    before = replace(
        game, clock=game.clock.start(), nominated=None, before_roll=None, rolling_again=False, last_roll=None
    )
    stands = game.rolling_again or game.skillz == 0 or face.effect in (Effect.GOAL, Effect.BEHIND)
    rolled = replace(before, phase=Phase.PLAY, before_roll=None if stands else before, last_roll=face.name)
    commentary = face.commentary.format(us=game.team.title(), them=game.opponents.title())
    return because(f"{face.name}! {commentary}", rolled).then(lambda game: _play_on(game, face))


def ruck(game: PocketAfl, event: Fields) -> Ruling:
    team = event.choice("team", TEAMS)
    require(game.phase is Phase.CENTRE, "a ruck is agreed only before a centre contest")
    return because(f"{team.title()} will roll the centre contest.", replace(game, team=team))


def _play_on(game: PocketAfl, face: Face) -> Ruling:
    position = face.to or game.position
    match face.effect:
        case Effect.MOVE | Effect.KEEP:
            return Step(replace(game, position=position, due=position))
        case Effect.KICK:
            return Step(replace(game, position=position, due=DieName.PASS))
        case Effect.CONTEST | Effect.WHISTLE:
            return Step(replace(game, due=DieName(face.effect)))
        case Effect.TURNOVER:
            return Step(_turnover(game))
        case Effect.RUN:
            return _run(game)
        case Effect.GOAL:
            return Step(replace(game, goals=game.goals.plus(game.team, 1)).at_centre(game.team))
        case Effect.BEHIND:
            return Step(_turnover(replace(game, behinds=game.behinds.plus(game.team, 1))))
        case Effect.INJURED:
            injured = game.injured.having(game.team, game.injured[game.team] | {position})
            return because(
                f"{game.team.title()}'s {position} is injured.", replace(game, injured=injured, due=position)
            )


def _turnover(game: PocketAfl) -> PocketAfl:
    position = FOR_THE_OTHER_TEAM.get(game.position, game.position)
    return replace(game, team=game.opponents, position=position, due=position, skillz=0)


def _run(game: PocketAfl) -> Ruling:
    if not game.options.skillz:
        return Step(game)
    if game.position in game.injured[game.team]:
        return because(f"An injured {game.position} earns no Skillz.", game)
    return because(f"That earns a Skillz point: {game.skillz + 1} in hand.", replace(game, skillz=game.skillz + 1))
