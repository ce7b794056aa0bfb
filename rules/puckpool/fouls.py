"""Reading a shot, and finding its fouls."""

from dataclasses import dataclass

from rules.engine import require
from rules.fields import Fields
from rules.puckpool.state import COLOURED, KINDS, STRIKER, PuckPool

SEEN_FOULS = ("placement", "backwards", "interference")
DISTURBANCES = ("jilt", "earthquake", "moved-out-of-turn")
FOULS = {
    "placement": "the striker was not properly on the drivelines",
    "backwards": "the shot went backwards, or straight at an off-side puck",
    "interference": "the striker was touched before it stopped",
    "coloured-on-the-full": "the coloured puck was hit on the full",
    "opponent-sunk": "an opponent's puck went down",
    "striker-sunk": "the striker went down",
    "off-board": "a piece left the board",
    "out-of-turn": "the shot was out of turn",
    "early-coloured": "the coloured puck went down too early",
    "jilt": "a puck was moved by hand",
    "earthquake": "the board was shaken",
    "moved-out-of-turn": "a puck was moved out of turn",
}


@dataclass(frozen=True)
class ShotEvent:
    side: str
    first_contact: str | None
    on_the_full: bool
    sunk: tuple[str, ...]
    off_board: tuple[str, ...]
    seen_fouls: tuple[str, ...]


def read_shot(game: PuckPool, event: Fields) -> ShotEvent:
    shot = ShotEvent(
        side=event.choice("side", game.options.sides),
        first_contact=event.choice("first_contact", (*KINDS, None)),
        on_the_full=event.flag("on_the_full", default=True),
        sunk=event.choices("sunk", (*KINDS, STRIKER)),
        off_board=event.choices("off_board", (*KINDS, STRIKER)),
        seen_fouls=event.choices("fouls", SEEN_FOULS),
    )
    for kind, present in {**game.remaining, STRIKER: 1}.items():
        gone = shot.sunk.count(kind) + shot.off_board.count(kind)
        require(gone <= present, f"{gone} {kind} cannot leave the board: it has {present}")
        require(present > 0 or shot.first_contact != kind, f"there is no {kind} puck left to hit")
    return shot


def fouls_of(game: PuckPool, shot: ShotEvent) -> tuple[str, ...]:
    cleared = game.cleared(shot.side)
    may_hit_coloured = cleared and game.options.on_the_full_when_cleared
    committed = {
        "coloured-on-the-full": shot.first_contact == COLOURED and shot.on_the_full and not may_hit_coloured,
        "opponent-sunk": game.colour_of(game.opponents_of(shot.side)) in shot.sunk,
        "striker-sunk": STRIKER in shot.sunk,
        "off-board": bool(shot.off_board),
        "out-of-turn": shot.side != game.shooter,
        "early-coloured": COLOURED in shot.sunk and not cleared,
    }
    return tuple(sorted({*shot.seen_fouls, *(foul for foul, happened in committed.items() if happened)}))
