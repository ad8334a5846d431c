"""Heuristics as values, and the algebra that composes them."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import MossaError
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._show import Drawn
from mossa.tiles._arrays import as_rows
from mossa.tiles._puzzle import Board, Puzzle, board_for, check_same, checked_puzzle

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from mossa._picture import Picture


class NotAdditiveError(MossaError, ValueError):
    """A sum of heuristics that could overestimate."""


@dataclass(frozen=True, repr=False)
class Heuristic(Drawn, ABC):
    """An estimate of the moves left. Compose them with `+`, `maximum` and `reflected`."""

    puzzle: Puzzle

    def __post_init__(self) -> None:
        checked_puzzle(self.puzzle)

    @property
    def admissible(self) -> bool:
        """Whether it is known never to overestimate."""
        return True

    @property
    def consistent(self) -> bool:
        """Whether it is known to be admissible and to change by at most one with each move."""
        return True

    @property
    @abstractmethod
    def _charged(self) -> frozenset[int]:
        """The tiles whose moves it may count."""

    @abstractmethod
    def _mirrored(self, tiles: dict[int, int]) -> "Heuristic":
        """The same heuristic for the tiles that the mirror puts in its tiles' places."""

    def __add__(self, other: "Heuristic") -> "Heuristic":
        if not isinstance(other, Heuristic):
            return NotImplemented
        check_same(self.puzzle, other.puzzle, "the second heuristic")
        for part in (self, other):
            if not part.admissible:
                raise NotAdditiveError(
                    f"{part!r} is not known to be admissible, so no sum with it is"
                )
        if twice := sorted(self._charged & other._charged):
            whole = [part for part in (self, other) if len(part._charged) == self.puzzle.cells - 1]
            why = f" ({whole[0]!r} counts the moves of every tile)" if whole else ""
            raise NotAdditiveError(
                f"the sum could overestimate: the moves of tile{'s' * (len(twice) > 1)} "
                f"{', '.join(map(str, twice))} are counted twice{why}; use maximum() instead"
            )
        return _Sum.of((self, other))

    def __radd__(self, zero: int) -> "Heuristic":
        # The built-in sum() starts from 0.
        return self if zero == 0 else NotImplemented

    def reflected(self) -> "Heuristic":
        """This heuristic on the board's mirror image. Its tables serve both."""
        _mirror_of_tiles(self.puzzle)
        return self.original if isinstance(self, _Reflected) else _Reflected(self.puzzle, self)

    @overload
    def __call__(self, boards: Board | Sequence[int], /) -> int: ...

    @overload
    def __call__(
        self,
        boards: "NDArray[Any] | Sequence[Board] | Sequence[Sequence[int]]",
        /,
        *,
        limit: Limit | None = None,
        threads: int | None = None,
        progress: ProgressOption = None,
    ) -> "NDArray[np.int32]": ...

    def __call__(
        self,
        boards: Any,
        /,
        *,
        limit: Limit | None = None,
        threads: int | None = None,
        progress: ProgressOption = None,
    ) -> "int | NDArray[np.int32]":
        """The estimate for one board, or an array of them for an array or list of N boards."""
        # A search in Python asks for one board at a time, and a `Call` would cost more than that.
        is_plain = limit is None and threads is None and progress is None
        if is_plain and isinstance(boards, Board) and (plan := self._ready_plan()):
            return plan.value(board_for(self.puzzle, boards))
        with Call(limit, threads, progress) as call:
            plan = self._plan(call)
            if isinstance(boards, Board):
                return plan.value(board_for(self.puzzle, boards))
            if _is_one_board(boards, self.puzzle):
                return plan.value(Board(self.puzzle, boards))
            import numpy as np

            rows = as_rows(self.puzzle, boards)
            values = np.empty(len(rows) // self.puzzle.cells, np.int32)
            call.threads = 1 if self._calls_python else call.threads
            plan.evaluate(rows, values, call)
            return values

    def svg(self, board: Board | None = None) -> "Picture":
        """The tiles that each part looks at: on the goal, or on `board` with the part's value."""
        from mossa.tiles._picture import heuristic_picture

        return heuristic_picture(self, board)

    def __getstate__(self) -> dict[str, object]:
        # The recipe only: tables and compiled plans are made again where they are needed.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _compiled(self) -> dict[object, Any]:
        """The plan, under the key None, and what has been made from it."""
        return {}

    @cached_property
    def _leaves(self) -> "tuple[Leaf, ...]":
        """The different leaves, once mirrors are applied."""
        return tuple(dict.fromkeys(node for node in _walk(self) if isinstance(node, Leaf)))

    @cached_property
    def _calls_python(self) -> bool:
        return any(leaf._is_python for leaf in self._leaves)

    def _ready_plan(self) -> core.Plan | None:
        plan: core.Plan | None = self._compiled.get(None)
        return plan if plan is not None and plan.is_intact() else None

    def _plan(self, call: Call) -> core.Plan:
        if (plan := self._ready_plan()) is None:
            self._compiled.clear()
            plan = self._compiled[None] = _compile(self, call)
        return plan


class Leaf(Heuristic):
    """A heuristic that is one term of a plan."""

    _is_python = False

    @abstractmethod
    def _term(self, call: Call) -> core.Term: ...


@dataclass(frozen=True, repr=False)
class _Combination(Heuristic):
    parts: tuple[Heuristic, ...]

    @classmethod
    def of(cls, parts: Sequence[Heuristic]) -> Heuristic:
        flat = [
            inner for part in parts for inner in (part.parts if isinstance(part, cls) else [part])
        ]
        return cls(parts[0].puzzle, tuple(flat)) if len(flat) > 1 else flat[0]

    @cached_property
    def admissible(self) -> bool:
        return all(part.admissible for part in self.parts)

    @cached_property
    def consistent(self) -> bool:
        # In a sum, a move changes only the part that charges its tile.
        return all(part.consistent for part in self.parts)

    @cached_property
    def _charged(self) -> frozenset[int]:
        return frozenset().union(*(part._charged for part in self.parts))

    def _mirrored(self, tiles: dict[int, int]) -> Heuristic:
        return type(self)(self.puzzle, tuple(part._mirrored(tiles) for part in self.parts))


class _Sum(_Combination):
    def __repr__(self) -> str:
        return " + ".join(map(repr, self.parts))


class _Maximum(_Combination):
    def __repr__(self) -> str:
        return f"maximum({', '.join(map(repr, self.parts))})"


@dataclass(frozen=True, repr=False)
class _Reflected(Heuristic):
    original: Heuristic

    @cached_property
    def image(self) -> Heuristic:
        return self.original._mirrored(_mirror_of_tiles(self.puzzle))

    @property
    def admissible(self) -> bool:
        return self.original.admissible

    @property
    def consistent(self) -> bool:
        return self.original.consistent

    @property
    def _charged(self) -> frozenset[int]:
        return self.image._charged

    def _mirrored(self, tiles: dict[int, int]) -> Heuristic:
        return self.original

    def __repr__(self) -> str:
        text = repr(self.original)
        return f"({text}).reflected()" if isinstance(self.original, _Sum) else f"{text}.reflected()"


def maximum(*heuristics: Heuristic | Iterable[Heuristic]) -> Heuristic:
    """The greatest of several estimates. It is admissible if they all are."""
    parts = [
        part for item in heuristics for part in (item if isinstance(item, Iterable) else [item])
    ]
    if not parts:
        raise ValueError("maximum() needs at least one heuristic")
    for part in parts:
        if not isinstance(part, Heuristic):
            raise TypeError(f"maximum() takes heuristics, not {part!r}; custom() wraps a function")
        check_same(parts[0].puzzle, part.puzzle, "one of the heuristics")
    return _Maximum.of(parts)


def checked_tiles(puzzle: Puzzle, tiles: Iterable[int] | None) -> tuple[int, ...]:
    """Some of a puzzle's tiles in order, or all of them for None."""
    checked_puzzle(puzzle)
    if tiles is None:
        return tuple(range(1, puzzle.cells))
    seen: set[int] = set()
    for tile in map(operator.index, tiles):
        if tile == 0:
            raise ValueError("a pattern cannot hold the blank, 0; zero_aware=True tracks it")
        if not 0 < tile < puzzle.cells:
            raise ValueError(
                f"tile {tile} is not in this puzzle, whose tiles are 1 to {puzzle.cells - 1}"
            )
        if tile in seen:
            raise ValueError(f"tile {tile} is repeated in the pattern")
        seen.add(tile)
    if not seen:
        raise ValueError("a pattern needs at least one tile")
    return tuple(sorted(seen))


def homes_of(puzzle: Puzzle, tiles: Iterable[int]) -> list[int]:
    wanted = set(tiles)
    return [cell for cell, tile in enumerate(puzzle.goal) if tile in wanted]


def _mirror_of_tiles(puzzle: Puzzle) -> dict[int, int]:
    cells = puzzle._core.mirror()
    if cells is None:
        raise ValueError(
            f"{puzzle!r} cannot be reflected: no mirror keeps the goal's blank in its place"
        )
    return {tile: puzzle.goal[cell] for tile, cell in zip(puzzle.goal, cells, strict=True)}


def _is_one_board(boards: Any, puzzle: Puzzle) -> bool:
    if hasattr(boards, "shape"):
        return bool(
            boards.shape == (puzzle.cells,)
            or (puzzle.height > 1 and boards.shape == (puzzle.height, puzzle.width))
        )
    first = next(iter(boards), None) if isinstance(boards, Sequence) else None
    return isinstance(boards, str) or hasattr(first, "__index__")


def _resolved(node: Heuristic) -> Heuristic:
    return _resolved(node.image) if isinstance(node, _Reflected) else node


def parts_of(node: Heuristic, *, added: bool) -> list[Heuristic]:
    """The terms of a sum, or else the choices of a maximum. Anything else is its own only part."""
    node, kind = _resolved(node), _Sum if added else _Maximum
    if not isinstance(node, kind):
        return [node]
    return [inner for part in node.parts for inner in parts_of(part, added=added)]


def _walk(node: Heuristic) -> Iterator[Heuristic]:
    """Leaves and combinations, each after its parts."""
    node = _resolved(node)
    for part in node.parts if isinstance(node, _Combination) else ():
        yield from _walk(part)
    yield node


def _compile(root: Heuristic, call: Call) -> core.Plan:
    combinations = list(
        dict.fromkeys(node for node in _walk(root) if isinstance(node, _Combination))
    )
    slots = {node: slot for slot, node in enumerate((*root._leaves, *combinations))}
    steps = [
        (isinstance(node, _Sum), list(dict.fromkeys(slots[_resolved(part)] for part in node.parts)))
        for node in combinations
    ]
    return core.Plan(root.puzzle._core, [leaf._term(call) for leaf in root._leaves], steps)
