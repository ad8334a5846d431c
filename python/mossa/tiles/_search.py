"""Searching boards of one puzzle, with a stronger heuristic whenever that would pay."""

from collections.abc import Callable
from dataclasses import replace

from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import LimitError
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._hopeless import refuse_hopeless
from mossa.tiles._ladder import climb_for
from mossa.tiles._puzzle import Board, Puzzle
from mossa.tiles._result import Raw, Result, result_of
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
    answers: list[Raw | None] = []
    if _is_quick([board], settings, call):
        core.solve_quickly(puzzle._core, [board.tiles], call, answers.extend)
        assert answers[0] is not None
        return result_of(board, answers[0])
    refuse_hopeless([board], settings, call)
    climb, earlier_seconds = climb_for(puzzle, settings, call), 0.0
    while True:
        solver = _solver_within_limit(climb.heuristic, settings, call)
        if solver and spread and climb.budget > UNLIMITED // 2:
            return spread.search(climb.heuristic, call)
        solver = solver or _stopgap(puzzle, settings, call)
        spent = solver.attempt([board.tiles], climb.budget, None, call, answers.extend)
        climb.spend(spent)
        if raw := answers.pop():
            return result_of(board, raw, not settings.optimal, earlier_seconds)
        if call.limit.nodes is not None:
            call.limit = replace(call.limit, nodes=max(0, call.limit.nodes - spent))
        climb.go_on()
        earlier_seconds = call.seconds


def search_many(boards: list[Board], settings: Settings, call: Call, deliver: Deliver) -> None:
    """Each board gets the whole limit, and the set-up that they share is not timed."""
    puzzle, queue = boards[0].puzzle, _Queue(boards, deliver, accepts_any=not settings.optimal)
    if _is_quick(boards, settings, call):
        core.solve_quickly(puzzle._core, queue.take(), call, queue.answer)
        return
    refuse_hopeless(boards, settings, call)
    set_up = call.part(replace(call.limit, seconds=None))
    climb = climb_for(puzzle, settings, set_up)
    while True:
        solver = _solver_within_limit(climb.heuristic, settings, set_up)
        solver = solver or _stopgap(puzzle, settings, call)
        attempt = call.part(call.limit)
        climb.spend(solver.attempt(queue.take(), climb.budget, None, attempt, queue.answer))
        if not queue.waiting:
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


class _Queue:
    """Delivers results in input order, although some boards must wait for a stronger heuristic."""

    def __init__(self, boards: list[Board], deliver: Deliver, accepts_any: bool) -> None:
        self._boards, self._deliver, self._accepts_any = boards, deliver, accepts_any
        self._finished: dict[int, Result] = {}
        self._delivered = 0
        self.waiting = list(range(len(boards)))

    def take(self) -> list[tuple[int, ...]]:
        taken, self.waiting = self.waiting, []
        self._under_way = iter(taken)
        return [self._boards[index].tiles for index in taken]

    def answer(self, answers: list[Raw | None]) -> None:
        for raw, index in zip(answers, self._under_way, strict=False):
            if raw is None:
                self.waiting.append(index)
            else:
                self._finished[index] = result_of(self._boards[index], raw, self._accepts_any)
        ready = []
        while self._delivered in self._finished:
            ready.append(self._finished.pop(self._delivered))
            self._delivered += 1
        self._deliver(ready)
