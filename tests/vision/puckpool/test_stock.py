"""Keeping count of the pucks where the picture misleads."""

import numpy as np
import pytest

from tests.support.puckpool import Players, design, seen
from vision.puckpool.layout import take_stock
from vision.puckpool.mount import BoardMount
from vision.puckpool.shots.cushions import Cushions
from vision.puckpool.shots.exits import Exits
from vision.puckpool.shots.smears import Sighting
from vision.puckpool.shots.tracks import Track
from vision.puckpool.spots import Spots
from vision.puckpool.stock import Stock
from vision.scene.background import CHANGE_LEVELS, Background
from vision.scene.hands import Hands
from vision.scene.top_view import patch
from vision.sources.frame import Frame

WOOD = 120


def view_of(*pucks, level=220):
    view = np.full((221, 221, 3), (WOOD, 110, 145), np.uint8)
    for puck in pucks:
        view[(*patch(view.shape, (puck.x, puck.y), puck.radius), 0)] = level
    return view


def test_a_pale_puck_that_arrives_with_hardly_a_trace_has_moved_and_is_not_a_second_one():
    before, after = seen("white", 200 + 200j), seen("white", 500 + 400j)
    background = Background(view_of(before), [before], Hands())
    spots = Spots([before], background.rest, background.plate, 0.0)
    foreground = background.foreground(Frame(background.rest, 1.0), view_of(after, level=WOOD + CHANGE_LEVELS - 4))
    spots.update(foreground)
    survey = take_stock([after], spots, (), foreground, lambda discs: [None] * len(discs))
    assert (survey.pucks, survey.missing) == ((after,), ())


@pytest.mark.parametrize(("frames_that_show_it", "count"), [(1, 5), (2, 6)])
def test_a_puck_found_where_nothing_has_changed_must_show_in_two_frames(frames_that_show_it, count, monkeypatch):
    players = Players()
    mount, frame = BoardMount(players.table), next(players.frames())
    stock, find = Stock(mount, Hands(), frame), mount.finder.find
    extras = iter([(seen("white", 600 + 300j),)] * frames_that_show_it)
    monkeypatch.setattr(mount.finder, "find", lambda *given: find(*given) + next(extras, ()))
    stock.shaken = True
    assert len(stock.survey(stock.background.foreground(frame, mount.view(frame))).pucks) == count


@pytest.mark.parametrize(("run_mm", "sure"), [(10, False), (150, True)])
def test_a_scrap_seen_beside_a_pocket_makes_no_pot_sure(run_mm, sure):
    board, background = design().board, Background(view_of(), [], Hands())
    track = Track("white", Cushions(board, 15.5), [Sighting(0.0, "white", 35 + run_mm + 35j)], stray=True)
    track.add(Sighting(0.1, "white", 35 + 35j))
    exits = Exits(board, background.foreground(Frame(background.rest, 1.0), view_of()), [], 1 / 30, 1.0)
    assert [fate.exit.sure for fate in exits.of("white", 1, [track])] == [sure]
