"""Pocket AFL, as the pages see it."""

from collections.abc import Mapping
from typing import Any

from common.text import printable
from rules.pocket_afl import ENGINE, PocketAfl
from rules.pocket_afl.dice import FACES, POSITIONS, DieName
from rules.pocket_afl.state import QUARTERS, TEAMS, Phase
from tableref.games.descriptor import Action, Clock, Game, Mark, Scoreboard, Side, ball, event_name, final_headline
from tableref.games.keypad import legal, listing, number, one_of, team_numbers
from tableref.games.options import Option

COLOURS = {"home": "#e8a317", "away": "#2fa4a0"}
UP_THE_GROUND = {DieName.DEFENCE: 0.17, DieName.MIDFIELD: 0.5, DieName.WING: 0.5, DieName.FORWARD: 0.83}
ARCS = (Mark("line", 0.3, "50"), Mark("line", 0.5), Mark("line", 0.7, "50"))

RULEBOOK = (
    (
        "The game",
        "The team with the ball rolls the die that the scoreboard asks for, working the ball from defence through "
        "midfield or the wing to the forwards. The higher score after four quarters wins.",
    ),
    (
        "Moving the ball",
        "A handball always arrives. A kick needs the pass die: it is marked, lost or knocked loose where it lands. "
        "A loose ball goes to the contest die, and a free kick to the whistle die.",
    ),
    (
        "Losing it",
        "The other team takes over where the ball is, so your defence's mistake is their forward's shot at goal.",
    ),
    (
        "Scoring",
        "The forward die scores. A goal is 6 points and play restarts with a centre contest, rolled by the scorer "
        "unless you agree otherwise. A behind is 1, and the other team brings the ball out of defence.",
    ),
    ("Time", "Each quarter's clock starts at its first roll and never stops. Nothing counts after the siren."),
    (
        "Skillz",
        "In the advanced game each run earns a point, unless that position is injured. One point cancels a roll "
        "that did not score; three make one more face of the forward die a goal for one shot. Points are lost with "
        "the ball, with a score and at the siren.",
    ),
)


def scoreboard(game: PocketAfl) -> Scoreboard:
    return Scoreboard(
        sides=tuple(_side(game, team) for team in TEAMS),
        headline=_headline(game),
        facts=() if game.over else _facts(game),
        clocks=(Clock(f"Q{game.quarter}", float(game.clock.left), game.clock.running),),
        field=ARCS if game.over else (*ARCS, ball(UP_THE_GROUND[game.position], rightward=game.team == TEAMS[0])),
        over=game.over,
        winner=game.winner,
    )


def _side(game: PocketAfl, team: str) -> Side:
    detail = f"{game.goals[team]}.{game.behinds[team]}"
    if game.injured[team]:
        detail += f", injured: {', '.join(sorted(game.injured[team]))}"
    return Side(team, team.title(), COLOURS[team], game.score[team], detail, team == game.possession)


def _headline(game: PocketAfl) -> str:
    if game.winner is not None:
        return final_headline(game.winner)
    return f"{game.team.title()} rolls the {game.due} die"


def _facts(game: PocketAfl) -> tuple[tuple[str, str], ...]:
    facts = [("Ball", "Centre contest" if game.phase is Phase.CENTRE else game.position.title())]
    if game.last_roll:
        facts.insert(0, ("Rolled", game.last_roll))
    if game.options.skillz:
        facts.append(("Skillz", str(game.skillz)))
    if game.nominated is not None:
        facts.append(("Nominated", str(game.nominated)))
    return tuple(facts)


def actions(game: PocketAfl) -> list[Action]:
    faces = {n: game.face(n).name for n in range(1, FACES + 1)}
    die = f"{game.due.title()} die"
    keys = [
        *(Action(f"{n}: {name}", die, {"type": "roll", "face": n}) for n, name in faces.items()),
        Action("Roll again (1 point)", "Skillz", {"type": "reroll"}),
        *(Action(f"Make {n} a goal (3 points)", "Skillz", {"type": "nominate", "face": n}) for n in faces),
        Action(f"{game.opponents.title()} rolls instead", "Centre contest", {"type": "ruck", "team": game.opponents}),
    ]
    return legal(ENGINE, game, keys)


def adjustable(game: PocketAfl) -> list[Option]:
    injured = game.view()["injured"]
    in_open_play = game.phase is Phase.PLAY and game.due is game.position
    return [
        *team_numbers("goals", "goals", game.goals),
        *team_numbers("behinds", "behinds", game.behinds),
        one_of("possession", "Possession", TEAMS, game.team),
        one_of("position", "Position", map(str, POSITIONS), str(game.position) if in_open_play else None),
        one_of("quarter", "Quarter", range(1, QUARTERS + 1), game.quarter),
        number("clock", "Seconds left", game.view()["clock"]),
        *([number("skillz", "Skillz points", game.skillz)] if game.options.skillz else []),
        *(listing(f"injured.{team}", f"{team.title()} injured", POSITIONS, injured[team]) for team in TEAMS),
    ]


def describe(event: Mapping[str, Any]) -> str:
    match event:
        case {"type": "roll", "label": str(name)}:
            return f"Rolled “{printable(name)}”"
        case {"type": "roll", "face": face}:
            return f"Rolled {face}"
        case {"type": "nominate", "face": face}:
            return f"Nominated {face}"
        case {"type": "ruck", "team": str(team)}:
            return f"Ruck, {team.title()}"
    return event_name(event)


GAME = Game(
    name="pocket-afl",
    title="Pocket AFL",
    engine=ENGINE,
    scoreboard=scoreboard,
    actions=actions,
    adjustable=adjustable,
    describe=describe,
    rulebook=RULEBOOK,
)
