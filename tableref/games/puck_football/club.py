"""Puck football at a club: its handicaps, and where each player's slides stop."""

from collections.abc import Iterator

from calibration.boards.models import Board, PuckFootballBoard
from common.shapes import Ink, Label, Outline, Shape
from rules.levels import LEVELS
from rules.puck_football import PuckFootball
from tableref.games.club_play import ClubPlay, Handicap, Landing, head_start
from tableref.games.figures import box
from tableref.games.puck_football.drills import drills, zone_centre, zone_shape
from tableref.games.puck_football.game import describe
from tableref.games.records import Record, point

TONES = {"gain": "good", "ring": "good", "hanger": "good", "penalty": "bad", "fumble": "bad", "interception": "bad"}


def landings(record: Record[PuckFootball]) -> Iterator[Landing]:
    """Turned so that every slide goes to the right."""
    if not isinstance(board := record.board, PuckFootballBoard):
        return
    leftward = min(board.ends, key=lambda end: end.edge).name
    for play in record.plays:
        if play.event["type"] == "slide" and (at := point(play.measured)):
            if play.measured.get("toward") == leftward:
                at = board.size[0] - at[0], board.size[1] - at[1]
            tone = TONES.get(str(play.event.get("result")), "plain")
            yield Landing(play.before.slider, play.id, at, tone, describe(play.event))


def outline(board: Board) -> list[Shape]:
    assert isinstance(board, PuckFootballBoard)
    lines = (Outline(((x, 0), (x, board.size[1])), Ink.BOARD) for end in board.ends for x in (end.goal, end.release))
    labels = (
        Label(zone_centre(zone), str(zone.yards or zone.result[:3].upper()), Ink.BOARD)
        for zone in board.zones
        if zone.polygon
    )
    zones = (zone_shape(zone, Ink.BOARD) for zone in board.zones)
    return [Outline(box(0, 0, *board.size), Ink.BOARD, closed=True), *lines, *zones, *labels]


CLUB = ClubPlay(
    handicaps=(
        head_start("score"),
        Handicap(
            "levels",
            "Levels",
            len(LEVELS) - 1,
            help="The defenders that each must face: from 0 at rec, to 4 at championship for the strongest.",
            options=lambda numbers: (
                {f"{side}_level": LEVELS[number] for side, number in numbers.items()} | {"defenders": None}
            ),
        ),
    ),
    bests=("yards", "hangers", "on_target_percent"),
    landings=landings,
    landings_title="Where slides stop",
    outline=outline,
    drills=drills,
)
