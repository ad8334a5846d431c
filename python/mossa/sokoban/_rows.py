"""From the written rows of one board to a board, or to the place and cause of its fault."""

import re
from collections.abc import Sequence

from mossa._core.sokoban import MAX_SIDE, Board, expand
from mossa.sokoban._level import BadLevel, Level, SavedGame, new_level
from mossa.sokoban._notes import note

Line = tuple[int, str]
"""A line's number, from 1, and its text."""

_PLAIN = str.maketrans("_\N{NO-BREAK SPACE}WpPbB", "  #@+$*")
_ENCODED = re.compile(r"[0-9(|)]")
_NOT_PLAIN = re.compile(r"[^-#@+$*. \n]")
_MOST_SYMBOLS = 2 * MAX_SIDE**2


def read_board(lines: Sequence[Line]) -> Board | str:
    """The board, or else what is wrong with it, starting with the line."""
    text = "\n".join([line for _, line in lines])
    origins = lines
    is_plain = not _NOT_PLAIN.search(text)
    if not is_plain and _ENCODED.search(text):
        rows, origins = [], []
        for number, line in lines[: 2 * MAX_SIDE]:
            try:
                plain = expand(line.rstrip().removesuffix("|"), _MOST_SYMBOLS).split("|")
            except ValueError as error:
                return f"line {number}: the row cannot be read: {error}"
            rows += plain
            origins += [(number, line)] * len(plain)
        text = "\n".join(rows)
    try:
        return Board(text if is_plain else text.translate(_PLAIN))
    except UnicodeError:
        return f"line {lines[0][0]}: the board is not UTF-8; name its encoding"
    except ValueError as error:
        cause, place = error.args
        if place is None:
            return f"line {lines[0][0]}: {cause}"
        number, line = origins[place[0]]
        column = "" if _ENCODED.search(line) else f", column {place[1] + 1}"
        return f"line {number}{column}: {cause}"


def make_level(
    board: Board | str,
    lines: Sequence[Line],
    number: int,
    title: str,
    author: str,
    comment: str = "",
    games: tuple[SavedGame, ...] = (),
) -> Level:
    if isinstance(board, Board):
        return new_level(board, title, author, comment, games, number)
    rows = note("\n".join(line for _, line in lines))
    return BadLevel(f"level {number}, {board}", title, author, comment, games, number, rows)
