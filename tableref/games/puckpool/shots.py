"""A shot as the rules hear of it, and the question to ask where the camera's doubts would change the ruling."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.engine import Json, RuleError
from rules.puckpool import ENGINE, PuckPool
from tableref.games.referee import Choice, Question, Verdict
from vision.puckpool.observations import Contact, Exit, Limit, Placement, Shot

WORTH_ASKING = 0.05
"""The least chance of another first contact that is put to the players."""
PASS_MM_S = 700.0
"""A striker that is slid across to the next player goes slower than this."""
UNSEEN_SIGMA_MM = 10.0
"""A placement that is known no better than this was not seen, and is not judged."""
UNSEEN_SIGMA_DEG = 6.0
FLICK_UNSEEN = "The striker set off between two frames, and may have gone backwards first."
FLICK_SIDEWAYS = "The flick went too nearly along the drivelines to call."
PUSHED = "The striker seems to have been pushed; it must be flicked."
STILL_HIDDEN = "A puck was still under a hand, and is taken to be on the board."
PLACEMENT_UNSEEN = "The striker was hidden before the flick, so its placement was not judged."


@dataclass(frozen=True)
class ShotDoubt:
    """Why the camera is unsure, and the same shot read the other way."""

    reason: str
    label: str
    event: Json


def judge_shot(game: PuckPool, shot: Shot) -> Verdict:
    event, side = shot_event(shot), shot.placement.side
    if side not in game.options.sides:
        return _from_an_empty_seat(game, shot, event)
    if touched_nothing(shot) and side != game.turn:
        flicked = shot.speed >= PASS_MM_S and not (shot.pushed or shot.placement.margin.foul)
        return _shot_or_pass(f"{side.title()} flicked the striker out of turn", event) if flicked else Verdict()
    warnings = (PUSHED,) * shot.pushed + (PLACEMENT_UNSEEN,) * _placement_unseen(shot.placement)
    if touched_nothing(shot) and shot.placement.margin.foul and (shot.pushed or shot.speed < PASS_MM_S):
        return _shot_or_pass(f"{side.title()} slid the striker from off the drivelines", event)
    ruling = _ruling(game, event)
    doubts = [doubt for doubt in _doubts(shot, event) if _ruling(game, doubt.event) not in (ruling, None)]
    called = event | {"close": True} if doubts or shot.hidden or _has_rival(shot) else event
    if not doubts:
        return Verdict((called,), None, warnings + (STILL_HIDDEN,) * bool(shot.hidden))
    text = " ".join(dict.fromkeys(doubt.reason for doubt in doubts)) + " Which was it?"
    others = {doubt.label: Choice(doubt.label, (doubt.event,)) for doubt in doubts}
    return Verdict((called,), Question(text, (Choice("As called", (event,)), *others.values())), warnings)


def shot_event(shot: Shot) -> Json:
    placement = shot.placement
    fouls = {
        "placement": placement.margin.foul and not _placement_unseen(placement),
        "interference": shot.interference is not None and shot.interference.chance >= 0.5,
    }
    event = {
        "type": "shot",
        "side": placement.side,
        "first_contact": None,
        "on_the_full": False,
        **exits_of(shot.exits),
        "fouls": [foul for foul, committed in fouls.items() if committed],
        "striker": {"x": round(placement.at[0], 1), "y": round(placement.at[1], 1)},
        "placement_margin": None if _placement_unseen(placement) else placement.margin.value,
        "speed": shot.speed,
        "paths": [{"kind": path.kind, "points": [list(point) for point in path.points]} for path in shot.paths],
        "board_size": list(shot.board_size),
    }
    return _with_contact(event, shot, shot.contacts[0])


def contact_in_words(contact: Contact) -> str:
    if contact.puck is None:
        return "touched no puck"
    return f"{contact.puck.kind} first, {'on the full' if contact.on_the_full else 'off the frame'}"


def exit_in_words(gone: Exit) -> str:
    return f"{gone.kind} sunk in the {gone.pocket} pocket" if gone.pocket else f"{gone.kind} off the board"


def placement_in_words(placement: Placement) -> str:
    if _placement_unseen(placement):
        return "placement not seen"
    margin = f"{abs(placement.margin.value):.1f} ± {placement.margin.sigma:.1f} mm"
    if placement.limit is Limit.END:
        return f"{margin} {'past' if placement.margin.foul else 'inside'} the {placement.limit}"
    return f"{margin} {'off' if placement.margin.foul else 'onto'} the {placement.limit}"


def hit_off_side(contact: Contact) -> bool:
    return contact.on_the_full and contact.on_side is not None and contact.on_side.foul


def _with_contact(event: Json, shot: Shot, contact: Contact) -> Json:
    puck = contact.puck
    read = {
        "first_contact": puck and puck.kind,
        "on_the_full": contact.on_the_full,
        "contact": puck and {"x": round(puck.x, 1), "y": round(puck.y, 1)},
    }
    return _with_foul(event | read, "backwards", _flicked_backwards(shot) or hit_off_side(contact))


def _with_foul(event: Json, foul: str, committed: bool) -> Json:
    return event | {"fouls": sorted({*event["fouls"], foul} - (set() if committed else {foul}))}


def exits_of(exits: tuple[Exit, ...]) -> Json:
    return {
        "sunk": [gone.kind for gone in exits if gone.pocket],
        "off_board": [gone.kind for gone in exits if not gone.pocket],
        "pockets": [{"kind": gone.kind, "pocket": gone.pocket} for gone in exits if gone.pocket],
    }


def _doubts(shot: Shot, event: Json) -> Iterator[ShotDoubt]:
    called, *others = shot.contacts
    for other in (other for other in others if other.chance >= WORTH_ASKING):
        label = contact_in_words(other).capitalize() + " (off side)" * hit_off_side(other)
        reason = f"Another first contact fits besides {contact_in_words(called)}."
        yield ShotDoubt(reason, label, _with_contact(event, shot, other))
    if shot.placement.margin.close and not _placement_unseen(shot.placement):
        yield _either_way(
            event, "placement", f"The striker lay {placement_in_words(shot.placement)}: too close to call."
        )
    if shot.forward.close and not hit_off_side(called):
        unseen = shot.forward.sigma > UNSEEN_SIGMA_DEG
        yield _either_way(event, "backwards", FLICK_UNSEEN if unseen else FLICK_SIDEWAYS)
    if called.on_the_full and called.on_side and called.on_side.close and not _flicked_backwards(shot):
        yield _either_way(event, "backwards", "The puck that was hit lay too near the front driveline to call.")
    if shot.interference and shot.interference.chance < 1:
        yield _either_way(event, "interference", "A hand hid the striker while it was still moving.")
    yield from exit_doubts(shot, event)


def _has_rival(shot: Shot) -> bool:
    """Whether another first contact is likely enough to mark the call, even if it would not change the ruling."""
    called = contact_in_words(shot.contacts[0])
    return 1 - sum(each.chance for each in shot.contacts if contact_in_words(each) == called) >= WORTH_ASKING


def _either_way(event: Json, foul: str, reason: str) -> ShotDoubt:
    called = foul in event["fouls"]
    return ShotDoubt(reason, f"No {foul} foul" if called else f"Foul: {foul}", _with_foul(event, foul, not called))


def exit_doubts(shot: Shot, event: Json) -> Iterator[ShotDoubt]:
    for index, gone in enumerate(shot.exits):
        if not gone.sure:
            name = "The striker" if gone.kind == "striker" else f"A {gone.kind} puck"
            reason = f"{name} is gone, but was not seen to leave."
            without = event | exits_of(shot.exits[:index] + shot.exits[index + 1 :])
            key, label = ("off_board", "left the board") if gone.pocket else ("sunk", "was sunk")
            yield ShotDoubt(reason, f"{name} {label}", without | {key: [*without[key], gone.kind]})
            yield ShotDoubt(reason, f"{name} is still on the board", without)


def _ruling(game: PuckPool, event: Json) -> Json | None:
    """What the event comes to, whichever fouls bring that about. None if the rules refuse it."""
    try:
        return ENGINE.apply(game, event).state.view() | {"last_fouls": None}
    except RuleError:
        return None


def _shot_or_pass(what: str, event: Json) -> Verdict:
    choices = (Choice("No, it was passed"), Choice("Yes", (event,)))
    return Verdict((), Question(f"{what} and touched nothing. Was it a shot?", choices))


def _from_an_empty_seat(game: PuckPool, shot: Shot, event: Json) -> Verdict:
    if touched_nothing(shot):
        return Verdict()
    side = shot.placement.side
    misplaced = _with_foul(event | {"side": game.shooter}, "placement", True)
    choices = (Choice("It was no shot"), Choice(f"{game.shooter.title()} played it: a foul", (misplaced,)))
    advice = f"If someone sits {side}, start the game with that side among its `sides`."
    return Verdict((), Question(f"A shot came from {side}, where nobody plays. Does it count?", choices), (advice,))


def touched_nothing(shot: Shot) -> bool:
    return shot.contacts[0].puck is None and not shot.exits


def _flicked_backwards(shot: Shot) -> bool:
    """Where the flick itself was not seen, the player has the benefit of the doubt."""
    return shot.forward.foul and not (shot.forward.close and shot.forward.sigma > UNSEEN_SIGMA_DEG)


def _placement_unseen(placement: Placement) -> bool:
    return placement.margin.sigma >= UNSEEN_SIGMA_MM
