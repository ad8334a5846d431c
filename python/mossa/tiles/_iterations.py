"""The work of IDA*, one iteration at a time."""

from dataclasses import replace

from mossa._call import Call
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa.tiles._heuristic import Heuristic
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

    The last iteration stops at the first solution. One that the limit cuts short is left out.
    """
    settings = checked_settings(heuristic, [checked_board(board)], 1, optimal=True, textbook=True)
    if settings.heuristic is None or not board.solvable:
        raise ValueError("iterations() needs a heuristic, and a board that can be solved")
    counts: dict[int, int] = {}
    with Call(limit, 1, progress) as call:
        solver, given = solver_for(settings.heuristic, settings, call), call.limit
        # Solutions have the parity of the blank's way home.
        here, home = (
            divmod(t.index(0), board.puzzle.width) for t in (board.tiles, board.puzzle.goal)
        )
        bound, before = (sum(here) + sum(home)) % 2, 0
        bound += (max(0, settings.heuristic(board) - bound) + 1) // 2 * 2
        # Counting by iteration would slow every search, so this one starts again for each bound.
        while given.depth is None or bound <= given.depth:
            call.limit = replace(given, depth=bound)
            result = solver.solve(board, None, call)
            solution, generated = result.solution, result.stats.generated
            is_late = given.seconds is not None and call.seconds >= given.seconds
            is_spent = given.nodes is not None and generated >= given.nodes
            if solution is None and (is_late or is_spent):
                break
            if generated > before or solution is not None:
                counts[bound] = generated - before
            if solution is not None:
                break
            bound, before = bound + 2, generated
    return counts
