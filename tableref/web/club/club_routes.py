"""The club as a whole: who is next, what a competition can be made of, and backing up and restoring."""

import time
from dataclasses import asdict
from pathlib import Path

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from rules.engine import Json
from tableref.club import backup, wording
from tableref.club.club import Club
from tableref.club.competition import GAMES_START, SWISS_TIE_BREAKS, USUAL_TIE_BREAKS, Format, TieBreak
from tableref.club.evening import in_use
from tableref.club.progress import evening_of, now
from tableref.games.club_play import Handicap
from tableref.games.registry import GAMES
from tableref.web.club.competition_views import CompetitionView
from tableref.web.club.host import ClubHost
from tableref.web.guard import players_only

MOST_NOTICES = 5
ZIP_BODY = {"requestBody": {"required": True, "content": {"application/zip": {"schema": {"format": "binary"}}}}}


def routes(host: ClubHost) -> APIRouter:
    router = APIRouter(prefix="/club", tags=["club"])
    calls: dict[tuple[str, str], Json] = {}

    def call(club: Club) -> Json:
        """Worked out once for all the screens that ask."""
        progress = club.featured()
        if (key := (club.revision, evening_of(now()))) not in calls:
            view = CompetitionView(club, progress) if progress else None
            calls.clear()
            calls[key] = {"competition": view and view.heading(), "call": view and view.call()}
            calls[key]["leaders"] = view.leaders() if view else []
        return calls[key] | {"table_in_use": in_use(host.table)}

    @router.get("")
    def club_state(polling: bool = False) -> Json:
        """As `/next`, with notices and a `revision` that differs whenever anything in the club may."""
        with host.club(polling=polling) as club:
            state = call(club)
            unreadable = [f"A game is left out, as its log cannot be read: {why}" for why in club.unreadable.values()]
            return state | {"revision": club.revision, "notices": [*club.notices, *unreadable][:MOST_NOTICES]}

    @router.get("/next")
    def who_is_next(polling: bool = False) -> Json:
        """In the competition that is on the screens: the one last made, played or chosen.

        With `polling`, it gives 503 rather than wait for logs to be read.
        """
        with host.club(refresh=False, polling=polling) as club:
            if any(not competition.closed for competition in club.competitions.values()):
                club.refresh()
            return call(club)

    @router.get("/choices")
    def choices() -> Json:
        """What a competition's rules can be made of."""
        formats = [
            {"key": one, "title": wording.FORMATS[one][0], "help": wording.FORMATS[one][1]}
            | {"tie_breaks": SWISS_TIE_BREAKS if one is Format.SWISS else USUAL_TIE_BREAKS}
            for one in Format
        ]
        return {
            "games": [_game_choices(name) for name in GAMES],
            "formats": formats,
            "tie_breaks": [{"key": one, "label": wording.TIE_BREAKS[one]} for one in TieBreak],
            "table": {"game": host.table.choices.game, "options": host.table.choices.for_later_games().options},
        }

    @router.get("/backup", dependencies=[Depends(players_only)], response_class=FileResponse)
    def back_up() -> FileResponse:
        """A ZIP file of the players, competitions, practice, boards and every game's log."""
        with host.club(refresh=False) as club:
            folder = backup.staging_folder(club.folder)
        backup.write_backup(club, path := Path(folder.name) / "backup.zip")
        name = f"tableref-club-{time.strftime('%Y-%m-%d')}.zip"
        return FileResponse(
            path, media_type="application/zip", filename=name, background=BackgroundTask(folder.cleanup)
        )

    @router.post("/restore", openapi_extra=ZIP_BODY)
    async def restore(request: Request) -> Json:
        """The body is a backup. The players and competitions become its own; no game here is removed."""
        with backup.staging_folder(host.table.home.folder) as folder:
            with (path := Path(folder) / ".upload.zip").open("wb") as file:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
            return await run_in_threadpool(restored, path)

    def restored(path: Path) -> Json:
        stored = backup.unpack(path)
        with host.club(refresh=False) as club, host.table.lock:
            if host.session:
                host.session.stop()
            host.session = None
            return asdict(backup.restore(club, stored))

    @router.post("/rebuild", status_code=204)
    def rebuild() -> None:
        """Read every log again."""
        with host.club(refresh=False) as club:
            club.rebuild()

    return router


def _game_choices(name: str) -> Json:
    game, club_play = GAMES[name], GAMES[name].club()
    handicaps = (*club_play.handicaps, Handicap(GAMES_START, "Games in hand", 12))
    return {
        "name": name,
        "title": game.descriptor().title,
        "options": [
            asdict(one) for one in game.rule_options() if one.live and one.key not in ("start", *club_play.doubles)
        ],
        "handicaps": [{key: getattr(one, key) for key in ("key", "label", "most", "help")} for one in handicaps],
    }
