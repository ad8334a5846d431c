"""Trained evaluations: those that come with mossa, and a user's own."""

from functools import cache
from os import PathLike
from os.path import dirname, join

from mossa._call import Call
from mossa._core import othello as core
from mossa._core.othello import Board
from mossa.othello._result import checked

_SHIPPED = {(8, 8): "8x8.weights", (6, 6): "6x6.weights"}


class Weights:
    """A trained evaluation for one size of board. `weights(board)` is its estimate, in discs."""

    __slots__ = ("_core", "games", "seed", "size")

    size: tuple[int, int]
    """The width and height of its boards."""
    seed: int
    """The seed that `train` was given."""
    games: int
    """The games of self-play that it learned from."""

    def __init__(self, _core: core.Weights) -> None:
        self._core = _core
        side, self.seed, self.games = _core.origin()
        self.size = (side, side)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Weights":
        """Reads what `train` or `save` wrote. A damaged file raises `TableError`."""
        return cls(core.Weights.load(path, Call(progress=False)))

    @staticmethod
    def default(size: int | tuple[int, int] = 8) -> "Weights":
        """The weights that come with mossa, for 8×8 or 6×6."""
        width, height = sides = Board(size).size
        if sides not in _SHIPPED:
            raise ValueError(f"weights are for 8×8 or 6×6, not {width}×{height}")
        return _shipped(sides)

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file whole, or leaves it as it was."""
        self._core.save(path, Call(progress=False))

    def __call__(self, board: Board) -> float:
        return core.evaluate(board, weights_for(checked(board), self))

    def __repr__(self) -> str:
        return f"<Weights for {self.size[0]}×{self.size[1]}, from {self.games:,} games>"


WeightsOption = Weights | str | PathLike[str] | None


@cache
def _shipped(size: tuple[int, int]) -> Weights:
    return Weights.load(join(dirname(__file__), "weights", _SHIPPED[size]))


def chosen_weights(weights: WeightsOption) -> Weights | None:
    """Reads `weights` if they are given as a path."""
    return weights if weights is None or isinstance(weights, Weights) else Weights.load(weights)


def default_weights(*sizes: tuple[int, int]) -> list[core.Weights]:
    """Those that there are for these sizes, as the core takes them."""
    return [_shipped(size)._core for size in sizes if size in _SHIPPED]


def solver_weights(*boards: Board) -> list[core.Weights]:
    """As `default_weights`, but it reads no file for boards that are too easy to need one."""
    return default_weights(*{it.size for it in boards if it.empties >= core.DEEP_EMPTIES})


def weights_for(board: Board, weights: Weights | None) -> list[core.Weights]:
    """A user's weights, which must suit the board, or else the default."""
    if weights is None:
        return default_weights(board.size)
    if weights.size != board.size:
        (side, _), (width, height) = weights.size, board.size
        raise ValueError(f"the weights are for {side}×{side}, and the board is {width}×{height}")
    return [weights._core]
