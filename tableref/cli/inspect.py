"""`tableref inspect`."""

from dataclasses import asdict
from typing import Annotated

import typer

from tableref.cli import flags
from tableref.cli.output import say, say_json


def inspect(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A picture, a video, a camera or a stream URL.")],
    as_json: flags.AsJson = False,
) -> None:
    """Say what a file or camera really delivers: its upright size, its frames and their timing."""
    from vision.sources.inspection import inspect_source

    facts = asdict(inspect_source(source))
    facts |= facts.pop("timing") or {}
    facts = {"file": source} | {key: value for key, value in facts.items() if value is not None}
    if as_json:
        say_json(facts)
    else:
        for key, value in facts.items():
            say(f"{key.replace('_', ' '):<15} {value}")
