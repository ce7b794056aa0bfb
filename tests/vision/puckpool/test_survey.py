from dataclasses import replace

import cv2
import pytest

from tests.support.puckpool import Players
from vision.puckpool.mount import BoardMount
from vision.puckpool.spots import Spots
from vision.puckpool.survey import Surveyor
from vision.scene.hands import Hands


def surveyed(players):
    frames, mount = list(players.wait(0.1).frames(fps=10)), BoardMount(players.table)
    surveyor = Surveyor(mount, Hands(), frames[0])
    return surveyor, *(surveyor.background.foreground(frame, mount.view(frame)) for frame in (frames[0], frames[-1]))


def test_pucks_whose_places_look_empty_in_another_light_are_not_missing_where_they_are_found():
    surveyor, _, now = surveyed(Players())
    pucks = surveyor.spots.discs
    surveyor.spots = Spots(pucks, cv2.add(now.view, (60, 0, 0, 0)), now.plate, 0.0)
    surveyor.watch(now, now)
    assert surveyor.spots.left.all()
    survey = surveyor.survey(now)
    assert (survey.differences, len(survey.pucks)) == ((), len(pucks))


def test_a_search_of_what_changed_finds_what_a_whole_search_does():
    surveyor, before, after = surveyed(Players().move_puck("south", 0, 382 + 416j))
    surveyor.settle(surveyor.survey(replace(before, shifted=True)), before)
    surveyor.watch(after, before)
    partial, whole = surveyor.survey(after), surveyor.survey(replace(after, shifted=True))
    assert (partial.moves[0].after.x, partial.moves[0].after.y) == pytest.approx((382, 416), abs=0.7)
    places = [sorted((puck.kind, puck.x, puck.y) for puck in survey.pucks) for survey in (partial, whole)]
    assert places[0] == [pytest.approx(place, abs=0.3) for place in places[1]]
