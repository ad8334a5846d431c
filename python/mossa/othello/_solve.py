"""The exact solver, and `perft`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from mossa._batch import run_batch
from mossa._call import Call
from mossa._core import othello as core
from mossa._core.othello import Board
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa._result import Stats, Status

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from mossa._core.othello import _Answer

Outcome = Literal["win", "draw", "loss"]

_STATUSES = {status.value: status for status in Status}
_SIGNS: dict[Outcome | None, int] = {"win": 1, "draw": 0, "loss": -1}
_LONGEST_GAME = 512


@dataclass(frozen=True, slots=True)
class MoveScore:
    """One legal move, and what is proved of the score for the side that makes it."""

    move: str
    score: int | None
    lower_bound: int
    upper_bound: int


@dataclass(frozen=True, slots=True)
class Result:
    """What a search proved. A score is the final disc difference for the side to move."""

    board: Board
    status: Status
    score: int | None
    """`None` if the limit came first. With `wld`: 1 for a win, 0 for a draw and -1 for a loss."""
    exact: bool
    """Whether the search finished and `score` is the disc difference under perfect play."""
    lower_bound: int
    upper_bound: int
    outcome: Outcome | None
    """What the bounds say of who wins, if they say."""
    move: str | None
    """A move that reaches `lower_bound`. `None` if the game is over, or if nothing is proved."""
    line: tuple[str, ...]
    """Perfect play to the end, passes included. With `wld` or out of the limit, only `move`."""
    moves: tuple[MoveScore, ...]
    """With `all_moves`: every legal move, best first."""
    stats: Stats

    @property
    def scores(self) -> dict[str, int | None]:
        """The score of each of `moves`."""
        return {scored.move: scored.score for scored in self.moves}


def solve(
    board: Board,
    *,
    wld: bool = False,
    all_moves: bool = False,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """The score under perfect play, a best move and a best line.

    `wld` asks only who wins, which is quicker. `all_moves` asks the same of every legal move.
    """
    with Call(limit, threads, progress) as call:
        return _result(board, wld, core.solve(_checked(board), wld, all_moves, call))


def solve_many(
    boards: Iterable[Board],
    *,
    wld: bool = False,
    all_moves: bool = False,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
    executor: "Executor | None" = None,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """`solve` for each board, side by side. `on_result` gets the results in order, as they come."""
    solver = partial(_solve_batch, wld, all_moves)
    call = Call(limit, threads, progress)
    return run_batch(solver, [_checked(board) for board in boards], call, executor, on_result)


def perft(
    board: Board,
    depth: int,
    *,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> int:
    """The number of lines of `depth` plies. A pass is a ply, and a game that has ended counts once.

    Running out of the limit raises `LimitError`.
    """
    depth = min(whole_number("depth", depth), _LONGEST_GAME)
    with Call(limit, threads, progress) as call:
        return core.perft(_checked(board), depth, call)


def _checked(board: Board) -> Board:
    if not isinstance(board, Board):
        raise TypeError(
            f"expected a Board, such as game.board or Board.parse(text), not {type(board).__name__}"
        )
    return board


def _solve_batch(
    wld: bool,
    all_moves: bool,
    boards: Sequence[Board],
    call: Call,
    deliver: Callable[[list[Result]], None],
) -> None:
    waiting = iter(boards)

    def convert(answers: "list[_Answer]") -> None:
        deliver([_result(next(waiting), wld, answer) for answer in answers])

    core.solve_many(boards, wld, all_moves, call, convert)


def _result(board: Board, wld: bool, answer: "_Answer") -> Result:
    status, lower, upper, line, moves, stats = answer
    score = _score(lower, upper, wld) if status == "solved" else None
    return Result(
        board,
        _STATUSES[status],
        score,
        score == lower == upper,
        lower,
        upper,
        _outcome(lower, upper),
        line[0] if line else None,
        line,
        tuple([MoveScore(move, _score(low, high, wld), low, high) for move, low, high in moves]),
        Stats(*stats),
    )


def _outcome(lower: int, upper: int) -> Outcome | None:
    return "win" if lower > 0 else "loss" if upper < 0 else "draw" if lower == upper else None


def _score(lower: int, upper: int, wld: bool) -> int | None:
    if wld:
        return _SIGNS.get(_outcome(lower, upper))
    return lower if lower == upper else None
