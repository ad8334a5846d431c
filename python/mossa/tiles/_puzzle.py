"""Puzzles and their boards."""

import operator
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import isqrt
from typing import TYPE_CHECKING, Any, TypeAlias

from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import ParseError, TableError
from mossa._limit import whole_number
from mossa._show import Drawn
from mossa.tiles import _parse

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

    from mossa._picture import Picture

Tiles: TypeAlias = Iterable[int] | Iterable[Iterable[int]]
Goal: TypeAlias = "str | Tiles | Board"
Size: TypeAlias = int | tuple[int, int]

_MAX_TEXT = 64 * core.MAX_CELLS
_MAX_SCRAMBLE = 10_000_000
_INT = {int}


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
        except (ParseError, OverflowError) as error:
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
        return trusted_board(self, self._core.one(None, seed_bits(seed), Call(progress=False)))

    def scramble(self, moves: int, seed: int | None = None) -> "Board":
        """The board at the end of a random walk from the goal that never undoes its last move."""
        tiles = self._core.one(walk_length(moves), seed_bits(seed), Call(progress=False))
        return trusted_board(self, tiles)

    def svg(self, *, pattern: Tiles | None = None) -> "Picture":
        """A picture of the goal, as `Board.svg` draws it."""
        return trusted_board(self, self.goal).svg(pattern=pattern, title="Goal")


@lru_cache(maxsize=64)
def shared_puzzle(width: int, height: int, goal: str | tuple[int, ...]) -> Puzzle:
    """One object for all the boards of a file or a pickle."""
    return Puzzle(width, height, goal)


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Board(Drawn):
    """An arrangement of a puzzle's tiles."""

    puzzle: Puzzle
    tiles: tuple[int, ...]
    """Row by row; 0 is the blank."""

    def __init__(self, puzzle: Puzzle, tiles: "Tiles | str | Board") -> None:
        flat = _flatten(tiles, checked_puzzle(puzzle).width, puzzle.height)
        try:
            puzzle._core.check(flat)
        except OverflowError:
            raise ParseError("a tile is out of range; expected a small whole number") from None
        object.__setattr__(self, "puzzle", puzzle)
        object.__setattr__(self, "tiles", flat)

    def __reduce__(self) -> tuple[object, ...]:
        return trusted_board, (self.puzzle, self.tiles)

    @staticmethod
    def parse(text: str, size: Size | None = None, goal: Goal = "blank-first") -> "Board":
        """Reads a board. Without `size`, its rows give its shape, or else it is square.

        Tiles may be set apart by spaces, commas, tabs or brackets, and rows by line ends, brackets,
        `/`, `|` or `;`. The blank is `0`, `_`, `.` or `x`.
        """
        if not isinstance(text, str):
            raise TypeError(f"expected text, not {type(text).__name__}; Puzzle.board takes tiles")
        return parse_board(text, 1, size, goal)

    def __repr__(self) -> str:
        return f"{self.puzzle!r}.board({list(self.tiles)})"

    def __str__(self) -> str:
        digits = len(str(len(self.tiles) - 1))
        return "\n".join(" ".join(f"{tile or '.':>{digits}}" for tile in row) for row in self.rows)

    def __array__(
        self, dtype: "DTypeLike | None" = None, copy: bool | None = None
    ) -> "NDArray[np.integer[Any]]":
        import numpy as np

        return np.array(self.tiles, dtype=dtype)

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        width = self.puzzle.width
        return tuple(
            self.tiles[start : start + width] for start in range(0, len(self.tiles), width)
        )

    @property
    def solved(self) -> bool:
        return self.tiles == self.puzzle.goal

    @property
    def solvable(self) -> bool:
        return self.puzzle._core.is_solvable(self.tiles)

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self.puzzle._core.legal_moves(self.tiles.index(0)))

    def play(self, moves: str) -> "Board":
        """The board after moves of the blank, written with U, D, L and R."""
        return trusted_board(self.puzzle, self.puzzle._core.play(self.tiles, moves)[0])

    def svg(
        self, solution: str | None = None, *, pattern: Tiles | None = None, title: str = ""
    ) -> "Picture":
        """A picture, which plays any moves given. `pattern` has tiles, or groups, to colour."""
        from mossa.tiles._picture import board_picture

        return board_picture(self, solution, pattern, title)

    def _columns(self) -> dict[str, object]:
        return {"board": " / ".join(" ".join(map(str, row)) for row in self.rows)}

    def _coloured(self) -> str:
        from mossa.tiles._terminal import coloured

        return coloured(self)


