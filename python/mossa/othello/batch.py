"""The rules over NumPy arrays of positions, for machine learning.

Positions are an array of shape (N, 2) and type uint64: the bitboard of the side to move, then its
opponent's. Bit `row * width + column` is a square. Boards of over 64 squares have shape (N, 2, W),
with W words to a bitboard and the lowest first. Every function takes `size=` for other boards
than 8×8.

A move is the number of its square's bit. `width * height` is a pass, and `NO_MOVE` stands in where
the game is over.
"""

import secrets
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from mossa._call import Call
from mossa._core import othello as core
from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa._text import PathLike
from mossa.othello import _files
from mossa.othello._diagram import COLUMNS, Size, square_image
from mossa.othello._game import Game
from mossa.othello._weights import default_weights

__all__ = [
    "NO_MOVE",
    "GamePositions",
    "PlayOuts",
    "Solutions",
    "canonical",
    "from_games",
    "legal_bits",
    "legal_masks",
    "move_names",
    "over",
    "pack",
    "planes",
    "play",
    "play_out",
    "random_moves",
    "read",
    "scores",
    "solve",
    "start",
    "transform",
    "transform_moves",
    "unpack",
]

NO_MOVE = -1
Positions = NDArray[np.uint64]


class PlayOuts(NamedTuple):
    """Where random play led."""

    positions: Positions
    scores: NDArray[np.int16]
    """The score if the game ends there, for the side that was to move at first."""
    plies: NDArray[np.int16]
    """The moves played, passes included."""


class Solutions(NamedTuple):
    """What the solver proved of each position."""

    scores: NDArray[np.float32]
    """As `Result.score`, with NaN where the limit came before the score was proved."""
    moves: NDArray[np.int16]
    """A move that reaches the lower bound, or `NO_MOVE`."""
    lower_bounds: NDArray[np.int16]
    upper_bounds: NDArray[np.int16]


class GamePositions(NamedTuple):
    """Every position of some games, from the start to after the last move."""

    positions: Positions
    moves: NDArray[np.int16]
    """The move that was played, or `NO_MOVE` in a game's last position."""
    scores: NDArray[np.float32]
    """The game's final score for the side to move here, or NaN if it was not played out."""
    black_to_move: NDArray[np.bool_]
    games: NDArray[np.int64]
    """The index of the game."""


def start(count: int, *, size: Size = 8) -> Positions:
    """`count` copies of the start."""
    return np.repeat(pack([Board(size)]), whole_number("count", count), axis=0)


def pack(boards: Iterable[Board]) -> Positions:
    """Boards of one size as an array."""
    boards = list(boards)
    return core.pack(boards).reshape(-1, *_row_shape(_one_size(boards, "board")))


def unpack(positions: ArrayLike, black_to_move: ArrayLike = True, *, size: Size = 8) -> list[Board]:
    """The boards of an array. It holds no colours, so `black_to_move` gives them."""
    batch = _Batch(positions, size)
    turns = np.ascontiguousarray(np.broadcast_to(np.asarray(black_to_move) != 0, batch.count))
    return batch.rows.boards(turns)


def legal_masks(positions: ArrayLike, *, size: Size = 8) -> NDArray[np.bool_]:
    """Whether each move is legal, with shape (N, squares + 1). The last column is the pass."""
    batch = _Batch(positions, size)
    return batch.fill(batch.rows.legal_masks, np.uint8, batch.squares + 1).view(np.bool_)


def legal_bits(positions: ArrayLike, *, size: Size = 8) -> NDArray[np.uint64]:
    """A bitboard of the squares that can be played."""
    batch = _Batch(positions, size)
    return batch.fill(batch.rows.legal_bits, np.uint64, *batch.row_shape[1:])


def play(positions: ArrayLike, moves: ArrayLike, *, size: Size = 8) -> Positions:
    """The positions after one move each. A game that is over takes `NO_MOVE`, and stays put."""
    batch, numbers = _Batch(positions, size), _move_numbers(moves, size)
    if numbers.shape not in ((), (batch.count,)):
        raise ValueError(f"there are {batch.count} positions, and moves has shape {numbers.shape}")
    numbers = np.ascontiguousarray(np.broadcast_to(numbers, batch.count))
    return batch.fill(lambda output: batch.rows.play(numbers, output), np.uint64, *batch.row_shape)


