"""A draft as the page is told of it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from calibration.boards.mistakes import Severity
from common.arrays import Image
from common.shapes import Circle, Ink
from rules.engine import Json
from tableref.editor.board_editor import BoardEditor
from tableref.editor.check_picture import mistake_shapes, numbered
from tableref.editor.drafts import BoardDraft
from tableref.editor.lengths import written
from tableref.editor.library import free_folder
from tableref.games.editor import BoardPart, Card, EditKey, Measure, PieceKind, Sheet
from tableref.games.registry import GAMES, editor_class, load_game
from tableref.web.overlay import overlay
from vision.teaching.piece_views import SIDE_MM, placed


@dataclass(frozen=True)
class Host:
    """What the program that serves the editor can do for it."""

    snapshot: Callable[[], Image] | None = None
    has_camera: Callable[[], bool] = lambda: False
    play_on: Callable[[str, Path], None] | None = None
    """Given the kind of a saved board, and its folder."""
    camera_height: Callable[[], float | None] = lambda: None


def draft_view(board_editor: BoardEditor, host: Host, note: str = "") -> Json:
    draft = board_editor.draft
    kind = editor_class(draft.game) if draft.game and draft.photo else None
    shown = {"game", "unit", "photo", "placing", "piece_photo", "trial", "folder", "saved"}
    return draft.model_dump(mode="json", include=shown) | {
        "games": [
            {"game": name, "title": load_game(name).title}
            for name, game in GAMES.items()
            if game.board_kind == name and game.editor()
        ],
        "camera": host.has_camera(),
        "playable": host.play_on is not None,
        "corner_help": kind.corner_help if kind else "",
        "length_help": kind.length_help if kind else "",
        "name": draft.folder.name if draft.folder else "",
        "free_name": free_folder(board_editor.boards, "Our table").name,
        "undoable": board_editor.store.undoable,
        "revision": board_editor.store.revision,
        "note": note,
        "board": _board(board_editor) if draft.board and draft.surface else None,
    }


def _board(board_editor: BoardEditor) -> Json:
    draft, editor = board_editor.draft, board_editor.editor
    problems, doubts = editor.problems(), [{"text": text, "fatal": False} for text in draft.warnings]
    texts = zip(numbered(problems), problems, strict=True)
    printed = [Circle((x, y), radius, Ink.DOUBT) for x, y, radius in editor.board.printed_circles]
    return {
        "surface": draft.surface,
        "size": editor.board.size,
        "size_text": " by ".join(written(side, draft.unit) for side in editor.board.size),
        "warnings": doubts,
        "sheets": [_sheet(sheet, draft) for sheet in editor.sheets()],
        "pieces": [_piece(piece, draft) for piece in editor.pieces()],
        "pieces_help": editor.pieces_help,
        "problems": [*({"text": text, "fatal": it.severity >= Severity.ERROR} for text, it in texts), *doubts],
        "problem_shapes": overlay(list(mistake_shapes(problems)), None),
        "printed": overlay(printed, None),
    }


def _sheet(sheet: Sheet, draft: BoardDraft) -> Json:
    selected = next((part for part in sheet.parts if part.key == draft.selected), None)
    return {
        "title": sheet.title,
        "question": sheet.question,
        "help": sheet.help,
        "listed": sheet.tap is None,
        "parts": [{"key": part.key, "label": part.label, "shapes": overlay(part.shapes, None)} for part in sheet.parts],
        "choices": _choices(sheet.choices),
        "cards": [_card(part, part.card) for part in sheet.parts if part.card],
        "card_help": sheet.card_help,
        "selected": selected and _part(selected, draft),
    }


def _card(part: BoardPart, card: Card) -> Json:
    words = {"key": part.key, "label": part.label, "text": card.text, "meaning": card.meaning, "doubt": card.hint.doubt}
    return words | {"box": card.box, "quarter_turns": card.hint.quarter_turns}


def _part(part: BoardPart, draft: BoardDraft) -> Json:
    return {
        "key": part.key,
        "label": part.label,
        "help": part.help,
        "grips": [grip.at for grip in part.grips],
        "measures": _measures(part.measures, draft),
        "choices": _choices(part.choices),
    }


def _piece(piece: PieceKind, draft: BoardDraft) -> Json:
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


def _measures(measures: Sequence[Measure], draft: BoardDraft) -> list[Json]:
    return [{"label": each.label, "text": written(each.mm, draft.unit), "help": each.help} for each in measures]


def _choices(choices: Sequence[EditKey]) -> list[Json]:
    return [
        {"label": each.label, "group": each.group, "chosen": each.chosen, "inputs": list(map(asdict, each.inputs))}
        for each in choices
    ]
