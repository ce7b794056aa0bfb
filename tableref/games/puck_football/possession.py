"""Whether a slide is a play or the puck being returned.

The direction decides, given who has the ball. But the game's idea of that can be wrong, and then every play would pass
for a return. So the last few slides are also weighed by themselves, with the forward algorithm of a hidden Markov model
whose two states are play and return. That overrules the game only at long odds.
"""

from enum import Enum, auto
from itertools import pairwise

from rules.engine import Json
from rules.puck_football import PuckFootball
from rules.puck_football.plays import RESTART_SPOT
from rules.puck_football.state import Phase
from vision.puck_football.observations import Earlier, Ending, Slide

AIMED_S = 0.9
"""A player who has the puck in hand for less than this has not taken aim."""
READ_S = 1.0
"""Players take about this long to read a target before they pick the puck up."""
ASK_ODDS, OVERRULE_ODDS = 40, 100
"""A hurried play straight after a turnover on downs, or a slow return after that, comes to about 30."""
CARRIED, MISSED = 0.15, 0.005
"""The chances that the puck goes back by hand, and that a slide leaves no trace."""
TURNOVERS = ("fumble", "interception")


class Purpose(Enum):
    PLAY = auto()
    RETURN = auto()
    PERHAPS_A_RETURN = auto()
    """Toward the defence, but made like a return."""
    PERHAPS_THEIR_PLAY = auto()
    """Made like a play, by the team that does not have the ball."""
    THEIR_PLAY = auto()
    """The same beyond doubt, or as the first slide of a recording that gave no `start`."""
    AFTER_A_MISSED_PLAY = auto()
    """The second slide running toward the team that has the ball."""


def purpose(state: PuckFootball, slide: Slide, returns_are_slid: bool) -> Purpose:
    odds = odds_of_a_play(slide)
    if slide.toward == state.defence:
        doubtful = returns_are_slid and slide.earlier and odds < 1 / ASK_ODDS
        return Purpose.PERHAPS_A_RETURN if doubtful else Purpose.PLAY
    if not returns_are_slid or odds > OVERRULE_ODDS:
        return Purpose.THEIR_PLAY
    if not slide.earlier:
        return Purpose.THEIR_PLAY if odds > 1 and _untouched(state) else Purpose.RETURN
    before = slide.earlier[0]
    if before.toward == slide.toward and Ending.UNSEEN not in (before.ending, slide.ending):
        return Purpose.AFTER_A_MISSED_PLAY
    return Purpose.PERHAPS_THEIR_PLAY if odds > ASK_ODDS else Purpose.RETURN


def odds_of_a_play(slide: Slide) -> float:
    """Against a return, by the order and manner of the slides alone."""
    slides = [*reversed(slide.earlier), slide.in_brief()]
    odds = _manner(slides[0])
    for before, now in pairwise(slides):
        changes = _chance_of_a_change(before)
        if before.toward != now.toward:
            play, back = odds * changes + 1, odds * (1 - changes) + MISSED
        else:
            play, back = odds * ((1 - changes) * CARRIED + MISSED) + MISSED, (odds + 1) * MISSED
        odds = _manner(now) * play / back
    return odds


def handover(state: PuckFootball) -> Json:
    """The adjustment that gives the other team the ball, with a first down."""
    changes: Json = {"possession": state.defence}
    if _untouched(state) or state.phase in (Phase.TRY, Phase.FREE_KICK):
        changes["spot"] = RESTART_SPOT
    return {"type": "adjust", "set": changes, "assumed": True}


def _manner(slide: Earlier) -> float:
    """How much likelier a play is than a return to be made this way."""
    odds = 1 / 12 if slide.ending is Ending.LOST else 1.0  # Nobody catches a play.
    if slide.aimed_s is not None:
        odds *= 2.5 if slide.aimed_s >= AIMED_S else 1 / 5
    if slide.rested_s is not None:
        odds *= 3 if slide.rested_s >= READ_S else 1 / 3
    if slide.defended is not None:
        odds *= 8 if slide.defended else 1 / 8
    return odds


def _chance_of_a_change(slide: Earlier) -> float:
    """That the ball changed sides, if this was a play. Any may have been a fourth down or a try."""
    reading = slide.reading
    if reading is None or slide.ending is Ending.LOST:
        return 0.3
    return 0.9 if reading.result in (*TURNOVERS, "ring") else 0.6 if reading.lane == "kick" else 0.15


def _untouched(state: PuckFootball) -> bool:
    """Whether the game stands as it does when no `start` is given, which a recording need not."""
    opening = (state.slider, state.spot, state.down) == ("red", RESTART_SPOT, 1)
    return opening and state.score["red"] == state.score["blue"] == 0