def over(positions: ArrayLike, *, size: Size = 8) -> NDArray[np.bool_]:
    """Whether neither side can move."""
    batch = _Batch(positions, size)
    return batch.fill(batch.rows.over, np.uint8).view(np.bool_)


def scores(positions: ArrayLike, *, size: Size = 8) -> NDArray[np.int16]:
    """The score for the side to move if the game ends here: empty squares go to the leader."""
    batch = _Batch(positions, size)
    return batch.fill(batch.rows.scores, np.int16)


def planes(positions: ArrayLike, *, size: Size = 8, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
    """Zeros and ones of shape (N, 2, height, width): the mover's discs, then the opponent's."""
    batch = _Batch(positions, size)
    width, height = batch.size
    return batch.fill(batch.rows.planes, np.uint8, 2, height, width).astype(dtype, copy=False)


def transform(positions: ArrayLike, symmetry: int, *, size: Size = 8) -> Positions:
    """`Board.transform` of each position."""
    batch = _Batch(positions, size)
    return batch.fill(
        lambda output: batch.rows.transform(symmetry, output), np.uint64, *batch.row_shape
    )


def transform_moves(moves: ArrayLike, symmetry: int, *, size: Size = 8) -> NDArray[np.int16]:
    """The moves that go with `transform`."""
    return _images(Board(size).size, symmetry)[_move_numbers(moves, size)]


def canonical(positions: ArrayLike, *, size: Size = 8) -> Positions:
    """`Board.canonical` of each position."""
    batch = _Batch(positions, size)
    return batch.fill(batch.rows.canonical, np.uint64, *batch.row_shape)


def move_names(*, size: Size = 8) -> tuple[str, ...]:
    """The name of each move, by its number."""
    width, height = Board(size).size
    return (*(f"{x}{y}" for y in range(1, height + 1) for x in COLUMNS[:width]), "pass")


def random_moves(
    positions: ArrayLike, *, seed: int | None = None, size: Size = 8
) -> NDArray[np.int16]:
    """A legal move for each position, all equally likely."""
    batch = _Batch(positions, size)
    return batch.fill(lambda output: batch.rows.random_moves(_seed(seed), output), np.int16)


def play_out(
    positions: ArrayLike,
    *,
    seed: int | None = None,
    plies: int | None = None,
    size: Size = 8,
    threads: int | None = None,
) -> PlayOuts:
    """Plays random moves from each position, to the end or for at most `plies`.

    A seed gives the same games on any machine and any number of threads.
    """
    batch = _Batch(positions, size, Call(None, threads, False))
    most = min(2**31 if plies is None else whole_number("plies", plies), 2**31)
    words = int(np.prod(batch.row_shape))
    rows = batch.fill(
        lambda output: batch.rows.play_out(_seed(seed), most, output), np.uint64, words + 1
    )
    ends, ending = rows[:, :words].reshape(-1, *batch.row_shape), rows[:, words]
    return PlayOuts(
        np.ascontiguousarray(ends),
        ending.astype(np.int16),
        (ending >> np.uint64(16)).astype(np.int16),
    )


def solve(
    positions: ArrayLike,
    *,
    wld: bool = False,
    size: Size = 8,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Solutions:
    """The exact score and a best move of each position, as `othello.solve_many` finds them."""
    with Call(limit, threads, progress) as call:
        batch = _Batch(positions, size, call)
        weights = default_weights(Board(size).size)
        rows = batch.fill(lambda output: batch.rows.solve(wld, weights, output), np.int16, 3)
    lower, upper, moves = rows.T.copy()
    low, high = (np.sign(lower), np.sign(upper)) if wld else (lower, upper)
    return Solutions(np.where(low == high, low, np.nan).astype(np.float32), moves, lower, upper)


def from_games(games: Iterable[Game]) -> GamePositions:
    """Every position of some games of one size."""
    games = list(games)
    if not all(isinstance(game, Game) for game in games):
        raise TypeError("expected games; batch.pack takes boards")
    size = _one_size([game.start for game in games], "game")
    words, moves = core.pack_games([(game.start, game.moves) for game in games])
    lengths = np.array([len(game.moves) + 1 for game in games], dtype=np.int64)
    index = np.repeat(np.arange(len(games)), lengths)
    # Passes are moves, so the sides take turns all the way back from the last position.
    same_side = (np.cumsum(lengths)[index] - np.arange(len(index))) % 2 == 1
    last_scores = np.array([game.board.score for game in games], dtype=np.float32)[index]
    black_last = np.array([game.board.turn == "black" for game in games], dtype=np.bool_)[index]
    final = np.where(same_side, last_scores, 0 - last_scores)
    return GamePositions(
        words.reshape(-1, *_row_shape(size)), moves, final, black_last == same_side, index
    )


def read(
    path: PathLike,
    *,
    size: Size | None = None,
    start: Board | None = None,
    on_error: _files.ErrorHandler | None = None,
) -> GamePositions:
    """Every position in a file that `othello.read` takes."""
    return from_games(_files.read(path, size=size, start=start, on_error=on_error))


class _Batch:
    """An array of positions in the one layout that Rust takes."""

    def __init__(self, positions: ArrayLike, size: Size, call: Call | None = None) -> None:
        self.size = Board(size).size
        self.squares = self.size[0] * self.size[1]
        self.row_shape = _row_shape(self.size)
        array = _words(positions)
        if array.shape[1:] != self.row_shape:
            raise ValueError(
                f"positions of {self.size[0]}×{self.size[1]} boards must have shape "
                f"(N, {', '.join(map(str, self.row_shape))}), not {array.shape}"
            )
        self.count = len(array)
        # These take nanoseconds a row, and a learning loop has its own uses for the other cores.
        self.rows = core.Rows(array.reshape(-1), self.size, call or Call(None, 1, False))

    def fill(
        self, work: Callable[[NDArray[Any]], None], dtype: DTypeLike, *shape: int
    ) -> NDArray[Any]:
        output = np.empty((self.count, *shape), dtype)
        work(output.reshape(-1))
        return output


def _words(positions: ArrayLike) -> NDArray[np.uint64]:
    if isinstance(positions, list | tuple):
        # Left to itself, NumPy rounds a mixture of large and small whole numbers to floats.
        items = np.array(positions, dtype=object)
        if all(isinstance(item, int | np.integer) and 0 <= item < 2**64 for item in items.flat):
            return items.astype(np.uint64)
        raise TypeError(
            "positions must be whole numbers from 0 to 2**64 - 1; batch.pack takes boards"
        )
    array = np.asarray(positions)
    if array.dtype.kind not in "iu":
        raise TypeError(f"positions must be an array of whole numbers, not of {array.dtype}")
    if array.dtype.kind == "i":
        # Libraries with no unsigned type keep the top square in the sign bit.
        array = array.view(array.dtype.str.replace("i", "u"))
    return np.require(array, np.uint64, ["C", "A"])


def _move_numbers(moves: ArrayLike, size: Size) -> NDArray[np.int64]:
    array, (width, height) = np.asarray(moves), Board(size).size
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"moves must be whole numbers, not {array.dtype}; see batch.move_names")
    if len(bad := np.flatnonzero((array < NO_MOVE) | (array > width * height))):
        raise ParseError(
            f"row {bad[0]}: {array.flat[bad[0]]} is not a move; expected a square from 0 to "
            f"{width * height - 1}, {width * height} to pass, or {NO_MOVE} once the game is over"
        )
    return array.astype(np.int64)


@cache
def _images(size: tuple[int, int], symmetry: int) -> NDArray[np.int16]:
    """Where each move goes. `NO_MOVE` indexes the last item."""
    width, height = size
    new_width = Board(size).transform(symmetry).size[0]
    images = (square_image(size, symmetry, x, y) for y in range(height) for x in range(width))
    numbers = [y * new_width + x for x, y in filter(None, images)]
    return np.array([*numbers, width * height, NO_MOVE], dtype=np.int16)


def _row_shape(size: tuple[int, int]) -> tuple[int, ...]:
    words = -(-size[0] * size[1] // 64)
    return (2,) if words == 1 else (2, words)


def _one_size(boards: list[Board], noun: str) -> tuple[int, int]:
    size = boards[0].size if boards else (8, 8)
    for index, board in enumerate(boards):
        if board.size != size:
            raise ValueError(
                f"an array holds one size: {noun} 0 is {size}, and {noun} {index} is {board.size}"
            )
    return size


def _seed(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole_number("seed", seed) % 2**64
