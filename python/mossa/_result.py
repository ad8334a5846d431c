"""What the results of all games have in common."""

from dataclasses import dataclass
from enum import Enum


class Status(Enum):
    """How a search ended."""

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    """Proved to have no solution."""
    LIMIT = "limit"
    """Stopped early; the result holds the best bound or solution so far."""

    def __repr__(self) -> str:
        return f"Status.{self.name}"


@dataclass(frozen=True, slots=True)
class Stats:
    """The work that a search did."""

    generated: int
    """Nodes made and evaluated."""
    expanded: int
    """Nodes whose children were generated."""
    seconds: float
