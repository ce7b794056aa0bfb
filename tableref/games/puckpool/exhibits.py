"""PuckPool's evidence: the paths on the board, the first contact, and the placement magnified."""

import math
from collections.abc import Iterator, Sequence

from calibration.boards.models import PuckPoolBoard
from common.shapes import Circle, CloseUp, Exhibit, Ink, Label, Outline, Shape
from tableref.games.puckpool.shots import (
    WORTH_ASKING,
    contact_in_words,
    exit_in_words,
    hit_off_side,
    placement_in_words,
    shot_event,
)
from tableref.games.puckpool.unseen import changes_in_words
from vision.observation import SIDES
from vision.puckpool.discs.disc import Disc
from vision.puckpool.drivelines import Seat
from vision.puckpool.observations import PUCK_KINDS, Cause, Contact, Disturbance, PuckLayout, Shot, UnseenPlay, count

PLACEMENT_REACH_MM = 48.0
CONTACT_REACH_MM = 75.0
CAUSES = {
    Cause.HAND: "by a hand",
    Cause.STRIKER: "by the striker as it was passed",
    Cause.BOARD: "as the board was shaken",
    Cause.UNSEEN: "with no hand or shot seen",
}


def board_lines(board: PuckPoolBoard) -> list[Shape]:
    pockets = [Circle(centre, board.pockets.diameter / 2, Ink.BOARD) for centre in board.pockets.centres]
    return [*pockets, *(line for side in SIDES for line in _drivelines(Seat(board, side), Ink.BOARD))]


def disc_outlines(board: PuckPoolBoard, discs: Sequence[Disc], ink: Ink | None = None) -> list[Shape]:
    return [
        Circle(
            (disc.x, disc.y),
            disc.radius,
            ink or (Ink.FOCUS if disc.kind == "striker" else Ink.PIECE),
            _top(board, disc),
        )
        for disc in discs
    ]


def count_in_words(discs: tuple[Disc, ...]) -> str:
    return ", ".join(f"{count(discs, kind)} {kind}" for kind in PUCK_KINDS)


def position_exhibit(board: PuckPoolBoard, position: PuckLayout) -> Exhibit:
    shapes = [*disc_outlines(board, position.pucks), *disc_outlines(board, position.off_star, Ink.FOUL)]
    if position.rack is None:
        return Exhibit(count_in_words(position.pucks), "The pucks in play.", tuple(shapes))
    detail = "; ".join(position.rack.faults).capitalize() or "Racked for the break"
    rack = CloseUp((board.size[0] / 2, board.size[1] / 2), 3 * board.puck.diameter, board.puck.height, "The rack")
    return Exhibit(count_in_words(position.pucks), f"{detail}.", tuple(shapes), (rack,))


def disturbance_exhibit(board: PuckPoolBoard, seen: Disturbance) -> Exhibit:
    steps = [((move.before.x, move.before.y), (move.after.x, move.after.y)) for move in seen.moves]
    shapes = [
        *disc_outlines(board, [move.before for move in seen.moves], Ink.DOUBT),
        *disc_outlines(board, [move.after for move in seen.moves], Ink.FOUL),
        *(Outline(step, Ink.PATH, height=board.puck.height) for step in steps),
    ]
    furthest = max(steps, key=lambda step: math.dist(*step))
    reach = max(PLACEMENT_REACH_MM, math.dist(*furthest) + board.puck.diameter)
    views = (("Before", seen.before_frame_t), ("After", None))
    close_ups = tuple(CloseUp(furthest[0], reach, board.puck.height, caption, frame_t=t) for caption, t in views)
    title = f"{'A puck' if len(steps) == 1 else f'{len(steps)} pucks'} moved {CAUSES[seen.cause]}"
    reached = f" The hand came from {seen.side}." if seen.side and seen.cause is not Cause.BOARD else ""
    return Exhibit(title, f"The furthest went {math.dist(*furthest):.1f} mm.{reached}", tuple(shapes), close_ups)


