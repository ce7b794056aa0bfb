#!/usr/bin/env python3
"""Run tableref from a checkout, with nothing installed but Python.

    python run.py demo    any tableref command
    python run.py test    the tests; with --quick, the two-minute tier; further words go to pytest
    python run.py lint    ruff, mypy and import-linter

The first run makes .venv, or the folder that TABLEREF_VENV names, and installs what that job needs.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = Path(os.environ.get("TABLEREF_VENV") or ROOT / ".venv")
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
ON_EVERY_CORE = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal")
ONE_THREAD_EACH = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


def install(extras: str, *flags: str) -> None:
    """Install the project with these extras, unless that was done since pyproject.toml last changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing tableref's libraries into {ENVIRONMENT.name}; this takes a minute, once.", file=sys.stderr)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *flags]
    if subprocess.run([*pip, "-e", f".[{extras}]"], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The libraries could not be installed: see pip's message above.")
    stamp.write_text(wanted)


def run(command: list[str], folder: "Path | None" = None) -> int:
    """Ctrl-C reaches the program too, which is left to finish what it is writing."""
    with subprocess.Popen(command, cwd=folder) as program:
        while True:
            try:
                return program.wait()
            except KeyboardInterrupt:
                continue


def main(words: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("tableref needs Python 3.11 or newer.")
    if words[:1] == ["test"] or words == ["lint"]:
        # Compiling only the modules that are used, when they are, saves a minute.
        install("test,lint", "--no-compile")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if words[:1] == ["test"]:
        os.environ |= ONE_THREAD_EACH
        return run([str(PYTHON), "-m", "pytest", *ON_EVERY_CORE, *words[1:]], ROOT)
    if words == ["lint"]:
        return max(run([str(PROGRAMS / name), *rest], ROOT) for name, *rest in LINTERS)
    install("heic,ocr")
    return run([str(PYTHON), "-m", "tableref", *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
