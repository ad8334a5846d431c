"""Random sliding-tile boards, and checks of heuristics against true distances."""

from collections.abc import Iterator
from functools import lru_cache
from math import factorial
from typing import Any

import numpy as np
from hypothesis import strategies
from numpy.typing import NDArray

from mossa import Limit, tiles
from mossa.tiles import Board, Heuristic, Puzzle

_MOST_EXHAUSTIVE = 2_000_000
_NEAR_CELLS = 3_000_000
_FAR_BOARDS = 300
_NODES_A_BOARD = 200_000

_Sample = tuple[NDArray[Any], NDArray[np.int32]]


def boards(
    puzzle: Puzzle, *, solvable: bool | None = True, max_moves: int | None = None
) -> strategies.SearchStrategy[Board]:
    """Boards near the goal and far from it, shrinking towards the goal.

    With `max_moves`, none is further than that. `solvable=False` gives only boards that cannot be
    solved, and `None` gives both kinds.
    """

    def walk(choices: list[int]) -> Board:
        board, undo = puzzle.board(puzzle.goal), ""
        for choice in choices:
            onward = [move for move in board.legal_moves if move != undo] or [undo]
            move = onward[choice % len(onward)]
            board, undo = board.play(move), "DRLU"["ULRD".index(move)]
        return board

    def swap_two(board: Board) -> Board:
        return puzzle.board([{1: 2, 2: 1}.get(tile, tile) for tile in board.tiles])

    reachable = strategies.lists(
        strategies.integers(0, 5), max_size=40 if max_moves is None else max_moves
    ).map(walk)
    if max_moves is None:
        reachable |= strategies.integers(0, 2**32).map(puzzle.random)
    # One tile alone can always get home.
    others = reachable.map(swap_two) if puzzle.cells > 2 else strategies.nothing()
    return reachable | others if solvable is None else reachable if solvable else others


def check_admissible(heuristic: Heuristic, *, samples: int = _FAR_BOARDS, seed: int = 0) -> None:
    """Raises `AssertionError`, with the nearest board found, if the heuristic overestimates.

    A puzzle of up to ten cells is checked whole. A larger one is checked on every board near the
    goal, and on every board along the shortest solutions of `samples` far ones.
    """
    for states, distances in _samples(heuristic.puzzle, samples, seed):
        estimates = heuristic(states)
        if (faults := np.flatnonzero(estimates > distances)).size:
            at = faults[0]
            board = heuristic.puzzle.board(states[at])
            raise AssertionError(
                f"{heuristic!r} is not admissible: it estimates {estimates[at]} for a board whose "
                f"true distance is {distances[at]}:\n{board}\n{board!r}"
            )


def check_consistent(heuristic: Heuristic, *, samples: int = _FAR_BOARDS, seed: int = 0) -> None:
    """Raises `AssertionError` if a move changes the estimate by over one, or the goal's is not 0.

    It tries every move from the boards that `check_admissible` uses.
    """
    puzzle = heuristic.puzzle
    if at_goal := heuristic(goal := puzzle.board(puzzle.goal)):
        raise AssertionError(
            f"{heuristic!r} is not consistent: it estimates {at_goal} for the goal, whose true "
            f"distance is 0:\n{goal}"
        )
    for states, distances in _samples(puzzle, samples, seed):
        estimates = heuristic(states)
        children, legal = tiles.children(puzzle, states)
        after = np.repeat(estimates[:, None], 4, axis=1)
        after[legal] = heuristic(children[legal])
        if (faults := np.argwhere(np.abs(after - estimates[:, None]) > 1)).size:
            at, move = faults[0]
            board = puzzle.board(states[at])
            raise AssertionError(
                f"{heuristic!r} is not consistent: it estimates {estimates[at]} for a board whose "
                "true "
                f"distance is {distances[at]}, and {after[at, move]} after the move "
                f"{'ULRD'[move]}:\n{board}\n{board!r}"
            )


def _samples(puzzle: Puzzle, count: int, seed: int) -> Iterator[_Sample]:
    """Boards by rising distance, the cheap ones first."""
    yield _near(puzzle)
    if not _is_small(puzzle):
        yield _far(puzzle, count, seed)


def _is_small(puzzle: Puzzle) -> bool:
    return (
        1 in (puzzle.width, puzzle.height)
        or factorial(min(puzzle.cells, 12)) // 2 <= _MOST_EXHAUSTIVE
    )


@lru_cache(maxsize=4)
def _near(puzzle: Puzzle) -> _Sample:
    return tiles.distances(puzzle, None if _is_small(puzzle) else _NEAR_CELLS // puzzle.cells)


@lru_cache(maxsize=4)
def _far(puzzle: Puzzle, count: int, seed: int) -> _Sample:
    if puzzle.cells <= 16:
        starts, limit = [puzzle.random(seed + index) for index in range(count)], None
    else:
        starts = [puzzle.scramble(20 + index % 60, seed + index) for index in range(count)]
        limit = Limit(nodes=_NODES_A_BOARD)
    known = {puzzle.goal: 0}
    for result in tiles.solve_many(starts, limit=limit):
        board, solution = result.board, result.solution if result.optimal else None
        for played, move in enumerate(solution or ""):
            known[board.tiles] = result.lower_bound - played
            board = board.play(move)
    ordered = sorted(known, key=known.__getitem__)
    return np.array(ordered), np.array([known[state] for state in ordered], np.int32)
