"""What the results of all games have in common."""

from collections.abc import Callable
from dataclasses import dataclass, fields, make_dataclass
from enum import Enum
from typing import Any, ClassVar, ParamSpec, TypeVar

_Fields = ParamSpec("_Fields")
_Made = TypeVar("_Made")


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


def maker(record: Callable[_Fields, _Made]) -> Callable[_Fields, _Made]:
    """A quicker way to call a frozen dataclass with slots, whose own costs more than an easy
    search. It fills an unfrozen twin, and then gives that the real class."""
    real: Any = record

    def freeze(self: object) -> None:
        self.__class__ = real

    return make_dataclass(
        real.__name__,
        [field.name for field in fields(real)],
        bases=real.__bases__,
        namespace={"__post_init__": freeze},
        repr=False,
        eq=False,
        slots=True,
    )


@dataclass(frozen=True, slots=True)
class Stats(Record):
    """The work that a search did."""

    generated: int
    """Nodes made and evaluated."""
    expanded: int
    """Nodes whose children were generated."""
    seconds: float


new_stats = maker(Stats)
