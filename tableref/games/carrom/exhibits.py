"""Carrom's evidence: the paths on the board, the striker against the print, and where pieces were put back."""

from collections.abc import Iterator
from dataclasses import replace

from calibration.boards.models import PuckPoolBoard
from common.shapes import Circle, CloseUp, Exhibit, Ink, Label, Outline, Shape
from rules.carrom import wording
from tableref.games.carrom.strikes import placement_in_words, placement_unseen, strike_event
from tableref.games.puckpool.exhibits import disc_outlines
from vision.carrom.centre import CENTRE_CIRCLE_MM, outer_radius_mm
from vision.carrom.observations import BoardMark, CarromPosition, Strike
from vision.observation import SIDES
from vision.puckpool.discs.disc import Disc
from vision.puckpool.drivelines import Seat
from vision.puckpool.observations import count

PLACEMENT_REACH_MM = 48.0
POCKET_REACH_MM = 70.0


def board_lines(board: PuckPoolBoard) -> list[Shape]:
    pockets = [Circle(centre, board.pockets.diameter / 2, Ink.BOARD) for centre in board.pockets.centres]
    lines = (line for side in SIDES for line in base_lines(Seat(board, side), Ink.BOARD))
    return [*pockets, *lines, *_circles(board, Ink.BOARD)]


def base_lines(seat: Seat, ink: Ink) -> Iterator[Shape]:
    lines = seat.board.drivelines
    ends = (lines.blue_dot, seat.width - lines.blue_dot)
    for depth in (lines.back, lines.front):
        yield Outline(tuple(seat.point(along, depth) for along in ends), ink)
    for along in ends:
        yield Circle(seat.point(along, seat.middle_depth), lines.dot_diameter / 2, ink)


def count_in_words(pieces: tuple[Disc, ...]) -> str:
    queen = "the queen" if count(pieces, "coloured") else "no queen"
    return f"{count(pieces, 'black')} black, {count(pieces, 'white')} white and {queen}"


def strike_exhibit(board: PuckPoolBoard, strike: Strike) -> Exhibit:
    placement, event, height = strike.placement, strike_event(strike), board.striker.height
    seat = Seat(board, placement.side)
    shapes: list[Shape] = [
        *base_lines(seat, Ink.LINE),
        *(_arrows(seat) if strike.base.mark is BoardMark.ARROW else ()),
        *(Outline(it.points, Ink.FOCUS if it.kind == "striker" else Ink.PATH, height=height) for it in strike.paths),
        Circle(placement.at, placement.radius, Ink.FOUL if "placement" in event["fouls"] else Ink.FOCUS, height),
        *(Label(gone.at, _name(gone.kind), Ink.FOCUS if gone.sure else Ink.DOUBT) for gone in strike.exits),
    ]
    if strike.interference and "interference" in event["fouls"]:
        shapes.append(Label(strike.interference.at, "touched", Ink.FOUL))
    caption = f"Placement: {placement_in_words(strike.base)}"
    close_ups = [CloseUp(placement.at, PLACEMENT_REACH_MM, 0.0, caption, frame_t=strike.placed_frame_t)]
    for gone in sorted(strike.exits, key=lambda gone: gone.sure)[:1]:
        close_ups.append(CloseUp(gone.at, POCKET_REACH_MM, 0.0, f"Where the {_name(gone.kind)} went"))
    facts = [
        *(f"{_name(it.kind)} {f'in the {it.pocket} pocket' if it.pocket else 'off the board'}" for it in strike.exits),
        *(f"foul: {foul}" for foul in event["fouls"]),
    ]
    detail = f"{'; '.join(facts).capitalize() or 'Nothing went down'}. Struck at {strike.speed / 1000:.1f} m/s."
    close = (strike.base.margin.close and not placement_unseen(strike.base)) or not all(it.sure for it in strike.exits)
    title = f"From the {placement.side}: {wording.pieces(event['sunk'])} pocketed"
    return Exhibit(title, detail, tuple(shapes), tuple(close_ups), close)


def position_exhibit(board: PuckPoolBoard, position: CarromPosition) -> Exhibit:
    placed = [each.piece for each in position.returns]
    shapes = (*disc_outlines(board, position.pucks), *disc_outlines(board, placed, Ink.FOCUS))
    exhibit = Exhibit(count_in_words(position.pucks), "The pieces in play.", shapes)
    middle = CloseUp((board.size[0] / 2, board.size[1] / 2), 1.3 * outer_radius_mm(board), 0.0, "The middle")
    if position.rack:
        detail = "; ".join(position.rack.faults).capitalize() or "Racked for the break"
        return replace(exhibit, detail=f"{detail}.", close_ups=(middle,))
    if position.dropped:
        lips = tuple(CloseUp(gone.at, POCKET_REACH_MM, 0.0, "The pocket") for gone in position.dropped)
        detail = f"Dropped late: {wording.pieces([gone.kind for gone in position.dropped])}."
        return replace(exhibit, detail=detail, close_ups=lips)
    if placed:
        detail = f"Put back: {wording.pieces([piece.kind for piece in placed])}."
        return replace(exhibit, detail=detail, shapes=(*shapes, *_circles(board, Ink.LINE)), close_ups=(middle,))
    return exhibit


def _circles(board: PuckPoolBoard, ink: Ink) -> list[Shape]:
    centre = (board.size[0] / 2, board.size[1] / 2)
    return [Circle(centre, radius, ink) for radius in (CENTRE_CIRCLE_MM / 2, outer_radius_mm(board))]


def _arrows(seat: Seat) -> Iterator[Shape]:
    near, far = (seat.middle_depth + way * PLACEMENT_REACH_MM for way in (-1, 1.5))
    yield Outline((seat.point(near, near), seat.point(far, far)), Ink.LINE)
    yield Outline((seat.point(seat.width - near, near), seat.point(seat.width - far, far)), Ink.LINE)


def _name(kind: str) -> str:
    return "queen" if kind == "coloured" else kind
