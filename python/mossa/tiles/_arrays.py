"""Many boards at once, as NumPy arrays with a row for each."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import ParseError
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa.tiles._puzzle import Board, Puzzle, board_for, checked_puzzle, seed_bits, walk_length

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
        tiles, legal = core.children(checked_puzzle(puzzle)._core, as_rows(puzzle, boards), call)
    return tiles.reshape(-1, 4, puzzle.cells), legal.reshape(-1, 4)


def distances(
    puzzle: Puzzle,
    at_least: int | None = None,
    *,
    limit: Limit | None = None,
    progress: ProgressOption = None,
) -> "tuple[Boards, NDArray[np.int32]]":
    """All solvable boards, nearest the goal first, and their distances, by breadth-first search.

    With `at_least`, it stops at the first distance that brings the count to that many boards.
    A limit's `depth` is the last distance; any other limit that runs out raises an error.
    """
    import numpy as np

    most = math.inf if at_least is None else whole_number("at_least", at_least)
    with Call(limit, 1, progress) as call:
        tiles, sizes = core.nearest(checked_puzzle(puzzle)._core, most, call)
    return tiles.reshape(-1, puzzle.cells), np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def _sample(puzzle: Puzzle, count: int, moves: int | None, seed: int | None) -> "Boards":
    count = min(whole_number("count", count), 2**63)
    with Call() as call:
        tiles = core.sample_rows(checked_puzzle(puzzle)._core, count, moves, seed_bits(seed), call)
    return tiles.reshape(-1, puzzle.cells)


def as_rows(
    puzzle: Puzzle, boards: "ArrayLike | Sequence[Board]"
) -> "NDArray[np.uint8 | np.uint16 | np.int64]":
    """The rows of tiles laid end to end, in a type that Rust takes. Rust checks each row."""
    import numpy as np

    given: Any = boards
    if isinstance(given, list | tuple):
        if (rows := core.rows_of(puzzle._core, given)) is not None:
            return rows
        given = [board_for(puzzle, it).tiles if isinstance(it, Board) else it for it in given]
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
    dtype = array.dtype if array.dtype in (np.uint8, np.uint16) else np.int64
    return np.require(array, dtype, ["C", "A"]).ravel()
