"""`mossa othello analyse` and `review`."""

from typing import Any

import click

from mossa import othello
from mossa.cli.common import (
    Draw,
    describe_work,
    json_option,
    say,
    say_json,
    svg_option,
    work_options,
)
from mossa.cli.othello.common import (
    Inputs,
    PositionCommand,
    fields,
    start_options,
    weights_option,
)
from mossa.othello import Result
from mossa.othello._think import estimate, signed


@click.command(cls=PositionCommand)
@click.argument("inputs", nargs=-1)
@start_options
@click.option("--empties", type=int, help="Take each game where it has this many empty squares.")
@click.option("--all-moves", is_flag=True, help="Score every legal move.")
@weights_option
@work_options
@json_option
@svg_option
def analyse(
    inputs: tuple[str, ...],
    size: str | None,
    start: str | None,
    empties: int | None,
    as_json: bool,
    draw: Draw,
    **options: Any,
) -> None:
    """Find a good move, and estimate the score for the side to move.

    An input is a position, the moves of a game, a file of either, or - for standard input. With
    none, it is the start. With no limit, each takes about a second.

    \b
    Examples:
      mossa othello analyse f5d6c3 --all-moves --svg scores.svg
      mossa othello analyse WTH_1977.wtb --empties 36 --depth 12 --json
    """
    source = Inputs(size, start)
    named = source.boards(inputs, empties)
    for name, board in named:
        result = othello.analyse(board, **options)
        draw(result)
        if as_json:
            say_json({"input": name, **fields(result)})
        else:
            say((f"{name}  " if len(named) > 1 else "") + _describe(result))
    source.finish()


def _describe(result: Result) -> str:
    trust = "exact" if result.exact else f"not exact: depth {result.depth}"
    if not result.exact and result.depth >= result.board.empties:
        trust += f", {result.confidence:.0%} confidence"
    moves = (f"\n  {it.move:<4} {signed(estimate(it))}" for it in result.moves)
    return (
        f"{result.board.turn.title()} to move: {signed(estimate(result))}, {trust}  "
        f"{' '.join(result.line) or 'game over'}  "
        f"({describe_work(result.stats)}){''.join(moves)}"
    )


@click.command(cls=PositionCommand)
@click.argument("inputs", nargs=-1, required=True)
@start_options
@weights_option
@work_options
@json_option
@svg_option
def review(
    inputs: tuple[str, ...],
    size: str | None,
    start: str | None,
    as_json: bool,
    draw: Draw,
    **options: Any,
) -> None:
    """Show each move of a game, with the best move and the discs lost.

    An input is the moves of a game, a file of games, or - for standard input. Scores are for the
    side that moved, and exact from as far back as the limit affords. With no limit, a game takes
    at most ten seconds.

    \b
    Examples:
      mossa othello review f5d6c3d3c4f4f6g5e6d7
      mossa othello review games.ggf --seconds 60 --json
    """
    source = Inputs(size, start)
    games = list(source.games(inputs))
    for name, game in games:
        found = othello.review(game, **options)
        draw(found)
        if as_json:
            moves = [fields(move) for move in found]
            record = {"game": game.transcript(), "moves": moves, "lost": found.lost}
            say_json({"input": name, **fields(found), **record})
            continue
        if len(games) > 1:
            say(name)
        if game.black or game.white:
            say(f"{game.black or '?'} (Black) against {game.white or '?'}")
        say(str(found))
    source.finish()
