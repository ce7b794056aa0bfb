"""The pucks at each rest, set against the rest before; and when to look again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from common.arrays import Image
from vision.pieces.differences import Change, Difference
from vision.pieces.inventory import Inventory
from vision.pieces.matching import match
from vision.puckpool.discs.disc import Disc, Kind, gap, overlap
from vision.puckpool.discs.finder import POSSIBLE, box_about, is_inside
from vision.puckpool.mount import BoardMount
from vision.puckpool.observations import Move
from vision.puckpool.shots.smears import DiscColour, looks_of
from vision.puckpool.spots import COVERED_SHARE, SAME_PLACE_MM, Spots, box_of
from vision.scene.background import Background
from vision.scene.foreground import DISC_SHADOW_MM, STIRRING_PIXELS, Foreground, footprints
from vision.scene.hands import Hands
from vision.scene.masks import eroded, opened, outlines_of
from vision.scene.top_view import INSIDE, patch, share
from vision.sources.frame import Frame

CLEAR_S = 0.12
"""How long the surface must be clear of hands before it is surveyed."""
BLUR_S = 1.2
WHOLE_SEARCH_S = 30.0
BY_HAND_SIGMA_MM = 6.0
"""A puck that has come to a hand's side may be half hidden, or still creeping, and is measured again later."""


@dataclass(frozen=True)
class Survey:
    pucks: tuple[Disc, ...]
    """All that are on the surface, hidden ones too."""
    striker: Disc | None
    still: tuple[Move, ...]
    """Those found where they were, with their former selves."""
    hidden: tuple[Disc, ...]
    differences: tuple[Difference[Disc], ...]
    blind: Image
    """Where hands have hidden the surface in every look at this rest."""
    stray: bool
    """Whether something that is no known disc has come to lie on the surface."""

    @property
    def moves(self) -> list[Move]:
        return [Move(each.before, each.after) for each in self.differences if each.before and each.after]

    @property
    def missing(self) -> tuple[Disc, ...]:
        return tuple(each.before for each in self.differences if each.before and each.change is Change.GONE)

    @property
    def added(self) -> tuple[Disc, ...]:
        return tuple(each.after for each in self.differences if each.after and each.change is Change.NEW)


