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


def record(**classes: type) -> Callable[[_Class], _Class]:
    """Marks a frozen dataclass with slots as one that Rust makes, and that pickles through it.

    The garbage collector is spared its instances, so no field may lead back to one. Where a
    subclass could, `classes` names the field and its class.
    """

    def mark(cls: _Class) -> _Class:
        maker = _makers[cls] = Maker(cls, classes)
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
