"""Pocket AFL's view of the table: dice and their pips, drawn in pixels, since nothing is calibrated."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from common.shapes import Circle, CloseUp, Exhibit, Ink, Label, Outline, Shape
from rules.pocket_afl import PocketAfl
from tableref.games.pocket_afl.word_dice import WordDice
from tableref.games.vision import GameVision, StillReading
from vision.observation import Observation, Piece
from vision.pocket_afl.moment import read_moment
from vision.pocket_afl.observations import Die, Throw, ThrownDie, UnexplainedDice
from vision.pocket_afl.reader import DiceReader
from vision.pocket_afl.tracker import DiceTracker
from vision.sources.frame import Frame

RING_SIDES, PIP_RING_SIDES, CLOSE_UP_SIDES = 0.95, 0.13, 1.5
MOST_CLOSE_UPS = 2
SMALL_DIE_PX = 24
"""Below this, neighbouring pips run together."""


class DiceVision(GameVision[PocketAfl]):
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._word_dice = settings.get("word_dice")
        self.tracker = DiceTracker(lambda: self._reader)

    @cached_property
    def _reader(self) -> DiceReader:
        """Loaded when first needed, so that a log's evidence can be drawn where its taught dice are not."""
        reader = DiceReader()
        if self._word_dice:
            reader.taught = WordDice(Path(self._word_dice)).faces(reader)
        return reader

    def look(self, frames: Sequence[Frame]) -> StillReading:
        dice = read_moment(self._reader, frames)
        doubtful = sorted(dice, key=lambda die: (die.face is not None, die.confidence))
        exhibit = Exhibit(
            title=_title(dice),
            detail=_account(dice[0]) if len(dice) == 1 else ", ".join(map(_name, dice)).capitalize(),
            shapes=tuple(shape for die in dice for shape in _marks(die, Ink.FOCUS)),
            close_ups=tuple(map(_close_up, doubtful[:MOST_CLOSE_UPS])),
            close=any(die.face is None for die in dice),
        )
        return StillReading(dice, exhibit, warnings=_advice(dice))

    def exhibit(self, observation: Observation) -> Exhibit:
        if isinstance(observation, UnexplainedDice):
            return _unexplained(observation)
        assert isinstance(observation, Throw)
        dice = [each.die for each in observation.dice]
        cocked = any(each.cocked for each in observation.dice)
        paths = [_path(each) for each in observation.dice]
        marks = [shape for die in dice for shape in _marks(die, Ink.DOUBT if cocked else Ink.FOCUS)]
        return Exhibit(
            title="Cocked die" if cocked else _title(dice),
            detail=" ".join(map(_history, observation.dice)),
            shapes=(*paths, *self.piece_shapes(observation.spares), *marks),
            close_ups=tuple(map(_close_up, dice[:MOST_CLOSE_UPS])),
            close=cocked or len(dice) > 1 or dice[0].face is None or not observation.dice[0].clear_of_hands,
        )

    def piece_shapes(self, pieces: Sequence[Piece]) -> Sequence[Shape]:
        return [shape for piece in pieces if isinstance(piece, Die) for shape in _marks(piece, Ink.PIECE)]


def _unexplained(observation: UnexplainedDice) -> Exhibit:
    places = [each.before for each in observation.differences if each.before]
    return Exhibit(
        title=f"{_title(observation.dice)}, not seen thrown",
        detail=" ".join(f"It may be the {_name(die)} that lay at the other ring." for die in places[:1]),
        shapes=(
            *(Circle(die.px, RING_SIDES * die.side_px, Ink.PATH) for die in places),
            *(shape for die in observation.dice for shape in _marks(die, Ink.DOUBT)),
        ),
        close_ups=tuple(map(_close_up, observation.dice[:MOST_CLOSE_UPS])),
        close=True,
    )


def _name(die: Die) -> str:
    if die.word:
        return f"{die.taught[0][0]} die: {die.word.lower()}"
    return f"{die.colour} {die.face}" if die.face else f"unreadable {die.colour} die"


def _title(dice: Sequence[Die]) -> str:
    if len(dice) == 1:
        return _name(dice[0]).capitalize()
    return f"{len(dice)} dice" if dice else "No dice"


def _account(die: Die) -> str:
    if die.taught:
        likeness = f"Its top face is {die.confidence:.0%} like a taught face"
        return (
            f"{likeness}, and clearly unlike the others."
            if die.word
            else f"{likeness}, which is not enough to be sure."
        )
    if die.face is None:
        return "Its top face could not be matched to one of the six layouts."
    return f"The ringed pips match the layout of a {die.face}." if die.face > 1 else "Its one pip is in the middle."


def _history(thrown: ThrownDie) -> str:
    ending = "stopped at a slant that the other dice did not have" if thrown.cocked else "came to rest"
    travel = "tumbled" if thrown.clear_of_hands else "moved, but was not seen to tumble,"
    return f"The {thrown.die.colour} die {travel} and {ending}. {_account(thrown.die)}"


def _marks(die: Die, ink: Ink) -> tuple[Shape, ...]:
    ink, radius = ink if die.face else Ink.DOUBT, RING_SIDES * die.side_px
    return Circle(die.px, radius, ink), Label(
        (die.px[0], die.px[1] - 1.7 * radius), str(die.word or die.face or "?"), ink
    )


def _path(thrown: ThrownDie) -> Outline:
    """It stops short of the die, so as not to cross its pips."""
    return Outline(tuple(point for point in thrown.path if thrown.die.sides_from(point) > RING_SIDES), Ink.PATH)


def _close_up(die: Die) -> CloseUp:
    rings = tuple(Circle(pip, PIP_RING_SIDES * die.side_px, Ink.LINE if die.face else Ink.DOUBT) for pip in die.pips)
    return CloseUp(die.px, CLOSE_UP_SIDES * die.side_px, caption=_name(die).capitalize(), shapes=rings)


def _advice(dice: Sequence[Die]) -> tuple[str, ...]:
    unread = [die for die in dice if die.face is None]
    if not unread:
        return ()
    small = any(die.side_px < SMALL_DIE_PX for die in unread)
    remedy = (
        "move the camera closer" if small else "look for glare, blur or something in the way, and teach any with words"
    )
    return (f"{len(unread)} of {len(dice)} dice could not be read: {remedy}",)
