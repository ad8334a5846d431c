"""`mossa tiles solve`."""

from typing import Any

import click

from mossa import Status, show, tiles
from mossa.cli.common import (
    UNSOLVED,
    Draw,
    json_option,
    note,
    say,
    say_json,
    svg_option,
    work_options,
)
from mossa.cli.tiles.inputs import Size, board_options, boards_of


def _other_goal(board: tiles.Board) -> str | None:
    puzzles = {
        goal: tiles.Puzzle(board.puzzle.width, board.puzzle.height, goal)
        for goal in ("blank-first", "blank-last")
    }
    return next((goal for goal, puzzle in puzzles.items() if puzzle.board(board).solvable), None)


def _record(result: tiles.Result) -> dict[str, object]:
    names = ("status", "solution", "moves", "optimal", "lower_bound", "slid", "stats")
    return {"board": result.board.tiles} | {name: getattr(result, name) for name in names}


def _line(result: tiles.Result) -> str:
    if result.status is Status.UNSOLVABLE:
        return "unsolvable"
    if result.solution is None:
        return f"out of limit: no solution yet (at least {result.lower_bound})"
    proof = "optimal" if result.optimal else f"at least {result.lower_bound}"
    limit = "out of limit: " if result.status is Status.LIMIT else ""
    unit = "move" if result.moves == 1 else "moves"
    return f"{limit}{result.moves} {unit} ({proof}) {result.solution}".rstrip()


@click.command()
@board_options
@click.option(
    "--heuristic",
    metavar="NAME",
    help="Such as manhattan or 7-8.  [default: chosen as the search goes]",
)
@click.option(
    "--weight", type=float, default=1.0, help="Allow solutions this many times the shortest."
)
@click.option("--optimal/--no-optimal", default=True, help="--no-optimal solves any size at once.")
@click.option(
    "--textbook/--no-textbook", default=None, help="Plain IDA*, for published node counts."
)
@click.option(
    "--checkpoint", metavar="FILE", help="Resume one long search from here, and save it here."
)
@work_options
@json_option
@svg_option
def solve(
    inputs: tuple[str, ...],
    count: int | None,
    seed: int | None,
    size: Size | None,
    goal: str,
    checkpoint: str | None,
    as_json: bool,
    draw: Draw,
    **options: Any,
) -> None:
    """Find shortest solutions: the way that the blank moves, in U, D, L and R.

    \b
    Examples:
      mossa tiles solve "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
      mossa tiles solve boards.txt --goal blank-last --json
      mossa tiles solve --random 1 --size 10x10 --no-optimal --svg solution.svg
    """
    boards = boards_of(inputs, count, seed, size, goal)

    def report(result: tiles.Result) -> None:
        draw(result)
        if count and not as_json:
            show(result.board)
        say_json(_record(result)) if as_json else say(_line(result))
        if result.status is Status.UNSOLVABLE and (other := _other_goal(result.board)):
            note(f"this board is solvable for the {other} goal: add --goal {other}")

    if checkpoint and len(boards) > 1:
        raise click.UsageError("--checkpoint is for one board")
    try:
        if checkpoint:
            results = [tiles.solve(boards[0], checkpoint=checkpoint, **options)]
            report(results[0])
        else:
            results = tiles.solve_many(boards, on_result=report, **options)
    except tiles.TooHardError as error:
        raise tiles.TooHardError(
            str(error).replace("optimal=False", "--no-optimal (optimal=False)")
        ) from None
    if any(result.status is not Status.SOLVED for result in results):
        raise click.exceptions.Exit(UNSOLVED)
