"""What commands print: results to standard output; progress, warnings and errors to standard error."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from common.errors import InputError
from rules.engine import Json

BAD_INPUT = 2
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e]")
"""Names come from files, and must not move the cursor, start a second line or turn the rest of this one round."""


def prepare_streams() -> None:
    """A console that cannot show an accent should not stop a game."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say(text: object) -> None:
    print(CONTROL.sub(" ", str(text)), flush=True)


def say_json(body: Json) -> None:
    print(json.dumps(body), flush=True)


def note(text: object) -> None:
    print(CONTROL.sub(" ", str(text)), file=sys.stderr, flush=True)


def warn(text: object) -> None:
    note(f"warning: {text}")


class Failures:
    """Lets the other sources go on after a bad one, and exits 2 at the end."""

    def __init__(self) -> None:
        self.any = False

    def add(self, error: object) -> None:
        note(error)
        self.any = True

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(error)

    def exit(self) -> None:
        if self.any:
            raise SystemExit(BAD_INPUT)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, float | None], None] | None]:
    """A function that takes how much is done and how much there is. None where no terminal is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(escape(CONTROL.sub(" ", title)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
