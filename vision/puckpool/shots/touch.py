"""Hands on the moving striker: a push instead of a flick, and interference."""

from collections.abc import Collection, Sequence

import numpy as np

from vision.pieces.sliding import CRAWL_MM_S
from vision.puckpool.observations import Interference
from vision.puckpool.shots.cushions import SLOWING_MM_S2, beside, point, unit
from vision.puckpool.shots.tracks import SLACK_MM, Track
from vision.scene.foreground import Foreground
from vision.scene.lighting import NEUTRAL, SHADOW_TINT_LEVELS
from vision.scene.top_view import patch, to_mm

RING_MM = (5.0, 15.0)
"""Where a finger that touches the striker shows, measured from its rim."""
FINGER_SHARE = 0.05
"""One fingertip fills a little more of the ring than this."""
DEEPEST_SHADOW = 0.4
PUSH_MM = 60.0
"""A flicking finger follows the striker for less than this."""
OFF_COURSE_SHARE = 0.4
"""Friction is known only roughly, so a free striker may miss its expected place by this share of its run."""
HIDDEN_S = 0.2
"""Out of sight for longer, the striker may have met something other than the hand."""
SURE, LIKELY, POSSIBLE = 1.0, 0.7, 0.3


def hand_at(foreground: Foreground, at: complex, radius: float) -> bool:
    """Whether a hand, and not just its shadow, is beside a disc."""
    rows, columns = patch(foreground.plate.shape, point(at), radius + RING_MM[1])
    ring = np.hypot(*(to_mm(np.stack([columns, rows], -1)) - point(at)).T) > radius + RING_MM[0]
    rows, columns = rows[ring], columns[ring]
    covered = (foreground.cover[rows, columns] > 0) & (foreground.new[rows, columns] > 0)
    if not covered.any():
        return False
    seen, board = foreground.view[rows, columns] - NEUTRAL, foreground.plate[rows, columns] - NEUTRAL
    dimming = (seen[:, :1] + 1) / (board[:, :1] + 1)
    same_hue = np.abs(seen - dimming * board)[:, 1:].sum(1) < SHADOW_TINT_LEVELS
    shadow = same_hue & (dimming[:, 0] > DEEPEST_SHADOW) & (dimming[:, 0] < 1)
    return bool((covered & ~shadow).mean() > FINGER_SHARE)


def was_pushed(striker: Track, launch: int, handled: Collection[float]) -> bool:
    start, *smears = striker.sightings[launch:]
    released = next((index for index, smear in enumerate(smears) if smear.t not in handled), len(smears))
    return released > 2 and abs(smears[released - 1].at - start.at) > PUSH_MM


def interference(
    striker: Track, launch: int, handled: Collection[float], end: complex | None, pucks: Sequence[Track]
) -> Interference | None:
    """The first step that a free striker would not have taken, with a hand at it.

    `end` is where the striker was found afterwards, if that is not where its track ends; None if it was not found.
    """
    smears = striker.sightings
    free = next((index for index in range(launch + 2, len(smears)) if smears[index].t not in handled), len(smears))
    for index in range(free, len(smears)):
        last, velocity = smears[index], striker.velocities[index]
        stop_t = last.t + abs(velocity) / SLOWING_MM_S2
        ahead = smears[index + 1 : index + 3][-1:]
        t, at = (ahead[0].t, ahead[0].at) if ahead else (stop_t, end)
        if abs(velocity) < CRAWL_MM_S or not any(
            last.t <= when <= min(t, stop_t, last.t + HIDDEN_S) for when in handled
        ):
            continue
        slide = striker.cushions.slide(last.at, velocity, t - last.t)
        if at is None:
            return Interference(point(last.at), LIKELY)
        if abs(at - slide.at) > SLACK_MM / 2 + OFF_COURSE_SHARE * abs(slide.at - last.at):
            by_frame = slide.rebounds or striker.cushions.gap(at) < SLACK_MM
            if by_frame or _puck_near(last.at, slide.at, last.t, t, striker.cushions.radius, pucks):
                if not ahead or t - last.t > HIDDEN_S:
                    return Interference(point(last.at), POSSIBLE)
            else:
                return Interference(point(at), SURE if ahead and t - last.t <= HIDDEN_S else LIKELY)
    return None


def _puck_near(start: complex, end: complex, from_t: float, to_t: float, radius: float, pucks: Sequence[Track]) -> bool:
    """Whether a collision could account for the step."""
    for puck in pucks:
        places = [puck.at(t) for t in np.linspace(from_t, to_t, 5)]
        gaps = beside(np.array(places), start, unit(end - start), abs(end - start))[1]
        if gaps.min() < radius + puck.cushions.radius + SLACK_MM / 2:
            return True
    return False
