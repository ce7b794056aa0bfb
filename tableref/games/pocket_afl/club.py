"""Pocket AFL at a club. A head start is given as behinds, which are worth a point each."""

from rules.pocket_afl import PocketAfl
from tableref.games.club_play import ClubPlay, head_start

CLUB = ClubPlay[PocketAfl](handicaps=(head_start("behinds"),), bests=("goals", "marks", "accuracy_percent"))
