"""Solving boards."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mossa import cache
from mossa._batch import run_batch
from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import LimitError, ParseError
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._text import PathLike
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._hopeless import may_be_hopeless, refuse_if_hopeless
from mossa.tiles._ladder import Climb
from mossa.tiles._named import named
from mossa.tiles._puzzle import Board, Puzzle, check_same
from mossa.tiles._result import Raw, Result, result_of
from mossa.tiles._settings import UNLIMITED, Settings, solver_for
from mossa.tiles._simple import LinearConflict
from mossa.tiles._spread import Spread, adopted

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MOST_WEIGHT = 100
# Up to here, the time that a limit gives is best spent on proving the optimum.
_SMALL_CELLS = 16

_Deliver = Callable[[list[Result]], None]


def solve(
    board: Board,
    heuristic: Heuristic | str | None = None,
    weight: float = 1,
    *,
    optimal: bool = True,
    textbook: bool | None = None,
    checkpoint: PathLike | None = None,
    executor: "Executor | None" = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Finds a shortest solution, or with `weight`, one at most that many times as long.

    With no `heuristic`, tables are chosen and built as the search justifies them. `optimal=False`
    solves any size at once, and spends any `limit` on making the solution shorter.

    `textbook=True` runs plain IDA*, whose node counts compare with published ones. That is the
    default for a heuristic without tables; otherwise duplicates are pruned and the last iteration
    is ordered. `checkpoint` names a file to resume from and save to. `executor` shares the subtrees
    out among other processes or machines.
    """
    if not isinstance(board, Board):
        raise TypeError(
            f"expected a Board, not {type(board).__name__}; use Board.parse or Puzzle.board"
        )
    settings = checked_settings(heuristic, [board], weight, optimal, textbook)
    results: list[Result] = []
    with Call(limit, threads, progress) as call:
        if checkpoint is None and executor is None:
            _solve_alike(settings, [board], call, results.extend)
        elif not optimal:
            raise ValueError("checkpoint and executor are for optimal and weighted searches")
        else:
            with Spread(board, settings, executor, checkpoint) as spread:
                _solve_alike(settings, [board], call, results.extend, spread)
    return results[0]


