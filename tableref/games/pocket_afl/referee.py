"""Turns a throw into a roll of the die that is due, or into a question."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from rules.engine import Json, MalformedError
from rules.pocket_afl import PocketAfl
from rules.pocket_afl.dice import FACES
from rules.pocket_afl.dice import Die as DieName
from tableref.games.referee import Choice, Question, Referee, Verdict
from vision.observation import Observation
from vision.pocket_afl.observations import Colour, Die, Throw, UnexplainedDice

USUAL_COLOURS = {"defence": Colour.RED, "midfield": Colour.YELLOW, "wing": Colour.BLUE, "forward": Colour.GREEN}
"""The other three dice have no set colour, so any die serves for them."""
CLOSE_CONFIDENCE = 0.8
THROW_AGAIN = Choice("No roll: throw again")


class DiceReferee(Referee[PocketAfl]):
    observations = (Throw, UnexplainedDice)
    calls = MappingProxyType({"roll": "Rolls"})

    def __init__(self, settings: Mapping[str, Any], live: bool) -> None:
        super().__init__(settings, live)
        own = _own_colours(settings.get("dice_colours") or {})
        self._colours = USUAL_COLOURS | own if own or settings.get("check_colour") else {}

    def judge(self, state: PocketAfl, observation: Observation) -> Verdict:
        if state.over:
            return Verdict()
        if isinstance(observation, UnexplainedDice):
            text = "A die lies in a new way, but the camera did not see it tumble. Was it thrown?"
            return _ask(text, _either(observation.dice))
        assert isinstance(observation, Throw)
        due = self._colours.get(state.due)
        thrown = [each for each in observation.dice if each.die.colour == due] or observation.dice
        if len(thrown) > 1:
            dice = [each.die for each in sorted(thrown, key=lambda each: not each.clear_of_hands)]
            return _ask(f"{len(dice)} dice moved together. Which is the {state.due} die?", _either(dice))
        die = thrown[0].die
        if not thrown[0].clear_of_hands:
            return _ask("The camera could not see the die leave the hand. Was it thrown?", _as_seen(die))
        if thrown[0].cocked:
            return _ask("The die looks cocked. Does it count?", _as_seen(die))
        if due and die.colour != due:
            return _ask(
                f"The {due} {state.due} die is due, but this one looks {die.colour}. Does it count?", _as_seen(die)
            )
        if die.face is None:
            return _ask("The camera cannot read the die. What does it show?", _as_seen(die))
        close = {"close": True} if observation.hurried or die.confidence < CLOSE_CONFIDENCE else {}
        return Verdict((_roll(die, die.face) | {"confidence": die.confidence} | close,))


def _own_colours(given: object) -> dict[str, Colour]:
    if not isinstance(given, Mapping):
        raise MalformedError("dice colours are given like pass=white,contest=black")
    named = {str(die).strip().lower(): str(colour).strip().lower() for die, colour in given.items()}
    for die, colour in named.items():
        if die not in tuple(DieName):
            raise MalformedError(f"there is no {die!r} die; the dice are {', '.join(DieName)}")
        if colour not in tuple(Colour):
            raise MalformedError(f"the camera does not know the colour {colour!r}; it knows {', '.join(Colour)}")
    return {die: Colour(colour) for die, colour in named.items()}


def _roll(die: Die, face: int) -> Json:
    return {"type": "roll", "face": face, "colour": die.colour.value, "px": list(die.px)}


def _as_seen(die: Die) -> list[Choice]:
    if die.face is None:
        return [Choice(str(face), (_roll(die, face),)) for face in range(1, FACES + 1)]
    return [Choice(f"Count the {die.face}", (_roll(die, die.face),))]


def _either(dice: Sequence[Die]) -> list[Choice]:
    """One choice for each different die; or every face, if one could not be read."""
    if unread := next((die for die in dice if die.face is None), None):
        return _as_seen(unread)
    labelled = {f"The {die.colour} {die.face}": _roll(die, die.face) for die in dice if die.face}
    return [Choice(label, (roll,)) for label, roll in labelled.items()]


def _ask(text: str, choices: Sequence[Choice]) -> Verdict:
    """Nothing counts until the players answer."""
    return Verdict(question=Question(text, (*choices, THROW_AGAIN)))
