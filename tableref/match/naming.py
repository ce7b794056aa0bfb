"""Putting the players' names in the place of `Red` or `South`, in whatever a game says."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from common.text import isolated
from tableref.games.descriptor import Game, Scoreboard


class Naming:
    """Games write a side as its key with a capital. Text must pass through once only: a player may be called Red."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = {side.title(): shown for side, name in names.items() if side and (shown := isolated(name))}
        sides = "|".join(map(re.escape, self._names))
        self._pattern = re.compile(rf"\bthe (?P<half>{sides})(?= \d)|\b(?P<side>{sides})\b")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(self._name, text) if self._names else text

    def game(self, game: Game[Any], teams: "Naming") -> Game[Any]:
        """The game, with names on its scoreboard and keys and in its descriptions. Partners win as `teams`."""
        if not self._names:
            return game
        return replace(
            game,
            scoreboard=lambda state: self._scoreboard(game.scoreboard(state), teams),
            actions=lambda state: [replace(key, label=self(key.label)) for key in game.actions(state)],
            adjustable=lambda state: [replace(it, label=it.label and self(it.label)) for it in game.adjustable(state)],
            describe=lambda event: self(game.describe(event)),
        )

    def _scoreboard(self, board: Scoreboard, teams: "Naming") -> Scoreboard:
        facts = tuple((self(label), self(value)) for label, value in board.facts)
        return replace(board, headline=(teams if board.over else self)(board.headline), facts=facts)

    def _name(self, found: re.Match[str]) -> str:
        """`the Blue 31` is a yard line, and becomes `Bo's 31`."""
        return f"{self._names[found['half']]}'s" if found["half"] else self._names[found["side"]]
