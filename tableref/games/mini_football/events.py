"""The event that a play comes to, for each way that it may have ended."""

from dataclasses import dataclass, replace

from rules.engine import Json
from vision.mini_football.observations import (
    GOAL_LINE,
    CarryEnd,
    Catch,
    OtherHistory,
    Play,
    PlayEnding,
    PlayKind,
    PlayResult,
    opponents,
)


@dataclass(frozen=True)
class PlayReading:
    """One account of a play."""

    play: Play
    is_try: bool = False
    knock_down_is_fumble: bool = False

    def changed(self, **changes: object) -> "PlayReading":
        return replace(self, play=replace(self.play, **changes))  # type: ignore[arg-type]

    def retold(self, other: OtherHistory) -> "PlayReading":
        return self.changed(
            play=other.play, catch=other.catch, result=other.result, ending=other.ending, path=other.path
        )

    @property
    def fumbled(self) -> bool:
        ending = self.play.ending
        if ending is None or ending.end in (CarryEnd.TOUCHDOWN, CarryEnd.LOST):
            return False
        return self.play.result == PlayResult.FUMBLE or (self.knock_down_is_fumble and ending.end == CarryEnd.FALLEN)

    def event(self, recovered_by: str | None = None) -> Json | None:
        """None where too little is known."""
        play, ending = self.play, self.play.ending
        if ending and ending.end == CarryEnd.LOST and play.result in (None, PlayResult.FUMBLE):
            return None
        carry = self._carry(ending, recovered_by) if ending else None
        body: Json | None
        if play.play == PlayKind.PLACE_KICK:
            result = play.result or (PlayResult.BLOCKED if ending else None)
            body = {"type": "pat" if self.is_try else "field-goal", "result": str(result)} if result else None
        elif play.play == PlayKind.ONSIDE:
            body = {"type": "onside", "recovered_by": ending.carrier.team, "spot": ending.spot} if ending else None
        else:
            body = self._kick(carry) if play.play.returned else self._scrimmage(carry)
        return {"t": play.began} | body | self._measurements() if body else None

    def _carry(self, ending: PlayEnding, recovered_by: str | None) -> Json:
        if self.fumbled:
            return {
                "end": "fumble",
                "spot": ending.spot,
                "recovered_by": recovered_by or opponents(ending.carrier.team),
            }
        return {"end": str(CarryEnd.DOWN if ending.end == CarryEnd.STOPPED else ending.end), "spot": ending.spot}

    def _scrimmage(self, carry: Json | None) -> Json | None:
        play, catch = self.play, self.play.catch
        head: Json = {"type": "play", "kind": str(play.play)}
        if play.result == PlayResult.INCOMPLETE and not (play.ending and not catch):
            return head | {"end": "incomplete"}
        if catch and catch.by.team != play.offence:
            lost = {"end": "interception"} if play.play == PlayKind.PASS else {"end": "fumble", "pitch_out": True}
            return head | lost | self._taken(catch, carry)
        if carry and not catch and carry["end"] not in (CarryEnd.SACK, CarryEnd.COVERAGE_SACK):
            head["kind"] = str(PlayKind.RUN)
        return head | carry if carry else None

    def _kick(self, carry: Json | None) -> Json | None:
        play = self.play
        head = {"type": str(play.play)}
        if play.result in (PlayResult.TOUCHBACK, PlayResult.BLOCKED):
            return head | {"end": str(play.result)}
        return head | {"end": "landed"} | self._taken(play.catch, carry) if play.catch else None

    def _taken(self, catch: Catch, carry: Json | None) -> Json:
        """A ball taken in the end zone and not run out is a touchback, which is said by leaving out the return."""
        if self.play.result == PlayResult.TOUCHBACK:
            return {"spot": max(catch.spot, GOAL_LINE)}
        ran = carry is not None and len(self.play.path) > 1
        return {"spot": catch.spot} | ({"return": carry} if ran else {})

    def _measurements(self) -> Json:
        play, ending = self.play, self.play.ending
        measured: Json = {"ended": round(play.began + ending.after_s, 3) if ending else play.t}
        if play.catch and play.catch.yards is not None:
            measured["thrown_yards"] = play.catch.yards
        if ending:
            measured["sigma"] = ending.sigma
        if ending and ending.gap_mm is not None:
            measured["gap_mm"] = ending.gap_mm
        return measured
