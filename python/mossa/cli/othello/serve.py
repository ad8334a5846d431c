"""`mossa othello nboard` and `gtp`."""

import sys
from collections.abc import Iterator
from typing import Any

import click

from mossa._text import decode
from mossa.cli.common import say, work_options
from mossa.cli.othello.common import level_option, weights_option
from mossa.othello._gtp import GtpServer
from mossa.othello._nboard import NBoardServer
from mossa.othello._players import FULL_STRENGTH, Computer

_LONGEST_LINE = 1 << 20


def _lines() -> Iterator[str]:
    """Standard input. A line is cut at a length that no command comes near."""
    # A reader of its own, because Python cannot exit while a thread waits on sys.stdin.
    with open(sys.stdin.fileno(), "rb", closefd=False) as source:
        while line := (rest := source.readline(_LONGEST_LINE)):
            while rest and not rest.endswith(b"\n"):
                rest = source.readline(_LONGEST_LINE)
            yield decode(line)


@click.command()
@weights_option
@work_options
def nboard(progress: object, **options: Any) -> None:
    """Be an engine for NBoard, on standard input and output.

    The board sets the depth and the clock. Limits given here hold for each search as well.

    \b
    Example:
      printf 'nboard 2\\nset depth 10\\nmove F5\\ngo\\n' | mossa othello nboard
    """
    NBoardServer(say, **options).serve(_lines())


@click.command()
@level_option(default=FULL_STRENGTH)
@click.option("--seed", type=int, help="Repeat the random choices of levels below 9.")
@weights_option
@work_options
def gtp(progress: object, **options: Any) -> None:
    """Be a GTP engine, as for Quarry, on standard input and output.

    Limits hold for each move. With none, and no clock, full strength takes a second a move.

    \b
    Example:
      printf 'play black f5\\ngenmove white\\n' | mossa othello gtp --level 5
    """
    GtpServer(say, Computer(**options)).serve(_lines())
