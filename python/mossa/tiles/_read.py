"""Files of boards: one to a line, in blocks of rows, or in the `tiles` column of a table."""

import csv
import os
import re
from collections.abc import Iterator
from math import isqrt, prod
from typing import NamedTuple

from mossa._errors import ParseError
from mossa._text import PathLike, decode, read_bytes
from mossa.tiles import _rows
from mossa.tiles._parse import parse_at, sides
from mossa.tiles._puzzle import Board, Goal, Size

_BOARD_COLUMNS = ("tiles", "board", "state")
_LABEL = re.compile(r"\s*[^\s:][^:]{0,80}:")
_WORD = re.compile(r"[^\W\d_]{2}")
_RULED = re.compile(r"[+|─-╿]")
_SMALLEST_BOARD = 4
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
    pieces = _table(lines, size) or _loose(list(_data_lines(lines)), size)
    boards = [parse_at(number, piece, own_size, goal) for number, piece, own_size in pieces]
    if not boards:
        raise ParseError("line 1: expected a board, found no tiles")
    return boards


_Piece = tuple[int, str, Size | None]


def _table(lines: list[str], size: Size | None) -> list[_Piece] | None:
    """The boards under a header that names their column, if there is one."""
    for start, line in enumerate(lines[:20]):
        for delimiter in "\t;,|" if len(line) < 10_000 else "":
            names = [name.strip().strip('"').lower() for name in line.lstrip("# ").split(delimiter)]
            if len(names) > 1 and any(name in names for name in _BOARD_COLUMNS):
                return list(_table_rows(lines, start + 1, delimiter, names, size))
    return None


def _table_rows(
    lines: list[str], start: int, delimiter: str, names: list[str], size: Size | None
) -> Iterator[_Piece]:
    column = next(names.index(name) for name in _BOARD_COLUMNS if name in names)
    reader = csv.reader(
        (line + "\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True
    )
    try:
        for fields in reader:
            number = start + reader.line_num
            if not _rows.tokens(" ".join(fields)):
                continue
            row = dict(zip(names, fields, strict=False))
            if column >= len(fields):
                raise ParseError(f"line {number}: the {names[column]!r} column is missing")
            # A board that was not quoted runs on over the delimiters that it holds.
            end = column + 1 + max(0, len(fields) - len(names))
            yield number, " ".join(fields[column:end]), size or _stated_size(row, number)
    except csv.Error as error:
        raise ParseError(f"line {start + reader.line_num}: {error}") from None


def _stated_size(row: dict[str, str], number: int) -> Size | None:
    if not (row.get("width") and row.get("height")):
        return None
    width, height = _rows.tile(row["width"].strip()) or 0, _rows.tile(row["height"].strip()) or 0
    if min(width, height) < 1:
        raise ParseError(f"line {number}: the width and height must be whole numbers above 0")
    return width, height


def _data_lines(lines: list[str]) -> Iterator[_Line]:
    """Drops comments, labels and titles. Text where no title belongs is kept, to be refused."""
    after_gap, seen_data, titled = True, False, False
    for number, text in enumerate(lines, 1):
        if (
            ":" in text
            and (label := _LABEL.match(text))
            and _count_tiles(text[label.end() :]) >= _SMALLEST_BOARD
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
            yield _Line(number, text, _count_blanks(words), after_gap)
            after_gap, seen_data = False, True


def _count_blanks(words: list[str]) -> int:
    return words.count("0") or sum(
        list(map(_rows.tile, row)).count(0) for row in _rows.split_digits([words])
    )


def _count_tiles(text: str) -> int:
    numbers = [_rows.tile(word) for row in _rows.split_digits([_rows.tokens(text)]) for word in row]
    return 0 if None in numbers else len(numbers)


def _is_title(text: str, words: list[str]) -> bool:
    if words[0].isdigit() and words[-1].isdigit():
        return False
    others = [word for word in words if _rows.tile(word) is None]
    is_header = len(others) == len(words) and all(word[0].isalpha() for word in words)
    is_prose = _WORD.search(text) and 2 * len(others) >= len(words)
    return bool(is_header or is_prose) and not text.lstrip().startswith(("array(", "np.array("))


def _loose(lines: list[_Line], size: Size | None) -> Iterator[_Piece]:
    # Every board has a blank, but only one row of each board has.
    if 2 * sum(line.blanks > 0 for line in lines) > len(lines):
        if not _is_numbered(lines):
            yield from ((line.number, line.text, size) for line in lines)
            return
        for line in lines:
            words = line.words[1:]
            cells = prod(sides(size)) if size else isqrt(len(words)) ** 2
            has_extra_columns = len(words) - cells <= _MOST_EXTRA_COLUMNS
            yield line.number, " ".join(words[:cells] if has_extra_columns else words), size
        return
    double_spaced = all(line.starts_block for line in lines)
    blocks: list[list[_Line]] = []
    for line in lines:
        if not blocks or (line.starts_block and not double_spaced):
            blocks.append([])
        blocks[-1].append(line)
    for block in blocks:
        count = max(1, sum(line.blanks for line in block))
        height = (
            len(block) // count
            if count > 1 and len(block) % count == 0 and _repeats(block, count)
            else len(block)
        )
        for start in range(0, len(block), height):
            rows = block[start : start + height]
            ends = [
                after.number - row.number
                for row, after in zip(rows, [*rows[1:], rows[-1]], strict=True)
            ]
            yield (
                rows[0].number,
                "".join(row.text + "\n" * end for row, end in zip(rows, ends, strict=True)),
                size,
            )


def _repeats(block: list[_Line], count: int) -> bool:
    """Whether the block is several boards with no gap between, and not one with two blanks."""
    return sum(line.words.count("1") for line in block) == count


def _is_numbered(lines: list[_Line]) -> bool:
    """Whether the lines begin with a running number that cannot be their first tile."""
    firsts = (
        None if (word := line.words[0]) == "." else _rows.tile(word.rstrip(".")) for line in lines
    )
    start = next(firsts)
    return (
        len(lines) > 1
        and start is not None
        and all(first == number for number, first in enumerate(firsts, start + 1))
        and not any(_is_whole_board(line.words) for line in lines)
    )


def _is_whole_board(words: list[str]) -> bool:
    return set(map(_rows.tile, words)) == set(range(len(words)))
