"""What each technique is worth."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from mossa._call import Call
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._result import Status
from mossa._table import Table
from mossa.sokoban._level import Level
from mossa.sokoban._solve import Algorithm, Optimize, solve_many
from mossa.sokoban._techniques import NAMES, Techniques

_DEFAULT_NODES = 1_000_000


@dataclass(frozen=True, slots=True)
class Trial:
    """How one choice of techniques did. Nodes and seconds are totals."""

    name: str
    solved: int
    """Levels that were solved, or proved unsolvable."""
    unfinished: int
    """Levels that met the limit, and would have needed more nodes than are counted."""
    generated: int
    seconds: float
    node_ratio: float
    """This one's nodes over the first one's."""


class Ablation(Table[Trial]):
    """A `Trial` for each name. It prints as a table."""

    _COLUMNS: ClassVar = {
        "techniques": "{0.name}",
        "solved": "{0.solved}",
        "unfinished": "{0.unfinished}",
        "nodes": "{0.generated:,}",
        "seconds": "{0.seconds:.3f}",
        "node ratio": "{0.node_ratio:,.3g}x",
    }


def ablation(
    levels: Level | Iterable[Level],
    choices: Mapping[str, Techniques] | None = None,
    *,
    optimize: Optimize = "pushes",
    algorithm: Algorithm = "ida*",
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Ablation:
    """Solves the levels with all techniques and then without each, or with each of `choices`.

    Unless `limit` sets nodes or seconds, each search stops at 1,000,000 nodes.
    """
    inputs = [levels] if isinstance(levels, Level) else list(levels)
    if choices is None:
        without = {f"no {name.replace('_', ' ')}": Techniques(**{name: False}) for name in NAMES}
        choices = {"all": Techniques(), **without}
    if not inputs or not choices:
        raise ValueError("ablation() needs at least one level and one choice of techniques")
    trials: list[Trial] = []
    with Call(limit, threads, progress) as call:
        limit = call.limit
        if limit.nodes is None and limit.seconds is None:
            limit = replace(limit, nodes=_DEFAULT_NODES)
        for done, (name, techniques) in enumerate(choices.items()):
            call.report(str(name), done, len(choices))
            results = solve_many(
                inputs,
                optimize,
                algorithm=algorithm,
                techniques=techniques,
                limit=limit,
                # More threads on one level would run other searches, and change the counts.
                threads=min(threads or os.cpu_count() or 1, len(inputs)),
                progress=call.relay(str(name)),
            )
            unfinished = sum(result.status is Status.LIMIT for result in results)
            nodes = sum(result.stats.generated for result in results)
            seconds = sum(result.stats.seconds for result in results)
            ratio = max(nodes, 1) / max(trials[0].generated if trials else nodes, 1)
            trials.append(
                Trial(str(name), len(inputs) - unfinished, unfinished, nodes, seconds, ratio)
            )
    return Ablation(trials)
