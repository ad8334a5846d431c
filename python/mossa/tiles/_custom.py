"""A user's function as a heuristic."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from mossa._call import Call
from mossa._core import tiles as core
from mossa._limit import whole_number
from mossa.tiles._heuristic import Heuristic, Leaf, checked_tiles
from mossa.tiles._puzzle import Board, Puzzle

_DEFAULT_BATCH = 1024
_GREATEST = 2**30


def custom(
    puzzle: Puzzle,
    function: Callable[[Any], Any],
    admissible: bool = False,
    *,
    consistent: bool = False,
    batch: bool | int = False,
    tiles: Iterable[int] | None = None,
) -> Heuristic:
    """A heuristic that calls `function` with a `Board` and takes its answer, rounded down.

    With `batch`, the function gets an array of shape (N, cells) and returns N numbers; `batch` may
    be the N to aim for. `admissible` and `consistent` are your promises, which `mossa.testing` can
    check. `tiles` promises that it depends on, and counts the moves of, those tiles alone, so that
    it can be added to others.
    """
    if not callable(function):
        raise TypeError(f"expected a function, not {function!r}")
    size = _DEFAULT_BATCH if batch is True else min(whole_number("batch", batch or 0), 2**24)
    promises = (bool(admissible or consistent), bool(consistent))
    return _Custom(puzzle, _Function(function), promises, size, checked_tiles(puzzle, tiles))


@dataclass(frozen=True, eq=False)
class _Function:
    """Compares by identity, since a model need not be hashable."""

    call: Callable[[Any], Any]


@dataclass(frozen=True, repr=False)
class _Custom(Leaf):
    function: _Function
    promises: tuple[bool, bool]
    batch: int
    tiles: tuple[int, ...]
    mirrored: bool = False

    _is_python = True

    def __repr__(self) -> str:
        name = getattr(self.function.call, "__name__", type(self.function.call).__name__)
        some_tiles = len(self.tiles) < self.puzzle.cells - 1 and list(self.tiles)
        options = {
            "admissible": self.admissible,
            "consistent": self.consistent,
            "batch": self.batch,
            "tiles": some_tiles,
        }
        shown = "".join(f", {option}={value}" for option, value in options.items() if value)
        return f"custom({self.puzzle!r}, {name}{shown})"

    @property
    def admissible(self) -> bool:
        return self.promises[0]

    @property
    def consistent(self) -> bool:
        return self.promises[1]

    @property
    def _charged(self) -> frozenset[int]:
        return frozenset(self.tiles)

    def _mirrored(self, tiles: dict[int, int]) -> Heuristic:
        return replace(
            self,
            tiles=tuple(sorted(tiles[tile] for tile in self.tiles)),
            mirrored=not self.mirrored,
        )

    def _term(self, call: Call) -> core.Term:
        puzzle, function = self.puzzle, self.function.call

        def one_by_one(board: Board) -> int:
            return _whole(function(board))

        def together(data: bytes) -> list[int]:
            import numpy as np

            tiles = np.frombuffer(data, np.uint16).astype(np.min_scalar_type(puzzle.cells - 1))
            boards = tiles.reshape(-1, puzzle.cells)
            values = np.asarray(function(boards), dtype=float)
            if values.shape not in ((len(boards),), (len(boards), 1)):
                raise ValueError(
                    f"the heuristic returned shape {values.shape} for {len(boards)} boards"
                )
            _whole(values.min())
            return list(values.ravel().clip(0, _GREATEST).astype(int).tolist())

        estimate = together if self.batch else one_by_one
        return core.Term.custom(puzzle, estimate, self.batch or None, self.mirrored)


def _whole(value: Any) -> int:
    if type(value) is int and 0 <= value <= _GREATEST:
        return value
    if not hasattr(value, "__float__"):
        raise TypeError(f"the heuristic returned {value!r}, which is not a number")
    if value != value:
        raise ValueError("the heuristic returned NaN")
    return int(min(max(value, 0), _GREATEST))
