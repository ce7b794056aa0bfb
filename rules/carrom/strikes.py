"""A strike or a foul: what stays down, what goes back, and whose turn it is."""

from dataclasses import replace
from fractions import Fraction

from rules.carrom import wording
from rules.carrom.scoring import Ruling, award_board, require_board
from rules.carrom.state import COLOURS, KINDS, PIECES_EACH, QUEEN, STRIKER, Carrom, Phase, Queen, StrikeEvent
from rules.engine import IllegalError, Step, because, require
from rules.fields import Fields
from rules.teams import opponent

TRIES_AT_THE_BREAK = 3
STRIKE_FOULS = {
    "placement": "the striker was not properly on the base lines (Law 130)",
    "backwards": "it went backwards (house rule)",
    "interference": "the striker was touched before it stopped",
    "push": "the striker was pushed, not struck",
    "arrow": "the arm crossed an arrow's line, or the elbow was over the board (Laws 32, 33, 37)",
}
OTHER_FOULS = {
    "jilt": "a piece was moved by hand",
    "earthquake": "the board was shaken",
    "moved-out-of-turn": "a piece was moved out of turn",
    "placing": "a piece was put back wrongly",
    "other": "the umpire's call",
}


def pass_time(game: Carrom, t: Fraction) -> Ruling:
    return Step(replace(game, now=t))


def shot(game: Carrom, event: Fields) -> Ruling:
    return _play(game, _read_strike(game, event))


def late_drop(game: Carrom, event: Fields) -> Ruling:
    """The last strike is judged again, as if these had gone down with the rest."""
    sunk = event.choices("sunk", (*KINDS, STRIKER))
    if not sunk:
        raise event.refusal("sunk", "a list of what dropped", sunk)
    if game.last_strike is None:
        raise IllegalError("a late drop must follow its strike")
    before, strike = game.last_strike
    amended = replace(strike, sunk=strike.sunk + sunk, touched=strike.touched or set(sunk) != {STRIKER})
    _require_on_board(before, amended.sunk + amended.off_board)
    reason = f"A late drop counts for the last strike, which is judged again with {wording.pieces(sunk)} (Law 71)."
    return because(reason, replace(before, now=game.now)).then(lambda game: _play(game, amended))


def _play(game: Carrom, strike: StrikeEvent) -> Ruling:
    step = _rule_on(game, strike)
    return replace(step, state=replace(step.state, last_strike=(replace(game, last_strike=None), strike)))


def _rule_on(game: Carrom, strike: StrikeEvent) -> Ruling:
    if game.phase is Phase.TOSS:
        game = game.racked(strike.seat)
    if strike.seat != game.shooter:
        reason = f"{wording.player(game, strike.seat)} struck out of turn, which loses the board (Law 51)."
        lost = because(reason, replace(game, last_fouls=("out-of-turn",)))
        return lost.then(lambda game: award_board(game, game.opponents_at(strike.seat)))
    struck = replace(
        game,
        strokes=game.strokes + 1,
        last_fouls=tuple(sorted((*strike.fouls, *["striker-sunk"] * (STRIKER in strike.sunk)))),
        pieces=replace(game.pieces, returned=(), jumped=tuple(kind for kind in strike.off_board if kind != STRIKER)),
    )
    step = Step(struck, _account(game, strike))
    if game.phase is Phase.BREAK and not strike.touched:
        return step.then(lambda game: _missed_break(game, strike))
    return step.then(lambda game: _judge(replace(game, phase=Phase.PLAY), strike))


def foul(game: Carrom, event: Fields) -> Ruling:
    seat, kind = event.choice("side", game.options.sides), event.choice("kind", OTHER_FOULS)
    require_board(game)
    reason = f"Foul by {wording.player(game, seat)}: {OTHER_FOULS[kind]}. It costs a piece (Laws 63, 64)."
    fouled = _owing(replace(game, last_fouls=(kind,), last_strike=None), game.colour_at(seat), 1)
    step = because(reason, fouled).then(_pay_dues)
    return step.then(_end_turn) if seat == game.shooter and game.strokes else step


