"""`mossa tiles`."""

import functools
import math
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import click

from mossa import Limit, Status, show, tiles
from mossa._call import Call
from mossa._core import describe_bytes
from mossa._text import decode
from mossa.cli.common import (
    UNSOLVED,
    Draw,
    json_option,
    note,
    read_input,
    say,
    say_json,
    svg_option,
    work_options,
)
from mossa.tiles._named import named
from mossa.tiles._pdb import recipe, tables_of
from mossa.tiles._read import boards_in

_Size = tuple[int, int]


@click.group("tiles")
def group() -> None:
    """Sliding-tile puzzles."""


def _parse_size(_: click.Context, __: click.Parameter, text: str | None) -> _Size | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,6})\s*(?:[x×,]\s*(\d{1,6})\s*)?", text, re.IGNORECASE)
    if not match:
        raise click.BadParameter("expected a width and a height, such as 4x4")
    return int(match[1]), int(match[2] or match[1])


def _puzzle_options(command: Callable[..., None]) -> Callable[..., None]:
    size = click.option(
        "--size",
        metavar="WxH",
        callback=_parse_size,
        help="Width and height, if the input does not show them.",
    )
    goal = click.option(
        "--goal",
        default="blank-first",
        show_default=True,
        help="blank-first, blank-last, or the goal's tiles.",
    )
    return size(goal(command))


def _board_options(command: Callable[..., None]) -> Callable[..., None]:
    inputs = click.argument("inputs", nargs=-1, metavar="[BOARD | FILE | -]...")
    count = click.option(
        "--random",
        "count",
        type=click.IntRange(1, 10**7),
        metavar="N",
        help="Take N random boards, 4x4 unless --size says otherwise.",
    )
    seed = click.option("--seed", type=int, help="Makes --random repeat.")
    return inputs(count(seed(_puzzle_options(command))))


def _boards(
    inputs: tuple[str, ...], count: int | None, seed: int | None, size: _Size | None, goal: str
) -> list[tiles.Board]:
    if not inputs and count is None:
        raise click.UsageError(
            "give a board, a file of boards, - for standard input, or --random N"
        )
    # A board that was not quoted arrives as one argument for each tile.
    if len(inputs) > 1 and all(re.fullmatch(r"\[?(\d{1,3}|[_.xX])[,\]]?", word) for word in inputs):
        inputs = (" ".join(inputs),)
    boards = []
    for argument in inputs:
        if (data := read_input(argument)) is not None:
            boards += boards_in(decode(data), size, goal)
        elif re.fullmatch(r"\S*[^\W\d_]{2}\S*", argument) and "," not in argument:
            raise FileNotFoundError(f"no such file: {argument}")
        else:
            boards.append(tiles.Board.parse(argument, size, goal))
    if count:
        puzzle = tiles.Puzzle(*size or (4, 4), goal)
        boards += [puzzle.random(None if seed is None else seed + index) for index in range(count)]
    return boards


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


@group.command()
@_board_options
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
    size: _Size | None,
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
    boards = _boards(inputs, count, seed, size, goal)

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


@group.command("show")
@_board_options
@click.option("--heuristic", metavar="NAME", help="Give its estimate, and draw its patterns.")
@svg_option
def show_boards(
    inputs: tuple[str, ...],
    count: int | None,
    seed: int | None,
    size: _Size | None,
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
    for index, board in enumerate(_boards(inputs, count, seed, size, goal)):
        if index:
            say("")
        show(board)
        if heuristic is None:
            draw(board)
        else:
            estimate = estimator(board.puzzle, heuristic)
            say(f"{heuristic}: {estimate(board)}")
            draw(functools.partial(estimate.svg, board))


@group.command()
@_board_options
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
    size: _Size | None,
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
    boards = _boards(inputs, count, seed, size, goal)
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


@group.command()
@click.argument("pattern", nargs=-1, required=True, metavar="TILES... | NAME")
@_puzzle_options
@click.option(
    "--additive/--no-additive", default=True, help="Count only the pattern's moves, or all."
)
@click.option("--zero-aware", is_flag=True, help="Know the region of the blank.")
@click.option("--estimate", is_flag=True, help="Only say how large the table would be.")
@click.option("--histogram", is_flag=True, help="Print how many entries hold each value.")
@click.option("--output", "-o", metavar="FILE", help="Also save the table here.")
@work_options
@json_option
def pdb(
    pattern: tuple[str, ...],
    size: _Size | None,
    goal: str,
    additive: bool,
    zero_aware: bool,
    estimate: bool,
    histogram: bool,
    output: str | None,
    as_json: bool,
    limit: Limit,
    **options: Any,
) -> None:
    """Build pattern databases into the cache: for some tiles, or those of a named heuristic.

    \b
    Examples:
      mossa tiles pdb 7-8
      mossa tiles pdb 1 2 3 4 5 --size 4x4 --histogram --output five.mossa
    """
    puzzle, text = tiles.Puzzle(*size or (4, 4), goal), " ".join(pattern)
    if re.fullmatch(r"[0-9,\s]+", text):
        wanted = [recipe(puzzle, map(int, text.replace(",", " ").split()), additive, zero_aware)]
    elif not additive:
        raise click.UsageError("--no-additive is for a list of tiles; a name has its own kind")
    else:
        wanted = tables_of(named(puzzle, text, zero_aware or None, memory=limit.memory))
    if not wanted:
        raise click.UsageError(f"{text} has no pattern database")
    if output and estimate:
        raise click.UsageError("--estimate builds nothing, so --output has nothing to save")
    if output and len(wanted) > 1:
        raise click.UsageError(f"--output takes one table, and {text} has {len(wanted)}")
    with Call(limit, **options) as call:
        for table in wanted:
            if not estimate:
                table._table(call)
            if output:
                table.save(output)
            record, text = _estimated(table) if estimate else _described(table, histogram)
            if as_json:
                say_json({"tiles": table.tiles, "kind": table.kind} | record)
            else:
                say(f"tiles {' '.join(map(str, table.tiles))}: {text}")


def _estimated(table: tiles.PatternDB) -> tuple[dict[str, object], str]:
    needed = round(table._spec.size()[0])
    return {"bytes": needed}, describe_bytes(needed)


def _described(table: tiles.PatternDB, histogram: bool) -> tuple[dict[str, object], str]:
    counts = table.histogram()
    text = f"{table.entries:,} entries from 0 to {len(counts) - 1}, {describe_bytes(table.bytes)}"
    if histogram:
        text += "".join(f"\n{value}\t{entries}" for value, entries in enumerate(counts))
    return {"entries": table.entries, "bytes": table.bytes, "histogram": counts}, text
