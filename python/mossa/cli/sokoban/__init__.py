"""`mossa sokoban`."""

import click

from mossa.cli.sokoban import examine, generate, solve

_COMMANDS = [
    solve.solve,
    solve.improve,
    examine.verify,
    examine.explain,
    examine.show_levels,
    generate.generate,
]


@click.group("sokoban", commands=_COMMANDS)
def group() -> None:
    """Solve, improve, verify, explain and generate Sokoban levels.

    LEVELS is a file (XSB, SOK, TXT, Boxoban or SLC), - for standard input, or a level itself with
    | between its rows.
    """
