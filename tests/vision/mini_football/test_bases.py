"""Finding bases in path-traced stills, which the networks were not trained on."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.support.mini_football import TABLE, picture, right
from training.bases.stills import load_still, still_names
from vision.mini_football.bases import BaseReader
from vision.mini_football.kits import Kits

FULL_FIELDS = [name for name in still_names() if "empty" not in name]


@cache
def read(name):
    """The still, what was found in it, and the place among those of the nearest to each true figure."""
    still = load_still(name)
    bases = BaseReader(still.table).find(still.bgr)
    distances = np.linalg.norm(still.poses[:, None, :2] - [base.pose[:2] for base in bases], axis=-1)
    return still, bases, distances.argmin(1)


@pytest.mark.parametrize("name", FULL_FIELDS)
def test_all_22_are_found_with_their_teams_and_the_fallen_among_them(name):
    still, bases, nearest = read(name)
    assert sorted(nearest) == list(range(22)) == list(range(len(bases)))
    darks = Kits().learn(bases)
    assert ["home" if darks[place] else "away" for place in nearest] == still.teams
    assert [bases[place].fallen > 0.5 for place in nearest] == still.fallen.tolist()


def test_upright_bases_are_measured_as_well_as_their_sigma_says():
    pairs = [
        (bases[place], pose)
        for still, bases, nearest in map(read, FULL_FIELDS)
        for place, pose in zip(nearest[~still.fallen], still.poses[~still.fallen], strict=True)
    ]
    misses = np.array([base.pose - pose for base, pose in pairs])
    errors_mm = np.hypot(*misses[:, :2].T)
    assert np.median(errors_mm) < 0.7
    assert np.median(np.abs(np.sin(misses[:, 2]))) < np.sin(np.radians(4))
    assert np.mean(np.cos(misses[:, 2]) > 0) >= 0.9
    assert np.mean(errors_mm < [3 * base.sigma_mm for base, _ in pairs]) >= 0.95


@pytest.mark.parametrize(("darkness", "dark_men"), [(0.6, 11), (1.0, 12)])
def test_a_twelfth_man_goes_to_the_short_side_unless_his_kit_is_plain(darkness, dark_men):
    _, bases, _ = read("glare")
    kits = Kits()
    darks = kits.learn(bases)
    dark, light = (np.median([b.colours for b, d in zip(bases, darks, strict=True) if d == s], 0) for s in (1, 0))
    shaded = [replace(base, colours=dark if is_dark else light) for base, is_dark in zip(bases, darks, strict=True)]
    shaded[darks.index(False)] = replace(bases[0], colours=light + darkness * (dark - light))
    assert sum(kits.learn(shaded)) == dark_men


def test_the_noise_of_a_dim_room_and_the_fields_lettering_are_not_figures():
    still = load_still("dim-720p-empty")
    assert BaseReader(still.table).find(still.bgr) == []


def test_of_two_readings_that_look_as_good_the_one_that_fits_between_his_neighbours_is_kept(monkeypatch):
    poses, reader = [right(30, across) for across in (-15, 0, 15)], BaseReader(TABLE)
    image = picture([(True, pose, False) for pose in poses])
    first, middle, last = (replace(base, error_mm=0.3) for base in reader.measure(image, poses))
    crosswise = replace(middle, pose=np.add(middle.pose, (2, 0, np.pi / 2)))

    def nearest_in_angle(_, guesses):
        return [middle if abs(np.sin(guess[2])) < 0.5 else crosswise for guess in guesses]

    monkeypatch.setattr(reader, "_measured_twice", nearest_in_angle)
    assert reader._retried(image, [first, replace(crosswise, error_mm=1.0), last]) == [first, middle, last]
