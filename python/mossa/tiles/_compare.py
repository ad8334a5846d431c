"""Several heuristics on the same boards."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from mossa._call import Call
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._result import Status
from mossa._table import Table
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._named import named
from mossa.tiles._puzzle import check_same
from mossa.tiles._solve import as_boards, solve_many


@dataclass(frozen=True, slots=True)
class Measure:
    """How one heuristic did. Nodes and seconds are totals, and leave out building tables."""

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

    `heuristics` maps names to heuristics, or lists heuristics or their names.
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
    chosen = {
        str(name): named(inputs[0].puzzle, each) if isinstance(each, str) else each
        for name, each in heuristics.items()
    }
    for name, each in chosen.items():
        if not isinstance(each, Heuristic):
            raise TypeError(f"{name!r} must be a heuristic or its name, not {each!r}")
        check_same(inputs[0].puzzle, each.puzzle, f"heuristic {name!r}")

    measures: list[Measure] = []
    with Call(limit, threads, progress) as call:
        for name, each in chosen.items():
            report = call.relay(name)
            estimates = each(
                inputs, limit=Limit(memory=call.limit.memory), threads=threads, progress=report
            )
            results = solve_many(
                inputs, each, textbook=textbook, limit=limit, threads=threads, progress=report
            )
            lengths = [result.moves or 0 for result in results if result.status is Status.SOLVED]
            nodes = sum(result.stats.generated for result in results)
            seconds = sum(result.stats.seconds for result in results)
            first = (measures[0].generated, measures[0].seconds) if measures else (nodes, seconds)
            ratios = (max(first[0], 1) / max(nodes, 1), first[1] / seconds if seconds else 1.0)
            measures.append(
                Measure(
                    name,
                    float(estimates.mean()),
                    len(lengths),
                    sum(lengths),
                    nodes,
                    seconds,
                    *ratios,
                )
            )
    return Comparison(measures)
