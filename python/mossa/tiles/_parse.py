"""One board from text, which may show its size too."""

from math import isqrt

from mossa._core.tiles import MAX_CELLS
from mossa._errors import ParseError
from mossa.tiles._puzzle import Board, Goal, Size, shared_puzzle
from mossa.tiles._rows import Rows, flatten, rows_of

DEFAULT_GOAL = "blank-first"
SMALLEST_BOARD = 4
"""Fewer numbers than this are not taken for a board where they could be something else."""

_MAX_TEXT = 64 * MAX_CELLS


def parse(text: str, size: Size | None = None, goal: Goal = DEFAULT_GOAL) -> Board:
    """`Board.parse` calls this."""
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {type(text).__name__}; Puzzle.board takes tiles")
    return parse_at(1, text, size, goal)


def parse_at(line: int, text: str, size: Size | None, goal: Goal) -> Board:
    if len(text) > _MAX_TEXT:
        raise ParseError(f"line {line}: too long for a board of at most {MAX_CELLS} cells")
    rows = rows_of(text, line)
    try:
        return _board_of(rows, size, goal)
    except ParseError as error:
        raise ParseError(f"line {line}: {error}") from None


def sides(size: Size) -> tuple[int, int]:
    width, height = size if isinstance(size, tuple | list) else (size, size)
    return width, height


def _board_of(rows: Rows, size: Size | None, goal: Goal) -> Board:
    count = len(rows) * len(rows[0])
    if count > MAX_CELLS:
        raise ParseError(f"{count} tiles are past the limit of {MAX_CELLS}")
    if size is not None:
        width, height = sides(size)
    elif len(rows) > 1:
        width, height = len(rows[0]), len(rows)
    elif isinstance(goal, Board):
        width, height = goal.puzzle.width, goal.puzzle.height
    else:
        # The nearest square, so that the message can say which tile is missing or extra.
        width = height = min(max(2, round(count**0.5)), isqrt(MAX_CELLS))
    puzzle = shared_puzzle(
        width, height, goal if isinstance(goal, str) else flatten(goal, width, height)
    )
    try:
        return Board(puzzle, rows if len(rows) > 1 else rows[0])
    except ParseError as error:
        if size is None and count != puzzle.cells:
            raise ParseError(f"{error}; a board that is not square needs rows or a size") from None
        raise
