"""The exact solver, and `perft`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from mossa._batch import checked_inputs, run_batch
from mossa._call import Call
from mossa._core import Batch
from mossa._core import othello as core
from mossa._core.othello import Board
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa.othello._result import Result, checked
from mossa.othello._weights import solver_weights

if TYPE_CHECKING:
    from concurrent.futures import Executor

_LONGEST_GAME = 512


def solve(
    board: Board,
    *,
    wld: bool = False,
    all_moves: bool = False,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """The score under perfect play, a best move and a best line.

    `wld` asks only who wins, which is quicker. `all_moves` asks the same of every legal move.
    """
    with Call(limit, threads, progress) as call:
        weights = solver_weights(checked(board))
        return core.solve(board, wld, all_moves, weights, call)


def solve_many(
    boards: Iterable[Board],
    *,
    wld: bool = False,
    all_moves: bool = False,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
    executor: "Executor | None" = None,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """`solve` for each board, side by side. `on_result` gets the results in order, as they come."""
    solver = partial(_solve_batch, wld, all_moves)
    call = Call(limit, threads, progress)
    return run_batch(solver, checked_inputs(boards, Board, checked), call, executor, on_result)


def perft(
    board: Board,
    depth: int,
    *,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> int:
    """The number of lines of `depth` plies. A pass is a ply, and a game that has ended counts once.

    Running out of the limit raises `LimitError`.
    """
    depth = min(whole_number("depth", depth), _LONGEST_GAME)
    with Call(limit, threads, progress) as call:
        return core.perft(checked(board), depth, call)


def _solve_batch(
    wld: bool,
    all_moves: bool,
    boards: Sequence[Board],
    call: Call,
    deliver: Callable[[list[Result]], None],
) -> None:
    core.solve_many(Batch(boards, deliver), wld, all_moves, solver_weights, call)
