"""Carrom pieces as the camera reports them."""

import cmath
import math

from vision.puckpool.discs.disc import Disc

CENTRE, WIDTH = 370 + 370j, 31.1


def piece(kind, at):
    return Disc(kind=kind, px=(0.0, 0.0), x=at.real, y=at.imag, sigma=0.3, radius=15.5)


def lawful_rack(turn=0.4, points="white", gaps="black"):
    ways = [cmath.rect(WIDTH, turn + math.pi * k / 3) for k in range(6)]
    return (
        piece("coloured", CENTRE),
        *(piece(("white", "black")[k % 2], CENTRE + way) for k, way in enumerate(ways)),
        *(piece(points, CENTRE + 2 * way) for way in ways),
        *(piece(gaps, CENTRE + way * cmath.rect(math.sqrt(3), math.pi / 6)) for way in ways),
    )


def spread(black, white, queen=1):
    kinds = ["black"] * black + ["white"] * white + ["coloured"] * queen
    return tuple(piece(kind, complex(60 + 34 * index, 220)) for index, kind in enumerate(kinds))
