"""`mossa tiles`."""

import click

from mossa.cli.tiles.estimate import compare, show_boards
from mossa.cli.tiles.pdb import pdb
from mossa.cli.tiles.solve import solve


@click.group("tiles", commands=[solve, show_boards, compare, pdb])
def group() -> None:
    """Sliding-tile puzzles."""
