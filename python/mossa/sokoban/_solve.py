"""Solving levels."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Literal

from mossa._batch import checked_inputs, run_batch
from mossa._call import Call
from mossa._core import Batch
from mossa._core import sokoban as core
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._result import Stats, Status, record
from mossa._show import Drawn
from mossa.sokoban._level import Level, board_of
from mossa.sokoban._techniques import NAMES, Cuts, Techniques

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from mossa._core import _Receiver
    from mossa._picture import Picture

Metric = Literal["pushes", "moves"]
Optimize = Metric | tuple[Metric, Metric] | None
Algorithm = Literal["auto", "ida*", "a*", "bidirectional"]

# Both are in the order of their enums in Rust.
_OBJECTIVES = (None, "pushes", "moves", ("pushes", "moves"), ("moves", "pushes"))
ALGORITHMS = ("auto", "ida*", "a*", "bidirectional")


@record(level=Level)
@dataclass(frozen=True, slots=True)
class Result(Drawn):
    """What a search found, and what it proved."""

    status: Status
    solution: str | None
    """LURD, replayed before it is returned. At a limit, the best so far, if there is one."""
    moves: int | None
    pushes: int | None
    optimal: bool
    """Proved best in what was asked for, ties included. With `optimize=None`, in pushes."""
    lower_bound: int | None
    """No solution has fewer pushes, or moves if those count first. None if there is none at all."""
    stats: Stats
    cuts: Cuts = field(repr=False)
    level: Level = field(repr=False)

    def svg(self) -> "Picture":
        """The level, with the solution played on it."""
        from mossa.sokoban._picture import result_picture

        return result_picture(self)

    def _columns(self) -> dict[str, object]:
        names = ("level", "status", "moves", "pushes", "optimal", "lower_bound", "solution")
        return {name: getattr(self, name) for name in (*names, "stats")}


def objective_of(optimize: object) -> int:
    if isinstance(optimize, list):
        optimize = tuple(optimize)
    if optimize not in _OBJECTIVES:
        raise ValueError(f"optimize must be one of {_OBJECTIVES}, not {optimize!r}")
    return _OBJECTIVES.index(optimize)


def settings_of(optimize: object, algorithm: object, techniques: object) -> "core._Settings":
    objective = objective_of(optimize)
    if algorithm not in ALGORITHMS:
        raise ValueError(f"algorithm must be one of {ALGORITHMS}, not {algorithm!r}")
    if not (techniques is None or isinstance(techniques, Techniques)):
        raise TypeError(f"techniques must be a Techniques, not {techniques!r}")
    return objective, ALGORITHMS.index(algorithm), *_switches(techniques)


@lru_cache(maxsize=16)
def _switches(techniques: Techniques | None) -> tuple[tuple[bool, ...], int | None]:
    techniques = techniques or Techniques()
    size = techniques.pattern_database
    switches = tuple(bool(getattr(techniques, name)) for name in NAMES)
    return switches, None if isinstance(size, bool) else size


def solve(
    level: Level,
    optimize: Optimize = None,
    *,
    algorithm: Algorithm = "auto",
    techniques: Techniques | None = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Solves a level, or proves that it has no solution.

    `optimize` is None for any solution, "pushes" or "moves" for a proved minimum, or both in a
    tuple to break ties by the second. The search keeps within 2 GB unless `limit.memory` says
    otherwise, and `limit.depth` is in what counts first.
    """
    board_of(level)
    settings = settings_of(optimize, algorithm, techniques)
    with Call(limit, threads, progress) as call:
        return core.solve(level, settings, call)


def solve_many(
    levels: Iterable[Level],
    optimize: Optimize = None,
    *,
    algorithm: Algorithm = "auto",
    techniques: Techniques | None = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
    executor: "Executor | None" = None,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """Solves levels side by side, each with the whole limit, and returns results in their order.

    `on_result` gets each result as soon as it and those before it are ready.
    """
    solver = partial(solve_batch, settings_of(optimize, algorithm, techniques))
    inputs = checked_inputs(levels, Level, board_of)
    return run_batch(solver, inputs, Call(limit, threads, progress), executor, on_result)


def solve_batch(
    settings: "core._Settings", levels: Sequence[Level], call: Call, receiver: "_Receiver"
) -> None:
    core.solve_many(Batch(levels, receiver), settings, call)
