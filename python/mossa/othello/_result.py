"""What the solver and the engine return."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from mossa._core.othello import Board
from mossa._result import Stats, Status, record
from mossa._show import Drawn

if TYPE_CHECKING:
    from mossa._picture import Picture

Outcome = Literal["win", "draw", "loss"]


@record()
@dataclass(frozen=True, slots=True)
class MoveScore:
    """One legal move, and its score for the side that makes it."""

    move: str
    score: float | None
    lower_bound: int
    upper_bound: int


@record()
@dataclass(frozen=True, slots=True)
class Result(Drawn):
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


def checked(board: Board) -> Board:
    if not isinstance(board, Board):
        raise TypeError(
            f"expected a Board, such as game.board or Board.parse(text), not {type(board).__name__}"
        )
    return board
