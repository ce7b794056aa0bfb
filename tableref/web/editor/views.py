"""A draft as the page is told of it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from calibration.boards.models import BOARD_TYPES
from common.arrays import Image
from rules.engine import Json
from tableref.editor.board_editor import BoardEditor
from tableref.editor.drafts import Draft
from tableref.editor.lengths import written
from tableref.editor.piece_views import SIDE_MM, placed
from tableref.games.editor import Choice, Measure, Part, Piece, Sheet
from tableref.games.registry import editor_class, load_game
from tableref.web.overlay import overlay


@dataclass(frozen=True)
class Host:
    """What the program that serves the editor can do for it."""

    snapshot: Callable[[], Image] | None = None
    has_camera: Callable[[], bool] = lambda: False
    play_on: Callable[[str, Path], None] | None = None
    """Given a game and a saved board."""


def draft_view(board_editor: BoardEditor, host: Host, note: str = "") -> Json:
    draft = board_editor.draft
    view = draft.model_dump(
        mode="json", include={"game", "unit", "photo", "placing", "piece_photo", "folder", "saved"}
    ) | {
        "games": [{"game": game, "title": load_game(game).title} for game in BOARD_TYPES],
        "camera": host.has_camera(),
        "playable": host.play_on is not None,
        "corner_help": editor_class(draft.game).corner_help if draft.game and draft.photo else "",
        "name": draft.folder.name if draft.folder else "",
        "undoable": bool(board_editor.history),
        "note": note,
        "board": None,
    }
    if draft.board and draft.surface:
        editor = board_editor.editor
        doubts = [{"text": text, "fatal": False} for text in draft.warnings]
        view["board"] = {
            "surface": draft.surface,
            "size": editor.board.size,
            "size_text": " by ".join(written(side, draft.unit) for side in editor.board.size),
            "warnings": doubts,
            "sheets": [_sheet(sheet, draft) for sheet in editor.sheets()],
            "pieces": [_piece(piece, draft) for piece in editor.pieces()],
            "problems": [*map(asdict, editor.problems()), *doubts],
        }
    return view


def _sheet(sheet: Sheet, draft: Draft) -> Json:
    selected = next((part for part in sheet.parts if part.key == draft.selected), None)
    return {
        "title": sheet.title,
        "question": sheet.question,
        "help": sheet.help,
        "listed": sheet.tap is None,
        "parts": [{"key": part.key, "label": part.label, "shapes": overlay(part.shapes, None)} for part in sheet.parts],
        "choices": _choices(sheet.choices),
        "selected": selected and _part(selected, draft),
    }


def _part(part: Part, draft: Draft) -> Json:
    return {
        "key": part.key,
        "label": part.label,
        "help": part.help,
        "grips": [grip.at for grip in part.grips],
        "measures": _measures(part.measures, draft),
        "choices": _choices(part.choices),
    }


def _piece(piece: Piece, draft: Draft) -> Json:
    view: Json = {
        "key": piece.key,
        "label": piece.label,
        "help": piece.help,
        "measures": _measures(piece.measures, draft),
    }
    if close := draft.close_views.get(piece.key):
        shapes = overlay(placed(piece.shapes, close.centre, close.angle_deg), None)
        view["close"] = {"picture": close.picture, "size": (SIDE_MM, SIDE_MM), "shapes": shapes}
    return view


def _measures(measures: Sequence[Measure], draft: Draft) -> list[Json]:
    return [{"label": each.label, "text": written(each.mm, draft.unit), "help": each.help} for each in measures]


def _choices(choices: Sequence[Choice]) -> list[Json]:
    return [
        {"label": each.label, "group": each.group, "chosen": each.chosen, "inputs": list(map(asdict, each.inputs))}
        for each in choices
    ]
