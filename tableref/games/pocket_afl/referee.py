"""Turns a throw into a roll of the die that is due, or into a question."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from rules.engine import Json, MalformedError
from rules.pocket_afl import PocketAfl
from rules.pocket_afl.dice import FACES, DieName
from tableref.games.referee import Choice, Question, Referee, Verdict
from vision.observation import Observation
from vision.pocket_afl.observations import Colour, Die, Throw, ThrownDie, UnexplainedDice

USUAL_COLOURS = {"defence": Colour.RED, "midfield": Colour.YELLOW, "wing": Colour.BLUE, "forward": Colour.GREEN}
"""The other three dice have no set colour, so any die serves for them."""
CLOSE_CONFIDENCE = 0.8
"""A face that is read with less is marked."""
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
            return _ask("A die lies in a new way, but was not seen to tumble. Was it thrown?", state, observation.dice)
        assert isinstance(observation, Throw)
        thrown = [each for each in observation.dice if self._is_due(state, each.die)] or observation.dice
        if len(thrown) > 1:
            dice = [each.die for each in sorted(thrown, key=lambda each: not each.clear_of_hands)]
            return _ask(f"{len(dice)} dice moved together. Which is the {state.due} die?", state, dice)
        die = thrown[0].die
        if doubt := self._doubt(state, thrown[0]):
            return _ask(doubt, state, [die])
        close = {"close": True} if observation.hurried or die.confidence < CLOSE_CONFIDENCE else {}
        return Verdict((_roll(state, die, _likely_faces(state, die)[0]) | {"confidence": die.confidence} | close,))

    def _is_due(self, state: PocketAfl, die: Die) -> bool:
        """Whether it is known to be, by its taught look or its colour."""
        if die.taught:
            return any(name == state.due for name, _ in die.taught)
        return die.colour == self._colours.get(state.due)

    def _doubt(self, state: PocketAfl, thrown: ThrownDie) -> str | None:
        die, colour = thrown.die, self._colours.get(state.due)
        if not thrown.clear_of_hands:
            return "The camera could not see the die leave the hand. Was it thrown?"
        if thrown.cocked:
            return "The die looks cocked. Does it count?"
        if die.word and not self._is_due(state, die):
            return f"The {state.due} die is due, but this is the {die.taught[0][0]} die. Does it count?"
        if colour and not die.taught and not self._is_due(state, die):
            return f"The {colour} {state.due} die is due, but this one looks {die.colour}. Does it count?"
        return "The camera cannot read the die. What does it show?" if die.face is None else None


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


def _likely_faces(state: PocketAfl, die: Die) -> list[int]:
    """One if the die was read; otherwise all, likeliest first."""
    own = [number for name, number in die.taught if name == state.due]
    return [min(own, default=die.face)] if die.face else list(dict.fromkeys([*own, *range(1, FACES + 1)]))


def _roll(state: PocketAfl, die: Die, face: int) -> Json:
    name = {"label": state.face(face).name} if die.taught else {}
    return {"type": "roll", "face": face, **name, "colour": die.colour.value, "px": list(die.px)}


def _label(state: PocketAfl, die: Die, face: int, among_others: bool) -> str:
    name = state.face(face).name
    if die.face is None:
        return f"{face}: {name}"
    if die.word:
        return f"Count it as “{name}”"
    return f"The {die.colour} {face}" if among_others else f"Count the {face}"


def _ask(text: str, state: PocketAfl, dice: Sequence[Die]) -> Verdict:
    """Nothing counts until the players answer. A taught die that is not the one due is likeliest not to count."""
    rolls = {
        _label(state, die, face, len(dice) > 1): _roll(state, die, face)
        for die in dice
        for face in _likely_faces(state, die)
    }
    choices = [Choice(label, (roll,)) for label, roll in rolls.items()]
    wrong_die = all(die.word and state.due not in dict(die.taught) for die in dice)
    return Verdict(question=Question(text, (THROW_AGAIN, *choices) if wrong_die else (*choices, THROW_AGAIN)))
