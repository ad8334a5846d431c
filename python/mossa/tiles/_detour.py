"""A table for a nearby goal, used for this one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from mossa._call import Call
from mossa._core import tiles as core
from mossa.tiles._heuristic import Heuristic, Leaf, checked_tiles
from mossa.tiles._pdb import PatternDB, recipe
from mossa.tiles._puzzle import Puzzle, checked_puzzle


def detour(puzzle: Puzzle, moves: str, pattern: Iterable[int]) -> Heuristic:
    """The non-additive table of `pattern` for the goal that `moves` lead to, less their number.

    Moving the goal's blank to another corner lets one table be read flipped, as Culberson and
    Schaeffer did. The table is built when it is first needed.
    """
    checked_puzzle(puzzle).board(puzzle.goal).play(moves)
    letters = "".join(filter(str.isalpha, moves.upper()))
    return _Detour(puzzle, letters, checked_tiles(puzzle, list(pattern)))


@dataclass(frozen=True, repr=False)
class _Detour(Leaf):
    moves: str
    tiles: tuple[int, ...]

    def __repr__(self) -> str:
        return f"detour({self.puzzle!r}, {self.moves!r}, {list(self.tiles)})"

    @cached_property
    def _database(self) -> PatternDB:
        goal = self.puzzle.board(self.puzzle.goal).play(self.moves)
        other = Puzzle(self.puzzle.width, self.puzzle.height, goal)
        return recipe(other, self.tiles, additive=False)

    @property
    def _charged(self) -> frozenset[int]:
        return self._database._charged

    def _mirrored(self, tiles: dict[int, int]) -> Heuristic:
        board, moves = self.puzzle.board(self.puzzle.goal), ""
        for slid in board._slid(self.moves):
            # The mirror image of a move is the one that slides the image of its tile.
            cell = board.tiles.index(tiles[slid])
            moves += next(move for move in board.legal_moves if board.play(move).tiles[cell] == 0)
            board = board.play(moves[-1])
        return detour(self.puzzle, moves, (tiles[tile] for tile in self.tiles))

    def _term(self, call: Call) -> core.Term:
        database = self._database
        goals = (self.puzzle._core, database.puzzle._core)
        return core.Term.detour(*goals, len(self.moves), database._spec, database._table(call))
