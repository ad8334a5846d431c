"""Which solver to use now, and for how long before a stronger one would pay for itself.

With no heuristic named, a search starts on one that costs nothing to set up. It moves up when it
has spent about as many nodes as the next tables would cost, so it never takes much more than twice
as long as the best choice would have.
"""

import math
import os
from functools import cached_property, lru_cache
from pathlib import Path

from mossa import cache
from mossa._call import Call
from mossa._core import spare_memory
from mossa._errors import LimitError, TooBigError
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._named import catalogues, growing
from mossa.tiles._pdb import count_in_use, memory_to_build, tables_of
from mossa.tiles._puzzle import Puzzle
from mossa.tiles._settings import UNLIMITED, Settings, solver_for
from mossa.tiles._simple import LinearConflict

# Costs are in nodes of search: this many a second, for each byte built, and for each byte loaded.
_NODES_A_SECOND = 35e6
_BUILD_COST = 0.12
_LOAD_COST = 0.002
# Searches shorter than this do not even look at the cache.
_FIRST_BUDGET = 20_000
_MOST_BYTES = 1e9
_LEAST_GROWTH = 6


class _Rung:
    def __init__(self, heuristic: Heuristic) -> None:
        self.heuristic = heuristic
        self.tables = [(table._spec, *table._spec.size()) for table in tables_of(heuristic)]
        self.bytes = sum(kept for _, kept, _ in self.tables)
        self.work = sum(peak for _, _, peak in self.tables)

    def work_left(self, folder: Path) -> float:
        return sum(peak for spec, _, peak in self.tables if not os.path.exists(spec.path(folder)))


class _Ladder:
    """What this process has learned of how hard one puzzle's boards are."""

    def __init__(self, puzzle: Puzzle, folder: Path) -> None:
        self.folder = folder
        self.first = self.rung = _Rung(LinearConflict(puzzle))
        # Nodes spent on this rung, and how many it is worth while no other table turns up.
        self.spent = self.worth = self.tables_seen = 0

    @cached_property
    def rungs(self) -> list[_Rung]:
        puzzle = self.first.heuristic.puzzle
        rungs: list[_Rung] = []
        for heuristic in reversed(list(growing(puzzle))):
            rung = _Rung(heuristic)
            # A rung that is nearly as dear as the next is not worth stopping on.
            worthwhile = not rungs or _LEAST_GROWTH * rung.work <= rungs[0].work
            if worthwhile and memory_to_build(heuristic) <= _MOST_BYTES:
                rungs.insert(0, rung)
        return [self.first, *rungs, *map(_Rung, catalogues(puzzle))]

    def above(
        self, rung: _Rung, memory: int | None, seconds: float | None
    ) -> tuple[_Rung, int] | None:
        """The best rung that is cached, or else the next, and its cost. It must fit the limits."""
        higher = [other for other in self.rungs if other.work > rung.work]
        spare = min(math.inf if memory is None else memory, spare_memory()) if higher else 0
        choice = None
        for candidate in higher:
            work = candidate.work_left(self.folder)
            cost = _LOAD_COST * candidate.bytes + _BUILD_COST * work
            fits = (memory_to_build(candidate.heuristic) if work else candidate.bytes) <= spare
            in_time = seconds is None or 4 * cost < seconds * _NODES_A_SECOND
            if fits and in_time and (choice is None or not work):
                choice = (candidate, int(cost) if work else 0)
        return choice


_ladder = lru_cache(maxsize=8)(_Ladder)


class _Climb:
    """One call's way up: search with `heuristic` for `budget` nodes, then `spend` and `go_on`."""

    def __init__(self, puzzle: Puzzle, settings: Settings, call: Call) -> None:
        self._ladder = ladder = _ladder(puzzle, cache.folder())
        self._settings, self._call = settings, call
        memory = call.limit.memory
        self._rung = ladder.rung if memory is None or ladder.rung.bytes <= memory else ladder.first
        self._next: _Rung | None = None
        known = self._rung is ladder.rung and ladder.tables_seen == count_in_use()
        self.budget = max(_FIRST_BUDGET, ladder.worth - ladder.spent if known else 0)

    @property
    def heuristic(self) -> Heuristic:
        return self._rung.heuristic

    def spend(self, nodes: int) -> None:
        self._ladder.spent += nodes

    def go_on(self) -> None:
        """Steps up, or learns that a longer search here comes first."""
        if self._next is None:
            self._look_up()
            if self.budget > 0:
                return
        try:
            rung = self._next or self._rung
            solver_for(rung.heuristic, self._settings, self._call)
        except (LimitError, TooBigError):
            self.budget = UNLIMITED
            return
        self._rung = rung
        if rung.bytes > self._ladder.rung.bytes:
            self._ladder.rung, self._ladder.spent = rung, 0
        self._look_up()
        self.budget = max(self.budget, _FIRST_BUDGET)

    def _look_up(self) -> None:
        ladder, call = self._ladder, self._call
        step = ladder.above(self._rung, call.limit.memory, call.settings()[0])
        self._next, cost = step or (None, UNLIMITED)
        self.budget = cost - ladder.spent if step else UNLIMITED
        if self._rung is ladder.rung and (step or self._rung.work == ladder.rungs[-1].work):
            ladder.worth, ladder.tables_seen = cost, count_in_use()


class _Stay:
    """As `_Climb`, for a heuristic that the user chose."""

    budget = UNLIMITED

    def __init__(self, heuristic: Heuristic) -> None:
        self.heuristic = heuristic

    def spend(self, nodes: int) -> None:
        pass

    def go_on(self) -> None:
        pass


def climb_for(puzzle: Puzzle, settings: Settings, call: Call) -> _Climb | _Stay:
    return _Stay(settings.heuristic) if settings.heuristic else _Climb(puzzle, settings, call)
