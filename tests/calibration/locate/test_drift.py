from dataclasses import replace

import numpy as np
import pytest

from calibration.locate.drift import DriftMonitor, with_snapshot
from calibration.table import Table
from tests.calibration.scenes import design_of, errors_mm, grey, stage_of
from tests.support.render import arm, disc, knocked


def pucks(seed):
    places = np.random.default_rng(seed).uniform(60, 680, (16, 2))
    return [disc(xy, 31, 8, [(25, 25, 25), (235, 235, 235)][n % 2]) for n, xy in enumerate(places)]


def table_on(stage, name, picture=True):
    design = design_of(name)
    return Table(design if picture else replace(design, picture_bytes=None), stage.camera)


@pytest.mark.parametrize("picture", [True, False])
def test_arms_pieces_and_a_lamp_going_off_move_nothing(picture):
    stage = stage_of("puckpool")
    table = table_on(stage, "puckpool", picture)
    drift_monitor = DriftMonitor(table, grey(stage.render(pucks(0))))
    for solids, light in [(pucks(1), 1), (pucks(2) + arm((370, 250), np.array((300, 1200))), 1), (pucks(2), 0.3)]:
        assert drift_monitor.check(grey(stage.render(solids, light, seed=3))) is table
        assert not drift_monitor.lost


@pytest.mark.parametrize("picture", [True, False])
@pytest.mark.parametrize("by_mm", [(0.5, 0.2), (9, -6), (70, 40)])
def test_a_knock_of_any_size_is_corrected(by_mm, picture):
    stage = stage_of("puckpool", tilt_deg=10, fill=0.7)
    drift_monitor = DriftMonitor(table_on(stage, "puckpool", picture), grey(stage.render(pucks(0))))
    drift_monitor.check(grey(stage.render(pucks(1))))
    after = replace(stage, camera=knocked(stage.camera, by_mm))
    table = drift_monitor.check(grey(after.render(pucks(1)[:13] + pucks(2)[:3])))
    assert errors_mm(table, after.camera, 8).max() < 0.2
    assert "was moved" in table.warnings[0]
    assert drift_monitor.check(grey(after.render(seed=5))) is table


def test_with_no_picture_a_knock_during_the_break_is_corrected():
    stage = stage_of("puckpool")
    drift_monitor = DriftMonitor(table_on(stage, "puckpool", picture=False), grey(stage.render(pucks(0))))
    after = replace(stage, camera=knocked(stage.camera))
    assert errors_mm(drift_monitor.check(grey(after.render(pucks(1)))), after.camera).max() < 0.3


def test_a_knock_of_exactly_one_yard_line_is_not_taken_for_none():
    stage = stage_of("mini-football")
    drift_monitor = DriftMonitor(table_on(stage, "mini-football"), grey(stage.render()))
    after = replace(stage, camera=knocked(stage.camera, (36, 0)))
    assert errors_mm(drift_monitor.check(grey(after.render())), after.camera).max() < 0.2


@pytest.mark.parametrize("turn", [4, 180])
def test_a_table_file_from_before_the_board_was_moved_is_corrected_at_once(turn):
    after = stage_of("puck-football", turn_deg=turn)
    saved = table_on(stage_of("puck-football"), "puck-football")
    after = replace(after, camera=replace(after.camera, focal_px=saved.camera.focal_px))
    assert errors_mm(DriftMonitor(saved, grey(after.render())).table, after.camera).max() < 0.2


def test_a_table_with_no_picture_remembers_its_snapshot():
    stage = stage_of("puckpool")
    saved = with_snapshot(table_on(stage, "puckpool", picture=False), stage.render())
    after = replace(stage, camera=knocked(stage.camera))
    assert errors_mm(DriftMonitor(saved, grey(after.render(pucks(0)))).table, after.camera).max() < 0.2


def test_the_chosen_south_survives_a_large_knock():
    stage = stage_of("puckpool", fill=0.6)
    table = table_on(stage, "puckpool").turned(1)
    after = replace(stage, camera=knocked(stage.camera, (120, 0)))
    wanted = table_on(after, "puckpool").turned(1).camera
    assert errors_mm(DriftMonitor(table, grey(stage.render())).check(grey(after.render())), wanted).max() < 0.7


def test_a_board_that_cannot_be_seen_is_lost_until_it_returns():
    stage = stage_of("puckpool")
    table = table_on(stage, "puckpool")
    drift_monitor = DriftMonitor(table, grey(stage.render()))
    for hidden in (stage.render(light=0.02), stage_of("mini-football").render()):
        assert drift_monitor.check(grey(hidden)) is table
        assert drift_monitor.lost
    assert drift_monitor.check(grey(stage.render())) is table
    assert not drift_monitor.lost
