"""The seven dice: each face's name, what it does, and what the commentator makes of it."""

from dataclasses import dataclass
from enum import StrEnum


class DieName(StrEnum):
    """Each position has a die of its own name."""

    DEFENCE = "defence"
    MIDFIELD = "midfield"
    WING = "wing"
    FORWARD = "forward"
    PASS = "pass"
    WHISTLE = "whistle"
    CONTEST = "contest"


POSITIONS = (DieName.DEFENCE, DieName.MIDFIELD, DieName.WING, DieName.FORWARD)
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
    name: str
    """As it is printed on the game's own dice."""
    effect: Effect
    commentary: str
    """With `{us}` for the team that rolled, and `{them}` for the other."""
    to: DieName | None = None


NOMINATED = Face("Nominated goal", Effect.GOAL, "{us} called that one, and conjures it through the big sticks.")

DICE = {
    DieName.DEFENCE: (
        Face("Tackled", Effect.CONTEST, "{us}'s defender is dragged down in the back pocket, and the ball spills."),
        Face("Run and bounce", Effect.RUN, "{us}'s half-back tucks it under an arm and takes off."),
        Face("Handball", Effect.MOVE, "{us} shares it by hand across the back line.", DieName.DEFENCE),
        Face("Short pass", Effect.KICK, "{us} chips it toward the centre square.", DieName.MIDFIELD),
        Face("Kick to wing", Effect.KICK, "{us} clears it wide, along the boundary.", DieName.WING),
        Face("Long handball", Effect.MOVE, "A raking fist from {us} finds a runner in the middle.", DieName.MIDFIELD),
    ),
    DieName.MIDFIELD: (
        Face("Torpedo", Effect.KICK, "{us} unloads a spiralling barrel toward the goal square.", DieName.FORWARD),
        Face("Run and bounce", Effect.RUN, "{us} bursts clear through the corridor."),
        Face("Kick to forward", Effect.KICK, "{us} drives it inside fifty.", DieName.FORWARD),
        Face("Kick to wing", Effect.KICK, "{us} switches play to the open side.", DieName.WING),
        Face("Handball", Effect.MOVE, "{us} dishes it off in traffic.", DieName.MIDFIELD),
        Face("Whistle", Effect.WHISTLE, "The umpire has seen something in the middle."),
    ),
    DieName.WING: (
        Face("Kick to midfield", Effect.KICK, "{us} squares it back inboard.", DieName.MIDFIELD),
        Face("Run and bounce", Effect.RUN, "{us} has acres of space in front of the grandstand."),
        Face("Kick to forward", Effect.KICK, "{us} sends it long to the leading forward.", DieName.FORWARD),
        Face("Long range goal", Effect.MOVE, "{us} fancies a shot from outside fifty.", DieName.FORWARD),
        Face("Fumble", Effect.TURNOVER, "It slips through {us}'s fingers, and {them} pounces."),
        Face("Whistle", Effect.WHISTLE, "Play is pulled up by the boundary line."),
    ),
    DieName.FORWARD: (
        Face("Goal", Effect.GOAL, "{us} splits the middle."),
        Face("Behind", Effect.BEHIND, "{us} drags it across the face: one point."),
        Face("Goal", Effect.GOAL, "{us} snaps it around the body, and it curls home."),
        Face("Smothered", Effect.CONTEST, "{them} dives across the boot, and the ball is loose."),
        Face("Hit the post", Effect.BEHIND, "{us} rattles the woodwork: one point."),
        Face("Out on the full", Effect.TURNOVER, "{us} shanks it into the crowd. Free kick to {them}."),
    ),
    DieName.PASS: (
        Face("Good mark", Effect.KEEP, "{us} takes it safely on the chest."),
        Face("Spoil", Effect.TURNOVER, "{them} gets a fist in, and roves the crumbs."),
        Face("Nice grab", Effect.KEEP, "{us} plucks it at full stretch."),
        Face("Punched away", Effect.CONTEST, "Nobody can hold it, and it comes to ground."),
        Face("Screamer", Effect.KEEP, "{us} rides the pack and pulls down a beauty!"),
        Face("Defensive mark", Effect.TURNOVER, "{them} reads it best and cuts it off."),
    ),
    DieName.WHISTLE: (
        Face("Push in the back", Effect.KEEP, "{them} shoved from behind. Free kick to {us}."),
        Face("Tackled and injured", Effect.INJURED, "{us} keeps the ball, but the trainers are running out."),
        Face("Dropping the ball", Effect.TURNOVER, "{us} let it fall in the tackle. Free kick to {them}."),
        Face("Throwing the ball", Effect.TURNOVER, "There was no fist on that from {us}. Free kick to {them}."),
        Face("Holding the ball", Effect.TURNOVER, "{us} is caught cold with it. Free kick to {them}."),
        Face("Coat hanger", Effect.MOVE, "{them} goes high, and {us} is marched fifty metres.", DieName.FORWARD),
    ),
    DieName.CONTEST: (
        Face("Barges through", Effect.TURNOVER, "{them} bulldozes out of the scrimmage with it."),
        Face("Hip and shoulder", Effect.TURNOVER, "{them} lays a fair bump and wins the ball."),
        Face("Steps and spins", Effect.KEEP, "{us} twists out of trouble with the ball."),
        Face("Picked up", Effect.TURNOVER, "{them} is first to the loose ball."),
        Face("Off the toes", Effect.KEEP, "{us} gathers it from the bootlaces."),
        Face("Quick hands", Effect.KEEP, "{us} flicks it out in a flash."),
    ),
}
