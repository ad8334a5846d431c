"""The options that name a puzzle or its boards."""

import re
from collections.abc import Callable

import click

from mossa import tiles
from mossa._text import decode
from mossa.cli.common import (
    read_input,
)
from mossa.tiles._read import boards_in

Size = tuple[int, int]


def _parse_size(_: click.Context, __: click.Parameter, text: str | None) -> Size | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,6})\s*(?:[x×,]\s*(\d{1,6})\s*)?", text, re.IGNORECASE)
    if not match:
        raise click.BadParameter("expected a width and a height, such as 4x4")
    return int(match[1]), int(match[2] or match[1])


def puzzle_options(command: Callable[..., None]) -> Callable[..., None]:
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


def board_options(command: Callable[..., None]) -> Callable[..., None]:
    inputs = click.argument("inputs", nargs=-1, metavar="[BOARD | FILE | -]...")
    count = click.option(
        "--random",
        "count",
        type=click.IntRange(1, 10**7),
        metavar="N",
        help="Take N random boards, 4x4 unless --size says otherwise.",
    )
    seed = click.option("--seed", type=int, help="Makes --random repeat.")
    return inputs(count(seed(puzzle_options(command))))


def boards_of(
    inputs: tuple[str, ...], count: int | None, seed: int | None, size: Size | None, goal: str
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
