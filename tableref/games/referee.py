"""What an observation means for the game. Referees are pure and load no vision library."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic

from rules.engine import Json, State
from vision.observation import Observation


@dataclass(frozen=True)
class Choice:
    label: str
    events: tuple[Json, ...] = ()
    """All the events of the observation, if this is the answer."""


@dataclass(frozen=True)
class Question:
    """Something that only a person can settle."""

    text: str
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Verdict:
    """With a question, `events` stand until an answer replaces them. An empty verdict means it was no play.

    An event without `t` takes the observation's. One may be marked `assumed` or `close`, and one of type `adjust`
    carries its changes under `set`.
    """

    events: tuple[Json, ...] = ()
    question: Question | None = None
    warnings: tuple[str, ...] = ()


class Referee(Generic[State]):
    observations: tuple[type[Observation], ...] = ()
    """Every kind that the game's tracker reports, so that a log's observations can be read back."""
    calls: Mapping[str, str] = MappingProxyType({})
    """Each type of event that the camera enters, with a plural label. Players may have any of them only proposed."""

    def __init__(self, settings: Mapping[str, Any], live: bool) -> None:
        self.settings = settings
        self.live = live

    def opening_options(self, options: Json) -> Json:
        """The engine's options for a game that the camera keeps, given those that the players chose."""
        return options

    def opens_game(self, observation: Observation) -> bool:
        """Whether this can only be the start of a new game, such as a fresh rack, even if the last is unfinished."""
        return False

    def judge(self, state: State, observation: Observation) -> Verdict:
        """Rule on an observation. The state has been advanced to the time at which it began."""
        raise NotImplementedError
