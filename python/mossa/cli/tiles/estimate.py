"""`mossa tiles show` and `compare`, which try heuristics on boards."""

import functools
import math
from dataclasses import asdict
from typing import Any

import click

from mossa import show, tiles
from mossa.cli.common import (
    UNSOLVED,
    Draw,
    json_option,
    say,
    say_json,
    svg_option,
    work_options,
)
from mossa.cli.tiles.inputs import Size, board_options, boards_of
from mossa.tiles._named import named


@click.command("show")
@board_options
@click.option("--heuristic", metavar="NAME", help="Give its estimate, and draw its patterns.")
@svg_option
def show_boards(
    inputs: tuple[str, ...],
    count: int | None,
    seed: int | None,
    size: Size | None,
    goal: str,
    heuristic: str | None,
    draw: Draw,
) -> None:
    """Draw boards.

    \b
    Example:
      mossa tiles show --random 1 --size 3x3 --heuristic 4-4 --svg patterns.svg
    """
    estimator = functools.cache(named)
    for index, board in enumerate(boards_of(inputs, count, seed, size, goal)):
        if index:
            say("")
        show(board)
        if heuristic is None:
            draw(board)
        else:
            estimate = estimator(board.puzzle, heuristic)
            say(f"{heuristic}: {estimate(board)}")
            draw(functools.partial(estimate.svg, board))


@click.command()
@board_options
@click.option(
    "--heuristic",
    "names",
    metavar="NAME",
    multiple=True,
    help="Repeat it, or list names with commas.  [default: manhattan,linear-conflict,auto]",
)
@click.option(
    "--textbook/--no-textbook", default=True, help="Plain IDA*, for published node counts."
)
@work_options
@json_option
def compare(
    inputs: tuple[str, ...],
    count: int | None,
    seed: int | None,
    size: Size | None,
    goal: str,
    names: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Solve the same boards with several heuristics.

    \b
    Example:
      mossa tiles compare --random 20 --size 3x3 --heuristic misplaced,manhattan,4-4
    """
    boards = boards_of(inputs, count, seed, size, goal)
    comparison = tiles.compare(
        boards, (",".join(names) or "manhattan,linear-conflict,auto").split(","), **options
    )
    if as_json:
        for measure in comparison.values():
            # JSON has no NaN.
            fields = asdict(measure).items()
            say_json({k: None if isinstance(v, float) and math.isnan(v) else v for k, v in fields})
    else:
        say(str(comparison))
    if any(measure.solved < len(boards) for measure in comparison.values()):
        raise click.exceptions.Exit(UNSOLVED)
