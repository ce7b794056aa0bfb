"""Drills: the one being played, and each player's progress."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import Field

from rules.engine import Json
from tableref.club import practice
from tableref.club.practice import SavedAttempt, Session
from tableref.games.registry import GAMES, load_game, plugin
from tableref.web.club.host import ClubHost
from tableref.web.orders import Body, Name
from tableref.web.overlay import overlay

LATEST_ATTEMPTS = 100
AttemptId = Annotated[int, Path(ge=0, lt=2**63)]


class NewSession(Body):
    player: Name
    drill: Name
    place: Name | None = None
    leave: bool = Field(False, description="Leave a game that is under way. It can be continued later.")


class AttemptRuling(Body):
    hit: bool


def routes(host: ClubHost) -> APIRouter:
    router = APIRouter(tags=["practice"])

    @router.get("/drills")
    def drills() -> Json:
        """Those of the game and board that the camera is set up for, each from every place that it can be played."""
        board, found = practice.drills_at(host.table)
        outline = plugin(host.table.choices.chosen_game).club().outline(board)
        rows = [
            {key: getattr(drill, key) for key in ("key", "title", "place", "instructions")}
            | {"target": [asdict(shape) for shape in drill.target]}
            for drill in found
        ]
        return {"outline": [asdict(shape) for shape in outline], "drills": rows}

    @router.get("/practice")
    def session(polling: bool = False) -> Json:
        """The drill being played, if any."""
        with host.club(refresh=False, polling=polling) as club:
            under_way = host.session
            if under_way is None or under_way.live_game is not host.table.live_game:
                return {"session": None}
            return {
                "session": _session_view(
                    under_way, practice.attempts_of(club.database, [under_way.player.id], under_way.id)
                )
            }

    @router.post("/practice", status_code=201)
    def start_session(new: NewSession) -> Json:
        with host.club(refresh=False) as club, host.table.lock:
            host.session = Session.start(
                club.database, host.table, club.roster[new.player], new.drill, new.place, new.leave
            )
            return {"session": _session_view(host.session, [])}

    @router.delete("/practice", status_code=204)
    def stop_session() -> None:
        with host.club(refresh=False):
            if host.session:
                host.session.stop()
            host.session = None

    @router.patch("/practice/attempts/{attempt_id}", status_code=204)
    def rule_on_attempt(attempt_id: AttemptId, ruling: AttemptRuling) -> None:
        with host.club(refresh=False) as club:
            practice.rule_on_attempt(club.database, attempt_id, ruling.hit)

    @router.delete("/practice/attempts/{attempt_id}", status_code=204)
    def delete_attempt(attempt_id: AttemptId) -> None:
        with host.club(refresh=False) as club:
            practice.rule_on_attempt(club.database, attempt_id, None)

    @router.get("/players/{player_id}/practice")
    def progress(player_id: str) -> Json:
        """Each drill that they have tried, the latest first, week by week."""
        with host.club(refresh=False) as club:
            saved = practice.attempts_of(club.database, club.roster.same_person(club.roster[player_id]))
        drills: dict[tuple[str, str], list[SavedAttempt]] = {}
        for one in reversed(saved):
            drills.setdefault((one.game, one.drill), []).append(one)
        return {"drills": [_progress_view(attempts[::-1]) for (game, _), attempts in drills.items() if game in GAMES]}

    return router


def _attempts_view(saved: list[SavedAttempt]) -> Json:
    return {
        "summary": asdict(practice.summarise([one.attempt for one in saved])),
        "attempts": [{"id": one.id, "date": one.date} | asdict(one.attempt) for one in saved[-LATEST_ATTEMPTS:]],
    }


def _session_view(session: Session, saved: list[SavedAttempt]) -> Json:
    drill, live_game = session.drill, session.live_game
    view, camera_loop = _attempts_view(saved), live_game.camera_loop
    for attempt in view["attempts"]:
        attempt["at"] = session.places.get(attempt["id"])
    layer = camera_loop.layers.get("board") if camera_loop else None
    return view | {
        "id": session.id,
        "player": {"id": session.player.id, "name": session.player.name},
        **{key: getattr(drill, key) for key in ("title", "place", "instructions")},
        "outline": [asdict(shape) for shape in plugin(live_game.match.header.game).club().outline(session.board)],
        "target": [asdict(shape) for shape in drill.target],
        "overlay": overlay(drill.target, layer.camera) if layer and layer.camera else [],
        "problem": session.problem,
    }


def _progress_view(saved: list[SavedAttempt]) -> Json:
    last = saved[-1]
    weeks = [{"week": monday} | asdict(summary) for monday, summary in practice.by_week(saved)]
    about = {"game": last.game, "game_title": load_game(last.game).title, "drill": last.drill, "title": last.title}
    return about | _attempts_view(saved) | {"weeks": weeks}
