"""Puzzles and their boards."""

import operator
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from mossa._core import tiles as core
from mossa._core.tiles import Board as Board
from mossa._errors import ParseError, TableError
from mossa._limit import whole_number
from mossa._show import Drawn
from mossa.tiles._rows import flatten

if TYPE_CHECKING:
    from mossa._picture import Picture

Tiles: TypeAlias = Iterable[int] | Iterable[Iterable[int]]
Goal: TypeAlias = "str | Tiles | Board"
Size: TypeAlias = int | tuple[int, int]

_MAX_SCRAMBLE = 10_000_000

# Pickles from the first release make their boards by this name.
trusted_board = Board


class OtherPuzzleError(TableError, ValueError):
    """A board or heuristic was used with one of another size or goal."""


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Puzzle(Drawn):
    """A size of board, and the goal to reach on it.

    `goal` is "blank-first" (0 1 2 ...), "blank-last" (1 2 ... 0), or the goal's tiles.
    """

    width: int
    height: int
    goal: tuple[int, ...]
    """The tiles of the goal, row by row; 0 is the blank."""
    _core: core.Puzzle = field(compare=False)
    _hash: int = field(compare=False)

    def __init__(self, width: int, height: int | None = None, goal: Goal = "blank-first") -> None:
        width = whole_number("width", width, 1)
        height = width if height is None else whole_number("height", height, 1)
        if not 2 <= width * height <= core.MAX_CELLS:
            raise ValueError(f"a puzzle has 2 to {core.MAX_CELLS} cells, not {width}×{height}")
        tiles = _goal_tiles(goal, width, height)
        assign = object.__setattr__
        assign(self, "width", width)
        assign(self, "height", height)
        assign(self, "goal", tiles)
        try:
            assign(self, "_core", core.Puzzle(width, height, tiles))
        except ParseError as error:
            raise ParseError(f"in the goal, {error}") from None
        assign(self, "_hash", hash((width, tiles)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return shared_puzzle, (self.width, self.height, self._goal_name or self.goal)

    def __repr__(self) -> str:
        name = self._goal_name
        goal = "" if name == "blank-first" else f", goal={name or list(self.goal)!r}"
        return f"Puzzle({self.width}, {self.height}{goal})"

    @property
    def _goal_name(self) -> str | None:
        return next(
            (name for name, goal in _usual_goals(self.cells).items() if goal == self.goal), None
        )

    @property
    def cells(self) -> int:
        return self.width * self.height

    def board(self, tiles: "Tiles | str | Board") -> "Board":
        """A board from any sequence or array, flat or in rows, or from text. 0 is the blank."""
        return Board(self, tiles)

    def random(self, seed: int | None = None) -> "Board":
        """A solvable board, each being as likely as any other."""
        return core.sample(self, None, seed_bits(seed))

    def scramble(self, moves: int, seed: int | None = None) -> "Board":
        """The board at the end of a random walk from the goal that never undoes its last move."""
        return core.sample(self, walk_length(moves), seed_bits(seed))

    def svg(self, *, pattern: Tiles | None = None) -> "Picture":
        """A picture of the goal, as `Board.svg` draws it."""
        return Board(self, self.goal).svg(pattern=pattern, title="Goal")


@lru_cache(maxsize=64)
def shared_puzzle(width: int, height: int, goal: str | tuple[int, ...]) -> Puzzle:
    """One object for all the boards of a file or a pickle."""
    return Puzzle(width, height, goal)


def checked_puzzle(puzzle: object) -> Puzzle:
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a Puzzle, such as Puzzle(4, 4), not {type(puzzle).__name__}")
    return puzzle


def checked_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise TypeError(
            f"expected a Board, not {type(board).__name__}; use Board.parse or Puzzle.board"
        )
    return board


def check_same(puzzle: Puzzle, other: Puzzle, what: str) -> None:
    if other is not puzzle and other != puzzle:
        raise OtherPuzzleError(f"{what} is for {other!r}, another puzzle or goal than {puzzle!r}")


def board_for(puzzle: Puzzle, board: Board) -> Board:
    check_same(puzzle, checked_board(board).puzzle, "the board")
    return board


def seed_bits(seed: int | None) -> int:
    return int.from_bytes(os.urandom(8), "little") if seed is None else operator.index(seed) % 2**64


def walk_length(moves: int) -> int:
    if (moves := whole_number("moves", moves)) > _MAX_SCRAMBLE:
        raise ValueError(f"a scramble has at most {_MAX_SCRAMBLE} moves, not {moves}")
    return moves


@lru_cache(maxsize=8)
def _usual_goals(cells: int) -> dict[str, tuple[int, ...]]:
    return {"blank-first": tuple(range(cells)), "blank-last": (*range(1, cells), 0)}


def _goal_tiles(goal: Goal, width: int, height: int) -> tuple[int, ...]:
    if isinstance(goal, str) and not any(map(str.isdigit, goal)):
        try:
            return _usual_goals(width * height)[goal.strip().lower().replace("_", "-")]
        except KeyError:
            raise ValueError(
                f"goal must be 'blank-first', 'blank-last' or tiles, not {goal!r}"
            ) from None
    return flatten(goal, width, height)
