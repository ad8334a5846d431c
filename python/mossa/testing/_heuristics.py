"""Checks of sliding-tile heuristics against true distances."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mossa import Limit, tiles
from mossa._call import Call
from mossa._progress import ProgressOption
from mossa.testing._distances import Work, is_checked_whole
from mossa.tiles import Heuristic


def check_admissible(
    heuristic: Heuristic,
    *,
    samples: int | None = None,
    seed: int = 0,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> None:
    """Raises `AssertionError`, with the nearest board found, if the heuristic overestimates.

    A puzzle of up to ten cells is checked whole. A larger one is checked on every board near the
    goal, and on every board along the shortest solutions of `samples` far ones: by default 300, or
    fewer above 400 cells. A limit's `depth` leaves out boards that are further. Any other limit
    that runs out raises an error, so an unfinished check never passes.
    """
    with Call(limit, threads, progress) as call:
        _check_admissible(heuristic, samples, seed, Work(call))


def _check_admissible(heuristic: Heuristic, samples: int | None, seed: int, work: Work) -> None:
    for states, distances in work.samples(heuristic.puzzle, samples, seed):
        estimates = work.estimate(heuristic, states)
        if (faults := np.flatnonzero(estimates > distances)).size:
            at = faults[0]
            board = heuristic.puzzle.board(states[at])
            raise AssertionError(
                f"{heuristic!r} is not admissible: it estimates {estimates[at]} for a board whose "
                f"true distance is {distances[at]}:\n{board}\n{board!r}"
            )


def check_consistent(
    heuristic: Heuristic,
    *,
    samples: int | None = None,
    seed: int = 0,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> None:
    """Raises `AssertionError` if a move changes the estimate by over one, or the goal's is not 0.

    It tries every move from the boards that `check_admissible` uses.
    """
    with Call(limit, threads, progress) as call:
        _check_consistent(heuristic, samples, seed, Work(call))


def _check_consistent(heuristic: Heuristic, samples: int | None, seed: int, work: Work) -> None:
    puzzle = heuristic.puzzle
    if at_goal := work.estimate(heuristic, [goal := puzzle.board(puzzle.goal)])[0]:
        raise AssertionError(
            f"{heuristic!r} is not consistent: it estimates {at_goal} for the goal, whose true "
            f"distance is 0:\n{goal}"
        )
    for states, distances in work.samples(puzzle, samples, seed):
        estimates = work.estimate(heuristic, states)
        children, legal = tiles.children(puzzle, states)
        after = np.repeat(estimates[:, None], 4, axis=1)
        if is_checked_whole(puzzle) and work.limit.depth is None:
            after[legal] = estimates[_indices(children[legal], states)]
        else:
            after[legal] = work.estimate(heuristic, children[legal])
        if (faults := np.argwhere(np.abs(after - estimates[:, None]) > 1)).size:
            at, move = faults[0]
            board = puzzle.board(states[at])
            raise AssertionError(
                f"{heuristic!r} is not consistent: it estimates {estimates[at]} for a board whose "
                f"true distance is {distances[at]}, and {after[at, move]} after the move "
                f"{'ULRD'[move]}:\n{board}\n{board!r}"
            )


def _indices(boards: NDArray[Any], among: NDArray[Any]) -> NDArray[np.intp]:
    """Where each small board is in an array that holds them all."""
    cells = among.shape[1]
    digits = cells ** np.arange(cells, dtype=np.int64)
    numbers = among @ digits
    order = numbers.argsort()
    return np.asarray(order[numbers[order].searchsorted(boards @ digits)])
