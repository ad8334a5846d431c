"""Pattern databases."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

from mossa import cache as table_cache
from mossa._call import Call
from mossa._core import spare_memory
from mossa._core import tiles as core
from mossa._errors import TableError
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._text import PathLike
from mossa.tiles._heuristic import Heuristic, Leaf, checked_tiles, homes_of
from mossa.tiles._puzzle import Puzzle

# The options that ask for each kind of table.
_KINDS = {
    "additive": {},
    "zero-aware": {"zero_aware": True},
    "all-moves": {"additive": False},
    "blank-anywhere": {"additive": False, "blank_anywhere": True},
}

# Patterns that are images of one another get the same table.
_in_use: WeakValueDictionary[tuple[Path | None, str], core.Table] = WeakValueDictionary()


@dataclass(frozen=True, repr=False)
class PatternDB(Leaf):
    """A table of the fewest moves that bring some of the tiles home. Make one with `build`."""

    tiles: tuple[int, ...]
    kind: str
    """One of "additive", "zero-aware", "all-moves" and "blank-anywhere"."""
    cached: bool = field(default=True, compare=False)

    @staticmethod
    def build(
        puzzle: Puzzle,
        pattern: Iterable[int],
        additive: bool = True,
        zero_aware: bool = False,
        cache: bool = True,
        *,
        blank_anywhere: bool = False,
        limit: Limit | None = None,
        threads: int | None = None,
        progress: ProgressOption = None,
    ) -> "PatternDB":
        """Builds the table for the tiles of `pattern`, or takes it from the cache.

        An additive table counts only the pattern's moves; a zero-aware one also knows which region
        the blank is in. With `additive=False` it tracks the blank and counts every move until the
        pattern and the blank are home, or with `blank_anywhere`, the pattern alone.
        """
        database = recipe(puzzle, pattern, additive, zero_aware, blank_anywhere, cache)
        with Call(limit, threads, progress) as call:
            database._table(call)
        return database

    @staticmethod
    def estimate(
        puzzle: Puzzle,
        pattern: Iterable[int],
        additive: bool = True,
        zero_aware: bool = False,
        *,
        blank_anywhere: bool = False,
    ) -> int:
        """The bytes that the table would take. Building it takes a few times as many."""
        return math.ceil(
            recipe(puzzle, pattern, additive, zero_aware, blank_anywhere)._spec.size()[0]
        )

    @staticmethod
    def load(path: PathLike) -> "PatternDB":
        """Reads a table that `save` wrote. One that is damaged raises `TableError`."""
        with Call() as call:
            table, note = core.Table.load(path, call)
        kind, width, height, blank, homes = table.spec()
        # A file of the cache has no note, and serves any goal with the blank in that place.
        goal = [*range(1, blank + 1), 0, *range(blank + 1, width * height)]
        try:
            puzzle, tiles = (
                _read_note(note)
                if note
                else (Puzzle(width, height, goal), [goal[home] for home in homes])
            )
            database = PatternDB(puzzle, checked_tiles(puzzle, tiles), kind)
        except ValueError:
            raise TableError(f"{path} does not say which puzzle it is for") from None
        database._held.append(table)
        return database

    def save(self, path: PathLike) -> None:
        """Writes the table with its puzzle and pattern. A file is replaced whole or left."""
        lines = [(self.puzzle.width, self.puzzle.height), self.puzzle.goal, self.tiles]
        with Call() as call:
            self._table(call).save(
                path, "\n".join(" ".join(map(str, line)) for line in lines), call
            )

    @property
    def entries(self) -> int:
        return self._built.entries()

    @property
    def bytes(self) -> int:
        return self._built.bytes()

    def histogram(self) -> list[int]:
        """How many entries hold each value. Placements that cannot reach the goal are left out."""
        return self._built.histogram()

    def __repr__(self) -> str:
        options = "".join(f", {name}={value}" for name, value in _KINDS[self.kind].items())
        return f"PatternDB.build({self.puzzle!r}, {list(self.tiles)}{options})"

    @property
    def consistent(self) -> bool:
        # The best place for the blank can change with any move.
        return self.kind != "additive"

    @property
    def _charged(self) -> frozenset[int]:
        return frozenset(
            self.tiles if _KINDS[self.kind].get("additive", True) else range(1, self.puzzle.cells)
        )

    def _mirrored(self, tiles: dict[int, int]) -> Heuristic:
        image = replace(self, tiles=tuple(sorted(tiles[tile] for tile in self.tiles)))
        image.__dict__["_held"] = self._held
        return image

    def _term(self, call: Call) -> core.Term:
        return core.Term.table(self.puzzle._core, self._spec, self._table(call))

    @cached_property
    def _spec(self) -> core.Spec:
        return core.Spec(self.puzzle._core, homes_of(self.puzzle, self.tiles), self.kind)

    @cached_property
    def _held(self) -> list[core.Table]:
        """The table, once it is there. Mirror images share the list."""
        return []

    @property
    def _built(self) -> core.Table:
        with Call() as call:
            return self._table(call)

    def _table(self, call: Call) -> core.Table:
        table = next(iter(self._held), None)
        if table is None or not table.is_intact():
            folder = table_cache.folder() if self.cached else None
            key = (folder, self._spec.key())
            table = _in_use.get(key)
            if (
                folder is None
                or table is None
                or not table.is_intact()
                or not os.path.exists(self._spec.path(folder))
            ):
                table = _in_use[key] = core.Table.fetch(
                    self._spec, self._room_in(folder, call), call
                )
            self._held[:] = [table]
        return table

    def _room_in(self, folder: Path | None, call: Call) -> Path | None:
        """The cache's folder, unless this table would take most of what its disk has left."""
        if folder is None or os.path.exists(self._spec.path(folder)):
            return folder
        from shutil import disk_usage

        free = disk_usage(
            next(path for path in folder.absolute().joinpath("_").parents if os.path.exists(path))
        ).free
        if free / 2 < self._spec.size()[0] < spare_memory():
            call.warn(
                f"the disk of the cache folder {folder} is nearly full, so large tables are not "
                "kept"
            )
            return None
        return folder


def recipe(
    puzzle: Puzzle,
    pattern: Iterable[int],
    additive: bool = True,
    zero_aware: bool = False,
    blank_anywhere: bool = False,
    cache: bool = True,
) -> PatternDB:
    """A table that is built when it is first needed."""
    if additive and blank_anywhere:
        raise ValueError("blank_anywhere is for tables with additive=False")
    if additive:
        kind = "zero-aware" if zero_aware else "additive"
    else:
        kind = "blank-anywhere" if blank_anywhere else "all-moves"
    return PatternDB(puzzle, checked_tiles(puzzle, list(pattern)), kind, cache)


def count_in_use() -> int:
    return len(_in_use)


def tables_of(heuristic: Heuristic) -> list[PatternDB]:
    """One pattern for each different table that a heuristic reads."""
    leaves = (getattr(leaf, "_database", leaf) for leaf in heuristic._leaves)
    return list({leaf._spec.key(): leaf for leaf in leaves if isinstance(leaf, PatternDB)}.values())


def memory_to_build(heuristic: Heuristic) -> float:
    """All of the tables, and the working space of the one that needs the most."""
    sizes = [table._spec.size() for table in tables_of(heuristic)]
    return sum(kept for kept, _ in sizes) + max((peak - kept for kept, peak in sizes), default=0)


def _read_note(note: str) -> tuple[Puzzle, list[int]]:
    (width, height), goal, tiles = (list(map(int, line.split())) for line in note.split("\n"))
    return Puzzle(width, height, goal), tiles
