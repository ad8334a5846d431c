"""Solving boards."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby
from numbers import Real
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mossa import cache
from mossa._batch import run_batch
from mossa._call import Call
from mossa._errors import ParseError
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._text import PathLike
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._named import named
from mossa.tiles._puzzle import Board, Puzzle, check_same, checked_board
from mossa.tiles._result import Result
from mossa.tiles._search import Deliver, search_many, search_one
from mossa.tiles._settings import Settings
from mossa.tiles._spread import Spread, adopted

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MOST_WEIGHT = 100
_ROWS_AT_ONCE = 256
_PUZZLE = attrgetter("puzzle")


def solve(
    board: Board,
    heuristic: Heuristic | str | None = None,
    weight: float = 1,
    *,
    optimal: bool = True,
    textbook: bool | None = None,
    checkpoint: PathLike | None = None,
    executor: "Executor | None" = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Finds a shortest solution, or with `weight`, one at most that many times as long.

    With no `heuristic`, tables are chosen and built as the search justifies them. `optimal=False`
    solves any size at once, and spends any `limit` on making the solution shorter.

    `textbook=True` runs plain IDA*, whose node counts compare with published ones. That is the
    default for a heuristic without tables; otherwise duplicates are pruned and the last iteration
    is ordered. `checkpoint` names a file to resume from and save to. `executor` shares the subtrees
    out among other processes or machines.
    """
    with Call(limit, threads, progress) as call:
        boards, memory = [checked_board(board)], call.limit.memory
        settings = checked_settings(heuristic, boards, weight, optimal, textbook, memory)
        call.threads = settings.threads(call)
        if checkpoint is None and executor is None:
            return search_one(board, settings, call)
        if not optimal:
            raise ValueError("checkpoint and executor are for optimal and weighted searches")
        with Spread(board, settings, executor, checkpoint) as spread:
            return search_one(board, settings, call, spread)


def solve_many(
    boards: "Iterable[Board] | Any",
    heuristic: Heuristic | str | None = None,
    weight: float = 1,
    *,
    optimal: bool = True,
    textbook: bool | None = None,
    puzzle: Puzzle | None = None,
    executor: "Executor | None" = None,
    on_result: Callable[[Result], object] | None = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> list[Result]:
    """As `solve` for each board, side by side. `on_result` gets each result, in order, as it comes.

    The rows of an array are boards of `puzzle`, or of the heuristic's, or else of the square puzzle
    with the blank first.
    """
    inputs = as_boards(
        boards, puzzle or (heuristic.puzzle if isinstance(heuristic, Heuristic) else None)
    )
    call = Call(limit, threads, progress)
    settings = checked_settings(heuristic, inputs, weight, optimal, textbook, call.limit.memory)
    solver = partial(_solve_all, settings, executor is not None)
    return run_batch(solver, inputs, call, executor, on_result)


def as_boards(boards: Any, puzzle: Puzzle | None) -> list[Board]:
    if isinstance(boards, Board | str):
        raise TypeError(f"expected a list or array of boards, not one {type(boards).__name__}")
    items: Iterable[Any]
    if hasattr(boards, "tolist") and getattr(boards, "ndim", 1) > 1:
        # All rows at once would keep Ctrl-C waiting, and the garbage collector busy.
        starts = range(0, len(boards), _ROWS_AT_ONCE)
        items = chain.from_iterable(boards[at : at + _ROWS_AT_ONCE].tolist() for at in starts)
    else:
        items = list(boards.tolist() if hasattr(boards, "tolist") else boards)
        if set(map(type, items)) == {Board}:
            return items
    converted = []
    for index, item in enumerate(items):
        if isinstance(item, Board):
            converted.append(item)
            continue
        if not hasattr(item, "__iter__"):
            raise TypeError(f"expected a board or a row of tiles, not {item!r}")
        try:
            converted.append(
                Board(puzzle, item)
                if puzzle
                else Board.parse(str(item.tolist() if hasattr(item, "tolist") else item))
            )
        except ParseError as error:
            raise ParseError(f"row {index}: {str(error).removeprefix('line 1: ')}") from None
        puzzle = puzzle or converted[-1].puzzle
    return converted


def checked_settings(
    heuristic: Heuristic | str | None,
    boards: Sequence[Board],
    weight: float,
    optimal: bool,
    textbook: bool | None,
    memory: int | None = None,
) -> Settings:
    if not (type(weight) is int or isinstance(weight, Real)) or not 1 <= weight <= _MOST_WEIGHT:
        raise ValueError(f"weight must be a number from 1 to {_MOST_WEIGHT}, not {weight!r}")
    if not optimal and (heuristic is not None or weight != 1):
        raise ValueError(
            "optimal=False chooses its own method; use weight= to go faster with a heuristic"
        )
    if isinstance(heuristic, str):
        heuristic = _kept(boards[0].puzzle, heuristic, memory, cache.folder()) if boards else None
    if heuristic is not None:
        if not isinstance(heuristic, Heuristic):
            raise TypeError(
                f"expected a heuristic or its name, not {heuristic!r}; custom() wraps a function"
            )
        for puzzle, _ in groupby(boards, _PUZZLE):
            check_same(puzzle, heuristic.puzzle, "the heuristic")
    return Settings(heuristic, float(weight), textbook, optimal)


@lru_cache(maxsize=2)
def _kept(puzzle: Puzzle, name: str, memory: int | None, folder: Path) -> Heuristic:
    """So that a loop which names its heuristic does not load the tables for each board."""
    return named(puzzle, name, memory=memory)


def _solve_all(
    settings: Settings, is_worker: bool, boards: Sequence[Board], call: Call, deliver: Deliver
) -> None:
    if is_worker and settings.heuristic is not None:
        settings = settings._replace(heuristic=adopted(settings.heuristic))
    for _, group in groupby(boards, _PUZZLE):
        alike, part = list(group), call.part(call.limit)
        part.threads = settings.threads(part)
        if len(alike) == 1:
            deliver([search_one(alike[0], settings, part)])
        else:
            search_many(alike, settings, part, deliver)
