"""`mossa examples`."""

import click

from mossa.cli.common import say
from mossa.examples import FILES


@click.command("examples")
@click.argument("name", type=click.Choice(list(FILES), case_sensitive=False))
def group(name: str) -> None:
    """Print a built-in file of examples.

    boards and korf100 are for tiles, levels for sokoban, and positions and games for othello.

    \b
    Example:
      mossa examples korf100 | mossa tiles solve -
    """
    say(FILES[name].read_text("utf-8").rstrip("\n"))
