"""A log's first line: the game, and all that is needed to referee it again."""

from dataclasses import dataclass, field, fields
from typing import Any

from rules.engine import Json, MalformedError

FORMAT = 1


@dataclass(frozen=True)
class Header:
    game: str
    options: Json = field(default_factory=dict)
    """The engine's."""
    settings: Json = field(default_factory=dict)
    """The camera's."""
    names: dict[str, str] = field(default_factory=dict)
    """The players' names, by the key of their side."""
    video_offset: float = 0.0
    """The time in the recording at which the game's clock reads 0."""
    live: bool = False
    recording: Json = field(default_factory=dict)
    """The video that it was refereed from: see `tableref.match.recordings`."""
    table: Json = field(default_factory=dict)
    """The contents of a table file."""
    written: Json = field(default_factory=dict)
    """The `version` of tableref that began the log, and the `date`."""
    extra: Json = field(default_factory=dict)
    """Any other keys, kept as they are."""

    @classmethod
    def from_json(cls, body: Json) -> "Header":
        if not isinstance(body.get("game"), str):
            raise MalformedError('a log opens with a header, such as {"format": 1, "game": "puck-football"}')
        version = body.get("format", FORMAT)
        if version != FORMAT or isinstance(version, bool):
            raise MalformedError(f"log format {version!r} is not known; this tableref reads format {FORMAT}")
        blank = cls("")._known()
        known = {key: body[key] for key in blank if body.get(key) is not None}
        for key, value in known.items():
            if type(value) is not type(blank[key]) and (key, type(value)) != ("video_offset", int):
                raise MalformedError(f"the header's {key} must be {_KINDS[type(blank[key])]}")
        if not all(isinstance(name, str) for name in known.get("names", {}).values()):
            raise MalformedError("the header's names must be text")
        return cls(**known, extra={key: value for key, value in body.items() if key not in (*blank, "format")})

    def to_json(self) -> Json:
        given = {key: value for key, value in self._known().items() if value}
        return {"format": FORMAT, "game": self.game, "options": self.options, **given, **self.extra}

    def _known(self) -> dict[str, Any]:
        return {key.name: getattr(self, key.name) for key in fields(self) if key.name != "extra"}


_KINDS = {dict: "an object", float: "a number", bool: "true or false", str: "text"}
