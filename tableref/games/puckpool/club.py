"""PuckPool at a club: doubles, and where each player's shots strike."""

from collections.abc import Callable, Iterator
from typing import Any

from calibration.boards.models import Board, PuckPoolBoard
from common.shapes import Circle, Ink, Outline, Shape
from rules.engine import Json
from rules.puckpool import PuckPool
from rules.puckpool.state import SIDES
from tableref.games.club_play import ClubPlay, Landing
from tableref.games.figures import box
from tableref.games.puckpool.drills import drills, turned
from tableref.games.puckpool.game import describe
from tableref.games.records import Played, Record, point


def seat_of(play: Played[PuckPool]) -> str | None:
    return play.event.get("side")


def landing(
    shot: Played[Any], board: Board | None, seat: str | None, in_words: Callable[[Json], str]
) -> Iterator[Landing]:
    """Where the first puck that a shot struck lay, seen from the shooter's side."""
    if board and seat and shot.event["type"] == "shot" and (contact := point(shot.measured.get("contact"))):
        measured = point(shot.measured.get("board_size"))
        width, height = measured if measured and min(measured) >= 1 else board.size
        at = contact[0] * board.size[0] / width, contact[1] * board.size[1] / height
        tone = "bad" if shot.after.last_fouls else "good" if shot.event.get("sunk") else "plain"
        yield Landing(seat, shot.id, turned(at, board, -SIDES.index(shot.event["side"])), tone, in_words(shot.event))


def landings(record: Record[PuckPool]) -> list[Landing]:
    return [found for play in record.plays for found in landing(play, record.board, seat_of(play), describe)]


def outline(board: Board) -> list[Shape]:
    assert isinstance(board, PuckPoolBoard)
    (width, height), lines = board.size, board.drivelines
    south = box(lines.red_dot, height - lines.front, width - lines.red_dot, height - lines.back)
    return [
        Outline(box(0, 0, width, height), Ink.BOARD, closed=True),
        Circle((width / 2, height / 2), board.puck.diameter / 2, Ink.BOARD),
        *(Circle(centre, board.pockets.diameter / 2, Ink.BOARD) for centre in board.pockets.centres),
        *(Outline(tuple(turned(at, board, turns) for at in south), Ink.BOARD, closed=True) for turns in range(4)),
    ]


CLUB = ClubPlay(
    doubles={"sides": list(SIDES)},
    seat_of=seat_of,
    bests=("pot_percent", "pucks_sunk"),
    landings=landings,
    landings_title="The pucks that shots strike first",
    outline=outline,
    drills=drills,
)
