"""A game: where it started, its moves, and what its record says of it."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, Any

from mossa._core import othello as core
from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa._show import Drawn
from mossa.othello._diagram import Size, obf, square_image
from mossa.othello._notes import counts_of, moved, placed, plies_of
from mossa.othello._transcript import split_moves

if TYPE_CHECKING:
    from mossa._picture import Picture

STANDARD = Board()
RESULT_TAGS = ("RE", "Result")
# An annotation's name, plies and values. A server's archive has two for nearly every move.
_Column = tuple[str, tuple[int, ...], tuple[str, ...]]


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
    black: str | None = field(default=None, compare=False)
    white: str | None = field(default=None, compare=False)
    event: str | None = field(default=None, compare=False)
    date: str | None = field(default=None, compare=False)
    result: float | None = field(default=None, compare=False)
    """Black's score as recorded, which komi, a resignation or the clock may have decided."""
    _tags: tuple[tuple[str, str], ...] = field(default=(), init=False, compare=False)
    _comments: tuple[tuple[int, str], ...] = field(default=(), init=False, compare=False)
    _annotations: tuple[_Column, ...] = field(default=(), init=False, compare=False)
    _variations: tuple[tuple[int, "Game"], ...] = field(default=(), init=False, compare=False)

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
        annotations: Mapping[str, Mapping[int, str]] | None = None,
        variations: Mapping[int, Iterable["Game"]] | None = None,
    ) -> None:
        if isinstance(moves, str):
            moves = split_moves(moves)[0]
        written = moves if isinstance(moves, SquareCodes) else tuple(moves)
        moves, board = core.replay(start, written)
        fields = vars(self)
        fields.update(moves=moves, start=start, board=board)
        if black or white or event or date or result is not None:
            fields.update(black=black, white=white, event=event, date=date, result=result)
        if tags:
            fields["_tags"] = tuple(dict(tags).items())
        if not (comments or annotations or variations):
            return
        plies = plies_of(written, moves)
        if comments:
            stripped = ((count, str.strip(text)) for count, text in dict(comments).items())
            texts = {count: text for count, text in stripped if text}
            fields["_comments"] = tuple(zip(*placed("a comment", texts, plies), strict=True))
        if annotations:
            fields["_annotations"] = tuple(
                (name, *placed("an annotation", values, plies))
                for name, values in dict(annotations).items()
                if values
            )
        if variations:
            variations = dict(variations)
            counts = counts_of("a variation", variations, plies)
            found = tuple((plies[count], it) for count in counts for it in variations[count])
            boards = self.boards[:-1]
            for ply, it in found:
                if not isinstance(it, Game):
                    raise TypeError(f"a variation is a Game, not {type(it).__name__}")
                if boards[ply : ply + 1] != (it.start,) or not it.moves:
                    raise ValueError(
                        f"a variation at {ply} must start from boards[{ply}], "
                        "with a move in place of the one played there"
                    )
            fields["_variations"] = found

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
    def annotations(self) -> dict[str, dict[int, str]]:
        """By name, and then keyed as `comments` are: GGF's "eval" and "time", PGN's "nag", and
        SGF's own properties."""
        return {name: dict(zip(*column, strict=True)) for name, *column in self._annotations}

    @property
    def variations(self) -> dict[int, tuple["Game", ...]]:
        """What might have been played instead after so many of `moves`, as games from there."""
        groups = groupby(self._variations, key=lambda it: it[0])
        return {ply: tuple(game for _, game in group) for ply, group in groups}

    def lines(self) -> Iterator["Game"]:
        """The main line, and then each variation as a whole game, with no variations of its own."""
        yield self._changed(_variations=()) if self._variations else self
        for ply, variation in self._variations:
            for line in variation.lines():
                yield self._unfinished(
                    moves=self.moves[:ply] + line.moves,
                    board=line.board,
                    _comments=tuple((ply + at, text) for at, text in line._comments),
                    _annotations=tuple(
                        (name, tuple(ply + at for at in plies), values)
                        for name, plies, values in line._annotations
                    ),
                    _variations=(),
                )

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
        board = self.board.play(move)  # Unlike a record, this may not leave out a pass.
        return self._unfinished(moves=self.moves + core.replay(self.board, (move,))[0], board=board)

    def transform(self, symmetry: int) -> "Game":
        """The same game, with `Board.transform` applied to every position."""
        moves = core.transform_moves(self.start, self.moves, symmetry)
        image = partial(square_image, self.start.size, symmetry)
        return self._changed(
            moves=moves,
            start=self.start.transform(symmetry),
            board=self.board.transform(symmetry),
            _tags=tuple((name, moved(name, value, image)) for name, value in self._tags),
            _annotations=tuple(
                (name, plies, tuple(moved(name, value, image) for value in values))
                for name, plies, values in self._annotations
            ),
            _variations=tuple((ply, it.transform(symmetry)) for ply, it in self._variations),
        )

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
        """The main line in the Generic Game Format."""
        from mossa.othello._writers import ggf

        return ggf(self)

    def _changed(self, **fields: object) -> "Game":
        game = object.__new__(Game)
        vars(game).update(vars(self), **fields)
        return game

    def _unfinished(self, **fields: object) -> "Game":
        """With other moves, of which the recorded result says nothing."""
        tags = tuple(tag for tag in self._tags if tag[0] not in RESULT_TAGS)
        return self._changed(result=None, _tags=tags, **fields)

    def _until(self, end: int) -> "Game":
        """The first `end` moves, with what the record says of them."""
        return self._unfinished(
            moves=self.moves[:end],
            board=self.boards[end],
            _comments=tuple(it for it in self._comments if it[0] <= end),
            _annotations=tuple(
                (name, plies[:count], values[:count])
                for name, plies, values in self._annotations
                if (count := bisect(plies, end))
            ),
            _variations=tuple(it for it in self._variations if it[0] < end),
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

    def __reduce__(self) -> tuple[Any, ...]:
        record = dict(vars(self))
        del record["board"]
        moves, start = " ".join(record.pop("moves")), record.pop("start")
        return _replayed, (type(self), moves, start), record or None


def _replayed(kind: type[Game], moves: str, start: Board) -> Game:
    game = object.__new__(kind)
    Game.__init__(game, moves.split(), start)
    return game


def choose_start(size: Size | None, start: Board | None) -> Board | None:
    if not (start is None or isinstance(start, Board)):
        raise TypeError(f"start must be a Board, not {type(start).__name__}")
    if size is None:
        return start
    if start is not None and start.size != Board(size).size:
        raise ParseError(f"start is {start.size[0]}×{start.size[1]}, which is not size={size!r}")
    return start or Board(size)
