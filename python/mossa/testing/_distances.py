"""Sliding-tile boards whose true distances are known, found within a check's limit."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mossa import Limit, LimitError, Status, tiles
from mossa._call import Call
from mossa._limit import whole_number
from mossa._progress import Progress
from mossa.tiles import Board, Heuristic, Puzzle
from mossa.tiles._arrays import as_rows

_MOST_EXHAUSTIVE_CELLS = 10
_NEAR_CELLS = 3_000_000
_FAR_BOARDS = 300
_NODES_A_BOARD = 200_000
# Past this size the far boards are fewer, and their searches shorter, so that a check stays short.
_LARGE_CELLS = 400

_Sample = tuple[NDArray[Any], NDArray[np.int32]]


def is_checked_whole(puzzle: Puzzle) -> bool:
    return puzzle.cells <= _MOST_EXHAUSTIVE_CELLS


class Work:
    """The calls of one check, which share its time."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.limit = replace(call.limit, seconds=None)
        self._options: dict[str, Any] = {"threads": call.threads, "progress": self._watch}

    def estimate(self, heuristic: Heuristic, boards: NDArray[Any] | list[Board]) -> NDArray[Any]:
        return heuristic(boards, limit=Limit(memory=self.limit.memory), **self._options)

    def samples(self, puzzle: Puzzle, count: int | None, seed: int) -> Iterator[_Sample]:
        """Boards by rising distance, the cheap ones first."""
        kept = _kept(puzzle, count, seed, self.limit)
        is_small = is_checked_whole(puzzle)
        if not kept:
            at_least = None if is_small else _NEAR_CELLS // puzzle.cells
            kept[0] = tiles.distances(puzzle, at_least, limit=self.limit, progress=self._watch)
        yield kept[0]
        if not is_small:
            if 1 not in kept:
                kept[1] = self._far(puzzle, count, seed)
            yield kept[1]

    def _watch(self, report: Progress) -> None:
        seconds = self._call.limit.seconds
        if seconds is not None and self._call.seconds >= seconds:
            raise LimitError("the limit came before the check was done")
        self._call.report(report.task, report.done, report.total, report.nodes)

    def _far(self, puzzle: Puzzle, count: int | None, seed: int) -> _Sample:
        share = min(1, _LARGE_CELLS / puzzle.cells)
        count = round(share * _FAR_BOARDS) if count is None else whole_number("samples", count)
        if puzzle.cells <= 16:
            starts, nodes = [puzzle.random(seed + index) for index in range(count)], 2**62
        else:
            starts = [puzzle.scramble(20 + index % 60, seed + index) for index in range(count)]
            nodes = round(share * _NODES_A_BOARD)
        is_tighter = self.limit.nodes is not None and self.limit.nodes < nodes
        limit = self.limit if is_tighter else replace(self.limit, nodes=nodes)
        deepest = math.inf if limit.depth is None else limit.depth
        known = {puzzle.board(puzzle.goal): 0}
        for result in tiles.solve_many(starts, limit=limit, **self._options):
            if is_tighter and result.status is Status.LIMIT and result.lower_bound <= deepest:
                raise LimitError("the limit came before the check was done")
            board, solution = result.board, result.solution if result.optimal else None
            for played, move in enumerate(solution or ""):
                known[board] = result.lower_bound - played
                board = board.play(move)
        ordered = sorted(known, key=known.__getitem__)
        distances = np.array([known[board] for board in ordered], np.int32)
        return as_rows(puzzle, ordered).reshape(-1, puzzle.cells), distances


@lru_cache(maxsize=4)
def _kept(puzzle: Puzzle, count: int | None, seed: int, limit: Limit) -> dict[int, _Sample]:
    """The near boards and then the far ones, once a check has found them."""
    return {}
