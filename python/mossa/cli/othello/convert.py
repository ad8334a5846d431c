"""`mossa othello convert`."""

import click

from mossa.cli.common import say
from mossa.cli.othello.common import Inputs, PositionCommand, start_options
from mossa.othello._files import FORMATS


@click.command(cls=PositionCommand)
@click.argument("inputs", nargs=-1, required=True)
@start_options
@click.option("--to", type=click.Choice(list(FORMATS)), default="txt", show_default=True)
def convert(inputs: tuple[str, ...], size: str | None, start: str | None, to: str) -> None:
    """Check games, and print them as transcripts, as GGF, or as their last positions in OBF.

    \b
    Example:
      mossa othello convert WTH_2001.wtb --to ggf > 2001.ggf
    """
    source = Inputs(size, start)
    for _, game in source.games(inputs):
        say(FORMATS[to](game))
    source.finish()