def trusted_board(puzzle: Puzzle, tiles: Iterable[int]) -> Board:
    board = object.__new__(Board)
    object.__setattr__(board, "puzzle", puzzle)
    object.__setattr__(board, "tiles", tuple(tiles))
    return board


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


def tiles_of(puzzle: Puzzle, board: Board) -> tuple[int, ...]:
    check_same(puzzle, board.puzzle, "the board")
    return board.tiles


def parse_board(text: str, first_line: int, size: Size | None, goal: Goal) -> Board:
    if len(text) > _MAX_TEXT:
        raise ParseError(
            f"line {first_line}: too long for a board of at most {core.MAX_CELLS} cells"
        )
    rows = _parse.rows_of(text, first_line)
    try:
        return board_of_rows(rows, size, goal)
    except ParseError as error:
        raise ParseError(f"line {first_line}: {error}") from None


def board_of_rows(rows: _parse.Rows, size: Size | None, goal: Goal) -> Board:
    count = sum(map(len, rows))
    if count > core.MAX_CELLS:
        raise ParseError(f"{count} tiles are past the limit of {core.MAX_CELLS}")
    if size is not None:
        width, height = size if isinstance(size, tuple | list) else (size, size)
    elif len(rows) > 1:
        width, height = len(rows[0]), len(rows)
    elif isinstance(goal, Board):
        width, height = goal.puzzle.width, goal.puzzle.height
    else:
        width = height = max(2, isqrt(count) + (count > isqrt(count) * (isqrt(count) + 1)))
    puzzle = shared_puzzle(
        width, height, goal if isinstance(goal, str) else _flatten(goal, width, height)
    )
    try:
        return Board(puzzle, rows if len(rows) > 1 else rows[0])
    except ParseError as error:
        if size is None and count != puzzle.cells:
            raise ParseError(f"{error}; a board that is not square needs rows or a size") from None
        raise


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
    return _flatten(goal, width, height)


def _flatten(tiles: Any, width: int, height: int) -> tuple[int, ...]:
    if type(tiles) in (list, tuple) and set(map(type, tiles)) == _INT:
        return tuple(tiles)
    if isinstance(tiles, Board):
        tiles = tiles.rows
    elif isinstance(tiles, str):
        tiles = _parse.rows_of(tiles)
    items = list(tiles.tolist() if hasattr(tiles, "tolist") else tiles)
    if (
        items
        and type(items[0]) is not int
        and isinstance(items[0], Iterable)
        and not isinstance(items[0], str)
    ):
        rows = [list(row) if isinstance(row, Iterable) else [row] for row in items]
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ParseError(_parse.ragged_row(rows, index))
        if len(rows) > 1 and len(rows[0]) > 1 and (len(rows[0]), len(rows)) != (width, height):
            raise ParseError(
                f"expected {height} rows of {width} tiles, found {len(rows)} of {len(rows[0])}"
            )
        items = [item for row in rows for item in row]
    return tuple(items if set(map(type, items)) == _INT else map(_tile, items))


def _tile(item: Any) -> int:
    number = _parse.tile(str(item).strip())
    if number is None:
        raise ParseError(f"{str(item)[:20]!r} is not a tile; expected a small whole number")
    return number
