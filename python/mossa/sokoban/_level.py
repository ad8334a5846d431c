"""A level, and the moves that are played on it."""

import copyreg
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mossa._core.sokoban import BOX, GOAL, INSIDE, PLAYER, WALL, Board
from mossa._errors import ParseError
from mossa._result import maker_of, record
from mossa._show import Drawn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from mossa._picture import Picture

Square = tuple[int, int]
"""A row and a column, counted from 0 at the top left."""


def count_pushes(moves: str) -> int:
    return sum(map(moves.count, "LURD"))


@dataclass(frozen=True, slots=True)
class Solution:
    """Moves that were replayed and solve their level."""

    solution: str
    """Plain LURD: lower case walks, upper case pushes."""
    moves: int
    pushes: int


@record()
@dataclass(frozen=True, slots=True)
class SavedGame:
    """Moves stored with a level, as they were written. They need not solve it, or be legal."""

    moves: str
    title: str = ""
    comment: str = ""


@record()
@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Level(Drawn):
    """A position, made by `Level.parse`, `Level.from_array` or `read`.

    Two levels are equal if their boards are, whatever their titles.
    """

    _board: Board | str
    title: str = ""
    author: str = ""
    comment: str = ""
    saved_games: tuple[SavedGame, ...] = ()
    number: int | None = None
    """Its place in the collection that it came from, counted from 1."""

    def __post_init__(self) -> None:
        if not isinstance(self._board, Board) and type(self) is Level:
            raise TypeError("make a level with Level.parse(text) or Level.from_array(array)")

    @staticmethod
    def parse(text: str) -> "Level":
        """Reads one level, in any form that a file may have it."""
        from mossa.sokoban._files import parse_one

        return parse_one(text)

    @staticmethod
    def from_array(array: "ArrayLike", legend: str | None = None) -> "Level":
        """Reads the planes that `to_array` gives, a grid of symbols, or a grid of numbers.

        Numbers need a `legend` of the symbols that 0, 1, 2... stand for, such as "# .*$@+".
        """
        from mossa.sokoban._arrays import board_from_array

        return Level(board_from_array(array, legend))

    def to_array(self) -> "NDArray[np.bool_]":
        """Planes of walls, goals, boxes and the player, in the shape (4, height, width)."""
        from mossa.sokoban._arrays import planes

        return planes(board_of(self))

    @property
    def height(self) -> int:
        return board_of(self).size()[0]

    @property
    def width(self) -> int:
        return board_of(self).size()[1]

    @property
    def player(self) -> Square:
        return board_of(self).places(PLAYER)[0]

    @property
    def boxes(self) -> frozenset[Square]:
        return frozenset(board_of(self).places(BOX))

    @property
    def goals(self) -> frozenset[Square]:
        return frozenset(board_of(self).places(GOAL))

    @property
    def walls(self) -> frozenset[Square]:
        return frozenset(board_of(self).places(WALL))

    @property
    def floor(self) -> frozenset[Square]:
        """The squares inside the wall. A box that is frozen on a goal counts as wall."""
        return frozenset(board_of(self).places(INSIDE))

    @property
    def dead_squares(self) -> frozenset[Square]:
        """The floor from which a box reaches no goal, even with the level to itself."""
        return frozenset(board_of(self).dead_squares())

    @property
    def solved(self) -> bool:
        return board_of(self).is_solved()

    @property
    def solutions(self) -> tuple[str, ...]:
        """The saved games that solve the level, in plain LURD."""
        solutions = []
        for game in self.saved_games:
            with suppress(ParseError):
                solutions.append(self.verify(game.moves).solution)
        return tuple(solutions)

    def play(self, moves: str) -> "Level":
        """The position after some LURD moves. `ParseError` names the first illegal step.

        The board decides which steps push, so their case does not matter. Spaces are ignored, and
        run lengths such as `3r2(Ul)` are spelt out.
        """
        board = board_of(self).play(moves)[0]
        return new_level(board, self.title, self.author, self.comment, (), self.number)

    def verify(self, solution: str) -> Solution:
        """Replays and counts a solution. `ParseError` says why it is not one."""
        end, moves = board_of(self).play(solution)
        if not end.is_solved():
            left = len(set(end.places(BOX)) - set(end.places(GOAL)))
            boxes = "1 box is" if left == 1 else f"{left} boxes are"
            raise ParseError(f"after the last step ({len(moves)}), {boxes} not on a goal")
        return Solution(moves, len(moves), count_pushes(moves))

    def with_solution(self, solution: str) -> "Level":
        """This level with one more saved game, unless it has that solution already."""
        found = self.verify(solution)
        if found.solution in self.solutions or not found.moves:
            return self
        game = SavedGame(found.solution, f"Solution {found.moves}/{found.pushes}")
        return replace(self, saved_games=(*self.saved_games, game))

    def svg(
        self,
        solution: str | None = None,
        *,
        marks: Mapping[Square, object] | None = None,
        title: str | None = None,
    ) -> "Picture":
        """A picture, which plays any moves given. `marks` has up to four characters a square."""
        from mossa.sokoban._picture import level_picture

        return level_picture(self, solution, marks, title)

    def _columns(self) -> dict[str, object]:
        rows = str(self._board).replace("\n", "|") if isinstance(self._board, Board) else None
        return {"number": self.number, "title": self.title, "level": rows}

    def _coloured(self) -> str:
        from mossa.sokoban._terminal import coloured

        return coloured(self)

    def __eq__(self, other: object) -> bool:
        return self._board == other._board if isinstance(other, Level) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._board)

    def __str__(self) -> str:
        return str(board_of(self))

    def __repr__(self) -> str:
        return f"Level.parse({str(self).replace(chr(10), '|')!r})"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class BadLevel(Level):
    """Holds the place, in a collection, of a level that cannot be read.

    It has its title and notes. Anything that needs its board raises its `ParseError`.
    """

    rows: str = ""
    """The board as it was written."""

    @property
    def error(self) -> ParseError:
        return ParseError(self._board)

    def __repr__(self) -> str:
        return f"<BadLevel: {self._board}>"

    def _repr_svg_(self) -> None:
        return None


new_level: Callable[..., Level] = maker_of(Level)
"""Quicker than the class, for a board that is known to be one. It takes every field, in order."""


def _pickle(level: Level) -> tuple[Any, ...]:
    """One flat tuple, since pickle keeps every object that it sees until it is done."""
    games = [it for game in level.saved_games for it in (game.moves, game.title, game.comment)]
    return _unpickle, (str(level), level.title, level.author, level.comment, level.number, *games)


def _unpickle(rows: str, title: str, author: str, comment: str, number: int, *games: str) -> Level:
    saved = tuple(map(maker_of(SavedGame), games[::3], games[1::3], games[2::3]))
    return new_level(Board(rows), title, author, comment, saved, number)


copyreg.pickle(Level, _pickle)


def board_of(level: Any) -> Board:
    if not isinstance(level, Level):
        kind = type(level).__name__
        raise TypeError(f"expected a Level, from Level.parse(text) or read(path)[0], not a {kind}")
    if isinstance(level._board, str):
        raise ParseError(level._board)
    return level._board
