"""The toss, the choices that open a half, and decisions on a free play or a kick out of bounds."""

from dataclasses import replace

from rules.engine import because, require
from rules.fields import Fields
from rules.mini_football import overtime
from rules.mini_football.marking import TEAMS
from rules.mini_football.penalties import walk_off
from rules.mini_football.periods import check_time
from rules.mini_football.results import apply_outcome
from rules.mini_football.state import MiniFootball, PendingDecision, Phase, Ruling, line_up, offer, require_phase
from rules.teams import opponent

CHOICES = {
    "receive": "will receive",
    "kick": "will kick",
    "goal": "picks a goal to defend",
    "defer": "saves its choice for the second half",
    "accept": "accepts",
    "decline": "declines the penalty and keeps the play",
    "rekick": "asks for the kick again",
}


def toss(game: MiniFootball, event: Fields) -> Ruling:
    winner = event.choice("winner", TEAMS)
    require_phase(game, "a toss", Phase.TOSS)
    choices = ("receive", "kick", "goal") if game.in_overtime else ("receive", "kick", "goal", "defer")
    won = because(f"{winner.title()} wins the toss.", replace(game, second_half_choice=opponent(TEAMS, winner)))
    return won.then(lambda game: offer(game, Phase.CHOICE, winner, *choices))


def choose(game: MiniFootball, event: Fields) -> Ruling:
    choice = event.choice("choice", CHOICES)
    require_phase(game, "a choice", Phase.CHOICE, Phase.DECISION)
    chooser, decision = str(game.chooser), game.decision
    require(choice in game.choices, f"{chooser.title()} must choose {' or '.join(game.choices)}")
    chosen = because(f"{chooser.title()} {CHOICES[choice]}.", game)
    if decision is None:
        return chosen.then(lambda game: _open_half(game, chooser, choice))
    return chosen.then(lambda game: _decide(game, decision, choice)).then(check_time)


def _open_half(game: MiniFootball, chooser: str, choice: str) -> Ruling:
    other = opponent(TEAMS, chooser)
    if choice == "defer":
        return offer(replace(game, second_half_choice=chooser), Phase.CHOICE, other, "receive", "kick", "goal")
    if choice == "goal":
        return offer(game, Phase.CHOICE, other, "receive", "kick")
    kickers, receivers = (chooser, other) if choice == "kick" else (other, chooser)
    if overtime.played_in_rounds(game):
        return overtime.begin_round(game, receivers)
    return line_up(game, Phase.KICKOFF, kickers, game.options.kickoff_line)


def _decide(game: MiniFootball, decision: PendingDecision, choice: str) -> Ruling:
    game = replace(game, phase=decision.about, decision=None, flag=None, chooser=None, choices=())
    if choice == "rekick":
        return walk_off(game, game.team)
    if choice == "accept" and decision.about is not Phase.KICKOFF:
        return walk_off(game, game.defence)
    return apply_outcome(game, decision.outcome)
