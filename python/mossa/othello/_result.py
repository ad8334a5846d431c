"""What the solver and the engine return."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from mossa._core.othello import Board
from mossa._result import Record, Stats, Status, maker, new_stats
from mossa._show import Drawn

if TYPE_CHECKING:
    from mossa._core.othello import _Answer
    from mossa._picture import Picture

Outcome = Literal["win", "draw", "loss"]

_STATUSES = {status.value: status for status in Status}
_SIGNS: dict[Outcome | None, int] = {"win": 1, "draw": 0, "loss": -1}


@dataclass(frozen=True, slots=True)
class MoveScore(Record):
    """One legal move, and its score for the side that makes it."""

    move: str
    score: float | None
    lower_bound: int
    upper_bound: int


@dataclass(frozen=True, slots=True)
class Result(Drawn, Record):
    """What a search found. A score is the final disc difference for the side to move."""

    board: Board
    status: Status
    score: float | None
    """An `int` once solved; with `wld`, 1 for a win, 0 for a draw and -1 for a loss. If the limit
    came first, `analyse` gives an estimate and `solve` gives `None`."""
    exact: bool
    """Whether the search finished and `score` is the disc difference under perfect play."""
    lower_bound: int
    """The bounds are always proved."""
    upper_bound: int
    outcome: Outcome | None
    """What the bounds say of who wins, if they say."""
    move: str | None
    """The best move found. `None` if the game is over, or if `solve` has proved nothing."""
    line: tuple[str, ...]
    """If exact, perfect play to the end, passes included; if estimated, the play expected."""
    moves: tuple[MoveScore, ...]
    """With `all_moves`: every legal move, best first."""
    stats: Stats
    depth: int
    """How many more discs the score looks ahead: all the empty squares, once solved."""
    confidence: float
    """1 if the search left no move out. Otherwise how sure it had to be to leave one out."""

    @property
    def scores(self) -> dict[str, float | None]:
        """The score of each of `moves`."""
        return {scored.move: scored.score for scored in self.moves}

    def svg(self) -> "Picture":
        """The position with the scores of its moves, and beside it the line played out."""
        from mossa.othello._picture import result_picture

        return result_picture(self)

    def _columns(self) -> dict[str, object]:
        names = ("board", "status", "score", "exact", "lower_bound", "upper_bound", "outcome")
        columns = {name: getattr(self, name) for name in (*names, "move", "depth", "stats")}
        moves = {f"score_{move}": score for move, score in self.scores.items()}
        return columns | {"line": " ".join(self.line)} | moves


_new_result = maker(Result)


def checked(board: Board) -> Board:
    if not isinstance(board, Board):
        raise TypeError(
            f"expected a Board, such as game.board or Board.parse(text), not {type(board).__name__}"
        )
    return board


def result_of(board: Board, wld: bool, answer: "_Answer") -> Result:
    status, lower, upper, estimate, line, moves, stats = answer
    score: float | None
    if status == "solved":
        score, depth, confidence = _score(lower, upper, wld), board.empties, 1.0
    else:
        score, depth, confidence = estimate or (None, 0, 1.0)
    scored = [
        MoveScore(move, _score(low, high, wld) if guess is None else guess, low, high)
        for move, low, high, guess in moves
    ]
    return _new_result(
        board,
        _STATUSES[status],
        score,
        status == "solved" and score == lower == upper,
        lower,
        upper,
        _outcome(lower, upper),
        line[0] if line else None,
        line,
        tuple(scored),
        new_stats(*stats),
        depth,
        confidence,
    )


def _outcome(lower: int, upper: int) -> Outcome | None:
    return "win" if lower > 0 else "loss" if upper < 0 else "draw" if lower == upper else None


def _score(lower: int, upper: int, wld: bool) -> int | None:
    if wld:
        return _SIGNS.get(_outcome(lower, upper))
    return lower if lower == upper else None
