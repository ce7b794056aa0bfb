"""Fouls before the snap or kick, and the free play."""

from dataclasses import replace

from rules.downs import GOAL_LINE, first_down, yards_in_words
from rules.engine import because, require
from rules.fields import Fields
from rules.mini_football.marking import TEAMS
from rules.mini_football.state import MiniFootball, Phase, Ruling, require_phase

PENALTY_YARDS = 5
FREE_PLAY_FOULS = ("offside", "neutral-zone", "too-many-men")
FOULS = {
    "offside": "has a figure over the line",
    "neutral-zone": "is in the neutral zone",
    "too-many-men": "has more than eleven on the field",
    "illegal-formation": "is not lined up as the rules ask",
    "delay-of-game": "took too long to set up",
}


def penalty(game: MiniFootball, event: Fields) -> Ruling:
    team, foul, play_on = event.choice("team", TEAMS), event.choice("foul", FOULS), event.flag("play_on")
    require_phase(game, "a penalty", Phase.KICKOFF, Phase.SCRIMMAGE, Phase.TRY)
    require(game.flag is None, "a flag is already down: the free play comes first")
    call = f"{team.title()} {FOULS[foul]}"
    if not play_on:
        return because(f"{call}.", game).then(lambda game: walk_off(game, team))
    require(game.phase is not Phase.KICKOFF, "there is no free play on a kickoff")
    require(team == game.defence, "only a foul by the defence gives a free play")
    require(foul in FREE_PLAY_FOULS, f"{foul} gives no free play")
    return because(f"{call}: {game.team.title()} has a free play.", replace(game, flag=foul))


def walk_off(game: MiniFootball, offender: str) -> Ruling:
    """Five yards toward the offender's goal line, but never more than half the way."""
    backward = offender == game.team
    room = game.series.spot if backward else GOAL_LINE - game.series.spot
    yards = min(PENALTY_YARDS, room // 2)
    spot = game.series.spot - yards if backward else game.series.spot + yards
    series = game.series.moved_to(spot, uses_down=False) if game.phase is Phase.SCRIMMAGE else first_down(spot)
    moved = replace(game, series=series)
    return because(f"It costs {offender.title()} {yards_in_words(yards)}: {moved.situation}.", moved)
