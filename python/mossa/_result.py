"""What the results of all games have in common."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, ClassVar


class Status(Enum):
    """How a search ended."""

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    """Proved to have no solution."""
    LIMIT = "limit"
    """Stopped early; the result holds the best bound or solution so far."""

    def __repr__(self) -> str:
        return f"Status.{self.name}"


class Record:
    """A dataclass that pickles as a call of its class, which is quicker than the default."""

    __slots__ = ()
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple([getattr(self, name) for name in self.__dataclass_fields__])


@dataclass(frozen=True, slots=True)
class Stats(Record):
    """The work that a search did."""

    generated: int
    """Nodes made and evaluated."""
    expanded: int
    """Nodes whose children were generated."""
    seconds: float
