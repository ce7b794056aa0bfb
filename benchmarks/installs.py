"""Whether the committed code works once installed, in a fresh environment outside the checkout.

python -m benchmarks.installs [wheel] [git]
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from benchmarks.running import print_row, print_table
from tableref.games.registry import GAMES
from tests.support.club import NO_OVERTIME, Organiser
from tests.support.live import demo, eventually, watching
from tests.support.streams import MjpegCamera, jpeg
from vision.sources.videos import Video

ROOT = Path(__file__).resolve().parent.parent
WAYS = ("wheel", "git")
PAGES = ("/", "/setup.html", "/club/", "/editor/", "/review/", "/static/dom.js", "/api/openapi.json")
THROW_FRAMES = 75


def install(way, folder):
    venv.create(folder / "venv", with_pip=True)
    programs, source = folder / "venv" / ("Scripts" if os.name == "nt" else "bin"), f"git+{ROOT.as_uri()}"
    if way == "wheel":
        subprocess.run([programs / "pip", "wheel", "--quiet", "--no-deps", "-w", folder, source], check=True)
        [source] = folder.glob("*.whl")
    subprocess.run([programs / "pip", "install", "--quiet", "--no-compile", source], check=True)
    return programs / "tableref"


def demos(program, folder):
    for game in GAMES:
        subprocess.run([program, "demo", game], cwd=folder, check=True, capture_output=True)
    return f"{len(list(folder.glob('tableref-demo/*.jpg')))} calls in {len(GAMES)} demos"


def live_table(program, folder):
    pictures = [jpeg(frame.bgr) for frame in Video(demo("pocket-afl")[0]).frames() if frame.index < THROW_FRAMES]
    with (
        MjpegCamera(pictures[0], 30) as camera,
        watching(folder / "live", camera.url, "--board", "pocket-afl", program=[program], cwd=folder) as (_, client),
    ):
        for page in PAGES:
            client.get(page).raise_for_status()
        eventually(lambda: client.status()["overlay"])
        camera.play(pictures)
        call = eventually(lambda: client.state()["calls"])[0]
        client.get(call["evidence"]).raise_for_status()
        return call["text"]


def club(program, folder):
    with watching(folder / "club", "--keypad", "puck-football", program=[program], cwd=folder) as (_, client):
        organiser = Organiser(client)
        cup = organiser.create("Ann", "Bo", options=NO_OVERTIME)
        organiser.call("POST", f"{organiser.next(cup)}/start")
        organiser.finish(7, 3)
        for path in (f"/api/{cup}/print.html", "/api/club/backup"):
            client.get(path).raise_for_status()
        return f"{eventually(lambda: organiser.get(cup)['champion'])} wins"


def main():
    if unknown := set(sys.argv[1:]) - set(WAYS):
        sys.exit(f"there is no way {min(unknown)!r}\n\n{__doc__}")
    os.environ.pop("PYTHONPATH", None)
    print_table("From", "Demos", "Live table", "Club")
    for way in sys.argv[1:] or WAYS:
        with tempfile.TemporaryDirectory() as name:
            program = install(way, Path(name))
            print_row(way, *(check(program, Path(name)) for check in (demos, live_table, club)))


if __name__ == "__main__":
    main()
