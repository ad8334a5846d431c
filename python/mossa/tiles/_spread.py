"""One long search, spread over time with a checkpoint or over machines with an executor."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from mossa._batch import check_executor, run_batch
from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import TableError
from mossa._limit import Limit
from mossa._progress import Progress
from mossa._result import Stats, Status
from mossa._text import PathLike
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._puzzle import Board
from mossa.tiles._result import Result
from mossa.tiles._settings import UNLIMITED, Settings, solver_for

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SAVE_SECONDS = 10.0
# Less than this is quicker here than sent away; and a task of this size dwarfs its set-up.
_LOCAL_NODES = 1_000_000
_TASK_NODES = 30_000_000
_FEWEST_TASKS = 8
_GROWTH = 8
_QUICK_NODES = 500_000

_State = tuple[int, int, list[int]]


class Spread:
    """Holds the cursor of a search. Entering reads the checkpoint, and leaving writes it."""

    def __init__(
        self,
        board: Board,
        settings: Settings,
        executor: "Executor | None",
        checkpoint: PathLike | None,
    ) -> None:
        check_executor(executor)
        self._board, self._settings = board, settings
        self._executor, self._path = executor, checkpoint
        self._cursor = core.Cursor(0, 0, [])
        self._saved_at = 0.0
        heuristic = "default" if settings.heuristic is None else repr(settings.heuristic)
        self._subject = {
            "board": repr(board),
            "heuristic": heuristic,
            "weight": repr(settings.weight),
        }

    def __enter__(self) -> "Spread":
        if self._path is not None and os.path.exists(self._path):
            self._cursor, subject = core.Cursor.load(self._path, Call(progress=False))
            for (name, ours), theirs in zip(
                self._subject.items(), [*subject.split("\n"), "", ""], strict=False
            ):
                if ours != theirs:
                    raise TableError(
                        f"{self._path} is a checkpoint for another {name}: {theirs[:200]}"
                    )
        # A path that cannot be written is better known now than after hours.
        self._save()
        return self

    def __exit__(self, *exception: object) -> None:
        self._save()

    def _save(self) -> None:
        if self._path is not None:
            self._cursor.save(self._path, "\n".join(self._subject.values()), Call(progress=False))
        self._saved_at = time.monotonic()

    def _watched(self, call: Call, limit: Limit) -> Call:
        def report(progress: Progress) -> None:
            if time.monotonic() - self._saved_at > _SAVE_SECONDS:
                self._save()
            call.report(progress.task, progress.done, progress.total, progress.nodes)

        return Call(limit, call.threads, report)

    def search(self, heuristic: Heuristic, call: Call) -> Result:
        solver = solver_for(heuristic, self._settings, call)
        budget = _LOCAL_NODES if self._executor else UNLIMITED
        while True:
            limit = replace(call.limit, seconds=_seconds_left(call))
            watched = self._watched(call, limit)
            result, spent = solver.attempt(self._board, budget, False, self._cursor, watched)
            if result:
                return result
            # The chunks exist once the first stage of the search is over.
            if self._cursor.state()[1]:
                return self._share_out(heuristic, spent, call)
            budget *= 4

    def _share_out(self, heuristic: Heuristic, spent: int, call: Call) -> Result:
        tally = _Tally(self._settings.weight, spent)
        left = _seconds_left(call)
        task = _Task(
            self._board, heuristic, self._settings, None if left is None else time.time() + left
        )
        bound, fingerprint, done = self._cursor.state()
        previous = spent
        while not tally.suffices(bound) and (call.limit.depth is None or bound <= call.limit.depth):
            chunks = sorted(set(range(core.CHUNKS)) - set(done))
            count = min(len(chunks), max(_FEWEST_TASKS, _GROWTH * previous // _TASK_NODES))
            shares = [(bound, fingerprint, chunks[first::count]) for first in range(count)]
            nodes = call.limit.nodes and max(0, call.limit.nodes - tally.generated) // max(count, 1)
            watched = self._watched(call, Limit(nodes=nodes, memory=call.limit.memory))
            before = tally.generated
            try:
                run_batch(task, shares, watched, self._executor, partial(self._take, tally))
            except _IterationOverError:
                break
            bound, done, previous = bound + 2, [], tally.generated - before
            self._cursor = core.Cursor(bound, fingerprint, done)
        return self._conclude(tally, bound, heuristic.admissible, call)

    def _take(self, tally: "_Tally", answer: tuple[Result, list[int] | None]) -> None:
        result, cleared = answer
        bound, fingerprint, done = self._cursor.state()
        tally.add(result.solution, result.stats.generated, result.stats.expanded)
        if cleared is None or tally.suffices(bound):
            raise _IterationOverError
        self._cursor = core.Cursor(bound, fingerprint, done + cleared)

    def _conclude(self, tally: "_Tally", bound: int, admissible: bool, call: Call) -> Result:
        status = Status.SOLVED if tally.suffices(bound) else Status.LIMIT
        nodes = _QUICK_NODES if tally.solution is None else 0
        effort = Limit(_seconds_left(call), nodes, memory=call.limit.memory)
        quick = core.solve_quickly(self._board, call.part(effort))
        stats = Stats(tally.generated, tally.expanded, call.seconds)
        return Result(
            self._board,
            status,
            tally.solution or quick.solution,
            max(quick.lower_bound, bound if admissible else 0),
            stats,
        )


class _IterationOverError(Exception):
    """A task has found a solution within the bound, or has met the limit."""


@dataclass
class _Tally:
    weight: float
    generated: int
    expanded: int = 0
    solution: str | None = None

    def add(self, solution: str | None, generated: int, expanded: int) -> None:
        self.generated += generated
        self.expanded += expanded
        self.solution = min(filter(None, (self.solution, solution)), key=len, default=None)

    def suffices(self, bound: int) -> bool:
        return self.solution is not None and len(self.solution) <= self.weight * bound


@dataclass(frozen=True)
class _Task:
    """Searches some chunks of one iteration. It travels to workers, so it holds only recipes."""

    board: Board
    heuristic: Heuristic
    settings: Settings
    deadline: float | None

    def __call__(
        self,
        shares: Sequence[_State],
        call: Call,
        deliver: Callable[[list[tuple[Result, list[int] | None]]], None],
    ) -> None:
        solver = solver_for(adopted(self.heuristic), self.settings, call)
        for bound, fingerprint, chunks in shares:
            cursor = core.Cursor(bound, fingerprint, list(set(range(core.CHUNKS)) - set(chunks)))
            seconds = None if self.deadline is None else max(0.0, self.deadline - time.time())
            result = solver.solve(
                self.board,
                cursor,
                call.part(replace(call.limit, seconds=seconds, depth=bound)),
            )
            deliver([(result, chunks if cursor.state()[0] > bound else None)])


@lru_cache(maxsize=2)
def adopted(heuristic: Heuristic) -> Heuristic:
    """The first of equal heuristics that this process met, so that tasks share its tables."""
    return heuristic


def _seconds_left(call: Call) -> float | None:
    seconds = call.settings()[0]
    return None if seconds is None else max(0.0, seconds)
