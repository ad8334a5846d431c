"""The work of IDA*, one iteration at a time."""

from dataclasses import replace

from mossa._call import Call
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._hopeless import refuse_hopeless
from mossa.tiles._puzzle import Board, checked_board
from mossa.tiles._settings import solver_for
from mossa.tiles._solve import checked_settings


def iterations(
    board: Board,
    heuristic: Heuristic | str = "manhattan",
    *,
    limit: Limit | None = None,
    progress: ProgressOption = None,
) -> dict[int, int]:
    """The nodes that plain IDA* generates under each bound, on one thread.

    The last iteration stops at the first solution. One that the limit cuts short is left out. A
    limit of nodes bounds the sum of the counts.
    """
    settings = checked_settings(heuristic, [checked_board(board)], 1, optimal=True, textbook=True)
    if settings.heuristic is None or not board.solvable:
        raise ValueError("iterations() needs a heuristic, and a board that can be solved")
    heuristic = settings.heuristic
    counts: dict[int, int] = {}
    with Call(limit, 1, progress) as call:
        refuse_hopeless([board], settings, call)
        solver, given = solver_for(heuristic, settings, call), call.limit
        bound, before = _first_bound(board, heuristic), 0
        # Counting by iteration would slow every search, so this one starts again for each bound.
        while given.depth is None or bound <= given.depth:
            call.limit = replace(given, depth=bound)
            result = solver.solve(board, None, call)
            generated, is_solved = result.stats.generated, result.solution is not None
            is_spent = given.nodes is not None and generated >= given.nodes
            is_late = given.seconds is not None and call.seconds >= given.seconds
            is_unproved = heuristic.admissible and result.lower_bound <= bound
            if not is_solved and (is_late or is_unproved or is_spent):
                break
            if generated > before or is_solved:
                counts[bound] = generated - before
            if is_solved:
                break
            bound, before = bound + 2, generated
    return counts


def _first_bound(board: Board, heuristic: Heuristic) -> int:
    """The estimate, raised to the parity of every solution: that of the blank's way home."""
    puzzle = board.puzzle
    steps = sum(sum(divmod(tiles.index(0), puzzle.width)) for tiles in (board.tiles, puzzle.goal))
    estimate = heuristic(board)
    return estimate + (estimate + steps) % 2