def _read_strike(game: Carrom, event: Fields) -> StrikeEvent:
    seat, first = event.choice("side", game.options.sides), event.choice("first_contact", (*KINDS, None))
    sunk, off_board = (event.choices(key, (*KINDS, STRIKER)) for key in ("sunk", "off_board"))
    fouls = set(event.choices("fouls", STRIKE_FOULS)) - ({"backwards"} if game.options.back_shots else set())
    _require_on_board(game, sunk + off_board)
    require(first != QUEEN or game.pieces.queen is Queen.ON_BOARD, "the queen is not on the board to be hit")
    touched = first is not None or any(kind != STRIKER for kind in sunk)
    return StrikeEvent(seat, touched, sunk, off_board, tuple(sorted(fouls)))


def _require_on_board(game: Carrom, gone: tuple[str, ...]) -> None:
    for kind, present in {**game.pieces.remaining, STRIKER: 1}.items():
        name = "queen" if kind == QUEEN else kind
        require(gone.count(kind) <= present, f"{gone.count(kind)} {name} cannot leave the board: it has {present}")


def _account(game: Carrom, strike: StrikeEvent) -> tuple[str, ...]:
    reasons = [f"{wording.player(game, strike.seat)} pockets {wording.pieces(strike.sunk)}."]
    if strike.fouls:
        reasons.append(f"The strike is improper: {'; '.join(STRIKE_FOULS[foul] for foul in strike.fouls)}.")
    if jumped := [kind for kind in strike.off_board if kind != STRIKER]:
        reasons.append(f"Put {wording.pieces(jumped)} on the centre circle: jumping off costs nothing (Law 65).")
    return tuple(reasons)


def _missed_break(game: Carrom, strike: StrikeEvent) -> Ruling:
    if strike.cost or game.strokes >= TRIES_AT_THE_BREAK:
        return because("That is no break, and it passes with no penalty (Law 45).", game).then(_end_turn)
    return because(f"That is no break: try {game.strokes + 1} of {TRIES_AT_THE_BREAK} (Law 45).", game)


def _judge(before: Carrom, strike: StrikeEvent) -> Ruling:
    left, opened = before.pieces.left, before.pieces.opened
    for colour in set(COLOURS).intersection(strike.sunk):
        left, opened = left.plus(colour, -strike.sunk.count(colour)), opened.having(colour, True)
    game = replace(before, pieces=replace(before.pieces, left=left, opened=opened))
    if (ending := _end_of_board(game, strike)) is not None:
        return ending
    own = game.colour_at(strike.seat)
    early = _why_early(before, strike) if QUEEN in strike.sunk else None
    step = _judge_queen(game, strike, early).then(lambda game: _charge(game, strike)).then(_pay_dues)
    earned = (own in strike.sunk or QUEEN in strike.sunk) and not strike.fouls and early is None
    if earned and not (STRIKER in strike.sunk and game.options.striker_ends_turn):
        return step.then(_strike_again)
    return step.then(_end_turn)


def _end_of_board(game: Carrom, strike: StrikeEvent) -> Ruling | None:
    own, left = game.colour_at(strike.seat), game.pieces.left
    other = opponent(COLOURS, own)
    queen_down = QUEEN in strike.sunk or game.pieces.queen is not Queen.ON_BOARD
    if not left[own] and not strike.cost and queen_down:
        winners, reason = game.team_at(strike.seat), f"The last {own} is down (Law 52)."
    elif not left[other]:
        winners, reason = game.opponents_at(strike.seat), f"That was the opponents' last {other} (Laws 102-112)."
    elif not left[own] and not queen_down:
        winners, reason = game.opponents_at(strike.seat), f"The last {own} went down before the queen (Laws 102-112)."
    else:
        return None
    return because(reason, game).then(lambda game: award_board(game, winners, strike.cost))


