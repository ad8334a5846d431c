"""Heuristics by name, and the partitions of the tiles behind them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import reduce

from mossa._call import Call
from mossa._core import spare_memory
from mossa._core import tiles as core
from mossa._limit import Limit, parse_bytes
from mossa._progress import ProgressOption
from mossa.tiles._detour import detour
from mossa.tiles._heuristic import Heuristic, maximum
from mossa.tiles._pdb import memory_to_build, recipe
from mossa.tiles._puzzle import Puzzle, checked_puzzle
from mossa.tiles._settings import Settings, solver_for
from mossa.tiles._simple import LinearConflict, Manhattan, Misplaced, WalkingDistance

_SIMPLE: dict[str, Callable[[Puzzle], Heuristic]] = {
    "misplaced": Misplaced,
    "manhattan": Manhattan,
    "linear-conflict": LinearConflict,
    "walking-distance": WalkingDistance,
}

# A letter for each cell, row by row, with the blank's home at the top left.
_PARTITIONS = {
    (4, 4, "5-5-5"): [".ABB AABB ACCB ACCC"],
    (4, 4, "6-6-3"): [".ABB AABB AABB ACCC"],
    (4, 4, "7-8"): [".AAA AAAA BBBB BBBB"],
    # Korf and Felner (2002).
    (5, 5, "6-6-6-6"): [".ABBB AABBB AAACC DDDCC DDDCC"],
    # Four of Clausecker and Reinefeld's (2019). More of them save nodes, but no time.
    (5, 5, "catalogue"): [
        ".ABBB AABBB AAACC DDDCC DDDCC",
        ".AABB AABBB AABCC DDDCC DDDCC",
        ".ABBB AABBB ACCDD ACCDD ACCDD",
        ".AABB AACCB AACCB DDDCB DDDCB",
    ],
}
_OTHER_NAMES = ("fringe", "corner", "auto")
_SIZES = re.compile(r"\d{1,2}(-\d{1,2})+")
_AUTO_BYTES = 1_000_000_000
_AUTO_TILES = range(3, 9)


def heuristic(
    puzzle: Puzzle,
    name: str = "auto",
    *,
    zero_aware: bool | None = None,
    reflect: bool = True,
    memory: int | str | None = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Heuristic:
    """A well-known heuristic, with its tables built or taken from the cache.

    `name` is "misplaced", "manhattan", "linear-conflict", "walking-distance", "fringe", "corner",
    the sizes of a partition such as "7-8" or "6-6-6-6", "catalogue" for the 24-puzzle, or "auto":
    the best partition that can be built in `memory`, by default the limit's or else 1 GB.

    Tables are also read in the mirror, if `reflect` is true and the goal has one. Partitions are
    zero-aware on boards of more than 16 cells, unless `zero_aware` says otherwise.
    """
    with Call(limit, threads, progress) as call:
        budget = call.limit.memory if memory is None else parse_bytes(memory)
        chosen = named(puzzle, name, zero_aware, reflect, budget)
        solver_for(chosen, Settings(chosen), call)
    return chosen


def named(
    puzzle: Puzzle,
    name: str,
    zero_aware: bool | None = None,
    reflect: bool = True,
    memory: int | None = None,
) -> Heuristic:
    """As `heuristic`, with nothing built yet."""
    checked_puzzle(puzzle)
    if not isinstance(name, str):
        raise TypeError(f"expected the name of a heuristic, such as 'auto', not {name!r}")
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    if key in _SIMPLE:
        return _SIMPLE[key](puzzle)
    if key in ("fringe", "corner"):
        table = recipe(puzzle, _tiles_at(puzzle, _far_cells(puzzle, key)), additive=False)
        flips = list(_flips(puzzle, key)) if reflect else []
        return maximum(_with_mirrors([table, *flips], reflect), Manhattan(puzzle))
    if key == "auto":
        budget = min(_AUTO_BYTES if memory is None else memory, spare_memory())
        fitting = [
            choice
            for choice in growing(puzzle, zero_aware, reflect)
            if memory_to_build(choice) <= budget
        ]
        return fitting[-1] if fitting else LinearConflict(puzzle)
    zero_aware = puzzle.cells > 16 if zero_aware is None else zero_aware

    def table_for(cells: list[int]) -> Heuristic:
        return recipe(puzzle, _tiles_at(puzzle, cells), zero_aware=zero_aware)

    sums = [
        reduce(Heuristic.__add__, map(table_for, partition))
        for partition in _partitions(puzzle, key, name)
    ]
    return _with_mirrors(sums, reflect)


def growing(
    puzzle: Puzzle, zero_aware: bool | None = None, reflect: bool = True
) -> Iterator[Heuristic]:
    """Partitions for any board, each with larger tables than the last."""
    if puzzle.cells > core.MAX_TABLE_CELLS or 1 in (puzzle.width, puzzle.height):
        return
    tiles, known = puzzle.cells - 1, list(filter(_SIZES.fullmatch, _own_names(puzzle)))
    for count in sorted({-(-tiles // most) for most in _AUTO_TILES} - {1}, reverse=True):
        even = "-".join(str((tiles + part) // count) for part in range(count))
        for name in [name for name in known if name.count("-") + 1 == count] or [even]:
            yield named(puzzle, name, zero_aware, reflect)


def catalogues(puzzle: Puzzle) -> list[Heuristic]:
    """What beats the best partition on long searches, where one is known."""
    return [named(puzzle, name) for name in _own_names(puzzle) if not _SIZES.fullmatch(name)]


def _own_names(puzzle: Puzzle) -> list[str]:
    return [name for *size, name in _PARTITIONS if size == [puzzle.width, puzzle.height]]


def _with_mirrors(heuristics: list[Heuristic], reflect: bool) -> Heuristic:
    if not reflect or heuristics[0].puzzle._core.mirror() is None:
        return maximum(heuristics)
    return maximum(each for heuristic in heuristics for each in (heuristic, heuristic.reflected()))


def _partitions(puzzle: Puzzle, key: str, name: str) -> list[list[list[int]]]:
    if pictures := _PARTITIONS.get((puzzle.width, puzzle.height, key)):
        layouts = [picture.replace(" ", "") for picture in pictures]
        return [
            [
                [cell for cell, mark in enumerate(marks) if mark == letter]
                for letter in sorted(set(marks) - {"."})
            ]
            for marks in layouts
        ]
    if not _SIZES.fullmatch(key):
        from difflib import get_close_matches

        names = [*_SIMPLE, *_OTHER_NAMES, *_own_names(puzzle)]
        hint = "".join(f" did you mean {near!r}?" for near in get_close_matches(key, names, 1, 0.5))
        raise ValueError(
            f"unknown heuristic {name!r};{hint} For this puzzle the names are {', '.join(names)}"
        )
    sizes = [int(size) for size in key.split("-")]
    if sum(sizes) != puzzle.cells - 1:
        known = _own_names(puzzle)
        raise ValueError(
            f"{name!r} is a partition of {sum(sizes)} tiles, but {puzzle!r} has "
            f"{puzzle.cells - 1}; try {' or '.join(map(repr, known or ['auto']))}"
        )
    cells = _snake(puzzle)
    return [[[next(cells) for _ in range(size)] for size in sizes]]


def _snake(puzzle: Puzzle) -> Iterator[int]:
    """The cells but the first, to and fro along narrow bands, so that runs are compact."""
    across, along = sorted((puzzle.width, puzzle.height))
    steps = (1, puzzle.width) if across == puzzle.width else (puzzle.width, 1)
    starts = list(range(0, max(1, across - 1), 2))
    for band, (start, end) in enumerate(zip(starts, [*starts[1:], across], strict=True)):
        for at in range(along)[:: -1 if band % 2 else 1]:
            yield from filter(None, (lane * steps[0] + at * steps[1] for lane in range(start, end)))


def _flips(puzzle: Puzzle, name: str) -> Iterator[Heuristic]:
    """The same table for the goals with the blank moved across, down, and both."""
    row, column = divmod(puzzle.goal.index(0), puzzle.width)
    right, down = puzzle.width - 1 - 2 * column, puzzle.height - 1 - 2 * row
    across, along = "R" * right + "L" * -right, "D" * down + "U" * -down
    for moves in filter(None, dict.fromkeys((across, along, across + along))):
        other = Puzzle(puzzle.width, puzzle.height, puzzle.board(puzzle.goal).play(moves))
        yield detour(puzzle, moves, _tiles_at(other, _far_cells(puzzle, name)))


def _far_cells(puzzle: Puzzle, name: str) -> list[int]:
    """Culberson and Schaeffer's two patterns, for any size."""
    width, last_row = puzzle.width, puzzle.cells - puzzle.width
    more = (
        range(width - 1, last_row, width)
        if name == "fringe"
        else range(last_row - width, last_row - 1)
    )
    return [cell for cell in (*more, *range(last_row, puzzle.cells)) if cell > 0]


def _tiles_at(puzzle: Puzzle, cells: Iterable[int]) -> list[int]:
    """The goal's tiles in these cells, counted from the corner that is nearest the blank."""
    width, height = puzzle.width, puzzle.height
    blank_row, blank_column = divmod(puzzle.goal.index(0), width)
    rows = range(height)[:: -1 if 2 * blank_row >= height else 1]
    columns = range(width)[:: -1 if 2 * blank_column >= width else 1]
    turned = [puzzle.goal[row * width + column] for row in rows for column in columns]
    return [turned[cell] or turned[0] for cell in cells]
