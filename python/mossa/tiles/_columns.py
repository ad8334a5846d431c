"""Tables of boards, whose header says which columns hold the tiles."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from mossa._errors import ParseError
from mossa.tiles import _rows
from mossa.tiles._parse import DEFAULT_GOAL, SMALLEST_BOARD, parse_at
from mossa.tiles._puzzle import Board, Goal, Size

_BOARD_COLUMNS = ("tiles", "board", "state")
_CELL_COLUMN = re.compile(r"([^\W\d][^\d]*)([0-9]{1,5})")
_MOST_TITLE_LINES = 20
_LONGEST_HEADER = 10_000
_SAMPLED_ROWS = 20

_Record = tuple[int, list[str]]
"""The line that a row starts on, and its fields."""


def columns_of(board: Board) -> dict[str, object]:
    """What `to_csv` writes of a board."""
    columns: dict[str, object] = {"board": " / ".join(" ".join(map(str, r)) for r in board.rows)}
    if (name := board.puzzle._goal_name) != DEFAULT_GOAL:
        columns["goal"] = name or " ".join(map(str, board.puzzle.goal))
    return columns


def boards_in_table(lines: list[str], size: Size | None, goal: Goal) -> list[Board]:
    """No boards, if there is no such header."""
    for start, line in enumerate(lines[:_MOST_TITLE_LINES]):
        for delimiter in "\t;,|" if len(line) < _LONGEST_HEADER else "":
            names = [name.strip().strip('"').lower() for name in line.lstrip("# ").split(delimiter)]
            if len(names) > 1 and (columns := _tile_columns(names)):
                records = partial(_records, lines, start, delimiter)
                if len(columns) < len(names) or _are_cells(columns, records()):
                    return [_board(*record, names, columns, size, goal) for record in records()]
    return []


def _tile_columns(names: list[str]) -> list[int]:
    """The column of the whole board, or one for each cell in the order of their numbers."""
    if whole := [names.index(name) for name in _BOARD_COLUMNS if name in names]:
        return whole[:1]
    # This is how pandas writes an array.
    if names[1:] == list(map(str, range(len(names) - 1))) and not names[0]:
        names = [name and f"cell {name}" for name in names]
    families = defaultdict(list)
    for column, name in enumerate(names):
        if match := _CELL_COLUMN.fullmatch(name):
            families[match[1]].append((int(match[2]), column))
    large = [family for family in families.values() if len(family) >= SMALLEST_BOARD]
    if len(large) != 1:
        return []
    numbers, columns = zip(*sorted(large[0]), strict=True)
    return list(columns) if numbers == tuple(range(numbers[0], numbers[0] + len(numbers))) else []


def _are_cells(columns: list[int], records: Iterator[_Record]) -> bool:
    """If all columns are numbered, they may be those of a board in rows, or start with a count."""
    sample = [fields for _, fields in islice(records, _SAMPLED_ROWS)]
    whole = sum(
        _rows.is_whole_board([_rows.tile(fields[column].strip()) for column in columns])
        for fields in sample
        if len(fields) > max(columns)
    )
    return 2 * whole > len(sample)


def _records(lines: list[str], header: int, delimiter: str) -> Iterator[_Record]:
    """The rows below the header, which files that were joined repeat."""
    rest = islice(enumerate(lines, 1), header + 1, None)
    for number, line in rest:
        # The csv module limits a field's length, which can be raised only for the whole process.
        if '"' not in line:
            fields = line.split(delimiter)
        else:
            texts = (text + "\n" for _, text in chain([(number, line)], rest))
            try:
                fields = next(csv.reader(texts, delimiter=delimiter, skipinitialspace=True))
            except csv.Error as error:
                raise ParseError(f"line {number}: {error}") from None
        if line.lstrip("\ufeff") != lines[header] and _rows.tokens(" ".join(fields)):
            yield number, fields


def _board(
    line: int,
    fields: list[str],
    names: list[str],
    columns: list[int],
    size: Size | None,
    goal: Goal,
) -> Board:
    if max(columns) >= len(fields):
        raise ParseError(f"line {line}: the {names[max(columns)]!r} column is missing")
    # A board that was not quoted runs on over the delimiters that it holds.
    run_on = slice(max(columns), max(columns) + 1 + max(0, len(fields) - len(names)))
    fields[run_on] = [" ".join(fields[run_on])]
    row = dict(zip(names, fields, strict=False))
    if isinstance(goal, str) and goal == DEFAULT_GOAL:
        goal = row.get("goal", "").strip() or goal
    text = " ".join([fields[column] for column in columns])
    try:
        return parse_at(line, text, size or _stated_size(row, line), goal)
    except ParseError:
        raise
    except ValueError as error:
        raise ParseError(f"line {line}: {error}") from None


def _stated_size(row: dict[str, str], line: int) -> Size | None:
    if not (row.get("width") and row.get("height")):
        return None
    width, height = _rows.tile(row["width"].strip()) or 0, _rows.tile(row["height"].strip()) or 0
    if min(width, height) < 1:
        raise ParseError(f"line {line}: the width and height must be whole numbers above 0")
    return width, height