def solve_many(
    boards: "Iterable[Board] | Any",
    heuristic: Heuristic | str | None = None,
    weight: float = 1,
    *,
    optimal: bool = True,
    textbook: bool | None = None,
    puzzle: Puzzle | None = None,
    executor: "Executor | None" = None,
    on_result: Callable[[Result], object] | None = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> list[Result]:
    """As `solve` for each board, side by side. `on_result` gets each result, in order, as it comes.

    The rows of an array are boards of `puzzle`, or of the heuristic's, or else of the square puzzle
    with the blank first.
    """
    inputs = as_boards(
        boards, puzzle or (heuristic.puzzle if isinstance(heuristic, Heuristic) else None)
    )
    solver = partial(
        _solve_all,
        checked_settings(heuristic, inputs, weight, optimal, textbook),
        executor is not None,
    )
    return run_batch(solver, inputs, Call(limit, threads, progress), executor, on_result)


def as_boards(boards: Any, puzzle: Puzzle | None) -> list[Board]:
    if isinstance(boards, Board | str):
        raise TypeError(f"expected a list or array of boards, not one {type(boards).__name__}")
    converted = []
    for index, item in enumerate(boards.tolist() if hasattr(boards, "tolist") else boards):
        if isinstance(item, Board):
            converted.append(item)
            continue
        if not isinstance(item, Iterable):
            raise TypeError(f"expected a board or a row of tiles, not {item!r}")
        try:
            converted.append(
                puzzle.board(item)
                if puzzle
                else Board.parse(str(item.tolist() if hasattr(item, "tolist") else item))
            )
        except ParseError as error:
            raise ParseError(f"row {index}: {str(error).removeprefix('line 1: ')}") from None
        puzzle = converted[-1].puzzle
    return converted


def checked_settings(
    heuristic: Heuristic | str | None,
    boards: Sequence[Board],
    weight: float,
    optimal: bool,
    textbook: bool | None,
) -> Settings:
    if not (type(weight) is int or isinstance(weight, Real)) or not 1 <= weight <= _MOST_WEIGHT:
        raise ValueError(f"weight must be a number from 1 to {_MOST_WEIGHT}, not {weight!r}")
    if not optimal and (heuristic is not None or weight != 1):
        raise ValueError(
            "optimal=False chooses its own method; use weight= to go faster with a heuristic"
        )
    if isinstance(heuristic, str):
        heuristic = _kept(boards[0].puzzle, heuristic, cache.folder()) if boards else None
    if heuristic is not None:
        if not isinstance(heuristic, Heuristic):
            raise TypeError(
                f"expected a heuristic or its name, not {heuristic!r}; custom() wraps a function"
            )
        for board in boards:
            check_same(board.puzzle, heuristic.puzzle, "the heuristic")
    return Settings(heuristic, float(weight), textbook, optimal)


@lru_cache(maxsize=2)
def _kept(puzzle: Puzzle, name: str, folder: Path) -> Heuristic:
    """So that a loop which names its heuristic does not load the tables for each board."""
    return named(puzzle, name)


def _solve_all(
    settings: Settings, is_worker: bool, boards: Sequence[Board], call: Call, deliver: _Deliver
) -> None:
    if is_worker and settings.heuristic is not None:
        settings = replace(settings, heuristic=adopted(settings.heuristic))
    for _, alike in groupby(boards, key=lambda board: board.puzzle):
        _solve_alike(settings, list(alike), call.part(call.limit), deliver)


def _solve_alike(
    settings: Settings,
    boards: list[Board],
    call: Call,
    deliver: _Deliver,
    spread: Spread | None = None,
) -> None:
    """Solves boards of one puzzle. The limit covers set-up only if there is one board."""
    puzzle, limit = boards[0].puzzle, call.limit
    queue = _Queue(boards, deliver)
    is_limited = limit.seconds is not None or limit.nodes is not None
    wants_speed = not settings.optimal and not (is_limited and puzzle.cells <= _SMALL_CELLS)
    # No table is built for boards that need no search.
    if wants_speed or not any(not board.solved and board.solvable for board in boards):
        core.solve_quickly(puzzle._core, queue.take(), call, queue.answer)
        return
    queue.accepts_any = not settings.optimal
    if may_be_hopeless(puzzle) and not is_limited and limit.depth is None and settings.weight == 1:
        cheap = LinearConflict(puzzle)
        for board in boards:
            refuse_if_hopeless(board, cheap, call)

    alone = len(boards) == 1
    set_up = call if alone else call.part(replace(limit, seconds=None))
    climb = Climb(puzzle, cache.folder(), settings, set_up) if settings.heuristic is None else None
    while True:
        heuristic = climb.heuristic if climb else settings.heuristic
        assert heuristic is not None
        try:
            solver = solver_for(heuristic, settings, set_up)
        except LimitError:
            heuristic = LinearConflict(puzzle)
            solver = solver_for(heuristic, Settings(weight=settings.weight), call.part(None))
            spread = None
        budget = climb.budget if climb else UNLIMITED
        call.threads = 1 if heuristic._calls_python else call.threads
        if spread and budget > UNLIMITED // 2:
            deliver([spread.search(heuristic, call)])
            return
        spent = solver.attempt(
            queue.take(), budget, None, call if alone else call.part(limit), queue.answer
        )
        if climb:
            climb.spend(spent)
        if not (climb and queue.waiting):
            return
        if alone and call.limit.nodes is not None:
            call.limit = replace(call.limit, nodes=max(0, call.limit.nodes - spent))
        climb.go_on()
        queue.earlier_seconds = call.seconds if alone else 0.0


class _Queue:
    """Delivers results in input order, although some boards must wait for a stronger heuristic."""

    def __init__(self, boards: list[Board], deliver: _Deliver) -> None:
        self._boards, self._deliver = boards, deliver
        self._finished: dict[int, Result] = {}
        self._delivered = 0
        self.waiting = list(range(len(boards)))
        self.accepts_any = False
        self.earlier_seconds = 0.0

    def take(self) -> list[tuple[int, ...]]:
        taken, self.waiting = self.waiting, []
        self._under_way = iter(taken)
        return [self._boards[index].tiles for index in taken]

    def answer(self, answers: list[Raw | None]) -> None:
        for raw, index in zip(answers, self._under_way, strict=False):
            if raw is None:
                self.waiting.append(index)
                continue
            status = "solved" if self.accepts_any and raw[1] is not None else raw[0]
            self._finished[index] = result_of(
                self._boards[index], (status, *raw[1:5], raw[5] + self.earlier_seconds)
            )
        ready = []
        while self._delivered in self._finished:
            ready.append(self._finished.pop(self._delivered))
            self._delivered += 1
        self._deliver(ready)
