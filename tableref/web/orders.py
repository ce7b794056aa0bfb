"""A person's command to a match, as the live table and review both take it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from rules.engine import Json, MalformedError
from tableref.games.names import MAX_NAME_LENGTH
from tableref.match.commands import Amend, Answer, Command, Enter, Insert, Undo, Uphold, Void
from tableref.match.match import MAX_NOTE_LENGTH

Name = Annotated[str, Field(min_length=1, max_length=200)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Tap(Body):
    key: Name
    x: float
    y: float


class Signed(Body):
    by: str = Field("", max_length=MAX_NAME_LENGTH)
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    id: Name | None = None
    seen: Name | None = None
    dry_run: bool = False


class Order(Signed):
    do: Literal["enter", "undo", "amend", "uphold", "void", "insert", "answer"]
    event: Json | None = None
    target: Name | None = None
    choice: int | None = None

    def command(self) -> Command:
        match self.do, self.target, self.event, self.choice:
            case "enter", _, dict(event), _:
                return Enter(event)
            case "undo", _, _, _:
                return Undo()
            case "amend", str(target), dict(event), _:
                return Amend(target, event)
            case "uphold", str(target), _, _:
                return Uphold(target)
            case "void", str(target), _, _:
                return Void(target)
            case "insert", after, dict(event), _:
                return Insert(after, event)
            case "answer", str(target), _, int(choice):
                return Answer(target, choice)
        raise MalformedError(f"{self.do} lacks its target, event or choice")
