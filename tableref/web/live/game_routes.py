"""Reading and changing the game that is being played."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path

from calibration.errors import InputError
from rules.engine import Json
from tableref.live.evening import Evening
from tableref.live.presses import Press
from tableref.live.timekeeper import Hold
from tableref.web.live.status import status_view
from tableref.web.live.views import call_text, call_view, calls_view, state_view
from tableref.web.orders import Body, Name, Order, Tap
from tableref.web.views import keypad_view, scoreboard_view

HoldName = Annotated[str, Path(max_length=200)]


class KeyPress(Order):
    device: Name | None = None


class Holding(Body):
    reason: Hold


class Proposed(Body):
    types: tuple[Name, ...]


def routes(evening: Evening) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state() -> Json:
        return state_view(evening.sitting) | {"status": status_view(evening)}

    @router.post("/commands")
    def command(order: KeyPress) -> Json:
        sitting = evening.current()
        with sitting.match.lock:
            outcome = sitting.press(Press(order.command(), order.id, order.device, order.seen, order.dry_run))
            game, names = sitting.match.story.game, sitting.match.header.names
            return {
                "repeated": outcome.repeated,
                "lines": [line.body for line in outcome.lines],
                "dropped": [{"id": call.id, "t": call.t, "text": call_text(game, call)} for call in outcome.dropped],
                "scoreboard": scoreboard_view(game.scoreboard(outcome.after), names),
            }

    @router.get("/calls")
    def calls() -> Json:
        sitting = evening.current()
        with sitting.match.lock:
            return {"calls": calls_view(sitting)}

    @router.get("/calls/{call_id}")
    def call(call_id: str) -> Json:
        """One call, with the keys that were legal in its place."""
        sitting = evening.current()
        with sitting.match.lock:
            story = sitting.match.story
            if (found := next((call for call in story.calls if call.id == call_id), None)) is None:
                raise HTTPException(404, "That call has been withdrawn.")
            return call_view(sitting, found) | {"keypad": keypad_view(story.game, found.before)}

    @router.get("/adjustable")
    def adjustable() -> Json:
        sitting = evening.current()
        story = sitting.match.story
        state = story.now.at(sitting.timekeeper.t).state
        return {"adjustable": [asdict(option) for option in story.game.adjustable(state)]}

    @router.get("/rules")
    def rules() -> Json:
        game = evening.current().match.story.game
        return {"title": game.title, "rulebook": game.rulebook}

    @router.post("/point", status_code=204)
    def point(tap: Tap) -> None:
        if (lookout := evening.current().lookout) is None:
            raise InputError("no camera is watching this game")
        lookout.point(tap.key, (tap.x, tap.y))

    @router.put("/holds/{name}", status_code=204)
    def hold(name: HoldName, holding: Holding) -> None:
        evening.current().timekeeper.hold(name, holding.reason)

    @router.delete("/holds/{name}", status_code=204)
    def release(name: HoldName) -> None:
        evening.current().timekeeper.release(name)

    @router.put("/proposed", status_code=204)
    def propose(proposed: Proposed) -> None:
        evening.propose(proposed.types)

    return router
