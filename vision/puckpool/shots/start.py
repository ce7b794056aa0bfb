"""Where the striker was sent from, and whether that makes a shot of it or only a pass across the board."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.observation import Side
from vision.puckpool.drivelines import Seat, placement_of
from vision.puckpool.observations import Placement
from vision.puckpool.shots.cushions import beside, place, point, unit
from vision.puckpool.shots.play import MotionRecord
from vision.puckpool.shots.smears import SmearDetection
from vision.puckpool.shots.tracks import Track
from vision.puckpool.spots import SAME_PLACE_MM
from vision.puckpool.striker import Lie

GLIMPSED_SIGMA_MM = 2.0
"""For a striker seen at rest only between the fingers, in the coarse view."""
UNSEEN_SIGMA_MM = 50.0
FLICK_MM_S = 600.0
"""With no placement to go by, a slower striker is taken as passed."""
HIDDEN_RUN_S = 0.1
"""A flicked striker is out from under the hand within this time."""


@dataclass(frozen=True)
class ShotStart:
    placement: Placement
    sighting: SmearDetection
    smears: tuple[SmearDetection, ...]
    """Those of the striker that follow."""
    speed: float


def start_of(
    play: MotionRecord, lie: Lie | None, striker: Track, launch: int, seats: Sequence[Side]
) -> ShotStart | None:
    speed = max(abs(velocity) for velocity in striker.velocities[launch + 1 : launch + 4])
    earlier, (first, *smears) = striker.sightings[:launch], striker.sightings[launch:]
    if lie and (not earlier or _left_from(place(lie.disc), earlier[-1], first, smears[0])):
        at, sigma = place(lie.disc), lie.disc.sigma
        if abs(first.at - at) > SAME_PLACE_MM:
            first, smears = earlier[-1], [first, *smears]
        if not (lie.placed or (speed >= FLICK_MM_S and play.moved_pucks)):
            return None
    elif speed < FLICK_MM_S:
        return None
    elif earlier and abs(earlier[-1].at - first.at) < SAME_PLACE_MM:
        at, sigma = first.at, GLIMPSED_SIGMA_MM
    else:
        return _traced_back(play, striker, first, smears, speed, seats)
    placement = placement_of(play.board, seats, point(at), striker.cushions.radius, sigma)
    return ShotStart(placement, SmearDetection(first.t, "striker", at), tuple(smears), speed) if placement else None


def _left_from(at: complex, before: SmearDetection, first: SmearDetection, second: SmearDetection) -> bool:
    on_line = beside(first.at, at, unit(second.at - at), abs(second.at - at))[1] < SAME_PLACE_MM
    return bool(abs(first.at - at) < SAME_PLACE_MM or (abs(before.at - at) < SAME_PLACE_MM and on_line))


def _traced_back(
    play: MotionRecord,
    striker: Track,
    first: SmearDetection,
    smears: list[SmearDetection],
    speed: float,
    seats: Sequence[Side],
) -> ShotStart | None:
    """The striker was first seen in flight, so its line is followed back to a player's drivelines."""
    step = smears[0].at - first.at
    for seat in (Seat(play.board, side) for side in seats):
        depth = seat.depth(point(first.at))
        gain = seat.depth(point(smears[0].at)) - depth
        back = max(depth - seat.middle_depth, 0) / gain * step if gain > 0 else None
        if back is not None and abs(back) <= speed * (HIDDEN_RUN_S + play.frame_s):
            at = first.at - back
            if placement := placement_of(play.board, seats, point(at), striker.cushions.radius, UNSEEN_SIGMA_MM):
                t = first.t - max(abs(back) / speed, play.frame_s)
                return ShotStart(placement, SmearDetection(t, "striker", at), (first, *smears), speed)
    return None
