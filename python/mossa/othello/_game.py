"""A game: where it started, its moves, and what its record says of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

from mossa._core import othello as core
from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa._show import Drawn
from mossa.othello._diagram import Size, obf
from mossa.othello._transcript import placed, split_moves

if TYPE_CHECKING:
    from mossa._picture import Picture

STANDARD = Board()


class SquareCodes(bytes):
    """Moves as a byte each, 16 × row + column, which spares a binary reader from making names."""


@dataclass(frozen=True, init=False, repr=False)
class Game(Drawn):
    """Legal moves from a start. Games are equal if those are, whatever else their records say."""

    moves: tuple[str, ...]
    """With every pass, written or not, that comes before the last move."""
    start: Board
    board: Board = field(init=False, compare=False)
    """The position after the last move."""
    black: str | None = field(compare=False)
    white: str | None = field(compare=False)
    event: str | None = field(compare=False)
    date: str | None = field(compare=False)
    result: float | None = field(compare=False)
    """Black's score as recorded, which komi, a resignation or the clock may have decided."""
    _tags: tuple[tuple[str, str], ...] = field(init=False, compare=False)
    _comments: tuple[tuple[int, str], ...] = field(default=(), init=False, compare=False)

    def __init__(
        self,
        moves: Iterable[str] | SquareCodes = (),
        start: Board = STANDARD,
        *,
        black: str | None = None,
        white: str | None = None,
        event: str | None = None,
        date: str | None = None,
        result: float | None = None,
        tags: Mapping[str, str] | None = None,
        comments: Mapping[int, str] | None = None,
    ) -> None:
        if isinstance(moves, str):
            moves = split_moves(moves)[0]
        record = moves if isinstance(moves, SquareCodes) else tuple(moves)
        moves, board = core.replay(start, record)
        vars(self).update(
            moves=moves,
            start=start,
            board=board,
            black=black,
            white=white,
            event=event,
            date=date,
            result=result,
            _tags=tuple(dict(tags).items()) if tags else (),
        )
        if comments:
            vars(self)["_comments"] = placed(comments, record, moves)

    @staticmethod
    def parse(text: str, *, size: Size | None = None, start: Board | None = None) -> "Game":
        """Reads one game: a transcript such as "f5d6c3", or GGF, PGN or SGF.

        `size` or `start` says where a transcript begins, if not at the standard start.
        """
        from mossa.othello._files import parse_game

        return parse_game(text, choose_start(size, start))

    @property
    def tags(self) -> dict[str, str]:
        """The rest of the record's header, under the names that its format gives them."""
        return dict(self._tags)

    @property
    def comments(self) -> dict[int, str]:
        """What the record says after so many of `moves`; 0 is before the first."""
        return dict(self._comments)

    @property
    def boards(self) -> tuple[Board, ...]:
        """The start, and the position after each move."""
        return tuple(accumulate(self.moves, Board.play, initial=self.start))

    def at_empties(self, empties: int) -> Board:
        """The first position with this many empty squares."""
        for board in self.boards:
            if board.empties == empties:
                return board
        raise ValueError(
            f"the game has no position with {empties} empty squares; "
            f"it goes from {self.start.empties} to {self.board.empties}"
        )

    def play(self, move: str) -> "Game":
        """The game with one more move, and no recorded result."""
        self.board.play(move)  # Unlike a record, this may not leave out a pass.
        return self._with((*self.moves, move), self.start, result=None)

    def transform(self, symmetry: int) -> "Game":
        """The same game, with `Board.transform` applied to every position."""
        moves = core.transform_moves(self.start, self.moves, symmetry)
        return self._with(moves, self.start.transform(symmetry), self.result)

    def canonical(self) -> "Game":
        """The one image that stands for them all. A standard game keeps its start, and opens f5."""
        starts = self.start.symmetries()
        usual = (Board(self.start.size), Board(self.start.size, "parallel"))
        chosen = next((start for start in usual if start in starts), self.start.canonical())
        images = (self.transform(index) for index, start in enumerate(starts) if start == chosen)
        return max(images, key=lambda game: game.moves)

    def transcript(self) -> str:
        """The moves on one line, with only a final pass written. Any other start than the
        standard one comes first, as in `Board.obf`."""
        moves = "".join(move for move in self.moves if move != "pass")
        moves += "pa" if self.moves[-1:] == ("pass",) else ""
        return moves if self.start == STANDARD and moves else f"{obf(self.start)} {moves}".strip()

    def ggf(self) -> str:
        """The game in the Generic Game Format."""
        from mossa.othello._sgf import write_ggf

        return write_ggf(self)

    def _with(self, moves: tuple[str, ...], start: Board, result: float | None) -> "Game":
        black, white, event, date = self.black, self.white, self.event, self.date
        return Game(
            moves,
            start,
            black=black,
            white=white,
            event=event,
            date=date,
            result=result,
            tags=self.tags,
            comments=self.comments,
        )

    def svg(self, *, animate: bool = True, title: str | None = None) -> "Picture":
        """A picture that plays the game, or else shows its end. The moves are numbered."""
        from mossa.othello._picture import game_picture

        return game_picture(self, title, animate)

    def _columns(self) -> dict[str, object]:
        names = ("black", "white", "event", "date", "result")
        return {name: getattr(self, name) for name in names} | {"moves": self.transcript()}

    def _coloured(self) -> str:
        from mossa.othello._terminal import coloured

        return coloured(self.board, self.moves[-1] if self.moves else None)

    def __repr__(self) -> str:
        return f"Game.parse({self.transcript()!r})"


def choose_start(size: Size | None, start: Board | None) -> Board | None:
    if not (start is None or isinstance(start, Board)):
        raise TypeError(f"start must be a Board, not {type(start).__name__}")
    if size is None:
        return start
    if start is not None and start.size != Board(size).size:
        raise ParseError(f"start is {start.size[0]}×{start.size[1]}, which is not size={size!r}")
    return start or Board(size)
