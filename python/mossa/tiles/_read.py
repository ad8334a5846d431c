"""Files of boards: one to a line, in blocks of rows, or in a table."""

import os
import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from math import isqrt, prod
from typing import NamedTuple

from mossa._errors import ParseError
from mossa._text import PathLike, decode, read_bytes
from mossa.tiles import _rows
from mossa.tiles._columns import boards_in_table
from mossa.tiles._parse import SMALLEST_BOARD, parse_at, sides
from mossa.tiles._puzzle import Board, Goal, Size

_LABEL = re.compile(r"\s*[^\s:][^:]{0,80}:")
_WORD = re.compile(r"[^\W\d_]{2}")
_RULED = re.compile(r"[+|─-╿]")
# A year such as 2013 is a board of four cells.
_SMALLEST_BOARD_IN_PROSE = 6
_MOST_EXTRA_COLUMNS = 3


class _Line(NamedTuple):
    number: int
    text: str
    blanks: int
    starts_block: bool

    @property
    def words(self) -> list[str]:
        # Kept for every line, they would take several times the memory of the boards.
        return _rows.tokens(self.text)


def read(path: PathLike, size: Size | None = None, goal: Goal = "blank-first") -> list[Board]:
    """The boards of a file. `size` and `goal` are as for `Board.parse`."""
    return boards_in(decode(read_bytes(os.fspath(path))), size, goal)


def boards_in(text: str, size: Size | None, goal: Goal) -> list[Board]:
    if "\0" in text:
        raise ParseError("line 1: this is not UTF-8 text; it may be UTF-16 or binary")
    lines = text.splitlines()
    if not (boards := boards_in_table(lines, size, goal)):
        data = deque(_data_lines(lines))
        # Each line's memory then serves a board, once it has been read.
        del lines
        # Every board has a blank, but only one row of each board has.
        is_by_line = 2 * sum(line.blanks > 0 for line in data) > len(data)
        pieces = _by_line(data, size) if is_by_line else _by_block(data)
        boards = [parse_at(number, piece, size, goal) for number, piece in pieces]
    if not boards:
        raise ParseError("line 1: expected a board, found no tiles")
    return boards


def _data_lines(lines: list[str]) -> Iterator[_Line]:
    """Drops comments, labels and titles. Text where no title belongs is kept, to be refused."""
    after_gap, seen_data, titled = True, False, False
    for number, text in enumerate(lines, 1):
        if (
            ":" in text
            and (label := _LABEL.match(text))
            and _count_tiles(text[label.end() :]) >= SMALLEST_BOARD
        ):
            text = text[label.end() :]
        words = _rows.tokens(text)
        if not words:
            # A rule may be drawn between the rows of one board.
            after_gap = after_gap or not _RULED.search(text)
        elif (after_gap or titled) and _is_title(text, words):
            titled = titled or not seen_data
            after_gap = True
        else:
            yield _Line(number, text, words.count("0") or _numbers(words).count(0), after_gap)
            after_gap, seen_data = False, True


def _numbers(words: list[str]) -> list[int | None]:
    return [_rows.tile(word) for row in _rows.split_digits([words]) for word in row]


def _count_tiles(text: str) -> int:
    numbers = _numbers(_rows.tokens(text))
    return 0 if None in numbers else len(numbers)


def _is_title(text: str, words: list[str]) -> bool:
    if words[0].isdigit() and words[-1].isdigit():
        return False
    others = [word for word in words if _rows.tile(word) is None]
    numbers = _numbers([word for word in words if _rows.tile(word) is not None])
    if len(numbers) >= _SMALLEST_BOARD_IN_PROSE and _rows.is_whole_board(numbers):
        return False
    is_header = len(others) == len(words) and all(word[0].isalpha() for word in words)
    is_prose = _WORD.search(text) and 2 * len(others) >= len(words)
    return bool(is_header or is_prose) and not text.lstrip().startswith(("array(", "np.array("))


def _taken(lines: deque[_Line]) -> Iterator[_Line]:
    while lines:
        yield lines.popleft()


def _by_line(lines: deque[_Line], size: Size | None) -> Iterator[tuple[int, str]]:
    if not _is_numbered(lines):
        yield from ((line.number, line.text) for line in _taken(lines))
        return
    # Columns such as the solution's length may follow, unless they could be tiles on every line.
    is_all_tiles = not size and all(
        _rows.is_whole_board(_numbers(line.words[1:])) for line in lines
    )
    for line in _taken(lines):
        words = line.words[1:]
        cells = prod(sides(size)) if size else isqrt(len(words)) ** 2
        has_extra_columns = not is_all_tiles and len(words) - cells <= _MOST_EXTRA_COLUMNS
        yield line.number, " ".join(words[:cells] if has_extra_columns else words)


def _by_block(lines: deque[_Line]) -> Iterator[tuple[int, str]]:
    for block in _blocks(lines):
        # Many courses write the side of a square board above it.
        if len(block) > 2 and block[0].words == [str(len(block) - 1)] and block[1].words[1:]:
            del block[0]
        count = max(1, sum(line.blanks for line in block))
        is_several = count > 1 and len(block) % count == 0 and _repeats(block, count)
        height = len(block) // count if is_several else len(block)
        for start in range(0, len(block), height):
            rows = block[start : start + height]
            # The lines that were dropped stay as empty ones, so that messages count them.
            later = ("\n" * (row.number - above.number) + row.text for above, row in pairwise(rows))
            yield rows[0].number, rows[0].text + "".join(later)


def _blocks(lines: deque[_Line]) -> Iterator[list[_Line]]:
    double_spaced = all(line.starts_block for line in lines)
    while lines:
        block = [lines.popleft()]
        while lines and (double_spaced or not lines[0].starts_block):
            block.append(lines.popleft())
        yield block


def _repeats(block: list[_Line], count: int) -> bool:
    """Whether the block is several boards with no gap between, and not one with two blanks."""
    return sum(line.words.count("1") for line in block) == count


def _is_numbered(lines: deque[_Line]) -> bool:
    """Whether the lines begin with a running number that cannot be their first tile."""
    firsts = (
        None if (word := line.words[0]) == "." else _rows.tile(word.rstrip(".")) for line in lines
    )
    start = next(firsts)
    return (
        len(lines) > 1
        and start is not None
        and all(first == number for number, first in enumerate(firsts, start + 1))
        and not any(_rows.is_whole_board(_numbers(line.words)) for line in lines)
    )
