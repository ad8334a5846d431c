"""The engine: the best estimate that a limit allows, or the exact score."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock

from mossa._call import Call
from mossa._core import othello as core
from mossa._core.othello import Board
from mossa._limit import Limit, parse_bytes
from mossa._progress import ProgressOption
from mossa.othello._result import Result, checked
from mossa.othello._weights import WeightsOption, chosen_weights, weights_for

_DEFAULT_SECONDS = 1.0


class Engine:
    """Analyses positions one after another, and keeps what it learns from each for the next.

    `weights` are your own, or the path of their file. `memory` bounds its tables, which otherwise
    grow with the work to 1 GiB. An engine makes one search at a time.
    """

    def __init__(self, weights: WeightsOption = None, memory: int | str | None = None) -> None:
        self._weights = chosen_weights(weights)
        self._memory = None if memory is None else parse_bytes(memory)
        self._core = core.Engine()
        self._searching = Lock()

    def analyse(
        self,
        board: Board,
        *,
        all_moves: bool = False,
        limit: Limit | None = None,
        threads: int | None = None,
        progress: ProgressOption = None,
        on_depth: Callable[[Result], object] | None = None,
    ) -> Result:
        """As `othello.analyse`. `on_depth` gets the result so far each time a depth is done."""
        with Call(limit, threads, progress) as call:
            limit = call.limit
            if limit.seconds is None and limit.nodes is None and limit.depth is None:
                call.limit = replace(call.limit, seconds=_DEFAULT_SECONDS)
            if limit.memory is None and self._memory is not None:
                call.limit = replace(call.limit, memory=self._memory)
            weights = weights_for(checked(board), self._weights)
            if not self._searching.acquire(blocking=False):
                raise RuntimeError("this Engine is already searching; give each thread its own")
            try:
                return self._core.analyse(board, all_moves, weights, call, on_depth)
            finally:
                self._searching.release()


def analyse(
    board: Board,
    *,
    all_moves: bool = False,
    weights: WeightsOption = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """A best move and its score: exact if the limit allows, or else an estimate.

    With no limit on seconds, nodes or depth, it takes up to a second. `all_moves` scores every
    legal move.
    """
    engine = Engine(weights)
    return engine.analyse(
        board, all_moves=all_moves, limit=limit, threads=threads, progress=progress
    )
