"""Whether a slide is a play or the puck being returned.

The direction decides, given who has the ball. But the game's idea of that can be wrong, and then every play would
pass for a return. So the manner is weighed too: a player takes aim before a play, and sends a return straight back.
"""

from enum import Enum, auto

from rules.engine import Json
from rules.puck_football import PuckFootball
from rules.puck_football.plays import RESTART_SPOT
from rules.puck_football.state import Phase
from vision.puck_football.observations import Earlier, Slide

AIMED_S = 0.8
"""A player who has the puck in hand for less than this has not taken aim."""
LONGER = 1.2
"""Players keep their own pace, so a slide is also compared with the one before: a play takes this much longer."""


class Purpose(Enum):
    PLAY = auto()
    RETURN = auto()
    PERHAPS_THEIR_PLAY = auto()
    """Made like a play, by the team that does not have the ball."""
    THEIR_PLAY = auto()
    """The same for the second time running, or as the first slide of a recording that gave no `start`."""


def purpose(state: PuckFootball, slide: Slide, returns_are_slid: bool) -> Purpose:
    if slide.toward == state.defence:
        return Purpose.PLAY
    if not returns_are_slid:
        return Purpose.THEIR_PLAY
    if not slide.earlier:
        if not _aimed(slide):
            return Purpose.RETURN
        return Purpose.THEIR_PLAY if _untouched(state) else Purpose.PERHAPS_THEIR_PLAY
    before, *older = slide.earlier
    if before.toward == slide.toward:
        # The puck goes back once after each play. Twice running, something was missed.
        return Purpose.PERHAPS_THEIR_PLAY
    if not _answers_a_return(slide, before):
        return Purpose.RETURN
    again = len(older) == 2 and older[0].toward == slide.toward and _answers_a_return(*older)
    return Purpose.THEIR_PLAY if again else Purpose.PERHAPS_THEIR_PLAY


def handover(state: PuckFootball) -> Json:
    """The adjustment that gives the other team the ball, with a first down."""
    changes: Json = {"possession": state.defence}
    if _untouched(state) or state.phase in (Phase.TRY, Phase.FREE_KICK):
        changes["spot"] = RESTART_SPOT
    return {"type": "adjust", "set": changes, "assumed": True}


def _aimed(slide: Slide | Earlier) -> bool:
    return (slide.aimed_s or 0) >= AIMED_S


def _answers_a_return(slide: Slide | Earlier, before: Earlier) -> bool:
    quicker = before.aimed_s is not None and LONGER * before.aimed_s < (slide.aimed_s or 0)
    return before.toward != slide.toward and _aimed(slide) and quicker


def _untouched(state: PuckFootball) -> bool:
    """Whether the game stands as it does when no `start` is given, which a recording need not."""
    opening = (state.slider, state.spot, state.down) == ("red", RESTART_SPOT, 1)
    return opening and state.score["red"] == state.score["blue"] == 0
