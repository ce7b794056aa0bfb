"""What a game from outside tableref is built with. Pass its `GamePlugin` to `tableref.register_game`."""

from calibration.boards.models import Board
from calibration.table import Table
from common.shapes import Circle, CloseUp, Exhibit, Ink, Label, Outline
from rules.engine import IllegalError, MalformedError, Step, because, require
from rules.fields import Fields
from rules.rulebook import Rulebook
from tableref.games.contract import GamePlugin, PicturelessBoard
from tableref.games.descriptor import Action, Game, Scoreboard, Side
from tableref.games.options import Kind, Option, Preset
from tableref.games.records import Stat, Statistics
from tableref.games.referee import Choice, Question, Referee, Verdict
from tableref.games.vision import GameVision, StillReading
from vision.observation import Activity, Observation, Piece
from vision.sources.frame import Frame
from vision.tracker import Tracker

__all__ = [
    "Action",
    "Activity",
    "Board",
    "Choice",
    "Circle",
    "CloseUp",
    "Exhibit",
    "Fields",
    "Frame",
    "Game",
    "GamePlugin",
    "GameVision",
    "IllegalError",
    "Ink",
    "Kind",
    "Label",
    "MalformedError",
    "Observation",
    "Option",
    "Outline",
    "PicturelessBoard",
    "Piece",
    "Preset",
    "Question",
    "Referee",
    "Rulebook",
    "Scoreboard",
    "Side",
    "Stat",
    "Statistics",
    "Step",
    "StillReading",
    "Table",
    "Tracker",
    "Verdict",
    "because",
    "require",
]
