"""Miniature football at a club."""

from rules.mini_football import MiniFootball
from tableref.games.club_play import ClubPlay, head_start

CLUB = ClubPlay[MiniFootball](handicaps=(head_start("score"),), bests=("yards", "touchdowns", "completion_percent"))
