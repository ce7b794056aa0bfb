"""How well pieces are placed and calls are made, beside the plain recipe."""

import math

import cv2
import numpy as np

from benchmarks.baseline import Baseline
from benchmarks.running import print_row, print_table, tableref
from calibration.table_files import load_table
from tableref.games.registry import GAMES

REACH_MM = 6
LOOSE_REACH_MM = 25
"""For a fallen figure or a puck in the trough, and for all that the plain recipe finds."""
READING = ("toward", "result", "yards", "loss_of_down", "punt", "field_goal")
EVENTS = {
    "slide": (*READING, "lane"),
    "shot": ("side", "first_contact", "on_the_full", "sunk", "off_board", "fouls"),
    "foul": ("side", "kind"),
    "play": ("kind", "end"),
    "roll": ("face",),
}


def run(footage, scratch):
    stills = {game: _read_stills(footage.stills(game), scratch) for game in GAMES if footage.stills(game)}
    print_table("Stills", "Method", "Pieces found", "Extra", "Median error", "95th percentile", "Within 3 sigma")
    for game, rows in stills.items():
        print_row(game, "tableref", *_placing([(truth, seen["objects"]) for truth, seen, _ in rows], _same_piece))
        if game != "mini-football":  # Its bases are not circles.
            print_row(game, "plain recipe", *_placing([(truth, plain) for truth, _, plain in rows], _any_piece))
    if rows := stills.get("puck-football"):
        print_table("Puck-football calls", "Right when 1 mm clear", "Sure and wrong", "Close when 2 mm clear")
        print_row(len(rows), *_calling(rows))
    print_table("Clips", "Events right", "Wrong or extra")
    for game in GAMES:
        if clips := footage.clips(game):
            wanted, found, right = np.sum([count_events(clip, clip.video) for clip in clips], axis=0)
            print_row(f"{game}, {len(clips)}", f"{right} of {wanted}", found - right)


def _read_stills(scenes, scratch):
    """For each picture: its truth, what tableref saw and what the plain recipe saw."""
    rows, table = [], scratch / "table.json"
    for scene in scenes:
        tableref("calibrate", scene.empty, *scene.flags, "-o", table)
        pictures = [str(scene.path.with_name(name)) for name in scene.truth["stills"]]
        seen = {line["file"]: line for line in tableref("call", *pictures, "--table", table, "--json").lines}
        baseline = Baseline(load_table(table))
        for picture, truth in zip(pictures, scene.truth["stills"].values(), strict=True):
            plain = [{"x": x, "y": y} for x, y in baseline.centres_mm(cv2.imread(picture))]
            rows.append((truth, seen.get(picture, {"objects": []}), plain))
    return rows


def _paired(wanted, found, gap_between):
    """Nearest first. `gap_between` gives None for two that cannot be the same."""
    gaps = ((gap_between(one, other), i, j) for i, one in enumerate(wanted) for j, other in enumerate(found))
    pairs, taken = {}, set()
    for gap, i, j in sorted(each for each in gaps if each[0] is not None):
        if i not in pairs and j not in taken:
            pairs[i] = (wanted[i], found[j], gap)
            taken.add(j)
    return list(pairs.values())


def _lies_flat(piece):
    return piece.get("on_surface", True) and not piece.get("fallen")


def _any_piece(wanted, found, reach_mm=LOOSE_REACH_MM):
    gap = math.dist((wanted["x"], wanted["y"]), (found["x"], found["y"]))
    return gap if gap <= reach_mm else None


def _same_piece(wanted, found):
    alike = all(wanted.get(key) == found.get(key) for key in ("kind", "team"))
    return _any_piece(wanted, found, REACH_MM if _lies_flat(wanted) else LOOSE_REACH_MM) if alike else None


def _placing(pictures, gap_between):
    pairs = [pair for truth, found in pictures for pair in _paired(truth["objects"], found, gap_between)]
    flat = [(found.get("sigma"), gap) for wanted, found, gap in pairs if _lies_flat(wanted)]
    median, high = np.percentile([gap for _, gap in flat] or [math.inf], (50, 95))
    honest = [gap <= 3 * sigma for sigma, gap in flat if sigma]
    return (
        f"{len(pairs)} of {sum(len(truth['objects']) for truth, _ in pictures)}",
        sum(len(found) for _, found in pictures) - len(pairs),
        f"{median:.2f} mm",
        f"{high:.2f} mm",
        f"{np.mean(honest):.1%}" if honest else "no sigma",
    )


def _agree(wanted, found, keys):
    """A missing key is its default, and a hanger behind the kicking rings is a miss."""

    def value(event, key):
        if key == "on_the_full":
            return event.get(key, True) or not event.get("first_contact")
        if key == "result" and (event.get("lane"), event.get(key)) == ("kick", "hanger"):
            return "miss"
        return (sorted(event[key]) if isinstance(event.get(key), list) else event.get(key)) or None

    return all(value(wanted, key) == value(found, key) for key in keys)


def _calling(rows):
    calls = []
    for truth, seen, _ in rows:
        call, keys = (
            seen.get("call") or {},
            READING if truth["call"]["result"] in ("miss", "short") else EVENTS["slide"],
        )
        calls.append((truth["margin"], _agree(truth["call"], call, keys), call.get("close", True)))
    margin, right, close = map(np.array, zip(*calls, strict=True))
    return (
        f"{right[margin >= 1].sum()} of {(margin >= 1).sum()}",
        (~right & ~close).sum(),
        f"{close[margin >= 2].sum()} of {(margin >= 2).sum()}",
    )


def _same_event(wanted, found):
    if wanted["type"] != found["type"] or not _agree(wanted, found, EVENTS[wanted["type"]]):
        return None
    if wanted["type"] != "play":
        return abs(late) if -0.5 <= (late := found["t"] - wanted["t"]) <= 1 else None
    gap_s, slack_s = abs(found["ended"] - wanted["ended"]), 1 if wanted["end"] == "turned-around" else 0.25
    spotted = wanted["end"] == "touchdown" or abs(found["spot"] - wanted["spot"]) <= 0.3
    return gap_s if gap_s <= slack_s and spotted else None


def count_events(clip, video):
    """How many there are, how many tableref reports, and how many of those are right."""
    found = [line for line in tableref("analyze", video, *clip.flags, "--json").lines if line.get("type") in EVENTS]
    return len(clip.truth["events"]), len(found), len(_paired(clip.truth["events"], found, _same_event))
