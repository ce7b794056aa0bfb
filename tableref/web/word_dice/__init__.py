"""The page on which players show each face of their word dice to the live table's camera."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import Field

from common.errors import InputError
from rules.engine import Json
from rules.pocket_afl.dice import DICE, FACES, DieName
from tableref.games.pocket_afl import PocketAflPlugin
from tableref.games.pocket_afl.word_dice import WordDice
from tableref.live.live_table import LiveTable
from tableref.live.rig import snapshot
from tableref.web.app import Section
from tableref.web.orders import Body
from vision.pocket_afl.reader import DiceReader

SETTING = "word_dice"


class WholeDie(Body):
    die: DieName


class OneFace(WholeDie):
    face: Annotated[int, Field(ge=1, le=FACES)]


class Use(Body):
    used: bool


def word_dice_section(live_table: LiveTable) -> Section:
    router, dice = APIRouter(prefix="/api"), WordDice(live_table.home.folder / "word-dice")

    def use(used: bool) -> Json:
        if live_table.choices.game != PocketAflPlugin.name:
            raise InputError("Choose Pocket AFL first.")
        settings = {key: value for key, value in live_table.choices.settings.items() if key != SETTING}
        live_table.choose(settings=settings | ({SETTING: str(dice.folder)} if used and dice.whole_dice() else {}))
        return view()

    @router.get("/dice")
    def view() -> Json:
        """The faces, which are taught, and whether the next game reads them."""
        taught = {key: path.stat().st_mtime_ns for key, path in dice.files().items()}
        return {
            "dice": [
                {
                    "die": die,
                    "faces": [
                        {"face": number, "name": face.name, "taught": str(taught.get((die, number), ""))}
                        for number, face in enumerate(faces, start=1)
                    ],
                }
                for die, faces in DICE.items()
            ],
            "whole": dice.whole_dice(),
            "used": bool(live_table.choices.settings.get(SETTING)),
            "folder": str(dice.folder),
        }

    @router.post("/teach")
    def teach(body: OneFace) -> Json:
        """Take that face from the die nearest the middle of the picture."""
        with live_table.lock:
            use(used=True)
            dice.teach(body.die, body.face, snapshot(live_table.feed), DiceReader())
            return use(used=True)

    @router.post("/forget")
    def forget(body: WholeDie) -> Json:
        with live_table.lock:
            used = use(view()["used"])["used"]
            dice.forget(body.die)
            return use(used)

    @router.post("/use")
    def choose(body: Use) -> Json:
        with live_table.lock:
            return use(body.used)

    @router.get("/faces/{die}/{face}")
    def picture(die: DieName, face: int) -> Response:
        if path := dice.files().get((die, face)):
            return FileResponse(path)
        raise HTTPException(404, "That face has not been taught.")

    @router.get("/stickers.pdf")
    def stickers() -> Response:
        from tableref.games.pocket_afl.stickers import stickers_pdf

        return Response(stickers_pdf(), media_type="application/pdf")

    return Section("/word-dice", router, Path(__file__).parent / "pages")
