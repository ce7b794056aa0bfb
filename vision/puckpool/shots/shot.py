"""Putting a shot together, once the board has been surveyed at rest."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.pieces.sliding import CRAWL_MM_S
from vision.puckpool.discs.disc import Disc
from vision.puckpool.drivelines import FORWARD, Seat
from vision.puckpool.observations import PUCK_KINDS, Contact, Interference, Margin, Path, Rack, Shot
from vision.puckpool.shots.contact import Account, Opening, opening
from vision.puckpool.shots.cushions import place, point
from vision.puckpool.shots.exits import Exits, Fate, filled_pockets
from vision.puckpool.shots.likelihood import ContactEvidence
from vision.puckpool.shots.play import MotionRecord
from vision.puckpool.shots.start import ShotStart
from vision.puckpool.shots.touch import POSSIBLE, SURE, interference, was_pushed
from vision.puckpool.shots.tracks import LOST_MM, Track
from vision.puckpool.spots import MOVED_SIGMAS, SAME_PLACE_MM
from vision.puckpool.survey import Survey
from vision.scene.foreground import Foreground
from vision.scene.top_view import INSIDE, share

GLIMPSED_SIGMA_MM = 5.0
"""For a puck that is placed by its track alone."""
SHORTEST_PATH_MM = 5.0


@dataclass(frozen=True)
class Flick:
    """A finished play that began on the drivelines."""

    play: MotionRecord
    striker: Track
    launch: int
    start: ShotStart
    before: tuple[Disc, ...]
    rack: Rack | None


class Aftermath:
    """A flick set against the survey that follows it. Each puck that is missing must have a fate."""

    def __init__(self, flick: Flick, survey: Survey, foreground: Foreground, earlier: "Aftermath | None") -> None:
        """`earlier` is that of the last survey, if a hand made it inconclusive."""
        self.flick, self.survey, self._play = flick, survey, flick.play
        self._blurred, found = foreground.shifted, survey.striker
        moved = found and earlier and abs(place(found) - earlier._striker_end) > LOST_MM / 2
        self.striker_replaced = bool(moved) and foreground.hand_on_surface
        """Whether a hand has fetched the striker and set it down again while the shot was held back."""
        self._striker: Disc | None = (earlier and earlier._striker) or (None if self.striker_replaced else found)
        """Where the shot left it."""
        self._filled: list[complex] = earlier._filled if earlier else []
        self._filled = [*self._filled, *filled_pockets(flick.play.board, flick.play.opening, foreground)]
        self._exits = Exits(flick.play.board, survey, self._filled, flick.play.now)
        self._fates = [
            pair
            for kind in PUCK_KINDS
            for missing in [[puck for puck in survey.missing if puck.kind == kind]]
            for pair in zip(missing, self._exits.of(kind, len(missing), flick.play.moved_pucks), strict=True)
        ]
        self._striker_fate = None if self._striker else self._where_striker_went()

    @property
    def hidden(self) -> bool:
        """Whether a disc that is unaccounted for may be under a hand, or lost in a blur."""
        covered = [puck for puck in self.survey.hidden if share(self.survey.blind, (puck.x, puck.y), puck.radius)]
        in_the_way = any(self._was_reached(puck) for puck in covered)
        return in_the_way or (self._unsettled and bool(self._exits.blind or self._blurred))

    @property
    def mistaken(self) -> bool:
        """Whether all lies as it did, the striker too, so that what ran was a hand or a head."""
        stayed = self._striker and abs(place(self._striker) - self.flick.start.sighting.at) < SAME_PLACE_MM
        return bool(stayed) and not self.survey.differences

    @property
    def puzzling(self) -> bool:
        """Whether the survey has gained a puck, or lacks a disc that was not seen to leave."""
        return bool(self.survey.added) or self._unsettled

    @property
    def pucks(self) -> tuple[Disc, ...]:
        """Those surveyed, and any that is placed by its track alone."""
        lying = [(puck, fate.at) for puck, fate in self._fates if fate.exit is None and fate.at is not None]
        return (*self.survey.pucks, *(replace(p, x=at.real, y=at.imag, sigma=GLIMPSED_SIGMA_MM) for p, at in lying))

    @property
    def astray(self) -> tuple[Disc, ...]:
        return tuple(puck for puck, fate in self._fates if fate.at is None)

    def shows_more(self, foreground: Foreground) -> bool:
        """Whether a good part of what was hidden has come into view."""
        blind = self.survey.blind[INSIDE]
        still_blind = np.count_nonzero(np.minimum(blind, foreground.cover[INSIDE]))
        return not foreground.shifted and (self._blurred or bool(still_blind <= np.count_nonzero(blind) / 2))

    def shot(self) -> Shot:
        flick, play, rested = self.flick, self._play, self._play.rested.frame
        seat, start = Seat(play.board, flick.start.placement.side), flick.start
        first = opening(
            start.sighting, complex(*FORWARD[seat.side]), start.smears, flick.striker.cushions, self._evidence()
        )
        fates = [fate for fate in (*(fate for _, fate in self._fates), self._striker_fate) if fate and fate.exit]
        pucks = [puck for puck in self.pucks if puck not in self.survey.added]
        return Shot(
            t=rested.t,
            began=flick.start.sighting.t,
            frame=rested.index,
            frame_t=rested.t,
            placement=flick.start.placement,
            placed_frame_t=flick.start.sighting.t,
            contact_frame_t=first.untouched_t,
            forward=Margin(round(seat.forward_degrees(first.heading), 1), round(math.degrees(first.heading_sigma), 1)),
            speed=round(flick.start.speed),
            contacts=tuple(_contact(account, seat) for account in first.accounts),
            exits=tuple(fate.exit for fate in fates if fate.exit),
            interference=self._interference(),
            pushed=was_pushed(flick.striker, flick.launch, play.handled),
            paths=self._paths(first, fates),
            before=flick.before,
            after=(*pucks, *self.astray, *filter(None, [self._striker])),
            hidden=tuple(puck.kind for puck in self.astray),
            rack=flick.rack,
            board_size=play.board.size,
        )

    @property
    def _unsettled(self) -> bool:
        striker_lost = not (
            self._striker or self._striker_rested or (self._striker_fate and self._striker_fate.settled)
        )
        return striker_lost or not all(fate.settled for _, fate in self._fates)

    @property
    def _striker_rested(self) -> bool:
        striker = self.flick.striker
        return abs(striker.velocities[-1]) < CRAWL_MM_S and not striker.cushions.over_pocket(striker.last.at)

    @property
    def _striker_end(self) -> complex:
        return place(self._striker) if self._striker else self.flick.striker.expected(math.inf).at

    def _was_reached(self, puck: Disc) -> bool:
        """Whether any disc came near it, once clear of the hand that flicked."""
        since = self.flick.start.smears[0].t
        tracks = (self.flick.striker, *self._play.moved_pucks)
        return any(abs(s.at - place(puck)) < 2 * LOST_MM for track in tracks for s in track.sightings if s.t > since)

    def _where_striker_went(self) -> Fate | None:
        """None if a hand may simply have taken it."""
        striker = self.flick.striker
        fate = self._exits.of("striker", 1, [striker])[0]
        at_hand = any(t >= striker.last.t for t in self._play.handled)
        if fate.exit is None or (not fate.exit.sure and (at_hand or self._striker_rested)):
            return None
        followed = fate.doubt_mm < 0 or not (at_hand or self._striker_rested or self.striker_replaced)
        return fate if followed else None

    def _interference(self) -> Interference | None:
        flick = self.flick
        end = place(self._striker) if self._striker else self._striker_fate.at if self._striker_fate else None
        touched, shaded = (
            interference(flick.striker, flick.launch, times, end, self._play.pucks)
            for times in (self._play.handled, self._play.shaded)
        )
        # Skin that has the wood's hue passes for a shadow, but no shadow stops a striker dead.
        return touched or (replace(shaded, chance=POSSIBLE) if shaded and shaded.chance == SURE else None)

    def _evidence(self) -> ContactEvidence:
        spots = self._play.spots
        moves = (*self.survey.still, *self.survey.moves)
        shifts = {move.before: abs(place(move.after) - place(move.before)) for move in moves}
        nudged = np.array([shifts.get(puck, 0) > MOVED_SIGMAS * puck.sigma for puck in spots.discs], bool)
        # A shadow or a finger can make a place look empty, but a puck that is measured there afterwards never left.
        stayed = spots.left & ~nudged & np.array([puck in shifts for puck in spots.discs], bool)
        last_seen, gone_by = np.where(stayed, self._play.now, spots.last_seen), np.where(stayed, np.inf, spots.gone_by)
        return ContactEvidence(
            spots.discs, last_seen, gone_by, nudged & ~spots.left, self._play.smears, self._play.streaks
        )

    def _paths(self, first: Opening, fates: list[Fate]) -> tuple[Path, ...]:
        ends = {id(fate.track): fate.at for fate in fates}
        paths = [self.flick.striker.path(first.corners, first.untouched_t, ends.get(id(self.flick.striker)))]
        paths += [track.path([], -math.inf, ends.get(id(track))) for track in self._play.moved_pucks]
        return tuple(path for path in paths if _length(path) >= SHORTEST_PATH_MM)


def _contact(account: Account, seat: Seat) -> Contact:
    puck: Disc | None = account.puck
    if puck is None or account.striker_at is None:
        return Contact(None, False, account.chance)
    return Contact(puck, account.on_the_full, account.chance, point(account.striker_at), seat.on_side(puck))


def _length(path: Path) -> float:
    return sum(map(math.dist, path.points, path.points[1:]))
