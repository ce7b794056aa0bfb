"""A long time of hands, lamps, knocks and things put on the table, with no play: what is called all the same.

python -m benchmarks.no_play [GAME...] [--minutes N] [--seed N] [-v]
"""

import argparse
import sys

import cv2

from benchmarks.running import print_row, print_table
from tableref.games.registry import GAMES
from tests.support.idle_table import IdleTable, false_calls


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", default=list(GAMES))
    parser.add_argument("--minutes", type=float, default=60, help="for each game")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lines", type=int, default=540, help="the picture's height")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the marked events and questions too")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    print_table("Game", "Minutes", "Unmarked events", "Marked events", "Questions with no event")
    passed = True
    for game in given.games:
        table = IdleTable(game, given.seed, given.lines)
        calls = list(false_calls(table, table.frames(given.minutes * 60)))
        unmarked, asked = [call for call in calls if not call.marked], [call for call in calls if not call.event]
        print_row(game, f"{given.minutes:g}", len(unmarked), len(calls) - len(unmarked) - len(asked), len(asked))
        for call in calls if given.verbose else unmarked:
            mark = "marked" if call.marked else "UNMARKED"
            print(f"{call.t:.1f} s, {call.during}: {mark} {call.event or 'question'}", file=sys.stderr)
        passed &= not unmarked
    return passed


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
