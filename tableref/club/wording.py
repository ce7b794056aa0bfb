"""A competition in words, for its pages, its printout and its spreadsheets."""

from string import ascii_uppercase

from tableref.club.competition import ALL_PLAY_ALL, BOTH, GAMES_START, Competition, Fixture, Format, TieBreak
from tableref.club.formats import swiss
from tableref.club.organising import own_handicap
from tableref.club.outcomes import GameOutcome, ResultDecision
from tableref.club.progress import Progress
from tableref.club.roster import Roster
from tableref.club.standings import SEEDING
from tableref.games.seats import PARTNERS

FORMATS = {
    Format.WINNER_STAYS_ON: ("Winner stays on", "The loser joins the back of the queue."),
    Format.ROUND_ROBIN: ("Round robin", "Everyone plays everyone, with a final if you like."),
    Format.KNOCKOUT: ("Knockout", "Lose and you are out. The top seeds get the byes."),
    Format.GROUPS: ("Groups, then knockout", "The best of each group go through."),
    Format.SWISS: ("Swiss", "A few rounds, each against someone on the same points."),
    Format.LEAGUE: ("League", "Over many evenings, with whoever is here."),
}
TIE_BREAKS = {
    TieBreak.HEAD_TO_HEAD: "points between those level",
    TieBreak.WINS: "wins",
    TieBreak.GAME_DIFFERENCE: "game difference",
    TieBreak.SCORE_DIFFERENCE: "score difference",
    TieBreak.SCORED: "total scored",
    TieBreak.BUCHHOLZ: "opponents' points (Buchholz)",
    TieBreak.SONNEBORN_BERGER: "beaten opponents' points (Sonneborn-Berger)",
    SEEDING: "seeding",
}
LAST_ROUNDS = ("Final", "Semi-final", "Quarter-final")


def entrant_names(competition: Competition, roster: Roster) -> dict[str, str]:
    return {one.id: PARTNERS.join(roster[player].name for player in one.players) for one in competition.entrants}


def group_name(progress: Progress, number: int) -> str:
    if len(progress.tables) == 1:
        return ""
    return f"Group {ascii_uppercase[number] if len(progress.tables) <= len(ascii_uppercase) else number + 1}"


def knockout_round_name(progress: Progress, round_number: int) -> str:
    to_go = progress.knockout_rounds - round_number
    return LAST_ROUNDS[to_go] if 0 <= to_go < len(LAST_ROUNDS) else f"Last {2 ** (to_go + 1)}"


def round_name(progress: Progress, fixture: Fixture) -> str:
    if fixture.knockout:
        return knockout_round_name(progress, fixture.round)
    if progress.competition.rules.format is Format.WINNER_STAYS_ON:
        return f"Match {fixture.round}"
    group = group_name(progress, fixture.group)
    return f"{group}, round {fixture.round}" if group else f"Round {fixture.round}"


def shown_score(progress: Progress, fixture: Fixture, outcome: GameOutcome) -> tuple[int, int] | None:
    """The points of a single game, or the games of a longer match."""
    if outcome.decision in (ResultDecision.BYE, ResultDecision.FORFEIT) or not (outcome.games or any(outcome.wins)):
        return None
    return outcome.scores if progress.outcomes.best_of(fixture) == 1 and len(outcome.games) == 1 else outcome.wins


def result_note(fixture: Fixture, outcome: GameOutcome) -> str:
    if outcome.decision is ResultDecision.FORFEIT:
        return "both forfeit" if fixture.forfeit == BOTH else "forfeit" if fixture.forfeit else "withdrawn"
    return "bye" if outcome.decision is ResultDecision.BYE else "draw" if outcome.decided and not outcome.winner else ""


def stated_rules(competition: Competition) -> list[str]:
    rules = competition.rules
    said = [f"Matches are best of {rules.best_of}." if rules.best_of > 1 else "A match is one game."]
    if rules.has_knockout and rules.knockout_best_of not in (None, rules.best_of):
        said.append(f"In the knockout, best of {rules.knockout_best_of}.")
    if rules.format is Format.SWISS:
        said.append(f"{swiss.round_count(competition)} rounds; a bye counts as a win.")
    if rules.format in ALL_PLAY_ALL and rules.legs > 1:
        said.append(f"Each pair meets {rules.legs} times.")
    if rules.format is Format.WINNER_STAYS_ON and rules.most_in_a_row:
        said.append(f"A winner joins the queue after {rules.most_in_a_row} in a row.")
    if rules.format is not Format.KNOCKOUT:
        order = ", then ".join(TIE_BREAKS[one] for one in (*rules.stated_tie_breaks, SEEDING))
        said.append(f"Points: {rules.win_points} a win, {rules.draw_points} a draw, {rules.loss_points} a loss.")
        said.append(f"Ties are broken by {order}.")
    if rules.format is Format.GROUPS or rules.finalists:
        each = f"{rules.advance} of each group" if rules.format is Format.GROUPS else rules.finalists
        said.append(f"The top {each} go through.")
    if rules.format in ALL_PLAY_ALL:
        struck = ", and is struck out with under half played" * (rules.withdrawals == "strike-out")
        said.append(f"One who withdraws forfeits the rest{struck}.")
    if handicap := "Games in hand" if rules.handicap == GAMES_START else (own := own_handicap(rules)) and own.label:
        said.append(f"Handicap: {handicap.lower()}.")
    return said
