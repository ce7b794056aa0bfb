"""The `tableref` command. Each subcommand is the function, or Typer group, of the same name in its own module.

Those modules import the heavy libraries inside their functions, so that `--help` and `replay` stay quick.
"""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from common.errors import InputError
from rules.engine import RuleError
from tableref.cli.output import BAD_INPUT, note, prepare_streams
from tableref.cli.printing import print_replay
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
    "highlights",
    "board",
    "inspect",
    "fixture",
)
INTERRUPTED = 130
COLLECT_AFTER_OBJECTS = 20_000
"""At Python's usual 700, a tenth of start-up goes on looking for garbage among the libraries' own objects."""


def main() -> None:
    # The matrices here are small: more threads would only take cores from the video decoder.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    prepare_streams()
    status = run(sys.argv[1:])
    gc.freeze()  # Nor need it look on the way out.
    sys.exit(status)


def run(words: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    try:
        match list(words):
            case ["--version"]:
                print(f"tableref {VERSION}")
            case ["replay", log, *rest] if rest in ([], ["--json"]) and not log.startswith("-"):
                print_replay(Path(log), as_json=bool(rest))  # Loading Typer would take longer than the replay.
            case given:
                return _run_with_typer(given or ["--help"])
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # Whoever was reading, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, RuleError, OSError) as error:
        note(f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error)
        return BAD_INPUT
    return 0


def _run_with_typer(words: list[str]) -> int:
    import typer

    from tableref.cli.flags import with_flags_added
    from tableref.games.registry import GAMES

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
    app.callback(help=f"A camera referee for tabletop games: {', '.join(GAMES)}.")(lambda: None)
    for name in words[:1] if words[0] in COMMANDS else COMMANDS:
        command = getattr(import_module(f"{__name__}.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(with_flags_added(command))
    try:
        status = app(words, prog_name="tableref", standalone_mode=False)
    except typer.TyperException as error:
        raise InputError(f"{error.format_message()} (see --help)") from None
    except typer.Abort:
        return INTERRUPTED
    return status if isinstance(status, int) else 0
