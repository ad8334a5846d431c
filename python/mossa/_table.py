"""Measurements by name, which print as a table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar, Protocol, TypeVar

from mossa._text import printable


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Row = TypeVar("Row", bound=_Named)


class Table(Mapping[str, Row]):
    _COLUMNS: ClassVar[dict[str, str]]
    """Each heading, and the format of its cells. The first is of the names."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = {row.name: row for row in rows}

    def __getitem__(self, name: str) -> Row:
        return self._rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def _cells(self) -> list[list[str]]:
        forms = self._COLUMNS.values()
        body = [[printable(form.format(row)) for form in forms] for row in self.values()]
        return [list(self._COLUMNS), *body]

    def __repr__(self) -> str:
        rows = self._cells()
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        return "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
        )

    def _repr_html_(self) -> str:
        from html import escape

        rows = (
            "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
            for index, row in enumerate(self._cells())
            for tag in ["td" if index else "th"]
        )
        # The classes keep a notebook from reading dollar signs as mathematics.
        head = '<table class="tex2jax_ignore mathjax_ignore">'
        return head + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
