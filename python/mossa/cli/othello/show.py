"""`mossa othello show`."""

import click

import mossa
from mossa.cli.common import Draw, say, svg_option
from mossa.cli.othello.common import Inputs, PositionCommand, start_options


@click.command(cls=PositionCommand)
@click.argument("inputs", nargs=-1)
@start_options
@svg_option
def show(inputs: tuple[str, ...], size: str | None, start: str | None, draw: Draw) -> None:
    """Draw positions, or the ends of games. In a picture, a game is played through.

    \b
    Example:
      mossa othello show f5d6c3d3c4 --svg game.svg
    """
    source = Inputs(size, start)
    games = list(source.games(inputs))
    for name, game in games:
        draw(game if game.moves else game.board)
        if len(games) > 1:
            say(name)
        mossa.show(game.board)
    source.finish()
