import math

import numpy as np

from calibration.boards.files import load_design
from tableref.setup.catalogue import board_folder
from vision.puckpool.discs.disc import Disc
from vision.puckpool.shots.contact import ContactEvidence, opening
from vision.puckpool.shots.cushions import Cushions
from vision.puckpool.shots.smears import SmearDetection


def test_a_fingertip_taken_for_the_first_smear_makes_neither_a_miss_nor_a_backward_flick():
    puck = Disc(kind="black", px=(0, 0), x=350, y=430, sigma=0.3, radius=15.5)
    start, fingertip = SmearDetection(0, "striker", 261 + 625j), SmearDetection(0.067, "striker", 240 + 669j)
    evidence = ContactEvidence([puck], np.array([0.067]), np.array([0.133]), np.array([False]), [fingertip])
    cushions = Cushions(load_design(board_folder("puckpool")).board, 20.5)
    later = [SmearDetection(0.133, "striker", 391 + 425j), SmearDetection(0.2, "striker", 403 + 353j)]
    first = opening(start, -1j, [fingertip, *later], cushions, evidence)
    assert first.accounts[0].puck == puck
    assert math.sin(first.heading) < 0
