"""Showing boards and results, in whatever way suits a notebook, a terminal or a pipe."""

import os
import sys
from typing import TYPE_CHECKING, TextIO

from mossa._text import printable

if TYPE_CHECKING:
    from mossa._picture import Picture


class Drawn:
    """Something with a picture, which a notebook shows."""

    __slots__ = ()

    def svg(self) -> "Picture":
        raise NotImplementedError

    def _repr_svg_(self) -> str | None:
        return self.svg()


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def wants_colour(stream: TextIO | None = None) -> bool:
    stream = stream or sys.stdout
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return not refused and stream is not None and stream.isatty()


def paint(text: str, ink: int, ground: int) -> str:
    """Both colours, of the terminal's 256, are always set, so that its theme does not matter."""
    return f"\x1b[38;5;{ink};48;5;{ground}m{text}\x1b[0m"


def show(thing: object, file: TextIO | None = None) -> None:
    """Shows a board, level or result: as a picture in a notebook, and in colour in a terminal.

    In a pipe or a file, or if `NO_COLOR` is set, it prints plain text.
    """
    if file is None and in_notebook():
        sys.modules["IPython.display"].display(thing)
    elif hasattr(thing, "_coloured") and wants_colour(file):
        print(thing._coloured(), file=file, flush=True)
    else:
        print(printable(str(thing)), file=file, flush=True)
