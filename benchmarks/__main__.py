"""Reproduces the figures in docs/figures.md. Times need an idle machine.

    python -m benchmarks [accuracy] [encodings] [speed] [scale] [--footage FOLDER]

The live table has its own: python -m benchmarks.live --help
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import accuracy, encodings, scale, speed
from benchmarks.footage import SAMPLE, Footage

SUITES = {"accuracy": accuracy.run, "encodings": encodings.run, "speed": speed.run, "scale": scale.run}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; by default all")
    parser.add_argument("--footage", type=Path, default=SAMPLE, help="laid out as fixtures/footage is")
    given = parser.parse_args()
    if unknown := set(given.suites) - SUITES.keys():
        parser.error(f"there is no suite {min(unknown)!r}")
    if not (given.footage / "stills").is_dir() and not (given.footage / "clips").is_dir():
        parser.error(f"{given.footage} has neither stills nor clips")
    for name in given.suites or SUITES:
        with tempfile.TemporaryDirectory() as scratch:
            SUITES[name](Footage(given.footage), Path(scratch))


if __name__ == "__main__":
    main()
