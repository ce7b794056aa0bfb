"""The seven dice: what each face does, and what the commentator makes of it."""

from dataclasses import dataclass
from enum import StrEnum


class Die(StrEnum):
    """Each position has a die of its own name."""

    DEFENCE = "defence"
    MIDFIELD = "midfield"
    WING = "wing"
    FORWARD = "forward"
    PASS = "pass"
    WHISTLE = "whistle"
    CONTEST = "contest"


POSITIONS = (Die.DEFENCE, Die.MIDFIELD, Die.WING, Die.FORWARD)
FACES = 6


class Effect(StrEnum):
    MOVE = "move"
    KICK = "kick"
    KEEP = "keep"
    TURNOVER = "turnover"
    CONTEST = "contest"
    WHISTLE = "whistle"
    RUN = "run"
    GOAL = "goal"
    BEHIND = "behind"
    INJURED = "injured"


@dataclass(frozen=True)
class Face:
    effect: Effect
    commentary: str
    """With `{us}` for the team that rolled, and `{them}` for the other."""
    to: Die | None = None


NOMINATED = Face(Effect.GOAL, "{us} called that one, and conjures it through the big sticks. Goal!")

DICE = {
    Die.DEFENCE: (
        Face(Effect.CONTEST, "{us}'s defender is dragged down in the back pocket, and the ball spills."),
        Face(Effect.RUN, "{us}'s half-back tucks it under an arm and takes off."),
        Face(Effect.MOVE, "{us} shares it by hand across the back line.", Die.DEFENCE),
        Face(Effect.KICK, "{us} chips it toward the centre square.", Die.MIDFIELD),
        Face(Effect.KICK, "{us} clears it wide, along the boundary.", Die.WING),
        Face(Effect.MOVE, "A raking fist from {us} finds a runner in the middle.", Die.MIDFIELD),
    ),
    Die.MIDFIELD: (
        Face(Effect.KICK, "{us} unloads a spiralling barrel toward the goal square.", Die.FORWARD),
        Face(Effect.RUN, "{us} bursts clear through the corridor."),
        Face(Effect.KICK, "{us} drives it inside fifty.", Die.FORWARD),
        Face(Effect.KICK, "{us} switches play to the open side.", Die.WING),
        Face(Effect.MOVE, "{us} dishes it off in traffic.", Die.MIDFIELD),
        Face(Effect.WHISTLE, "The umpire has seen something in the middle."),
    ),
    Die.WING: (
        Face(Effect.KICK, "{us} squares it back inboard.", Die.MIDFIELD),
        Face(Effect.RUN, "{us} has acres of space in front of the grandstand."),
        Face(Effect.KICK, "{us} sends it long to the leading forward.", Die.FORWARD),
        Face(Effect.MOVE, "{us} fancies a shot from outside fifty.", Die.FORWARD),
        Face(Effect.TURNOVER, "It slips through {us}'s fingers, and {them} pounces."),
        Face(Effect.WHISTLE, "Play is pulled up by the boundary line."),
    ),
    Die.FORWARD: (
        Face(Effect.GOAL, "{us} splits the middle. Goal!"),
        Face(Effect.BEHIND, "{us} drags it across the face: one point."),
        Face(Effect.GOAL, "{us} snaps it around the body, and it curls home. Goal!"),
        Face(Effect.CONTEST, "{them} dives across the boot, and the ball is loose."),
        Face(Effect.BEHIND, "{us} rattles the woodwork: one point."),
        Face(Effect.TURNOVER, "{us} shanks it into the crowd. Free kick to {them}."),
    ),
    Die.PASS: (
        Face(Effect.KEEP, "{us} takes it safely on the chest."),
        Face(Effect.TURNOVER, "{them} gets a fist in, and roves the crumbs."),
        Face(Effect.KEEP, "{us} plucks it at full stretch."),
        Face(Effect.CONTEST, "Nobody can hold it, and it comes to ground."),
        Face(Effect.KEEP, "{us} rides the pack and pulls down a beauty!"),
        Face(Effect.TURNOVER, "{them} reads it best and cuts it off."),
    ),
    Die.WHISTLE: (
        Face(Effect.KEEP, "{them} shoved from behind. Free kick to {us}."),
        Face(Effect.INJURED, "{us} keeps the ball, but the trainers are running out."),
        Face(Effect.TURNOVER, "{us} let it fall in the tackle. Free kick to {them}."),
        Face(Effect.TURNOVER, "There was no fist on that from {us}. Free kick to {them}."),
        Face(Effect.TURNOVER, "{us} is caught cold with it. Free kick to {them}."),
        Face(Effect.MOVE, "{them} goes high, and {us} is marched fifty metres.", Die.FORWARD),
    ),
    Die.CONTEST: (
        Face(Effect.TURNOVER, "{them} bulldozes out of the scrimmage with it."),
        Face(Effect.TURNOVER, "{them} lays a fair bump and wins the ball."),
        Face(Effect.KEEP, "{us} twists out of trouble with the ball."),
        Face(Effect.TURNOVER, "{them} is first to the loose ball."),
        Face(Effect.KEEP, "{us} gathers it from the bootlaces."),
        Face(Effect.KEEP, "{us} flicks it out in a flash."),
    ),
}
