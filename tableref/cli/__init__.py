"""The `tableref` command. Each subcommand is the function, or Typer group, of the same name in its own module.

Those modules import the heavy libraries inside their functions, so that `--help` and `replay` stay quick.
"""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec

import typer

from calibration.errors import InputError
from rules.engine import RuleError
from tableref.cli.output import BAD_INPUT, note, prepare_streams
from tableref.version import VERSION

COMMANDS = (
    "demo",
    "watch",
    "calibrate",
    "call",
    "analyze",
    "replay",
    "review",
    "report",
    "board",
    "inspect",
    "fixture",
)
INTERRUPTED = 130


def main() -> None:
    # The matrices here are small: more threads would only take cores from the video decoder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    sys.exit(run(sys.argv[1:]))


def run(words: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    if list(words) == ["--version"]:
        print(f"tableref {VERSION}")
        return 0
    try:
        status = _app(words)(list(words) or ["--help"], prog_name="tableref", standalone_mode=False)
    except (InputError, RuleError) as error:
        note(error)
    except typer.TyperException as error:
        note(f"{error.format_message()} (see --help)")
    except (typer.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else error)
    else:
        return status if isinstance(status, int) else 0
    return BAD_INPUT


def _app(words: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
    app.callback(help="A camera referee for puck football, PuckPool, miniature football and Pocket AFL.")(lambda: None)
    for name in words[:1] if words and words[0] in COMMANDS else COMMANDS:
        if find_spec(f"{__name__}.{name}") is None:
            continue
        command = getattr(import_module(f"{__name__}.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app
