import math

import numpy as np
import pytest

from calibration.boards.files import load_design
from tableref.setup.catalogue import board_folder
from vision.puckpool.discs.disc import Disc
from vision.puckpool.shots.contact import opening
from vision.puckpool.shots.cushions import Cushions
from vision.puckpool.shots.likelihood import ContactEvidence
from vision.puckpool.shots.smears import SmearDetection

CUSHIONS = Cushions(load_design(board_folder("puckpool")).board, 20.5)
FRAME_S = 1 / 15


def smears(places):
    return [SmearDetection(frame * FRAME_S, "striker", at) for frame, at in places.items()]


def first_contact(start, ahead, seen, pucks, streaks=None):
    """Each puck is its kind, its place, and the frames in which it was last in place and first gone."""
    discs = [Disc(kind=kind, px=(0, 0), x=at.real, y=at.imag, sigma=0.3, radius=15.5) for kind, at, *_ in pucks]
    last_seen, gone_by = np.array([puck[2:] for puck in pucks], float).T * FRAME_S
    evidence = ContactEvidence(discs, last_seen, gone_by, np.zeros(len(discs), bool), [], smears(streaks or {}))
    return opening(*smears({0: start}), ahead, smears(seen), CUSHIONS, evidence)


def test_a_fingertip_taken_for_the_first_smear_makes_neither_a_miss_nor_a_backward_flick():
    seen = {1: 240 + 669j, 2: 391 + 425j, 3: 403 + 353j}
    first = first_contact(261 + 625j, -1j, seen, [("black", 350 + 430j, 1, 2)])
    assert first.accounts[0].call == ("black", True)
    assert math.sin(first.heading) < 0


def test_the_streak_of_a_hard_flick_shows_that_a_puck_by_the_frame_was_hit_on_the_full():
    seen = {3: 159 + 350j, 4: 312 + 301j, 5: 473 + 249j}
    first = first_contact(466 + 625j, -1j, seen, [("black", 54 + 364j, 2, 3)], streaks={1: 303 + 535j})
    assert first.accounts[0].call == ("black", True)
    assert first.accounts[0].chance > 0.9


def test_a_shadow_taken_for_a_streak_does_not_turn_the_flick_backwards():
    seen = {4: 413 + 302j, 5: 485 + 234j, 6: 560 + 164j}
    first = first_contact(192 + 562j, -1j, seen, [("white", 286 + 369j, 2, 3)], streaks={1: 620 + 618j})
    assert first.accounts[0].call == ("white", True)
    assert math.sin(first.heading) < 0


def test_smears_past_a_contact_that_a_head_hid_are_not_taken_for_free_flight():
    seen = {1: 255 + 534j, 3: 319 + 308j, 4: 362 + 211j, 5: 401 + 113j, 6: 441 + 31j, 7: 478 + 86j}
    first = first_contact(250 + 560j, -1j, seen, [("white", 247 + 390j, 1, 7), ("black", 477 + 128j, 7, 8)])
    assert first.accounts[0].call == ("white", True)


@pytest.mark.parametrize("seed", range(12))
def test_a_lone_puck_is_hit_on_the_full_or_off_the_frame_as_it_was(seed):
    rng, start, banked = np.random.default_rng(seed), 370 + 625j, seed % 2
    velocity = rng.uniform(1500, 2500) * np.exp(-1j * rng.uniform(0.3, 0.6) if banked else -1j * rng.uniform(1.3, 1.8))
    hit_frame = 6 if banked else 3
    seen = {frame: CUSHIONS.slide(start, velocity, frame * FRAME_S).at + rng.normal() for frame in range(1, hit_frame)}
    glide = CUSHIONS.slide(start, velocity, (hit_frame - 0.5) * FRAME_S)
    puck = glide.at + 36 * np.exp(1j * (np.angle(glide.velocity) + rng.uniform(-0.5, 0.5)))
    first = first_contact(start, -1j, seen, [("white", puck, hit_frame - 1, hit_frame)])
    assert first.accounts[0].call == ("white", not banked)
