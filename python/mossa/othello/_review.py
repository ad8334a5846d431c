"""What each move of a game lost."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

from mossa._call import Call
from mossa._core.othello import Board
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._result import Stats
from mossa._show import Drawn
from mossa.othello._diagram import Colour
from mossa.othello._engine import Engine
from mossa.othello._game import Game
from mossa.othello._think import estimate, signed
from mossa.othello._weights import WeightsOption

if TYPE_CHECKING:
    from mossa._picture import Picture

_DEFAULT_SECONDS, _DEFAULT_SECONDS_A_MOVE = 10, 0.4
# Of the limit that is left, this much goes to a position that may be solved exactly.
_SOLVING_SHARE = 0.4
_SOLVABLE_EMPTIES = 24


@dataclass(frozen=True, slots=True)
class MoveReview(Drawn):
    """One move beside the best one. Scores are final disc differences for the side that moved."""

    ply: int
    """Counted from 1, passes included."""
    player: Colour
    board: Board
    """The position before the move."""
    move: str
    score: float
    best_move: str
    """The move played, if no other is better."""
    best_score: float
    loss: float
    exact: bool
    """Whether both scores are those of perfect play. If so, they and `loss` are integers."""

    def svg(self) -> "Picture":
        """The position, with the scores of the move played and of the best one."""
        from mossa.othello._picture import move_picture

        return move_picture(self)


@dataclass(frozen=True, slots=True)
class Review(Drawn):
    """A `MoveReview` for each move, by index or by iteration. It prints as a table."""

    game: Game
    moves: tuple[MoveReview, ...]
    scores: tuple[float, ...]
    """Black's score with best play from each of `game.boards`."""
    exact_from: int | None
    """The index in `game.boards` from which every score is exact."""
    stats: Stats

    @property
    def lost(self) -> tuple[float, float]:
        """The discs that Black and White lost in all."""
        black, white = (
            round(sum(move.loss for move in self.moves if move.player == colour), 2)
            for colour in ("black", "white")
        )
        return black, white

    def svg(self) -> "Picture":
        """The game with its three worst moves ringed, and the position before each of them."""
        from mossa.othello._picture import review_picture

        return review_picture(self)

    def __len__(self) -> int:
        return len(self.moves)

    def __iter__(self) -> Iterator[MoveReview]:
        return iter(self.moves)

    @overload
    def __getitem__(self, index: int) -> MoveReview: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[MoveReview, ...]: ...
    def __getitem__(self, index: int | slice) -> MoveReview | tuple[MoveReview, ...]:
        return self.moves[index]

    def __str__(self) -> str:
        row = "{:>3}  {:<6} {:<4} {:>6}  {:<4} {:>6} {:>5}  {}".format
        lines = [row("ply", "player", "move", "score", "best", "score", "lost", "")]
        for it in self.moves:
            better = (it.best_move, signed(it.best_score), signed(it.loss)[1:])
            played = (it.ply, it.player.title(), it.move, signed(it.score))
            lines.append(row(*played, *(better if it.loss else [""] * 3), "exact" * it.exact))
        black, white = (signed(discs)[1:] for discs in self.lost)
        return "\n".join([*map(str.rstrip, lines), f"Black lost {black} discs, and White {white}"])


@dataclass(frozen=True, slots=True)
class _Value:
    score: float
    exact: bool
    move: str | None


def review(
    game: Game,
    *,
    weights: WeightsOption = None,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Review:
    """Each move of a game, with the best move and the discs lost.

    Positions are solved exactly from the end backward, as far as the limit affords, and the rest
    are estimated. Seconds and nodes are for the whole game: by default, up to ten seconds.
    """
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, such as Game.parse(text), not {type(game).__name__}")
    boards = game.boards
    with Call(limit, threads, progress) as call:
        values, stats = _values(boards, Engine(weights, call.limit.memory), call)
    moves = tuple(
        _compare(ply, boards[ply - 1], move, values[ply - 1], values[ply])
        for ply, move in enumerate(game.moves, 1)
    )
    best = [*(move.best_score for move in moves), values[-1].score]
    scores = (it if on.turn == "black" else 0 - it for it, on in zip(best, boards, strict=True))
    exact_from = max((index + 1 for index, it in enumerate(values) if not it.exact), default=0)
    return Review(game, moves, tuple(scores), exact_from if values[-1].exact else None, stats)


def _values(boards: tuple[Board, ...], engine: Engine, call: Call) -> tuple[list[_Value], Stats]:
    """From the last position to the first, so that each search finds the next one's table."""
    seconds, nodes, depth = call.limit.seconds, call.limit.nodes, call.limit.depth
    if seconds is nodes is depth is None:
        seconds = min(_DEFAULT_SECONDS, _DEFAULT_SECONDS_A_MOVE * len(boards))
    values: list[_Value] = []
    generated = expanded = 0
    for left, board in reversed(list(enumerate(boards, 1))):
        if values and len(board.legal_moves) == 1:
            values.append(_Value(0 - values[-1].score, values[-1].exact, board.legal_moves[0]))
            continue
        solvable = values[-1].exact if values else board.empties <= _SOLVABLE_EMPTIES
        share = max(1 / left, _SOLVING_SHARE * solvable)
        part = Limit(
            None if seconds is None else max(0, seconds - call.seconds) * share,
            None if nodes is None else int(max(0, nodes - generated) * share),
            depth,
        )

        def report(_: object = None, nodes: int = generated) -> None:
            call.report("reviewing", len(values), len(boards), nodes)

        report()
        result = engine.analyse(board, limit=part, threads=call.threads, progress=report)
        generated, expanded = generated + result.stats.generated, expanded + result.stats.expanded
        values.append(_Value(estimate(result), result.exact, result.move))
    return values[::-1], Stats(generated, expanded, call.seconds)


def _compare(ply: int, board: Board, move: str, before: _Value, after: _Value) -> MoveReview:
    # `0 - x` and not `-x`, which would turn an even estimate into -0.0.
    score, best = 0 - after.score, before.score
    if before.move == move and (before.exact or not after.exact):
        score = best
    if before.exact:
        score = min(score, best)
    elif before.move == move or score > best:
        best = score
    exact = before.exact and (after.exact or before.move == move)
    if not exact:
        score, best = float(score), float(best)
    loss = round(best - score, 2)
    best_move = before.move if loss and before.move else move
    return MoveReview(ply, board.turn, board, move, score, best_move, best, loss, exact)
