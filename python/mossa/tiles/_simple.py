"""The classic heuristics that need no pattern."""

from collections.abc import Iterable
from dataclasses import dataclass

from mossa import cache
from mossa._call import Call
from mossa._core import tiles as core
from mossa.tiles._heuristic import Heuristic, Leaf, checked_tiles, homes_of
from mossa.tiles._puzzle import Puzzle


@dataclass(frozen=True, repr=False, init=False)
class _TileCosts(Leaf):
    tiles: tuple[int, ...]

    def __init__(self, puzzle: Puzzle, tiles: Iterable[int] | None = None) -> None:
        super().__init__(puzzle)
        object.__setattr__(self, "tiles", checked_tiles(puzzle, tiles))

    def __repr__(self) -> str:
        tiles = "" if len(self.tiles) == self.puzzle.cells - 1 else f", tiles={list(self.tiles)}"
        return f"{type(self).__name__}({self.puzzle!r}{tiles})"

    @property
    def _charged(self) -> frozenset[int]:
        return frozenset(self.tiles)

    def _mirrored(self, tiles: dict[int, int]) -> Heuristic:
        return type(self)(self.puzzle, (tiles[tile] for tile in self.tiles))

    def _term(self, call: Call) -> core.Term:
        homes = homes_of(self.puzzle, self.tiles)
        return core.Term.costs(self.puzzle._core, homes, isinstance(self, Manhattan))


class Misplaced(_TileCosts):
    """How many tiles, of all or of `tiles`, are not home."""


class Manhattan(_TileCosts):
    """The rows and columns that all tiles, or those of `tiles`, are from home."""


class _WholeBoard(Leaf):
    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.puzzle!r})"

    @property
    def _charged(self) -> frozenset[int]:
        return frozenset(range(1, self.puzzle.cells))

    def _mirrored(self, tiles: dict[int, int]) -> Heuristic:
        return self


class LinearConflict(_WholeBoard):
    """Manhattan distance, plus two for each tile that must leave its line to let others pass."""

    def _term(self, call: Call) -> core.Term:
        return core.Term.linear_conflict(self.puzzle._core)


class WalkingDistance(_WholeBoard):
    """The moves that sort the tiles into their rows, plus those for their columns."""

    def _term(self, call: Call) -> core.Term:
        if 1 in (self.puzzle.width, self.puzzle.height):
            return Manhattan(self.puzzle)._term(call)
        return core.Term.walking_distance(self.puzzle._core, cache.folder(), call)
