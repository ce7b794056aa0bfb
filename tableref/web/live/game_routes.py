"""Reading and changing the game that is being played."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path

from common.errors import InputError
from rules.engine import Json
from tableref.live.live_table import LiveTable
from tableref.live.presses import Press
from tableref.live.timekeeper import Hold
from tableref.match.decisions import decisions
from tableref.match.match import PLAYER
from tableref.match.preview import preview
from tableref.web.live.status import status_view
from tableref.web.live.views import call_text, call_view, calls_view, question_view, state_view
from tableref.web.orders import Body, Name, Order, Tap
from tableref.web.views import keypad_view, scoreboard_view

HoldName = Annotated[str, Path(max_length=200)]


class KeyPress(Order):
    device: Name | None = None


class Holding(Body):
    reason: Hold


class Proposed(Body):
    types: tuple[Name, ...]


def routes(live_table: LiveTable) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state() -> Json:
        return state_view(live_table.live_game) | {"status": status_view(live_table)}

    @router.post("/commands")
    def command(order: KeyPress) -> Json:
        live_game = live_table.current()
        signature = {"by": order.by.strip() or PLAYER, "note": order.note.strip()}
        with live_game.match.lock:
            press = Press(order.command(), order.id, order.device, order.seen, order.dry_run, **signature)
            outcome, history = live_game.press(press), live_game.match.history
            return {
                "repeated": outcome.repeated,
                "revision": live_game.presses.revision,
                "lines": [line.body for line in outcome.lines],
                "dropped": [{"id": call.id, "t": call.t, "text": call_text(history, call)} for call in outcome.dropped],
                "scoreboard": scoreboard_view(history.game.scoreboard(outcome.after), history.names),
                **asdict(preview(history, outcome)),
            }

    @router.get("/calls")
    def calls() -> Json:
        live_game = live_table.current()
        with live_game.match.lock:
            return {"calls": calls_view(live_game)}

    @router.get("/calls/{call_id}")
    def call(call_id: str) -> Json:
        """One call or open question, with the keys that were legal in its place."""
        live_game = live_table.current()
        with live_game.match.lock:
            history = live_game.match.history
            entry = history.ledger.get(call_id)
            if entry is None or entry.void or entry.type == "observation":
                raise HTTPException(404, "That has been withdrawn or settled.")
            found = history.call_of(entry)
            replaced = entry if found else (history.ledger.group(entry.observation or "") or [entry])[0]
            return (call_view(live_game, found) if found else question_view(live_game, entry)) | {
                "revision": live_game.presses.revision,
                "keypad": keypad_view(history.game, history.position_before(replaced).state),
                "history": [asdict(decision) for decision in decisions(history, entry)],
            }

    @router.get("/adjustable")
    def adjustable() -> Json:
        live_game = live_table.current()
        history = live_game.match.history
        state = history.now.at(live_game.timekeeper.t).state
        return {"adjustable": [asdict(option) for option in history.game.adjustable(state)]}

    @router.get("/rules")
    def rules() -> Json:
        game = live_table.current().match.history.game
        return {"title": game.title, "rulebook": game.rulebook}

    @router.post("/point", status_code=204)
    def point(tap: Tap) -> None:
        if (camera_loop := live_table.current().camera_loop) is None:
            raise InputError("no camera is watching this game")
        camera_loop.point(tap.key, (tap.x, tap.y))

    @router.put("/holds/{name}", status_code=204)
    def hold(name: HoldName, holding: Holding) -> None:
        """`review` stops the clocks, and `rules` pauses a game that has a pause."""
        live_table.current().timekeeper.hold(name, holding.reason)

    @router.delete("/holds/{name}", status_code=204)
    def release(name: HoldName) -> None:
        live_table.current().timekeeper.release(name)

    @router.put("/proposed", status_code=204)
    def propose(proposed: Proposed) -> None:
        live_table.propose(proposed.types)

    return router
