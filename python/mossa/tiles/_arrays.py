"""Many boards at once, as NumPy arrays with a row for each."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mossa._call import Call
from mossa._errors import ParseError
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa.tiles._puzzle import Board, Puzzle, checked_puzzle, seed_bits, tiles_of, walk_length

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Boards = NDArray[np.uint8 | np.uint16]


def random_boards(puzzle: Puzzle, count: int, seed: int | None = None) -> "Boards":
    """`count` solvable boards, each being as likely as any other."""
    return _sample(puzzle, count, None, seed)


def scrambles(puzzle: Puzzle, count: int, moves: int, seed: int | None = None) -> "Boards":
    """The ends of `count` random walks from the goal that never undo their last move."""
    return _sample(puzzle, count, walk_length(moves), seed)


def children(
    puzzle: Puzzle, boards: "ArrayLike | Sequence[Board]"
) -> "tuple[Boards, NDArray[np.bool_]]":
    """The boards after U, L, R and D, of shape (N, 4, cells), and which of those moves are legal.

    Where a move is not legal, the board is unchanged.
    """
    with Call() as call:
        tiles, legal = checked_puzzle(puzzle)._core.children(as_rows(puzzle, boards).ravel(), call)
    return narrowed(puzzle, tiles).reshape(-1, 4, puzzle.cells), legal.reshape(-1, 4)


def distances(
    puzzle: Puzzle,
    at_least: int | None = None,
    *,
    limit: Limit | None = None,
    progress: ProgressOption = None,
) -> "tuple[Boards, NDArray[np.int32]]":
    """All solvable boards, nearest the goal first, and their distances, by breadth-first search.

    With `at_least`, it stops at the first distance that brings the count to that many boards.
    """
    import numpy as np

    most = math.inf if at_least is None else whole_number("at_least", at_least)
    with Call(limit, 1, progress) as call:
        tiles, sizes = checked_puzzle(puzzle)._core.nearest(most, call)
    return narrowed(puzzle, tiles), np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def _sample(puzzle: Puzzle, count: int, moves: int | None, seed: int | None) -> "Boards":
    count = min(whole_number("count", count), 2**63)
    with Call() as call:
        tiles = checked_puzzle(puzzle)._core.sample(count, moves, seed_bits(seed), call)
    return narrowed(puzzle, tiles)


def narrowed(puzzle: Puzzle, tiles: "NDArray[Any]") -> "Boards":
    return tiles.astype("uint8" if puzzle.cells <= 256 else "uint16", copy=False).reshape(
        -1, puzzle.cells
    )


def as_rows(
    puzzle: Puzzle, boards: "ArrayLike | Sequence[Board]"
) -> "NDArray[np.uint8 | np.int64]":
    """A contiguous array of shape (N, cells), in a type that Rust takes. Rust checks the rows."""
    import numpy as np

    given: Any = boards
    if isinstance(given, list | tuple):
        given = [tiles_of(puzzle, item) if isinstance(item, Board) else item for item in given]
        given = given or np.empty((0, puzzle.cells), np.uint8)
    shapes = f"(N, {puzzle.cells}) or (N, {puzzle.height}, {puzzle.width})"
    try:
        array = np.asarray(given)
    except ValueError:
        raise ParseError(f"expected boards of shape {shapes}, found ragged rows") from None
    if array.shape[1:] not in ((puzzle.cells,), (puzzle.height, puzzle.width)):
        raise ParseError(f"expected boards of shape {shapes}, found {array.shape}")
    whole = array.dtype.kind == "f" and (np.abs(array) < 2**31).all() and (array % 1 == 0).all()
    if array.dtype.kind not in "iu" and not whole:
        raise ParseError(f"tiles must be whole numbers, but these are of type {array.dtype}")
    dtype = np.uint8 if array.dtype == np.uint8 else np.int64
    return np.require(array, dtype, ["C", "A"]).reshape(-1, puzzle.cells)
