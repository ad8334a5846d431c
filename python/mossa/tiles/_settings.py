"""How to search, and the compiled solver that follows from it."""

from typing import NamedTuple

from mossa import cache
from mossa._call import Call
from mossa._core import tiles as core
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._pdb import tables_of

UNLIMITED = 2**63


class Settings(NamedTuple):
    """How to search, apart from limits."""

    heuristic: Heuristic | None = None
    weight: float = 1.0
    textbook: bool | None = None
    optimal: bool = True

    def threads(self, call: Call) -> int | None:
        """A Python function holds the interpreter, so more threads would only queue for it."""
        return 1 if self.heuristic and self.heuristic._calls_python else call.threads


def solver_for(heuristic: Heuristic, settings: Settings, call: Call) -> core.Solver:
    plan = heuristic._plan(call)
    key = (settings.weight, settings.textbook, settings.heuristic is None)
    solver: core.Solver | None = heuristic._compiled.get(key)
    if solver is None:
        tables = tables_of(heuristic)
        textbook = settings.textbook
        if textbook is None:
            textbook = settings.heuristic is not None and not tables
        is_first_rung = settings.heuristic is None and not tables
        effort = 0 if textbook or is_first_rung else _pruning_effort(heuristic)
        folder = cache.folder() if tables and all(table.cached for table in tables) else None
        options = (settings.weight, heuristic.admissible, textbook)
        solver = heuristic._compiled[key] = core.Solver(plan, options, (effort, folder), call)
    return solver


def _pruning_effort(heuristic: Heuristic) -> int:
    """Move sequences to compare: more where large tables suggest long searches."""
    cells = heuristic.puzzle.cells
    if cells <= 9:
        return 10_000
    if sum(table._spec.size()[0] for table in tables_of(heuristic)) < 2e7:
        return 100_000
    return 1_000_000 if cells <= 16 else 30_000_000
