"""Several heuristics on the same boards."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from mossa._call import Call
from mossa._errors import LimitError
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._result import Status
from mossa._table import Table
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._named import named
from mossa.tiles._puzzle import Board, check_same
from mossa.tiles._solve import as_boards, solve_many


@dataclass(frozen=True, slots=True)
class Measure:
    """How one heuristic did. Nodes and seconds are totals, and leave out building tables.

    If the limit came before its tables were built, it solved nothing and its figures are NaN.
    """

    name: str
    mean_estimate: float
    solved: int
    moves: int
    """Of all the boards that were solved."""
    generated: int
    seconds: float
    node_ratio: float
    """The first heuristic's nodes over this one's."""
    time_ratio: float


class Comparison(Table[Measure]):
    """A `Measure` for each name. It prints as a table."""

    _COLUMNS: ClassVar = {
        "heuristic": "{0.name}",
        "mean h": "{0.mean_estimate:.2f}",
        "solved": "{0.solved}",
        "moves": "{0.moves}",
        "nodes": "{0.generated:,}",
        "seconds": "{0.seconds:.3f}",
        "fewer nodes": "{0.node_ratio:,.1f}x",
        "faster": "{0.time_ratio:,.1f}x",
    }


def compare(
    boards: Any,
    heuristics: Mapping[str, Heuristic | str] | Iterable[Heuristic | str],
    *,
    textbook: bool = True,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Comparison:
    """Solves the boards with each heuristic, by plain IDA* unless `textbook` is false.

    `heuristics` maps names to heuristics, or lists heuristics or their names. Each board gets
    the limit with each heuristic, less its share of the time that building the tables took.
    """
    if not isinstance(heuristics, Mapping):
        listed = [heuristics] if isinstance(heuristics, str | Heuristic) else heuristics
        heuristics = {str(each): each for each in listed}
    puzzle = next(
        (each.puzzle for each in heuristics.values() if isinstance(each, Heuristic)), None
    )
    inputs = as_boards(boards, puzzle)
    if not inputs or not heuristics:
        raise ValueError("compare() needs at least one board and one heuristic")
    with Call(limit, threads, progress) as call:
        chosen = {
            str(name): _checked(name, each, inputs[0], call) for name, each in heuristics.items()
        }
        measures = [_measure(name, each, inputs, textbook, call) for name, each in chosen.items()]
    return Comparison([_against(measures[0], measure) for measure in measures])


def _checked(name: str, heuristic: Heuristic | str, board: Board, call: Call) -> Heuristic:
    if isinstance(heuristic, str):
        return named(board.puzzle, heuristic, memory=call.limit.memory)
    if not isinstance(heuristic, Heuristic):
        raise TypeError(f"{name!r} must be a heuristic or its name, not {heuristic!r}")
    check_same(board.puzzle, heuristic.puzzle, f"heuristic {name!r}")
    return heuristic


def _measure(
    name: str, heuristic: Heuristic, boards: list[Board], textbook: bool, call: Call
) -> Measure:
    """With no ratios yet."""
    limit, began = call.limit, call.seconds
    options: dict[str, Any] = {"threads": call.threads, "progress": call.relay(name)}
    set_up = Limit(limit.seconds and limit.seconds * len(boards), memory=limit.memory)
    try:
        mean = float(heuristic(boards, limit=set_up, **options).mean())
    except LimitError:
        return Measure(name, math.nan, 0, 0, 0, 0.0, math.nan, math.nan)
    if limit.seconds is not None:
        limit = replace(limit, seconds=max(0, limit.seconds - (call.seconds - began) / len(boards)))
    results = solve_many(boards, heuristic, textbook=textbook, limit=limit, **options)
    lengths = [result.moves or 0 for result in results if result.status is Status.SOLVED]
    nodes = sum(result.stats.generated for result in results)
    seconds = sum(result.stats.seconds for result in results)
    return Measure(name, mean, len(lengths), sum(lengths), nodes, seconds, math.nan, math.nan)


def _against(first: Measure, measure: Measure) -> Measure:
    if math.isnan(first.mean_estimate + measure.mean_estimate):
        return measure
    return replace(
        measure,
        node_ratio=max(first.generated, 1) / max(measure.generated, 1),
        time_ratio=first.seconds / measure.seconds if measure.seconds else 1.0,
    )
