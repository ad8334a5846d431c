"""WTHOR, the binary format of the Fédération Française d'Othello."""

import struct
from functools import partial
from pathlib import Path

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa._text import read_bytes
from mossa.othello._game import Game, SquareCodes
from mossa.othello._record import Records

_HEADER = struct.Struct("<4xI2xHBBBx")
# For each side of the board: what a row counts for in a move's byte.
_ROW_VALUES = {8: 10, 10: 12}
_PLAYER_BYTES, _EVENT_BYTES = 20, 26
_NOT_A_SQUARE = 255


def is_wthor(data: bytes) -> bool:
    """A file opens with the century that it was made in, which no text does."""
    return data[:1] in (b"\x13", b"\x14")


def records(data: bytes, folder: Path | None) -> Records:
    if len(data) < _HEADER.size:
        raise ParseError(f"the file is cut short: a WTHOR header has {_HEADER.size} bytes")
    count, year, size, kind, depth = _HEADER.unpack_from(data)
    body = memoryview(data)[_HEADER.size :]
    size = size or 8
    if size not in _ROW_VALUES or kind or (body and not count):
        raise ParseError("this is not a WTHOR file of 8×8 or 10×10 games")
    start, area, square_codes = Board(size), size * size, _square_codes(size)
    layout = struct.Struct(f"<HHHBB{start.empties}s")
    players = _names(folder, "jou", _PLAYER_BYTES)
    events = _names(folder, "trn", _EVENT_BYTES)
    date, empties = str(year) if year else None, str(depth or 22)

    def game(event: int, black: int, white: int, discs: int, theory: int, codes: bytes) -> Game:
        squares = codes.rstrip(b"\0").translate(square_codes)
        if (bad := squares.find(_NOT_A_SQUARE)) >= 0:
            raise ParseError(f"move {bad + 1}: the byte {codes[bad]} is not a square")
        tags = {"TheoreticalScore": str(2 * theory - area), "TheoreticalEmpties": empties}
        # With no list of names, its number is all that tells one player from another.
        if not (players and events):
            numbers = ("Black", black, players), ("White", white, players), ("Event", event, events)
            tags |= {f"{name}Number": str(it) for name, it, names in numbers if it and not names}
        return Game(
            SquareCodes(squares),
            start,
            black=players.get(black),
            white=players.get(white),
            event=events.get(event),
            date=date,
            result=2 * discs - area,
            tags=tags,
        )

    whole = len(body) // layout.size
    for fields in layout.iter_unpack(body[: whole * layout.size]):
        yield "", partial(game, *fields)
    if len(body) != count * layout.size:
        fault = "is cut short" if whole < count else "is too long"
        raise ParseError(
            f"the file {fault}: its header counts {count} games, "
            f"and it holds {len(body) / layout.size:.6g}"
        )


def _square_codes(size: int) -> bytes:
    """A table from a move's byte to its `SquareCodes` byte."""
    places = (divmod(code, _ROW_VALUES[size]) for code in range(256))
    return bytes(
        16 * (row - 1) + column - 1 if 1 <= row <= size and 1 <= column <= size else _NOT_A_SQUARE
        for row, column in places
    )


def _names(folder: Path | None, suffix: str, width: int) -> dict[int, str]:
    """The names in a file beside the games, if there is one."""
    stems, suffixes = ("WTHOR", "WTH", "wthor", "wth"), (suffix.upper(), suffix)
    paths = (folder / f"{stem}.{end}" for stem in stems for end in suffixes) if folder else ()
    path = next((path for path in paths if path.is_file()), None)
    text = read_bytes(path)[_HEADER.size :].decode("latin-1") if path else ""
    starts = range(0, len(text) - width + 1, width)
    names = (text[start : start + width].partition("\0")[0].strip() for start in starts)
    return {number: name for number, name in enumerate(names) if name.strip("?")}
