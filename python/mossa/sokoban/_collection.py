"""The levels of one file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from mossa._errors import ParseError
from mossa.sokoban._level import BadLevel, Level


@dataclass(frozen=True, slots=True, repr=False)
class Collection(Sequence[Level]):
    """A sequence of levels. One that cannot be read keeps its place, as a `BadLevel`."""

    levels: tuple[Level, ...]
    title: str = ""
    author: str = ""
    comment: str = ""

    @property
    def valid(self) -> tuple[Level, ...]:
        """The levels that could be read. Each knows its `number`."""
        return tuple(level for level in self.levels if not isinstance(level, BadLevel))

    @property
    def errors(self) -> tuple[ParseError, ...]:
        return tuple(level.error for level in self.levels if isinstance(level, BadLevel))

    @overload
    def __getitem__(self, index: int) -> Level: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Level, ...]: ...
    def __getitem__(self, index: int | slice) -> Level | tuple[Level, ...]:
        return self.levels[index]

    def __iter__(self) -> Iterator[Level]:
        return iter(self.levels)

    def __len__(self) -> int:
        return len(self.levels)

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        bad = f", {len(self.errors)} bad" if self.errors else ""
        return f"<Collection{title} of {len(self)} level{'s' * (len(self) != 1)}{bad}>"