class Surveyor:
    def __init__(self, mount: BoardMount, hands: Hands, frame: Frame) -> None:
        found, view = mount.finder.find(frame.bgr), mount.view(frame)
        pucks, self.striker = _pucks_and_striker(found)
        self.background = Background(view, found, hands)
        self.spots = Spots(pucks, view, self.background.plate, frame.t)
        self.looks: dict[Kind, DiscColour] = looks_of(found, view)
        self.astray: tuple[Disc, ...] = ()
        """Pucks that left their places and may be under a hand."""
        self.shaken = False
        """Whether the board has moved in the picture since the last survey."""
        self.interrupted = False
        """Whether it has been out of sight since then, for long enough to hide a shot."""
        self._mount, self._earlier = mount, frame
        self._pockets, pockets = np.zeros(view.shape[:2], np.uint8), mount.table.board.pockets
        for centre in pockets.centres:
            self._pockets[patch(view.shape, centre, pockets.diameter / 2 + DISC_SHADOW_MM)] = 255
        self._hand_t = -math.inf
        self._surveyed_t = self._stirred_t = frame.t
        self._searched_t = -math.inf

    @property
    def in_play(self) -> tuple[Disc, ...]:
        return (*self.spots.discs, *self.astray)

    @property
    def is_disturbed(self) -> bool:
        unsure = self.astray or self.spots.left.any() or any(puck.sigma == BY_HAND_SIGMA_MM for puck in self.in_play)
        return self.shaken or self.interrupted or self.background.uncovered or bool(unsure)

    def watch(self, foreground: Foreground, before: Foreground) -> None:
        self.spots.update(foreground)
        self._earlier = before.frame
        if foreground.hand_on_surface:
            self._hand_t = foreground.t
        if foreground.differs and cv2.countNonZero(foreground.moved_since(before)[INSIDE]) > STIRRING_PIXELS:
            self._stirred_t = foreground.t

    def keep_up(self, foreground: Foreground, striker: Disc | None) -> None:
        if not self.astray:
            hidden = [puck for puck, alike in zip(self.spots.discs, self.spots.in_place, strict=True) if not alike]
            self.background.keep_up(foreground, [*hidden, *filter(None, [striker])])

    def is_due(self, foreground: Foreground) -> bool:
        """A blur passes within a second or so."""
        stale = self.is_disturbed or foreground.differs
        clear_s = foreground.t - max(self._hand_t, self._surveyed_t, self._stirred_t)
        return stale and clear_s >= (BLUR_S if foreground.shifted else CLEAR_S)

    def has_arrivals(self, foreground: Foreground, striker: Disc) -> bool:
        """Whether anything but a hand and the striker has come to lie on the surface."""
        return self._has_stray(foreground, [striker])

    def survey(self, foreground: Foreground, earlier: Survey | None = None) -> Survey:
        """What an earlier survey of the same rest found still counts where a hand now hides it."""
        self._mount.finds_board(foreground.frame)
        found = self._quick_look(foreground) or self._search(foreground)
        return self._reconciled(found, foreground, earlier)

    def second_look(self, survey: Survey, foreground: Foreground, frames: Sequence[Frame]) -> Survey:
        """In poor light, noise hides pale discs and invents some. Several frames are averaged, and a faint disc is
        believed where one is missing and the picture has changed."""
        total = np.zeros(foreground.frame.bgr.shape, np.float32)
        for frame in frames:
            cv2.accumulate(frame.bgr, total)
        again = self._mount.finder.find(cv2.convertScaleAbs(total, alpha=1 / len(frames)), least=POSSIBLE)
        known = [*survey.pucks, *filter(None, [survey.striker])]
        wanted = [puck.kind for puck in survey.missing] + ["striker"] * (survey.striker is None)
        for disc in again:
            fresh = _has_trace(disc, foreground) and not foreground.covers(disc)
            if fresh and disc.kind in wanted and not any(overlap(disc, other) for other in known):
                wanted.remove(disc.kind)
                known.append(disc)
        phantoms = [puck for puck in survey.added if not any(overlap(puck, disc) for disc in again)]
        return self._reconciled([disc for disc in known if disc not in (*phantoms, *survey.hidden)], foreground, survey)

    def settle(self, survey: Survey, foreground: Foreground, astray: Sequence[Disc] = ()) -> None:
        """Take a survey as the board's new rest."""
        discs = [*survey.pucks, *filter(None, [survey.striker])]
        in_view = [disc for disc in discs if not foreground.covers(disc)]
        found = [disc for disc in discs if disc not in survey.hidden]
        hidden = foreground.halo & ~footprints(
            foreground.halo.shape, [replace(d, radius=d.radius - DISC_SHADOW_MM) for d in found]
        )
        self.background.settle(foreground.view, discs, hidden, self._pockets)
        self.spots = Spots(survey.pucks, self.background.rest, self.background.plate, foreground.t)
        self.looks |= looks_of(in_view, foreground.view)
        self.striker, self.astray, self._surveyed_t = survey.striker, tuple(astray), foreground.t
        self.shaken = self.interrupted = False

    def _quick_look(self, foreground: Foreground) -> list[Disc]:
        """The discs as they were, if none has left and nothing has arrived."""
        if self.is_disturbed or foreground.shifted or cv2.countNonZero(foreground.new[INSIDE]):
            return []
        striker = self.striker if self.striker and not _has_changed(self.striker, foreground) else None
        return [*self.spots.discs, *filter(None, [striker])]

    def _search(self, foreground: Foreground) -> list[Disc]:
        """Only where the board has changed, unless something may have been overlooked elsewhere."""
        finder, bgr, spots = self._mount.finder, foreground.frame.bgr, self.spots
        upset = self.shaken or self.interrupted or self.background.uncovered or self.astray or foreground.shifted
        if upset or foreground.t - self._searched_t > WHOLE_SEARCH_S or any(puck.piggy_back for puck in spots.discs):
            self._searched_t = foreground.t
            return list(finder.find(bgr))
        changed = cv2.max(foreground.faintly_new, foreground.new)
        changed = cv2.max(changed, footprints(changed.shape, [*filter(None, [self.striker])]))
        boxes = [box_of(outline, 2) for outline in outlines_of(opened(changed))]
        left = [puck for puck, alike in zip(spots.discs, spots.in_place_at(foreground), strict=True) if not alike]
        boxes += [box_about(puck.x, puck.y, puck.radius) for puck in left]
        board = self._mount.table.board
        boxes = [box for box in boxes if min(box[2:]) > 0 and all(np.less(box[:2], board.size))]
        boxes.append(box_about(board.size[0] / 2, board.size[1] / 2, board.puck.diameter))  # `CentreSpot` learns it.
        return list(
            finder.find(bgr, boxes, others=[puck for puck in spots.discs if not is_inside((puck.x, puck.y), boxes)])
        )

    def _reconciled(self, found: Sequence[Disc], foreground: Foreground, earlier: Survey | None) -> Survey:
        pucks, striker = _pucks_and_striker(found)
        if earlier:
            now_hidden = [
                each for each in earlier.pucks if _is_covered(each, foreground) and each not in earlier.hidden
            ]
            pucks += [each for each in now_hidden if not any(overlap(each, puck) for puck in pucks)]
        spots = self.spots
        in_place = [puck for puck, alike in zip(spots.discs, spots.in_place_at(foreground), strict=True) if alike]
        stayed, unfound, fresh = match(in_place, pucks, gap, 2 * SAME_PLACE_MM)
        still = [Move(known, replace(puck, kind=known.kind)) for known, puck in stayed]
        # A shadow can pass for a puck that has slid under another, so only its track is believed for that.
        riders = [disc for disc in found if disc.piggy_back]
        fresh = [puck for puck in fresh if puck.piggy_back or not any(overlap(puck, rider) for rider in riders)]
        fresh = [_as_seen(puck, foreground) for puck in fresh]
        # Glare can make a pale puck's place look empty while it lies there still.
        unknown = match(spots.discs, fresh, _distance, SAME_PLACE_MM).new
        overlooked = [puck for puck in unknown if not (self.astray or _has_trace(puck, foreground))]
        waiting = [puck for puck, left in zip(spots.discs, spots.left, strict=True) if not left]

        def is_hidden(puck: Disc) -> bool:
            under_disc = any(overlap(puck, disc) and (disc.piggy_back or puck in waiting) for disc in found)
            return (
                puck in unfound
                or (under_disc and puck in in_place)
                or (puck in waiting and _is_covered(puck, foreground))
            )

        others = [puck for puck in self.in_play if puck not in (move.before for move in still)]
        books = Inventory(_distance, SAME_PLACE_MM, others).reconcile(
            [puck for puck in fresh if puck not in overlooked], is_hidden
        )
        still += [Move(*pair) for pair in match(others, books.still, _distance, SAME_PLACE_MM).pairs]
        knuckles = books.claim(lambda each: each.before is None and _is_covered(each.after, foreground))
        pucks = [move.after for move in still[: len(stayed)]]
        pucks += [puck for puck in books.pieces.values() if all(puck is not each.after for each in knuckles)]
        pucks += [puck for puck in overlooked if self._is_real(puck, pucks)]
        blind = foreground.cover if earlier is None else cv2.min(foreground.cover, earlier.blind)
        stray = self._has_stray(foreground, [*pucks, *filter(None, [striker])])
        return Survey(tuple(pucks), striker, tuple(still), books.hidden, tuple(books.unclaimed), blind, stray)

    def _is_real(self, overlooked: Disc, pucks: Sequence[Disc]) -> bool:
        """Noise can draw a disc on the wood in one frame, but not in the same place in two."""
        if any(overlap(overlooked, puck) or overlooked.kind == puck.kind == "coloured" for puck in pucks):
            return False
        box = box_about(overlooked.x, overlooked.y, SAME_PLACE_MM)
        return self.background.uncovered or bool(self._mount.finder.find(self._earlier.bgr, [box]))

    def _has_stray(self, foreground: Foreground, discs: Sequence[Disc]) -> bool:
        known = foreground.halo | foreground.unseen | self._pockets | footprints(foreground.new.shape, discs)
        stray = foreground.new & ~known
        return cv2.hasNonZero(eroded(stray)[INSIDE][1:-1, 1:-1])


def _pucks_and_striker(discs: Sequence[Disc]) -> tuple[list[Disc], Disc | None]:
    return [disc for disc in discs if disc.kind != "striker"], next((d for d in discs if d.kind == "striker"), None)


def _distance(one: Disc, other: Disc) -> float:
    return gap(one, other) if one.kind == other.kind else math.inf


def _as_seen(disc: Disc, foreground: Foreground) -> Disc:
    return replace(disc, sigma=BY_HAND_SIGMA_MM) if foreground.covers(disc) else disc


def _is_covered(disc: Disc | None, foreground: Foreground) -> bool:
    return disc is not None and share(foreground.cover, (disc.x, disc.y), disc.radius) > COVERED_SHARE


def _has_changed(disc: Disc, foreground: Foreground) -> bool:
    return share(foreground.changed, (disc.x, disc.y), disc.radius + SAME_PLACE_MM) > 0


def _has_trace(disc: Disc, foreground: Foreground) -> bool:
    """Whether anything has happened where it lies. A pale puck in poor light arrives with hardly a trace."""
    return (
        _has_changed(disc, foreground)
        or share(foreground.faintly_new, (disc.x, disc.y), disc.radius + SAME_PLACE_MM) > 0
    )
