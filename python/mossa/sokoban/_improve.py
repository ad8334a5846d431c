"""Shortening solutions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from mossa._batch import run_batch
from mossa._call import Call
from mossa._core import Batch
from mossa._core import sokoban as core
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa.sokoban._level import Level, Solution, board_of
from mossa.sokoban._solve import Metric, Result, objective_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from mossa._core import _Receiver

Given = str | Result | Solution | None


def improve(
    level: Level,
    solution: Given = None,
    optimize: Metric | tuple[Metric, Metric] = "moves",
    *,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Shortens a solution, and never makes it worse in what `optimize` counts.

    `solution` is LURD, a result of `solve`, or None for the best one stored with the level. The
    work ends once the solution is proved best, or at the limit of seconds or nodes. With neither
    limit it ends when gains have dried up.
    """
    tasks = [(level, solution)]
    return improve_many(tasks, optimize, limit=limit, threads=threads, progress=progress)[0]


def improve_many(
    tasks: Iterable[Level | tuple[Level, Given]],
    optimize: Metric | tuple[Metric, Metric] = "moves",
    *,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
    executor: "Executor | None" = None,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """As `solve_many`, for pairs of a level and a solution, or levels with stored solutions."""
    if optimize is None:
        raise ValueError("optimize must be 'moves', 'pushes' or both in a tuple, not None")
    improver, call = (
        partial(improve_batch, objective_of(optimize)),
        Call(limit, threads, progress),
    )
    pairs = (task if isinstance(task, tuple) else (task, None) for task in tasks)
    inputs = [(level, starting_point(level, given, optimize).solution) for level, given in pairs]
    return run_batch(improver, inputs, call, executor, on_result, "improving")


def starting_point(
    level: Level, given: Given, optimize: Metric | tuple[Metric, Metric]
) -> Solution:
    """The solution that was given, or else the best that is stored."""
    board_of(level)
    if given is None:
        if not level.saved_games:
            raise ValueError("the level has no stored solution; pass one, such as solve(level)")
        # If no saved game is a solution, the first one's error says why.
        stored = map(level.verify, level.solutions or [level.saved_games[0].moves])
        first = optimize if isinstance(optimize, str) else optimize[0]
        return min(stored, key=lambda found: (getattr(found, first), found.moves, found.pushes))
    moves = given.solution if isinstance(given, Result | Solution) else given
    if moves is None:
        raise ValueError("the result holds no solution to improve")
    if not isinstance(moves, str):
        raise TypeError(f"solution must be LURD text or a Result, not a {type(moves).__name__}")
    return level.verify(moves)


def improve_batch(
    objective: int, tasks: Sequence[tuple[Level, str]], call: Call, receiver: "_Receiver"
) -> None:
    core.improve_many(Batch(tasks, receiver), objective, call)
