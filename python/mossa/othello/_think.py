"""Searching for a move in a game: under a clock, and ready to be stopped."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log
from time import perf_counter

from mossa._core.othello import Board
from mossa._limit import Limit
from mossa.othello._engine import Engine
from mossa.othello._result import MoveScore, Result

# A typical exact solve: its seconds with 20 empty squares, and their growth with each one more.
_SOLVE_SECONDS, _SOLVE_GROWTH = 0.1, 2.2
# A move's claim on the clock rises from 1, this many empty squares before the solve, to the peak.
_RAMP_EMPTIES, _PEAK_CLAIM = 30, 3
_ENDGAME_CLAIM = 4
_OVERHEAD_SECONDS = 0.002


@dataclass(frozen=True, slots=True)
class Allowance:
    """Seconds for one move: what it should take on average, and what it may never pass."""

    target: float
    most: float


def allowance(board: Board, seconds: float, increment: float = 0) -> Allowance:
    """This move's part of the `seconds` on the clock, which gains `increment` after each move.

    Once the endgame is solved, moves cost next to nothing. So the time goes to the moves before
    that, and most of it to the last of them, where a search sees furthest toward the result.
    """
    usable = max(0.95 * seconds - _OVERHEAD_SECONDS * board.empties / 2, 1e-4)
    horizon = max(0, 20 + log((usable / 4 + increment) / _SOLVE_SECONDS, _SOLVE_GROWTH))
    claims = [
        _PEAK_CLAIM - (_PEAK_CLAIM - 1) * min(1, (empties - horizon) / _RAMP_EMPTIES)
        for empties in range(board.empties, 0, -2)
        if empties > horizon
    ]
    share = claims[0] / (sum(claims) + _ENDGAME_CLAIM) if claims else 0.5
    target = usable * share + increment
    most = min(2.5 * target, 0.7 * usable)
    return Allowance(min(target, most), most)


def within_depth(limit: Limit, board: Board, depth: int) -> Limit:
    """Adds a midgame depth, raised to the end of the game where a solve costs about the same."""
    if board.empties <= depth + min(depth, 8):
        depth = max(depth, board.empties)
    return Limit(
        limit.seconds, limit.nodes, depth if limit.depth is None else min(depth, limit.depth)
    )


class StopThinking(Exception):
    """Raised in a callback, to end a search."""


def think(
    engine: Engine,
    board: Board,
    limit: Limit | None = None,
    time: Allowance | None = None,
    *,
    all_moves: bool = False,
    threads: int | None = None,
    on_depth: Callable[[Result], object] = lambda _: None,
    poll: Callable[[object], object] | None = None,
) -> Result:
    """`engine.analyse`, which starts no depth that `time` leaves little hope of finishing.

    `poll` is called now and then. If it raises `StopThinking`, the deepest result so far stands.
    """
    if time:
        limit = limit or Limit()
        seconds = time.most if limit.seconds is None else min(time.most, limit.seconds)
        limit = Limit(seconds, limit.nodes, limit.depth)
    began, results = perf_counter(), list[Result]()

    def finished(result: Result) -> None:
        settled = not results or results[-1].move == result.move
        results.append(result)
        on_depth(result)
        # The next depth takes about as long as all before it. A change of mind earns it anyway.
        if time and perf_counter() - began > time.target * (0.6 if settled else 1.1):
            raise StopThinking

    try:
        return engine.analyse(
            board,
            all_moves=all_moves,
            limit=limit,
            threads=threads,
            progress=poll or False,
            on_depth=finished,
        )
    except StopThinking:
        if results:
            return results[-1]
    return think(engine, board, Limit(depth=1), all_moves=all_moves, threads=1)


def estimate(scored: Result | MoveScore) -> float:
    """The score of an analysis, which unlike a stopped solve always has one."""
    assert scored.score is not None
    return scored.score


def signed(score: float) -> str:
    """An exact score as +4, and an estimate as +3.7."""
    return f"{score:+}" if isinstance(score, int) else f"{round(score, 1) + 0:+.1f}"
