"""Whether a slide is a play or the puck being returned.

The direction decides, given who has the ball. But the game's idea of that can be wrong, and then every play would
pass for a return. So the manner is weighed too: a player takes aim before a play, and sends a return straight back.
"""

from enum import Enum, auto

from rules.engine import Json
from rules.puck_football import PuckFootball
from rules.puck_football.state import Phase
from vision.puck_football.observations import Slide

AIMED_S, CASUAL_S = 0.85, 0.5
"""How long the hand was at its end before the release: at least the first for a play, under the second for a return.
Between them it could be either."""
OPENING_SPOT = 25


class Purpose(Enum):
    PLAY = auto()
    RETURN = auto()
    PERHAPS_THEIR_PLAY = auto()
    """Made like a play, by the team that does not have the ball."""
    THEIR_PLAY = auto()
    """The same, and the slides before it say so too."""


def purpose(state: PuckFootball, slide: Slide, returns_are_slid: bool) -> Purpose:
    if slide.toward == state.defence:
        return Purpose.PLAY
    if not returns_are_slid:
        return Purpose.THEIR_PLAY
    earlier = slide.earlier
    if slide.aimed_s is None or slide.aimed_s < AIMED_S:
        # The puck goes back once after each play. Twice running, something was missed.
        twice = earlier is not None and earlier.toward == slide.toward and not _casual(slide.aimed_s)
        return Purpose.PERHAPS_THEIR_PLAY if twice else Purpose.RETURN
    if earlier is None:
        return Purpose.THEIR_PLAY if _untouched(state) else Purpose.PERHAPS_THEIR_PLAY
    was_a_return = earlier.toward != slide.toward and _casual(earlier.aimed_s)
    return Purpose.THEIR_PLAY if was_a_return else Purpose.PERHAPS_THEIR_PLAY


def handover(state: PuckFootball) -> Json:
    """The adjustment that gives the other team the ball: first down where it lies, if the game knows where."""
    changes: Json = {"possession": state.defence}
    if state.phase is not Phase.OVERTIME:
        known = state.phase is Phase.SCRIMMAGE and not _untouched(state)
        changes |= {"spot": 100 - state.series.spot if known else OPENING_SPOT, "down": 1}
    return {"type": "adjust", "set": changes, "assumed": True}


def _casual(aimed_s: float | None) -> bool:
    return aimed_s is not None and aimed_s < CASUAL_S


def _untouched(state: PuckFootball) -> bool:
    """Whether the game stands as it does when no `start` is given, which a recording need not."""
    opening = (state.slider, state.spot, state.down) == ("red", OPENING_SPOT, 1)
    return opening and state.score["red"] == state.score["blue"] == 0
