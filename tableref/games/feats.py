"""Plays that are worth showing again whatever they did to the score. A game's `feat` picks among these."""

from collections.abc import Mapping
from typing import Any

from tableref.games.descriptor import Scoreboard

LONG_GAIN_YARDS = 15
FIELD_YARDS = 100


def hanger(event: Mapping[str, Any]) -> str | None:
    return "Hanger" if event.get("result") == "hanger" else None


def long_gain(before: Scoreboard, after: Scoreboard) -> str | None:
    """The ball's mark points the way that its team attacks, so a mark that turns round has changed hands."""
    was, now = (next((mark for mark in board.field if mark.role == "ball"), None) for board in (before, after))
    if was is None or now is None or was.label != now.label:
        return None
    yards = round(FIELD_YARDS * (now.at - was.at if was.label == "\u25b6" else was.at - now.at))
    return f"Gain of {yards} yards" if yards >= LONG_GAIN_YARDS else None


def several_sunk(event: Mapping[str, Any]) -> str | None:
    sunk = event["sunk"] if isinstance(event.get("sunk"), list) else []
    return f"{len(sunk)} at once" if len(sunk) > 1 and "striker" not in sunk and not event.get("fouls") else None
