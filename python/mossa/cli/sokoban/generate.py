"""The command that makes levels."""

import os
from typing import Any

import click

from mossa import sokoban
from mossa.cli.common import (
    Draw,
    json_option,
    say,
    say_json,
    svg_option,
    work_options,
)
from mossa.cli.sokoban.levels import fields_of
from mossa.cli.sokoban.output import refuse_to_replace
from mossa.sokoban._sok_writer import format_sok, join_parts


@click.command()
@click.option("--count", "-n", type=int, default=1, show_default=True)
@click.option("--width", type=int, default=10, show_default=True, help="With the outer wall.")
@click.option("--height", type=int, default=10, show_default=True, help="With the outer wall.")
@click.option("--boxes", type=int, default=4, show_default=True)
@click.option("--min-pushes", type=int, help="No solution has fewer.  [default: up to 4 a box]")
@click.option("--seed", type=int, help="The same seed gives the same levels.")
@click.option("--output", "-o", metavar="FILE", help="Write them to a new SOK file instead.")
@json_option
@svg_option
@work_options
def generate(output: str | None, as_json: bool, draw: Draw, **options: Any) -> None:
    """Make solvable levels, and print them with their solutions as a SOK file.

    \b
    Example:
      mossa sokoban generate -n 1000 --boxes 4 --min-pushes 20 --seed 1 -o levels.sok
    """
    if output is not None:
        refuse_to_replace(output)
        if not os.path.isdir(folder := os.path.dirname(output) or os.curdir):
            raise click.BadParameter(f"there is no folder {folder!r}", param_hint="--output")
    levels = sokoban.generate(**options)
    if output is not None:
        sokoban.write(output, levels)
    for level in levels:
        draw(level)
        if as_json:
            found = level.verify(level.saved_games[0].moves)
            say_json({"level": level.number, "board": str(level), **fields_of(found)})
    if output is None and not as_json:
        say(join_parts(format_sok(levels)).rstrip())
