"""`mossa othello convert`."""

import io
import sys

import click

from mossa.cli.common import note, say
from mossa.cli.othello.common import Inputs, PositionCommand, start_options
from mossa.othello._writers import FORMATS, left_out, written


@click.command(cls=PositionCommand)
@click.argument("inputs", nargs=-1, required=True)
@start_options
@click.option("--to", type=click.Choice(list(FORMATS)), default="txt", show_default=True)
@click.option("--encoding", metavar="NAME", help="Of the input, such as cp1252.  [default: UTF-8]")
def convert(
    inputs: tuple[str, ...], size: str | None, start: str | None, to: str, encoding: str | None
) -> None:
    """Check games, and print them in another format.

    SGF, PGN and GGF hold the whole record, txt its moves, and OBF its last position. In the last
    three, each variation is a further game.

    \b
    Example:
      mossa othello convert WTH_2001.wtb --to ggf > 2001.ggf
    """
    source, lacking = Inputs(size, start, encoding), dict[str, None]()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # The output is a file to be read again.
    for _, game in source.games(inputs):
        say(written(game, to).replace("\t", " "))
        lacking |= dict.fromkeys(left_out(game, to))
    if lacking:
        note(f"note: {to} has no place for the {', '.join(lacking)}; --to sgf, pgn or ggf has")
    source.finish()