def unseen_exhibit(board: PuckPoolBoard, seen: UnseenPlay) -> Exhibit:
    shapes = [
        *disc_outlines(board, [each.before for each in seen.differences if each.before], Ink.DOUBT),
        *disc_outlines(board, [each.after for each in seen.differences if each.after], Ink.FOCUS),
    ]
    middle, views = (board.size[0] / 2, board.size[1] / 2), (("Before", seen.before_frame_t), ("After", None))
    close_ups = tuple(CloseUp(middle, max(middle), board.puck.height, caption, frame_t=t) for caption, t in views)
    return Exhibit(changes_in_words(seen), "No shot was seen, and no hand.", tuple(shapes), close_ups, True)


def shot_exhibit(board: PuckPoolBoard, shot: Shot) -> Exhibit:
    placement, contact, height = shot.placement, shot.contacts[0], board.striker.height
    seat, fouls = Seat(board, placement.side), shot_event(shot)["fouls"]
    rivals = [other for other in shot.contacts[1:] if other.chance >= WORTH_ASKING]
    shapes: list[Shape] = [
        *_drivelines(seat, Ink.LINE),
        *(
            Outline(path.points, Ink.FOCUS if path.kind == "striker" else Ink.PATH, height=height)
            for path in shot.paths
        ),
        Circle(placement.at, placement.radius, Ink.FOUL if "placement" in fouls else Ink.FOCUS, height),
        *_contact_shapes(board, shot, contact, Ink.FOUL if hit_off_side(contact) else Ink.FOCUS),
        *(shape for rival in rivals for shape in _contact_shapes(board, shot, rival, Ink.DOUBT)),
        *(Label(gone.at, gone.kind, Ink.FOCUS if gone.sure else Ink.DOUBT) for gone in shot.exits),
    ]
    if hit_off_side(contact):
        shapes.append(Outline(tuple(seat.point(along, board.drivelines.front) for along in (0, seat.width)), Ink.FOUL))
    if shot.interference and "interference" in fouls:
        shapes.append(Label(shot.interference.at, "touched", Ink.FOUL))
    caption = f"Placement: {placement_in_words(placement)}"
    close_ups = [CloseUp(placement.at, PLACEMENT_REACH_MM, 0.0, caption, frame_t=shot.placed_frame_t)]
    if contact.striker_at:
        caption = f"First contact: {contact_in_words(contact)}"
        close_ups.append(CloseUp(contact.striker_at, CONTACT_REACH_MM, height, caption, frame_t=shot.contact_frame_t))
    facts = [
        *map(exit_in_words, shot.exits),
        *(f"foul: {foul}" for foul in fouls),
        *(f"or {contact_in_words(rival)} ({rival.chance:.0%})" for rival in rivals),
    ]
    detail = f"{'; '.join(facts).capitalize() or 'Nothing sunk'}. Flicked at {shot.speed / 1000:.1f} m/s."
    close = bool(rivals or shot.hidden) or placement.margin.close or not all(gone.sure for gone in shot.exits)
    return Exhibit(
        f"{placement.side.title()}: {contact_in_words(contact)}", detail, tuple(shapes), tuple(close_ups), close
    )


def _contact_shapes(board: PuckPoolBoard, shot: Shot, contact: Contact, ink: Ink) -> list[Shape]:
    if contact.puck is None or contact.striker_at is None:
        return []
    return [
        *disc_outlines(board, [contact.puck], ink),
        Circle(contact.striker_at, shot.placement.radius, ink, board.striker.height),
    ]


def _drivelines(seat: Seat, ink: Ink) -> Iterator[Shape]:
    lines = seat.board.drivelines
    ends = (lines.red_dot, seat.width - lines.red_dot)
    for depth in (lines.back, lines.front):
        yield Outline(tuple(seat.point(along, depth) for along in ends), ink)
    for along in ends:
        yield Circle(seat.point(along, seat.middle_depth), lines.dot_diameter / 2, ink)


def _top(board: PuckPoolBoard, disc: Disc) -> float:
    return (board.striker if disc.kind == "striker" else board.puck).height + board.puck.height * disc.piggy_back
