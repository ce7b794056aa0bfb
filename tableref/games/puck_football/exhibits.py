"""Puck football as shapes: the board's lines, the pieces, and the evidence for a call."""

import math
from collections.abc import Iterator, Sequence

from calibration.boards.models import PuckFootballBoard, Zone
from common.doubt import CLOSE_SIGMAS
from common.shapes import Circle, CloseUp, Exhibit, Ink, Label, Outline, Point, Shape
from tableref.games.puck_football.calls import concerns_hanger, in_words
from vision.observation import Piece
from vision.puck_football.observations import Defender, Ending, Misplacement, Puck, Slide, TargetCall
from vision.puck_football.targets import FARTHEST_MARGIN_MM, end_named

CLOSE_UP_DIAMETERS = 0.75
TIGHT_MARGIN_MM, TIGHT_CROSSHAIRS = 3.0, 1.0
"""A margin under the first is magnified until the view reaches only the second from the crosshair's centre."""
UNSEEN = {
    Ending.LOST: ("Not measured", "The puck was picked up or hidden first. This is where it was last seen."),
    Ending.STOPPED: ("Placed roughly", "The puck was seen to stop here, but could not be made out closely."),
    Ending.FELL: ("Off the surface", "The puck was seen to go over the edge, and lies out of the camera's sight."),
}


def board_lines(board: PuckFootballBoard) -> list[Shape]:
    lines = [_across(board, x, Ink.BOARD) for end in board.ends for x in (end.edge, end.goal, end.release)]
    return [*lines, *(_zone(zone, Ink.BOARD) for zone in board.zones)]


def piece_outlines(board: PuckFootballBoard, pieces: Sequence[Piece], misplaced: Sequence[Misplacement]) -> list[Shape]:
    shapes = [shape for piece in pieces if isinstance(piece, Puck) for shape in _puck(board, piece)]
    faulty = {wrong.defender for wrong in misplaced}
    for index, defender in enumerate(piece for piece in pieces if isinstance(piece, Defender)):
        ink = Ink.FOUL if index in faulty else Ink.PIECE
        shapes.append(Circle((defender.x, defender.y), board.defender.diameter / 2, ink, board.defender.height))
    return shapes


def line_call(board: PuckFootballBoard, puck: Puck, call: TargetCall, others: Sequence[Shape]) -> Exhibit:
    """The crosshair against the line that decides, with the margin between them and its uncertainty."""
    centre, lines = (puck.x, puck.y), list(_deciding_lines(board, puck, call))
    tight = call.gap is not None and call.margin < TIGHT_MARGIN_MM
    reach = TIGHT_CROSSHAIRS * board.puck.crosshair if tight else CLOSE_UP_DIAMETERS * board.puck.diameter
    nearby = [_zone(zone, Ink.BOARD) for zone in board.zones if zone.end == call.toward and zone.id != call.zone]
    # Seen on the surface's plane the painted lines are where the drawn ones are, and the puck leans away.
    surface = CloseUp(
        centre, reach, 0.0, "The surface, with the crosshair put down on it", (*nearby, *_margin(call, reach))
    )
    top = CloseUp(centre, CLOSE_UP_DIAMETERS * board.puck.diameter, puck.height, "The crosshair, from above")
    shapes = (*lines, *others, *_puck(board, puck))
    return Exhibit(
        in_words(call.reading), _detail(puck, call), shapes, (top, surface) if call.gap else (top,), call.close
    )


def slide_exhibit(board: PuckFootballBoard, slide: Slide) -> Exhibit:
    others = [Outline(slide.path, Ink.PATH), *piece_outlines(board, slide.defenders, slide.misplaced)]
    if slide.late_mm and slide.release:
        home = next(end for end in board.ends if end.name != slide.toward)
        others += [_across(board, home.release, Ink.FOUL), Circle(slide.release, board.puck.diameter / 2, Ink.FOUL)]
    if slide.puck:
        return line_call(board, slide.puck, slide.call, others)
    place = slide.path[-1]
    shapes = (*others, Circle(place, board.puck.diameter / 2 + slide.call.sigma, Ink.DOUBT))
    return Exhibit(*UNSEEN[slide.ending], shapes, (CloseUp(place, 2 * board.puck.diameter),), slide.call.close)


def _detail(puck: Puck, call: TargetCall) -> str:
    if not puck.on_surface:
        return "The puck is tilted over the edge." if puck.tilted else "The puck is in the trough."
    if call.runner_up is None:
        return f"The crosshair is more than {FARTHEST_MARGIN_MM:.0f} mm from any other outcome."
    margin = f"{call.margin:.1f} \N{PLUS-MINUS SIGN} {call.sigma:.1f} mm"
    doubt = f" It could be: {in_words(call.runner_up)}." if call.close else ""
    if _by_the_tip(puck, call):
        side = "past" if call.reading.result == "hanger" else "short of"
        return f"The crosshair's tip is {margin} {side} the back edge.{doubt}"
    return f"The crosshair's centre is {margin} from the nearest other outcome ({in_words(call.runner_up)})."


def _by_the_tip(puck: Puck, call: TargetCall) -> bool:
    return call.gap is not None and concerns_hanger(call) and math.dist(call.gap[0], (puck.x, puck.y)) > puck.reach / 2


def _deciding_lines(board: PuckFootballBoard, puck: Puck, call: TargetCall) -> Iterator[Shape]:
    end = end_named(board, call.toward)
    results = {reading.result for reading in (call.reading, call.runner_up) if reading}
    if "hanger" in results or not puck.on_surface:
        yield _across(board, end.edge, Ink.LINE)
    if "short" in results:
        yield _across(board, end.goal, Ink.LINE)
    yield from (_zone(zone, Ink.LINE) for zone in board.zones if zone.id in (call.zone, call.runner_up_zone))


def _margin(call: TargetCall, reach: float) -> list[Shape]:
    if call.gap is None:
        return []
    (x, y), _ = call.gap
    doubt = Circle((x, y), CLOSE_SIGMAS * call.sigma, Ink.DOUBT)
    return [doubt, Outline(call.gap, Ink.PATH), Label((x, y + 0.6 * reach), f"{call.margin:.1f} mm", Ink.PATH)]


def _puck(board: PuckFootballBoard, puck: Puck) -> list[Shape]:
    def tip(turn_deg: float) -> Point:
        turn, arm = math.radians(puck.angle + turn_deg), board.puck.crosshair / 2
        return puck.x + arm * math.cos(turn), puck.y + arm * math.sin(turn)

    rim = Circle((puck.x, puck.y), board.puck.diameter / 2, Ink.FOCUS, puck.height)
    hairs = [Outline((tip(turn), tip(turn + 180)), Ink.FOCUS, height=puck.height) for turn in (0, 90)]
    return [rim] if puck.tilted else [rim, *hairs]


def _zone(zone: Zone, ink: Ink) -> Shape:
    if zone.circle:
        return Circle(zone.circle[:2], zone.circle[2], ink)
    return Outline(zone.polygon or (), ink, closed=True)


def _across(board: PuckFootballBoard, x: float, ink: Ink) -> Outline:
    return Outline(((x, 0), (x, board.size[1])), ink)
