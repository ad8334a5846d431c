"""`mossa othello train`."""

from typing import Any

import click

from mossa import Status, othello
from mossa.cli.common import UNSOLVED, json_option, say, say_json, work_options
from mossa.cli.othello.common import fields


@click.command()
@click.argument("path")
@click.option("--size", type=int, default=8, show_default=True, help="The board: 8 or 6.")
@click.option("--games", type=int, default=100_000, show_default=True, help="Games in all.")
@click.option("--seed", type=int, default=0, show_default=True)
@work_options
@json_option
def train(path: str, as_json: bool, **options: Any) -> None:
    """Make weights from nothing by self-play, and save them at PATH.

    It reports their error on held-out exact scores. If it is stopped, the same command goes on
    from the last checkpoint.

    \b
    Example:
      mossa othello train mine.weights --games 20000
    """
    training = othello.train(path, **options)
    say_json({**fields(training), "path": path}) if as_json else say(str(training))
    if training.status is not Status.SOLVED:
        raise click.exceptions.Exit(UNSOLVED)
