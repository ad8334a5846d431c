"""What the results of all games have in common."""

import copyreg
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from mossa._core import Maker

_Class = TypeVar("_Class", bound=type)
_makers: dict[type, Maker] = {}


class Status(Enum):
    """How a search ended."""

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    """Proved to have no solution."""
    LIMIT = "limit"
    """Stopped early; the result holds the best bound or solution so far."""

    def __repr__(self) -> str:
        return f"Status.{self.name}"


def record(*leaves: type) -> Callable[[_Class], _Class]:
    """Marks a frozen dataclass with slots as one that Rust makes, and that pickles through it.

    `leaves` are the classes of its fields that can never refer back to it, which spares the garbage
    collector from following it.
    """

    def mark(cls: _Class) -> _Class:
        maker = _makers[cls] = Maker(cls, [Status, *leaves])
        copyreg.pickle(cls, maker.reduce)
        return cls

    return mark


def maker_of(cls: type) -> Maker:
    """Pickles name this function."""
    return _makers[cls]


@record()
@dataclass(frozen=True, slots=True)
class Stats:
    """The work that a search did."""

    generated: int
    """Nodes made and evaluated."""
    expanded: int
    """Nodes whose children were generated."""
    seconds: float
