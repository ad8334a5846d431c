"""Files of games and positions: telling their formats apart, and accounting for every record."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa._text import PathLike, decode, read_bytes, write_bytes
from mossa.othello import _lines, _pgn, _sgf, _wthor
from mossa.othello._diagram import Size
from mossa.othello._game import Game, choose_start
from mossa.othello._record import Records

ErrorHandler = Callable[[ParseError], object]

_ERRORS_SHOWN = 5
FORMATS: dict[str, Callable[[Game], str]] = {
    "txt": Game.transcript,
    "ggf": Game.ggf,
    "obf": lambda game: f"{game.board.obf()};",
}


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
) -> list[Game]:
    """The games in a file of WTHOR, GGF, PGN, SGF or transcripts, each checked move by move.

    A position (OBF or a diagram) is a game with no moves. `size` or `start` says where transcripts
    begin. Bad records raise one `BadRecordsError` when the whole file has been read; or, if
    `on_error` is given, each is passed to it and the good games are returned.
    """
    errors: list[ParseError] = []
    found = parse_file(
        read_bytes(Path(path)), Path(path), choose_start(size, start), on_error or errors.append
    )
    games = [game for _, game in found]
    if errors:
        raise BadRecordsError(errors, games)
    return games


def parse_file(
    data: bytes, path: Path | None, start: Board | None, on_error: ErrorHandler
) -> Iterator[tuple[int, Game]]:
    """Each good game, with its number in the file."""
    for number, outcome in enumerate(_outcomes(data, path, start), 1):
        if isinstance(outcome, Game):
            yield number, outcome
        else:
            on_error(ParseError(f"{path}: {outcome}" if path else outcome))


def _outcomes(data: bytes, path: Path | None, start: Board | None) -> Iterator[Game | str]:
    """Each game, or what is wrong with it."""
    binary = _wthor.is_wthor(data) or (path and path.suffix.lower() == ".wtb")
    number = 0
    try:
        records = (
            _wthor.records(data, path and path.parent)
            if binary
            else _text_records(decode(data), start)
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


def _text_records(text: str, start: Board | None) -> Records:
    if "\0" in text:
        raise ParseError("this is neither WTHOR nor UTF-8 text; save a text file as UTF-8")
    return (_structured_reader(text) or _lines.records)(text, start)


def _structured_reader(text: str) -> Callable[[str, Board | None], Records] | None:
    # Either format can quote the other in a comment, so the one that shows first decides.
    signs = [
        (sign.start(), module.records)
        for module in (_pgn, _sgf)
        if (sign := module.SIGN.search(text))
    ]
    return min(signs, key=lambda sign: sign[0])[1] if signs else None


def parse_game(text: str, start: Board | None) -> Game:
    if not isinstance(text, str):
        raise TypeError(f"expected the text of a game, not {type(text).__name__}")
    reader = "[" in text and _structured_reader(text)
    if not reader:
        return _lines.parse(text, start)
    records = list(reader(text, start))
    if len(records) != 1:
        raise ParseError(f"the text holds {len(records)} games; othello.read takes a file of them")
    return records[0][1]()


def write(path: PathLike, games: Iterable[Game | Board], format: str | None = None) -> None:
    """Writes one game or position a line, as "txt" (transcripts), "ggf" or "obf" (last positions).

    The format is the file's suffix, unless it is given. The file is replaced only once the new
    one is whole.
    """
    format = format or Path(path).suffix.lower().lstrip(".")
    if format not in FORMATS:
        raise ValueError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    write_bytes(path, "".join(f"{FORMATS[format](_as_game(it))}\n" for it in games).encode())


def _as_game(item: Game | Board) -> Game:
    if not isinstance(item, Game | Board):
        raise TypeError(f"expected games or boards, not {type(item).__name__}")
    return Game((), item) if isinstance(item, Board) else item
