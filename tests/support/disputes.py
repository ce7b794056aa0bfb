"""A table of any game, at which random things happen: plays, waits, corrections from two screens, and restarts."""

import random
from contextlib import suppress
from dataclasses import dataclass

from rules.engine import RuleError
from tableref.games.keypad import pressed
from tableref.games.referee import Choice, Question, Referee, Verdict
from tableref.live.bookmark import Bookmark
from tableref.live.clock import GameClock
from tableref.live.presses import Press, Presses
from tableref.live.timekeeper import Hold, Timekeeper
from tableref.match.commands import Amend, Answer, Enter, Insert, Undo, Uphold, Void
from tableref.match.match import Match
from vision.observation import Observation

ENDINGS = ("forfeit", "major-earthquake", "pause")


def some_event(game, state, chance):
    keys = [key for key in game.actions(state) if key.event["type"] not in ENDINGS]
    return pressed(chance.choice(keys)) if keys else {"type": "adjust", "set": {}}


@dataclass(frozen=True, kw_only=True)
class Move(Observation):
    kind = "move"
    side: int
    seed: int


class AnyGameReferee(Referee):
    """A move is one of the keys that are legal, if it is that side's turn. Now and then it asks."""

    observations = (Move,)

    def __init__(self, game):
        super().__init__({}, live=True)
        self.game = game

    def judge(self, state, observation):
        board, chance = self.game.scoreboard(state), random.Random(observation.seed)
        if board.over or board.sides[1 - observation.side].active:
            return Verdict()
        first, second = ((some_event(self.game, state, chance),) for _ in "ab")
        choices = (Choice("As seen", first), Choice("The other", second), Choice("No play"))
        return Verdict(first, Question("Which?", choices) if chance.random() < 0.2 else None)


class Table:
    """The live table's match, clocks and presses, with the time of day set by hand."""

    def __init__(self, match, chance):
        self.chance, self.now = chance, 0.0
        self._sit(match, GameClock(), waiting=False)

    def _sit(self, match, clock, waiting):
        self.match, match.referee = match, AnyGameReferee(match.history.game)
        self.presses = Presses("game", match)
        self.keeper = Timekeeper(match, lambda: self.now, clock, timed=True, waiting=waiting)
        match.listeners.append(self.keeper.hear)

    def press(self, command, **more):
        return self.presses.take(Press(command, **more), self.keeper.t)

    def wait(self, seconds):
        self.now = round(self.now + seconds, 3)
        self.keeper.update()
        self.keeper.tick(self.now)

    def read_the_rules(self, seconds):
        self.keeper.hold("phone", Hold.RULES)
        self.wait(seconds)
        self.keeper.release("phone")

    def restart(self):
        bookmark = Bookmark(source_t=self.now, game_t=self.keeper.t, lines=len(self.match.history.lines))
        self.match.close()
        match = Match.open(self.match.path)
        self.now, clock = bookmark.resumption(match.history)
        self._sit(match, clock, waiting=True)

    def move(self):
        side, seed = self.chance.randrange(2), self.chance.randrange(10**6)
        move = Move(t=self.now, began=self.now - 0.5, frame=0, frame_t=self.now, side=side, seed=seed)
        return self.match.observe(move, offset_s=self.now - self.keeper.t)

    def key(self):
        history = self.match.history
        return Enter(some_event(history.game, history.now.at(self.keeper.t).state, self.chance))

    def correction(self):
        history, chance = self.match.history, self.chance
        entries = [entry for entry in history.ledger.entries[-25:] if not entry.keeps_time]
        if not entries:
            return Undo()
        entry = chance.choice(entries)
        event = some_event(history.game, history.position_before(entry).state, chance)
        commands = [Amend(entry.id, event), Insert(entry.id, event)]
        commands += [Amend(entry.id, event), Void(entry.id), Uphold(entry.id)] * entry.is_event
        commands += [Answer(question.id, chance.randrange(3)) for question in history.questions[-1:]]
        return chance.choice(commands)

    def play_a_little(self):
        """One random thing, whether or not the rules take it."""
        self.wait(self.chance.choice((1, 3, 7)))
        with suppress(RuleError):
            what = self.chance.choices((None, self.key, self.correction, Undo), (5, 2, 2, 1))[0]
            return self.press(what()) if what else self.move()
        return None
