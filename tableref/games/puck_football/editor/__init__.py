"""Teaching a puck-football table: its lines, its targets and its pieces."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from calibration.boards.check import mistakes
from calibration.boards.mistakes import Mistake, Severity
from calibration.boards.models import End, PuckFootballBoard
from common.shapes import Ink, Label
from tableref.games.editor import BoardPart, Edit, EditKey, Editor, PaperInsert, PieceKind, Sheet, changed, disc_piece
from tableref.games.puck_football.editor import ends, pucks
from tableref.games.puck_football.editor.outcomes import UNSET
from tableref.games.puck_football.editor.survey import propose_targets
from tableref.games.puck_football.editor.targets import TargetSheet

LINE_HELP = {
    "goal": "It belongs on the field's side of the paint. A puck that stops before it is short.",
    "release": "The 10-yard line. In a competitive game the puck must be let go before it.",
    "edge": "A crosshair that hangs over it scores.",
}
LINE_NAMES = {"goal": "goal line", "release": "release line", "edge": "back edge"}


class PuckFootballEditor(Editor[PuckFootballBoard]):
    corner_help = "Take in the surface that the puck slides on, up to the back edges, and leave out the trough."
    length_help = "From one back edge to the other."
    pieces_help = "Put the puck on a plain spot, far from under the camera, and a defender or two apart from it."
    unmeasured_height_mm = 2.5
    least_aspect = 2.2

    def proposal(self) -> Edit:
        lines = ends.proposal(self.surface)
        targets = propose_targets(changed(self.board, lines.changes), self.surface)
        return replace(targets, note=f"{lines.note} {targets.note}".strip())

    def sheets(self) -> list[Sheet]:
        parts = [part for index, end in enumerate(self.board.ends) for part in self._lines(index, end)]
        choices = [
            EditKey("Swap red and blue", "Ends", lambda _: ends.recoloured(self.board)),
            *(choice for index in range(2) for choice in self._lane_swaps(index)),
        ]
        help = "Check the goal, release and lane lines, and each lane's name. Red slides toward the blue end."
        lines = Sheet("Lines", "Are these the table's lines?", help, parts, choices)
        return [lines, TargetSheet(self.board, self.surface, self.hints).sheet()]

    def pieces(self) -> list[PieceKind]:
        return [pucks.puck_piece(self.board.puck), disc_piece("defender", "Defender", self.board.defender)]

    def insert(self) -> PaperInsert:
        return pucks.insert(self.board.puck)

    def problems(self) -> list[Mistake]:
        settled = tuple(zone for zone in self.board.zones if zone.result != UNSET)
        found = mistakes(self.board.model_copy(update={"zones": settled}))
        if len(settled) < len(self.board.zones):
            found.append(Mistake("give each target marked ? a value, or remove it"))
        bare = [end.name for end in self.board.ends if all(zone.end != end.name for zone in self.board.zones)]
        return [*found, *(Mistake(f"the {name} end has no targets", Severity.WARNING) for name in bare)]

    def _lines(self, index: int, end: End) -> Iterator[BoardPart]:
        name, at = end.name.title(), f"ends.{index}"
        for key, words in LINE_NAMES.items():
            yield self.line(f"{at}.{key}", f"{name} {words}", 0, getattr(end, key), f"{at}.{key}", help=LINE_HELP[key])
        lanes = ends.lanes_in_order(end)
        for upper, lower in pairwise(lanes):
            paths = f"{at}.lanes.{upper}.1", f"{at}.lanes.{lower}.0"
            label = f"{name} {upper}/{lower} line"
            yield self.line(paths[0], label, 1, end.lanes[upper][1], *paths, span=(end.goal, end.edge))
        x = (end.goal + end.release) / 2
        names = [Label((x, sum(span) / 2), f"{name} {lane}", Ink.LINE) for lane, span in end.lanes.items()]
        yield BoardPart(f"{at}.lanes", f"{name} lanes", names, choices=list(self._lane_swaps(index, every=True)))

    def _lane_swaps(self, index: int, every: bool = False) -> Iterator[EditKey]:
        end = self.board.ends[index]
        for pair in (("run", "pass"), ("run", "kick"), ("kick", "pass"))[: None if every else 1]:

            def swap(_: Mapping[str, Any], pair: tuple[str, str] = pair) -> Edit:
                return ends.lanes_swapped(self.board, index, *pair)

            if end.lanes.keys() >= set(pair):
                yield EditKey(f"Swap {end.name} {pair[0]} and {pair[1]}", "Lanes", swap)
