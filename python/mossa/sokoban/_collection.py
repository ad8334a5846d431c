"""The levels of one file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

from mossa._errors import ParseError
from mossa._show import Drawn
from mossa.sokoban._level import BadLevel, Level

if TYPE_CHECKING:
    from mossa._picture import Picture


@dataclass(frozen=True, slots=True, repr=False)
class Collection(Drawn, Sequence[Level]):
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

    def svg(self) -> "Picture":
        """The first 24 levels that could be read."""
        from mossa._picture import gallery

        return gallery(self.valid)

    def _repr_svg_(self) -> str | None:
        return self.svg() if self.valid else None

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
