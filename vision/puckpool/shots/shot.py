"""Putting a shot together, once the board has been surveyed at rest."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.puckpool.discs.disc import Disc
from vision.puckpool.drivelines import Seat
from vision.puckpool.layout import Survey
from vision.puckpool.observations import PUCK_KINDS, Contact, Interference, Margin, Path, Rack, Shot, count
from vision.puckpool.shots.contact import Account, Evidence, Opening, opening
from vision.puckpool.shots.cushions import place, point
from vision.puckpool.shots.exits import Exits, Fate
from vision.puckpool.shots.play import Play
from vision.puckpool.shots.start import Start
from vision.puckpool.shots.touch import POSSIBLE, SURE, interference, was_pushed
from vision.puckpool.shots.tracks import CRAWL_MM_S, Track
from vision.scene.background import Foreground

GLIMPSED_SIGMA_MM = 5.0
"""For a puck that is placed by its track alone."""
NUDGE_SIGMAS = 4.0
REPLACED_MM = 40.0
SHORTEST_PATH_MM = 5.0


@dataclass(frozen=True)
class Flick:
    """A finished play that began on the drivelines."""

    play: Play
    striker: Track
    launch: int
    start: Start
    rack: Rack | None


class Aftermath:
    """A flick set against the survey that follows it."""

    def __init__(self, flick: Flick, survey: Survey, foreground: Foreground) -> None:
        self._flick, self._play, self._survey = flick, flick.play, survey
        self._hand_about = foreground.hand_on_surface
        resting = [*survey.pucks, *filter(None, [survey.striker])]
        self._exits = Exits(flick.play.board, foreground, resting, flick.play.frame_s, flick.play.now)
        self._fates = {
            kind: self._exits.of(kind, count(survey.missing, kind), flick.play.moved_pucks) for kind in PUCK_KINDS
        }
        self._striker_fate = self._where_striker_went()

    @property
    def hidden(self) -> bool:
        """Whether a disc that is unaccounted for may be under a hand."""
        lost = self._survey.striker is None and self._striker_fate is None and not self._striker_rested
        return self._hand_about and (lost or any(fate.exit and not fate.exit.sure for fate in self._puck_fates))

    @property
    def puzzling(self) -> bool:
        """Whether the survey has gained a puck, or lacks one that was not seen to leave."""
        return bool(self._survey.added) or not all(fate.exit and fate.exit.sure for fate in self._puck_fates)

    @property
    def striker_replaced(self) -> bool:
        """Whether a hand has fetched the striker and set it down again while the shot was held back."""
        found, striker = self._survey.striker, self._flick.striker
        return (
            found is not None and self._hand_about and abs(place(found) - striker.expected(math.inf).at) > REPLACED_MM
        )

    def survey(self) -> Survey:
        """The survey once each missing puck has gone, been found under another, or been left as hidden."""
        pucks, astray = list(self._survey.pucks), []
        for kind, fates in self._fates.items():
            for puck, fate in zip((puck for puck in self._survey.missing if puck.kind == kind), fates, strict=True):
                if fate.exit is None:
                    pucks.append(replace(puck, x=fate.at.real, y=fate.at.imag, sigma=GLIMPSED_SIGMA_MM))
                elif not self._counts(fate):
                    astray.append(puck)
        return replace(self._survey, pucks=tuple(pucks), missing=tuple(astray))

    def shot(self) -> Shot:
        flick, play, rested = self._flick, self._play, self._play.rested.frame
        first = opening(flick.start.sighting, flick.start.smears, flick.striker.cushions, self._evidence())
        seat = Seat(play.board, flick.start.placement.side)
        fates = [*self._puck_fates, *filter(None, [self._striker_fate])]
        fates = [fate for fate in fates if self._counts(fate)]
        return Shot(
            t=rested.t,
            began=flick.start.sighting.t,
            frame=rested.index,
            frame_t=rested.t,
            placement=flick.start.placement,
            placed_frame_t=flick.start.sighting.t,
            contact_frame_t=first.flight.last.t,
            forward=Margin(round(seat.forward_degrees(first.heading), 1), round(math.degrees(first.heading_sigma), 1)),
            speed=round(flick.start.speed),
            contacts=tuple(_contact(account, seat) for account in first.accounts),
            exits=tuple(fate.exit for fate in fates if fate.exit),
            interference=self._interference(),
            pushed=was_pushed(flick.striker, flick.launch, play.handled),
            paths=self._paths(first, fates),
            before=play.spots.discs,
            after=(*self.survey().pucks, *filter(None, [self._survey.striker])),
            rack=flick.rack,
            board_size=play.board.size,
        )

    @property
    def _puck_fates(self) -> list[Fate]:
        return [fate for fates in self._fates.values() for fate in fates]

    @property
    def _striker_rested(self) -> bool:
        return abs(self._flick.striker.velocities[-1]) < CRAWL_MM_S

    def _counts(self, fate: Fate) -> bool:
        """No disc leaves play just by vanishing while a hand is over the board."""
        return fate.exit is not None and (fate.exit.sure or not self._hand_about)

    def _where_striker_went(self) -> Fate | None:
        striker = self._flick.striker
        if self._survey.striker is not None and not self.striker_replaced:
            return None
        fate = self._exits.of("striker", 1, [striker])[0]
        at_hand = any(t >= striker.last.t for t in self._play.handled)
        if fate.exit is None or (not fate.exit.sure and (at_hand or self._striker_rested)):
            return None
        return fate if fate.exit.pocket or not at_hand else None

    def _interference(self) -> Interference | None:
        flick, found = self._flick, self._survey.striker
        if self.striker_replaced:
            found = None
        end = place(found) if found else self._striker_fate.at if self._striker_fate else None
        touched, shaded = (
            interference(flick.striker, flick.launch, times, end, self._play.pucks)
            for times in (self._play.handled, self._play.shaded)
        )
        # Skin that has the wood's hue passes for a shadow, but no shadow stops a striker dead.
        return touched or (replace(shaded, chance=POSSIBLE) if shaded and shaded.chance == SURE else None)

    def _evidence(self) -> Evidence:
        spots = self._play.spots
        shifts = {move.before: abs(place(move.after) - place(move.before)) for move in self._survey.moves}
        nudged = np.array([shifts.get(puck, 0) > NUDGE_SIGMAS * puck.sigma for puck in spots.discs], bool)
        # A shadow or a finger can make a place look empty, but a puck that is measured there afterwards never left.
        stayed = spots.left & ~nudged & np.array([puck in shifts for puck in spots.discs], bool)
        last_seen, gone_by = np.where(stayed, self._play.now, spots.last_seen), np.where(stayed, np.inf, spots.gone_by)
        return Evidence(spots.discs, last_seen, gone_by, nudged & ~spots.left, self._play.smears)

    def _paths(self, first: Opening, fates: list[Fate]) -> tuple[Path, ...]:
        ends = {id(fate.track): fate.at for fate in fates}
        striker, contact = self._flick.striker, first.accounts[0].striker_at
        opening_places = [*first.flight.corners, first.flight.last.at if contact is None else contact]
        since = first.flight.last.t
        paths = [striker.path(opening_places, since, ends.get(id(striker)))]
        paths += [track.path([], -math.inf, ends.get(id(track))) for track in self._play.moved_pucks]
        return tuple(path for path in paths if _length(path) >= SHORTEST_PATH_MM)


def _contact(account: Account, seat: Seat) -> Contact:
    puck: Disc | None = account.puck
    if puck is None or account.striker_at is None:
        return Contact(None, False, account.chance)
    return Contact(puck, account.on_the_full, account.chance, point(account.striker_at), seat.on_side(puck))


def _length(path: Path) -> float:
    return sum(map(math.dist, path.points, path.points[1:]))
