"""Files of games and positions: telling their formats apart, and accounting for every record."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa._text import PathLike, read_bytes, write_bytes
from mossa.othello import _lines, _pgn, _sgf, _wthor
from mossa.othello._diagram import Size
from mossa.othello._game import Game, choose_start
from mossa.othello._record import Records
from mossa.othello._writers import FORMATS, written

ErrorHandler = Callable[[ParseError], object]

_ERRORS_SHOWN = 5


class BadRecordsError(ParseError):
    """Some records of a file are bad. It holds an error for each, and all the good games."""

    def __init__(self, errors: list[ParseError], games: list[Game]) -> None:
        super().__init__(errors, games)
        self.errors = errors
        self.games = games

    def __str__(self) -> str:
        lines = [str(error) for error in self.errors[:_ERRORS_SHOWN]]
        if len(self.errors) > _ERRORS_SHOWN:
            lines.append(f"and {len(self.errors) - _ERRORS_SHOWN} more")
        if self.games:
            lines.append(
                f"The good games ({len(self.games)}) are in this error's .games. "
                "Give on_error= to have them returned."
            )
        return "\n".join(lines)


def read(
    path: PathLike,
    *,
    size: Size | None = None,
    start: Board | None = None,
    on_error: ErrorHandler | None = None,
    encoding: str | None = None,
) -> list[Game]:
    """The games in a file of WTHOR, GGF, PGN, SGF or transcripts, each checked move by move.

    A position (OBF or a diagram) is a game with no moves. `size` or `start` says where transcripts
    begin. Bad records raise one `BadRecordsError` when the whole file has been read; or, if
    `on_error` is given, each is passed to it and the good games are returned. Text is UTF-8,
    unless `encoding` names another.
    """
    errors: list[ParseError] = []
    data, start = read_bytes(Path(path)), choose_start(size, start)
    found = parse_file(data, Path(path), start, on_error or errors.append, encoding)
    games = [game for _, game in found]
    if errors:
        raise BadRecordsError(errors, games)
    return games


def parse_file(
    data: bytes,
    path: Path | None,
    start: Board | None,
    on_error: ErrorHandler,
    encoding: str | None,
) -> Iterator[tuple[int, Game]]:
    """Each good game, with its number in the file."""
    for number, outcome in enumerate(_outcomes(data, path, start, encoding), 1):
        if isinstance(outcome, Game):
            yield number, outcome
        else:
            on_error(ParseError(f"{path}: {outcome}" if path else outcome))


def _outcomes(
    data: bytes, path: Path | None, start: Board | None, encoding: str | None
) -> Iterator[Game | str]:
    """Each game, or what is wrong with it."""
    binary = _wthor.is_wthor(data) or (path and path.suffix.lower() == ".wtb")
    number = 0
    try:
        records = (
            _wthor.records(data, path and path.parent)
            if binary
            else _text_records(_decoded(data, encoding), start)
        )
        for number, (place, make) in enumerate(records, 1):
            try:
                yield make()
            except ParseError as error:
                where = f"{place}: " if place and not str(error).startswith("line") else ""
                yield f"game {number}: {where}{error}"
    except ParseError as error:
        yield str(error)
    else:
        if not (number or binary) and data.strip():
            yield "there is no game or position in it"


def _decoded(data: bytes, encoding: str | None) -> str:
    """A byte that the encoding lacks is kept, as \\xe9: the moves need not wait for the names."""
    try:
        return data.decode(encoding or "utf-8", "backslashreplace").removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; expected one such as 'cp1252'") from None


def _text_records(text: str, start: Board | None) -> Records:
    if "\0" in text:
        raise ParseError("this is neither WTHOR nor UTF-8 text; save it so, or name its encoding")
    return _structured_records(text, start) or _lines.records(text, start)


def _structured_records(text: str, start: Board | None) -> Records | None:
    if "[" not in text:
        return None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Either format can quote the other in a comment, so the one that shows first decides.
    tree = _sgf.SIGN.search(text)
    if _pgn.SIGN.search(text, 0, tree.end() if tree else len(text)):
        return _pgn.records(text, start)
    return _sgf.records(text) if tree else None


def parse_game(text: str, start: Board | None) -> Game:
    if not isinstance(text, str):
        raise TypeError(f"expected the text of a game, not {type(text).__name__}")
    if not (found := _structured_records(text, start)):
        return _lines.parse(text, start)
    records = list(found)
    if len(records) != 1:
        raise ParseError(f"the text holds {len(records)} games; othello.read takes a file of them")
    return records[0][1]()


def write(path: PathLike, games: Iterable[Game | Board], format: str | None = None) -> None:
    """Writes games as "sgf", "pgn", "ggf", "txt" (their moves) or "obf" (their last positions).

    The format is the file's suffix, unless it is given. In the last three, each variation is a
    further game. The file is replaced only once the new one is whole.
    """
    format = format or Path(path).suffix.lower().lstrip(".")
    if format not in FORMATS:
        raise ValueError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    text = "".join(f"{written(_as_game(it), format)}\n" for it in games)
    write_bytes(path, text.encode(errors="backslashreplace"))


def _as_game(item: Game | Board) -> Game:
    if not isinstance(item, Game | Board):
        raise TypeError(f"expected games or boards, not {type(item).__name__}")
    return Game((), item) if isinstance(item, Board) else item
