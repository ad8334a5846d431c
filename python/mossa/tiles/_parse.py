"""The text of one board, as rows of numbers."""

import re
from math import isqrt

from mossa._errors import ParseError

Rows = list[list[int]]

_BLANKS = frozenset("_.xX")
_TOKEN = re.compile(r"""[^\s,;|/\[\](){}"'│║]+""")
_RULE = re.compile(r"[\s+\-=|:─-╿]*|\s*```\w*\s*")
# A spreadsheet's error in the first cell must not make a comment of the whole board.
_COMMENT = re.compile(r"#(?!(?:DIV/0|VALUE|REF|NUM|NULL)!|N/A|NAME\?).*")
_GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
# Most boards are one line like this, and need none of the care that others do.
_PLAIN = re.compile(r"(?:[0-9]{1,5}[ ,\t]+){5,}[0-9]{1,5}")
_ROW_BREAK = re.compile(r"[;/|]")
_ARRAY_CALL = re.compile(r"^\s*(?:\w+\.)?array(?=\()|,\s*dtype=\w+")
# Spreadsheets and numpy.savetxt write whole numbers with decimals.
_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(?:\.[0-9]{1,30})?(?:[eE]\+?0?[0-9])?")


def tokens(line: str) -> list[str]:
    """The words of a line, less its comment. A ruled line has none."""
    line = _COMMENT.sub("", line)
    return [] if _RULE.fullmatch(line) else _TOKEN.findall(line)


def tile(token: str) -> int | None:
    if token in _BLANKS or not token.strip("_"):
        return 0
    if _NUMBER.fullmatch(token) and (number := float(token)).is_integer():
        return int(number)
    return None


def tiles(words: list[str]) -> list[int]:
    joined = "".join(words)
    if (
        joined.isascii()
        and joined.isdigit()
        and len(joined) <= 5 * len(words)
        and max(map(len, words)) <= 15
    ):
        return list(map(int, words))
    numbers = []
    for word in words:
        if (number := tile(word)) is None:
            raise ParseError(
                f"{word[:20]!r} is not a tile; expected a whole number, or one of 0 _ . x for the "
                "blank"
            )
        numbers.append(number)
    return numbers


def split_digits(rows: list[list[str]]) -> list[list[str]]:
    """Takes "724 5_6 831" or "724506831" apart: boards of up to ten cells need no separators."""
    words = [word for row in rows for word in row]
    if (
        not words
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
    if _PLAIN.fullmatch(text):
        return [list(map(int, text.replace(",", " ").split()))]
    text = _ARRAY_CALL.sub("", text.removeprefix("\ufeff"))
    lines = [
        (number, line) for number, line in enumerate(text.splitlines(), first_line) if tokens(line)
    ]
    if not lines:
        raise ParseError(f"line {first_line}: expected a board, found no tiles")
    groups = [group for group in _GROUP.findall(text) if tokens(group)]
    if len(groups) > 1 and sum(len(tokens(group)) for group in groups) == sum(
        len(tokens(line)) for _, line in lines
    ):
        pieces = [(lines[0][0], group) for group in groups] if len(groups) != len(lines) else lines
    elif len(lines) == 1:
        number, line = lines[0]
        pieces = [
            (number, piece) for piece in _ROW_BREAK.split(_COMMENT.sub("", line)) if tokens(piece)
        ]
    else:
        pieces = lines
    words = split_digits([tokens(piece) for _, piece in pieces])
    numbers = (
        [number for number, _ in pieces]
        if len(words) == len(pieces)
        else [lines[0][0]] * len(words)
    )
    rows = []
    for number, row in zip(numbers, words, strict=True):
        try:
            rows.append(tiles(row))
        except ParseError as error:
            raise ParseError(f"line {number}: {error}") from None
    flat = [number for row in rows for number in row]
    ragged = next((index for index, row in enumerate(rows) if len(row) != len(rows[0])), None)
    # A list that was wrapped or written downwards has no rows.
    is_list = len(rows[0]) == 1 if ragged is None else len(groups) == 1 and len(lines) > 1
    if is_list and (is_square(len(flat)) or (ragged is None and len(lines) == 1)):
        return [flat]
    if ragged is not None:
        raise ParseError(f"line {numbers[ragged]}: {ragged_row(rows, ragged)}")
    return rows


def ragged_row(rows: Rows, index: int) -> str:
    found, first = len(rows[index]), len(rows[0])
    return f"the rows are ragged: row {index + 1} has {found} tiles, and row 1 has {first}"


def is_square(count: int) -> bool:
    return count >= 4 and isqrt(count) ** 2 == count
