"""Making levels."""

import os

from mossa._call import Call
from mossa._core import sokoban as core
from mossa._errors import LimitError
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa._text import count as counted
from mossa.sokoban._collection import Collection
from mossa.sokoban._level import Level, SavedGame, count_pushes

MAX_COUNT = 10_000_000


def generate(
    count: int = 1,
    *,
    width: int = 10,
    height: int = 10,
    boxes: int = 4,
    min_pushes: int | None = None,
    seed: int | None = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Collection:
    """Random solvable levels, each with a solution in `level.solutions[0]`.

    The size includes the outer wall. No solution has fewer than `min_pushes`, which is by default 4
    for each box, or less in a small room. A seed gives the same series whatever the count and the
    threads. `LimitError` says that some level was not found within the limit, or with no limit in a
    few seconds' worth of tries.
    """
    count = _within("count", count, 0, MAX_COUNT)
    width, height, boxes = (
        _within(name, value, 1, 2**31)
        for name, value in {"width": width, "height": height, "boxes": boxes}.items()
    )
    if min_pushes is None:
        min_pushes = min(4 * boxes, (width - 2) * (height - 2) // 4)
    else:
        min_pushes = _within("min_pushes", min_pushes, 0, 2**31)
    min_pushes = min(max(min_pushes, 1), 2**31)
    seed = (
        int.from_bytes(os.urandom(8), "big")
        if seed is None
        else _within("seed", seed, 0, 2**64 - 1)
    )
    order = f"{width}×{height}, {counted(boxes, 'box')}, at least {counted(min_pushes, 'push')}"
    levels: list[Level] = []

    def deliver(records: list[tuple[tuple[core.Board, str] | None, int]]) -> None:
        for made, most in records:
            number = len(levels) + 1
            if made is None:
                raise LimitError(
                    f"level {number} ({order}) was not found: the hardest try came to "
                    f"{counted(most, 'push')}; ask for fewer, change the room, or allow more "
                    "seconds"
                )
            board, moves = made
            game = SavedGame(moves, f"Solution {len(moves)}/{count_pushes(moves)}")
            levels.append(Level(board, str(number), saved_games=(game,), number=number))

    with Call(limit, threads, progress) as call:
        core.generate(count, (width, height, boxes, min_pushes), seed, call, deliver)
    return Collection(tuple(levels), "Generated levels", comment=f"{order}, seed {seed}")


def _within(name: str, value: object, least: int, most: int) -> int:
    if (number := whole_number(name, value, least)) > most:
        raise ValueError(f"{name} must be at most {most:,}, not {number}")
    return number