def _why_early(before: Carrom, strike: StrikeEvent) -> str | None:
    own, pieces = before.colour_at(strike.seat), before.pieces
    if pieces.dues[own]:
        return "while a due is owed (Law 95)"
    if own not in strike.sunk and not pieces.opened[own]:
        return f"before any {own} (Laws 92, 95)"
    if own not in strike.sunk and STRIKER in strike.sunk and pieces.left[own] == PIECES_EACH:
        return f"with the striker while every {own} is on the board (Law 95)"
    return None


def _judge_queen(game: Carrom, strike: StrikeEvent, early: str | None) -> Ruling:
    own = game.colour_at(strike.seat)
    potted, sunk = strike.sunk.count(own), QUEEN in strike.sunk
    if early:
        return _return_queen(game, f"it cannot be taken {early}")
    if sunk and strike.cost:
        return _return_queen(game, "it went down on a foul (Laws 64, 98, 99)")
    if sunk and potted < (2 if game.pieces.left[own] + potted == PIECES_EACH else 1):
        return because(f"The queen must be covered: pocket a {own} next (Law 97).", _with_queen(game, Queen.PENDING))
    if sunk or (game.pieces.queen is Queen.PENDING and potted and not strike.cost):
        covered = _with_queen(game, Queen(own))
        return because(f"{wording.player(game, strike.seat)} covers the queen (Laws 96, 97).", covered)
    return Step(game)


def _with_queen(game: Carrom, queen: Queen) -> Carrom:
    return replace(game, pieces=replace(game.pieces, queen=queen))


def _return_queen(game: Carrom, why: str) -> Ruling:
    pieces = replace(game.pieces, queen=Queen.ON_BOARD, returned=(*game.pieces.returned, QUEEN))
    return because(f"The queen goes back on the centre circle: {why}.", replace(game, pieces=pieces))


def _charge(game: Carrom, strike: StrikeEvent) -> Ruling:
    if not strike.cost:
        return Step(game)
    own = game.colour_at(strike.seat)
    potted = strike.sunk.count(own)
    law = "Laws 64, 72" if strike.cost > 1 else "Law 64" if strike.fouls else "Law 72"
    reasons = [f"That costs {wording.counted(strike.cost, 'piece')} ({law})."]
    reasons += [f"The {potted} {own} just pocketed cannot stay down (Laws 73-77)."] * bool(potted)
    return Step(_owing(game, own, strike.cost + potted), tuple(reasons))


def _owing(game: Carrom, colour: str, more: int) -> Carrom:
    return replace(game, pieces=replace(game.pieces, dues=game.pieces.dues.plus(colour, more)))


def _pay_dues(game: Carrom) -> Ruling:
    pieces, reasons = game.pieces, []
    for colour in COLOURS:
        if paid := min(pieces.dues[colour], PIECES_EACH - pieces.left[colour]):
            left, dues = pieces.left.plus(colour, paid), pieces.dues.plus(colour, -paid)
            pieces = replace(pieces, left=left, dues=dues, returned=pieces.returned + (colour,) * paid)
            reasons.append(f"{wording.placer(game, colour)} puts {paid} {colour} back in the outer circle (Law 84).")
        if owed := pieces.dues[colour]:
            reasons.append(f"{owed} {colour} still owed, to go back once pocketed (Laws 78, 83).")
    return Step(replace(game, pieces=pieces), tuple(reasons))


def _strike_again(game: Carrom) -> Ruling:
    return because(f"{wording.player(game, game.shooter)} strikes again (Law 48).", game)


def _end_turn(game: Carrom) -> Ruling:
    pending = game.pieces.queen is Queen.PENDING
    step = _return_queen(game, "it was not covered (Laws 96, 100, 101)") if pending else Step(game)
    seat = game.seat_after(game.shooter)
    reason = f"The turn passes to {wording.player(game, seat)}."
    return step.then(lambda game: because(reason, replace(game, shooter=seat, strokes=0)))
