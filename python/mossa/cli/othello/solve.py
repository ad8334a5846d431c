"""`mossa othello solve` and `perft`."""

from typing import Any

import click

from mossa import Status, othello
from mossa.cli.common import (
    Draw,
    describe_work,
    json_option,
    say,
    say_json,
    svg_option,
    work_options,
)
from mossa.cli.othello.common import Inputs, PositionCommand, fields, start_options
from mossa.othello import MoveScore, Result


@click.command(cls=PositionCommand)
@click.argument("inputs", nargs=-1)
@start_options
@click.option("--empties", type=int, help="Solve each game where it has this many empty squares.")
@click.option("--wld", is_flag=True, help="Ask only who wins.")
@click.option("--all-moves", is_flag=True, help="Score every legal move.")
@work_options
@json_option
@svg_option
def solve(
    inputs: tuple[str, ...],
    size: str | None,
    start: str | None,
    empties: int | None,
    as_json: bool,
    draw: Draw,
    **options: Any,
) -> None:
    """Find the score under perfect play, for the side to move.

    An input is a position, the moves of a game, a file of either, or - for standard input. With
    none, --size names the board to solve from its start.

    \b
    Examples:
      mossa othello solve --size 4
      mossa othello solve endgames.obf --all-moves
      mossa othello solve WTH_1977.wtb --empties 20 --json
    """
    if not (inputs or size):
        raise click.UsageError("give a position, moves, a file, - for standard input, or --size")
    source = Inputs(size, start)
    named = source.boards(inputs, empties)
    waiting = (name for name, _ in named)

    def show(result: Result) -> None:
        name = next(waiting)
        draw(result)
        if as_json:
            say_json({"input": name, **fields(result)})
        else:
            say((f"{name}  " if len(named) > 1 else "") + _describe(result, options["wld"]))

    results = othello.solve_many([board for _, board in named], on_result=show, **options)
    source.finish(all(result.status is Status.SOLVED for result in results))


def _describe(result: Result, wld: bool) -> str:
    side = result.board.turn.title()
    verdict = {"win": f"{side} wins", "draw": "a draw", "loss": f"{side} loses", None: "undecided"}
    parts = [f"{side} to move: {_score(result, wld)}", verdict[result.outcome]]
    if result.status is not Status.SOLVED:
        parts.append("not exact: out of limit")
    elif wld:
        parts = [f"{side} to move: {result.outcome}"]
    else:
        parts.append("exact")
    line = " ".join(result.line) or ("game over" if result.board.over else "no move yet")
    stats = f"({describe_work(result.stats)})"
    moves = [f"\n  {scored.move:<4} {_score(scored, wld)}" for scored in result.moves]
    return f"{', '.join(parts)}  {line}  {stats}{''.join(moves)}"


def _score(scored: Result | MoveScore, wld: bool) -> str:
    if scored.score is None:
        return f"between {scored.lower_bound:+} and {scored.upper_bound:+}"
    return ("draw", "win", "loss")[int(scored.score)] if wld else f"{scored.score:+}"


@click.command(cls=PositionCommand)
@click.argument("plies", type=click.IntRange(min=0))
@click.argument("inputs", nargs=-1)
@start_options
@work_options
@json_option
def perft(
    plies: int,
    inputs: tuple[str, ...],
    size: str | None,
    start: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Count the lines of PLIES moves from the start, or from each input.

    \b
    Example:
      mossa othello perft 11
    """
    source = Inputs(size, start)
    for name, game in source.games(inputs):
        leaves = othello.perft(game.board, plies, **options)
        say_json({"input": name, "leaves": leaves}) if as_json else say(str(leaves))
    source.finish()
