"""WTHOR, the binary format of the Fédération Française d'Othello."""

import struct
from functools import partial
from pathlib import Path

from mossa._errors import ParseError
from mossa._text import read_bytes
from mossa.othello._game import Game, SquareCodes
from mossa.othello._record import Records

_HEADER = struct.Struct("<4xI2xHBBBx")
_GAME = struct.Struct("<HHHBB60s")
_PLAYER_BYTES, _EVENT_BYTES = 20, 26
_NOT_A_SQUARE = 255
_SQUARES = bytes(
    16 * (code // 10 - 1) + code % 10 - 1
    if 1 <= code // 10 <= 8 and 1 <= code % 10 <= 8
    else _NOT_A_SQUARE
    for code in range(256)
)


def is_wthor(data: bytes) -> bool:
    """A file opens with the century that it was made in, which no text does."""
    return data[:1] in (b"\x13", b"\x14")


def records(data: bytes, folder: Path | None) -> Records:
    if len(data) < _HEADER.size:
        raise ParseError(f"the file is cut short: a WTHOR header has {_HEADER.size} bytes")
    count, year, size, kind, depth = _HEADER.unpack_from(data)
    body = memoryview(data)[_HEADER.size :]
    if size not in (0, 8) or kind or (body and not count):
        raise ParseError("this is not a WTHOR file of 8×8 games")
    players = _names(folder, "wth.jou", _PLAYER_BYTES)
    events = _names(folder, "wth.trn", _EVENT_BYTES)
    date, empties = str(year) if year else None, str(depth or 22)

    def game(event: int, black: int, white: int, discs: int, theory: int, codes: bytes) -> Game:
        squares = codes.rstrip(b"\0").translate(_SQUARES)
        if (bad := squares.find(_NOT_A_SQUARE)) >= 0:
            raise ParseError(f"move {bad + 1}: the byte {codes[bad]} is not a square")
        return Game(
            SquareCodes(squares),
            black=players.get(black),
            white=players.get(white),
            event=events.get(event),
            date=date,
            result=2 * discs - 64,
            tags={"TheoreticalScore": str(2 * theory - 64), "TheoreticalEmpties": empties},
        )

    whole = len(body) // _GAME.size
    for fields in _GAME.iter_unpack(body[: whole * _GAME.size]):
        yield "", partial(game, *fields)
    if len(body) != count * _GAME.size:
        fault = "is cut short" if whole < count else "is too long"
        raise ParseError(
            f"the file {fault}: its header counts {count} games, "
            f"and it holds {len(body) / _GAME.size:.6g}"
        )


def _names(folder: Path | None, name: str, width: int) -> dict[int, str]:
    """The names in a file beside the games, if there is one."""
    spellings = (name.upper(), name, name[:3].upper() + name[3:])
    paths = (folder / spelling for spelling in spellings) if folder else ()
    path = next((path for path in paths if path.is_file()), None)
    text = read_bytes(path)[_HEADER.size :].decode("latin-1") if path else ""
    starts = range(0, len(text) - width + 1, width)
    names = (text[start : start + width].partition("\0")[0].strip() for start in starts)
    return {number: name for number, name in enumerate(names) if name.strip("?")}
