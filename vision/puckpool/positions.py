"""Deciding when the position is worth reporting."""

from collections.abc import Sequence

from calibration.boards.files import Design
from calibration.boards.models import PuckPoolBoard
from vision.observation import Side
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import PUCK_KINDS, PuckLayout, Rack, count
from vision.puckpool.rack import is_on_star, rack_of
from vision.sources.frame import Frame


class Positions:
    def __init__(self, design: Design[PuckPoolBoard]) -> None:
        self._design = design
        self._known: tuple[list[int], Rack | None] | None = None
        self._reported: list[int] | None = None
        self._ready: Side | None = None
        self._broken = False

    def played(self, pucks: tuple[Disc, ...]) -> None:
        """A shot has told of this position already."""
        self._known, self._ready = self._summary(pucks), None
        self._broken |= self._known[1] is None

    def news(
        self, pucks: tuple[Disc, ...], added: Sequence[Disc], ready: Side | None, frame: Frame
    ) -> PuckLayout | None:
        """The position, if its count or its rack has changed, or a player has just got ready to shoot."""
        known, self._known = self._known, self._summary(pucks)
        if known == self._known and not added and ready in (None, self._ready):
            return None
        rack, self._ready = self._known[1], ready or self._ready
        racked_again = self._broken and rack is not None and not rack.faults
        self._broken &= not racked_again
        reported, self._reported = self._reported, self._known[0]
        return PuckLayout(
            t=frame.t,
            began=frame.t,
            frame=frame.index,
            frame_t=frame.t,
            pucks=pucks,
            rack=rack,
            ready=ready,
            added=tuple(added),
            off_star=tuple(puck for puck in added if not is_on_star(puck, pucks, self._design.board)),
            recounted=self._reported != reported,
            first=known is None,
            racked_again=racked_again,
            any_board=self._design.picture_bytes is None,
        )

    def _summary(self, pucks: tuple[Disc, ...]) -> tuple[list[int], Rack | None]:
        return [count(pucks, kind) for kind in PUCK_KINDS], rack_of(pucks, self._design)
