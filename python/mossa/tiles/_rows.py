"""The numbers of one board, from text or from any sequence."""

import re
from collections.abc import Iterable
from math import isqrt
from typing import Any

from mossa._core.tiles import Board
from mossa._errors import ParseError

Rows = list[list[int]]

_COMMON_TILES = {str(number): number for number in range(256)} | dict.fromkeys("_.xX", 0)
_TOKEN = re.compile(r"""[^\s,;|/\[\](){}"'│║]+""")
_RULE = re.compile(r"[\s+\-=|:─-╿]*|\s*```\w*\s*")
# A spreadsheet's error in the first cell must not make a comment of the whole board.
_COMMENT = re.compile(r"#(?!(?:DIV/0|VALUE|REF|NUM|NULL)!|N/A|NAME\?).*")
_GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
# Most lines are like this, and need none of the care that others do.
_SIMPLE = re.compile(r"[0-9 ,\t._]*")
# Ten cells, in rows of two that have no separators.
_MOST_JOINED_WORDS = 5
_ROW_BREAK = re.compile(r"[;/|]")
_ARRAY_CALL = re.compile(r"^\s*(?:\w+\.)?array(?=\()|,\s*dtype=\w+")
# Spreadsheets and numpy.savetxt write whole numbers with decimals.
_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(?:\.[0-9]{1,30})?(?:[eE]\+?0?[0-9])?")


def tokens(line: str) -> list[str]:
    """The words of a line, less its comment. A ruled line has none."""
    if _SIMPLE.fullmatch(line):
        return line.replace(",", " ").split()
    line = _COMMENT.sub("", line)
    return [] if _RULE.fullmatch(line) else _TOKEN.findall(line)


def tile(token: str) -> int | None:
    if token in _COMMON_TILES:
        return _COMMON_TILES[token]
    if not token.strip("_"):
        return 0
    if _NUMBER.fullmatch(token) and (number := float(token)).is_integer():
        return int(number)
    return None


def is_whole_board(numbers: list[int | None]) -> bool:
    return set(numbers) == set(range(len(numbers)))


def _tiles_on_line(line: int, words: list[str]) -> list[int]:
    try:
        return list(map(_COMMON_TILES.__getitem__, words))
    except KeyError:
        numbers = [number for number in map(tile, words) if number is not None]
    if len(numbers) < len(words):
        word = next(word for word in words if tile(word) is None)
        raise ParseError(
            f"line {line}: {word[:20]!r} is not a tile; expected a whole number, or one of "
            "0 _ . x for the blank"
        )
    return numbers


def split_digits(rows: list[list[str]]) -> list[list[str]]:
    """Takes "724 5_6 831" or "724506831" apart: boards of up to ten cells need no separators."""
    words = [word for row in rows for word in row]
    if (
        not 0 < len(words) <= _MOST_JOINED_WORDS
        or not 2 <= len(words[0]) <= 10
        or any(len(word) != len(words[0]) for word in words)
    ):
        return rows
    symbols = [tile(symbol) for word in words for symbol in word]
    if 4 <= len(symbols) <= 10 and None not in symbols and symbols.count(0) == 1:
        return [list(word) for word in words]
    return rows


def rows_of(text: str, first_line: int = 1) -> Rows:
    """One row means that the text does not show the board's shape."""
    plain = text.replace(",", " ").split() if _SIMPLE.fullmatch(text) else []
    if len(plain) > _MOST_JOINED_WORDS:
        return [_tiles_on_line(first_line, plain)]
    text = text.removeprefix("\ufeff")
    if "array" in text or "dtype" in text:
        text = _ARRAY_CALL.sub("", text)
    if "#" in text:
        text = "\n".join(_COMMENT.sub("", line) for line in text.splitlines())
    lines = [
        (number, words)
        for number, line in enumerate(text.splitlines(), first_line)
        if (words := tokens(line))
    ]
    if not lines:
        raise ParseError(f"line {first_line}: expected a board, found no tiles")
    groups = list(filter(None, map(tokens, _GROUP.findall(text))))
    if len(groups) > 1 and sum(map(len, groups)) == sum(len(words) for _, words in lines):
        pieces = [(lines[0][0], group) for group in groups] if len(groups) != len(lines) else lines
    elif len(lines) == 1:
        number = lines[0][0]
        line = text.splitlines()[number - first_line]
        pieces = [
            (number, words) for words in map(tokens, _ROW_BREAK.split(line)) if words
        ] or lines
    else:
        pieces = lines
    split = split_digits([words for _, words in pieces])
    numbers = [n for n, _ in pieces] if len(split) == len(pieces) else [lines[0][0]] * len(split)
    rows = list(map(_tiles_on_line, numbers, split))
    flat = [number for row in rows for number in row]
    ragged = next((index for index, row in enumerate(rows) if len(row) != len(rows[0])), None)
    # A list that was wrapped or written downwards has no rows.
    is_list = len(rows[0]) == 1 if ragged is None else len(groups) == 1 and len(lines) > 1
    if is_list and (_is_square(len(flat)) or (ragged is None and len(lines) == 1)):
        return [flat]
    if ragged is not None:
        raise ParseError(f"line {numbers[ragged]}: {_ragged_row(rows, ragged)}")
    return rows


def _ragged_row(rows: Rows, index: int) -> str:
    found, first = len(rows[index]), len(rows[0])
    return f"the rows are ragged: row {index + 1} has {found} tiles, and row 1 has {first}"


def _is_square(count: int) -> bool:
    return count >= 4 and isqrt(count) ** 2 == count


def flatten(tiles: Any, width: int, height: int) -> tuple[int, ...]:
    """Checks the shape and that the tiles are numbers, but not that they make a board."""
    if isinstance(tiles, Board):
        tiles = tiles.rows
    elif isinstance(tiles, str):
        tiles = rows_of(tiles)
    items = list(tiles.tolist() if hasattr(tiles, "tolist") else tiles)
    if items and hasattr(items[0], "__iter__") and not isinstance(items[0], str):
        rows = [list(row) if isinstance(row, Iterable) else [row] for row in items]
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ParseError(_ragged_row(rows, index))
        if len(rows) > 1 and len(rows[0]) > 1 and (len(rows[0]), len(rows)) != (width, height):
            raise ParseError(
                f"expected {height} rows of {width} tiles, found {len(rows)} of {len(rows[0])}"
            )
        items = [item for row in rows for item in row]
    is_plain = set(map(type, items)) == {int} and 0 <= min(items) <= max(items) < 2**63
    return tuple(items if is_plain else map(_tile_of_item, items))


def _tile_of_item(item: Any) -> int:
    number = tile(str(item).strip())
    if number is None:
        raise ParseError(f"{str(item)[:20]!r} is not a tile; expected a small whole number")
    return number
