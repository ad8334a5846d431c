"""Results as rows of plain values, for pandas and for spreadsheets."""

import csv
import dataclasses
import io
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import TYPE_CHECKING, Any

from mossa._core.othello import Board as OthelloBoard
from mossa._core.tiles import Board as TilesBoard
from mossa._extras import require
from mossa._text import PathLike, printable, write_bytes

if TYPE_CHECKING:
    import pandas

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_pandas(results: Iterable[object]) -> "pandas.DataFrame":
    """A row for each result, board, level or game, or each part of a table, review or match.

    Boards become text that `parse` reads back. It needs the `pandas` extra.
    """
    require("pandas", "pandas")
    import pandas

    return pandas.DataFrame(_rows(results))


def to_csv(results: Iterable[object], path: PathLike) -> None:
    """Writes the rows of `to_pandas` for a spreadsheet, without needing pandas.

    Text that a spreadsheet would take for a formula gets an apostrophe in front.
    """
    rows = _rows(results)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_inert(row.get(name)) for name in columns] for row in rows)
    # Excel reads UTF-8 only after a byte order mark.
    write_bytes(path, text.getvalue().encode("utf-8-sig", "replace"))


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _rows(results: Any) -> list[dict[str, object]]:
    if isinstance(results, Mapping):
        results = results.values()
    return [_row(item) for item in (results if isinstance(results, Iterable) else [results])]


def _row(item: Any) -> dict[str, object]:
    """A class can choose its columns with `_columns`. Otherwise they are its public fields."""
    if isinstance(item, OthelloBoard):
        return {"board": item.obf()}
    if hasattr(item, "_columns"):
        columns = item._columns()
    elif dataclasses.is_dataclass(item):
        names = (field.name for field in dataclasses.fields(item))
        columns = {name: getattr(item, name) for name in names if not name.startswith("_")}
    else:
        raise TypeError(f"expected results, boards, levels or games, not {type(item).__name__}")
    row: dict[str, object] = {}
    for name, value in columns.items():
        if isinstance(value, OthelloBoard | TilesBoard) or dataclasses.is_dataclass(value):
            row |= _row(value)
        else:
            row[name] = value.value if isinstance(value, Enum) else value
    return row
