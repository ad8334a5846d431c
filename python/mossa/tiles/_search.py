"""Searching boards of one puzzle, with a stronger heuristic whenever that would pay."""

from collections.abc import Callable
from dataclasses import replace

from mossa._call import Call
from mossa._core import Batch
from mossa._core import tiles as core
from mossa._errors import LimitError
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._hopeless import refuse_hopeless
from mossa.tiles._ladder import climb_for
from mossa.tiles._puzzle import Board, Puzzle
from mossa.tiles._result import Result
from mossa.tiles._settings import UNLIMITED, Settings, solver_for
from mossa.tiles._simple import LinearConflict
from mossa.tiles._spread import Spread

# Up to here, the time that a limit gives is best spent on proving the optimum.
_SMALL_CELLS = 16

Deliver = Callable[[list[Result]], None]


def search_one(
    board: Board, settings: Settings, call: Call, spread: Spread | None = None
) -> Result:
    """The limit covers the set-up and all the attempts together."""
    puzzle = board.puzzle
    if _is_quick([board], settings, call):
        return core.solve_quickly(board, call)
    refuse_hopeless([board], settings, call)
    climb, earlier_seconds = climb_for(puzzle, settings, call), 0.0
    while True:
        solver = _solver_within_limit(climb.heuristic, settings, call)
        # A spread search keeps to one heuristic, so it waits for the last that this call can reach.
        if solver and spread and climb.budget > (call.limit.nodes or UNLIMITED // 2):
            searched = spread.search(climb.heuristic, call)
            climb.spend(searched.stats.generated)
            return searched
        solver = solver or _stopgap(puzzle, settings, call)
        result, spent = solver.attempt(board, climb.budget, not settings.optimal, None, call)
        climb.spend(spent)
        if result:
            return _slower_by(earlier_seconds, result) if earlier_seconds else result
        if call.limit.nodes is not None:
            call.limit = replace(call.limit, nodes=max(0, call.limit.nodes - spent))
        climb.go_on()
        earlier_seconds = call.seconds


def _slower_by(seconds: float, result: Result) -> Result:
    return replace(result, stats=replace(result.stats, seconds=result.stats.seconds + seconds))


def search_many(boards: list[Board], settings: Settings, call: Call, deliver: Deliver) -> None:
    """Each board gets the whole limit, and the set-up that they share gets the time of all."""
    puzzle, batch = boards[0].puzzle, Batch(boards, deliver)
    if _is_quick(boards, settings, call):
        core.solve_many_quickly(batch, call)
        return
    refuse_hopeless(boards, settings, call)
    seconds = call.limit.seconds
    set_up = call.part(replace(call.limit, seconds=seconds and seconds * len(boards)))
    climb = climb_for(puzzle, settings, set_up)
    while True:
        solver = _solver_within_limit(climb.heuristic, settings, set_up)
        solver = solver or _stopgap(puzzle, settings, call)
        attempt = call.part(call.limit)
        climb.spend(solver.attempt_many(batch, climb.budget, not settings.optimal, attempt))
        if not batch.waiting():
            return
        climb.go_on()


def _is_quick(boards: list[Board], settings: Settings, call: Call) -> bool:
    """Whether no proof is wanted, or no board needs a search. Then no table is built."""
    if not settings.optimal:
        is_limited = call.limit.seconds is not None or call.limit.nodes is not None
        if not is_limited or boards[0].puzzle.cells > _SMALL_CELLS:
            return True
    return all(board.solved or not board.solvable for board in boards)


def _solver_within_limit(
    heuristic: Heuristic, settings: Settings, call: Call
) -> core.Solver | None:
    try:
        return solver_for(heuristic, settings, call)
    except LimitError:
        return None


def _stopgap(puzzle: Puzzle, settings: Settings, call: Call) -> core.Solver:
    """Gives a bound and a solution when the limit came before the tables were ready."""
    return solver_for(LinearConflict(puzzle), Settings(weight=settings.weight), call.part(None))
