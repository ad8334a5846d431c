"""Options, input and output that the commands of all games share."""

import dataclasses
import functools
import os
import sys
from collections.abc import Callable
from enum import Enum
from typing import Any

import click

from mossa import Limit
from mossa._result import Stats
from mossa._text import count, printable, read_bytes

UNSOLVED = 1
BAD_INPUT = 2
INTERRUPTED = 130

Draw = Callable[[object], None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def work_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of a long call. The command gets `limit`, `threads` and `progress`."""

    @click.option("--seconds", type=float, help="Time limit for each input.")
    @click.option("--nodes", type=int, help="Node limit for each input.")
    @click.option("--depth", type=int, help="Depth limit.")
    @click.option("--memory", metavar="SIZE", help="Memory limit, such as 2GB.")
    @click.option("--threads", type=int, help="Threads to use.  [default: all cores]")
    @click.option("--quiet", "-q", is_flag=True, help="Show no progress bar.")
    @functools.wraps(command)
    def with_limit(*, quiet: bool, **options: Any) -> None:
        limit = Limit(*(options.pop(name) for name in ("seconds", "nodes", "depth", "memory")))
        command(limit=limit, progress=False if quiet else None, **options)

    return with_limit


def svg_option(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--svg`. The command passes to its `draw` each thing, or a function that draws it."""

    @click.option(
        "--svg",
        "svg_path",
        metavar="FILE",
        callback=_check_svg_path,
        help="Save a picture, of up to 24 inputs.",
    )
    @functools.wraps(command)
    def with_picture(*, svg_path: str | None, **options: Any) -> None:
        things: list[object] = []
        try:
            command(draw=things.append if svg_path else lambda thing: None, **options)
        finally:
            if svg_path and things:
                from mossa._picture import gallery

                gallery(it() if callable(it) else it for it in things).save(svg_path)

    return with_picture


def _check_svg_path(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    # Otherwise `--svg levels.xsb`, with the picture's name forgotten, would overwrite an input.
    if path is not None and not path.lower().endswith(".svg"):
        raise click.BadParameter(f"the picture's name must end in .svg, and {path!r} does not")
    if path is not None and not os.path.isdir(folder := os.path.dirname(path) or os.curdir):
        raise click.BadParameter(f"there is no folder {folder!r}")
    return path


def read_input(argument: str) -> bytes | None:
    """The contents of the file that an argument names, `-` being standard input, or else None."""
    if argument == "-":
        return read_bytes(sys.stdin.fileno())
    return read_bytes(argument) if os.path.exists(argument) else None


def describe_work(stats: Stats) -> str:
    return f"{count(stats.generated, 'node')}, {stats.seconds:.3f} s"


def say(text: str) -> None:
    """Prints a result at once."""
    print(printable(text), flush=True)


def note(text: str) -> None:
    """Prints something that is not a result."""
    print(printable(text), file=sys.stderr, flush=True)


def say_json(record: object) -> None:
    import json

    print(json.dumps(record, default=_plain), flush=True)


def _plain(value: Any) -> object:
    if isinstance(value, Enum):
        return value.value
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
