"""Reading and writing collections."""

import os
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress

from mossa._core.sokoban import Board
from mossa._errors import ParseError
from mossa._text import PathLike, read_bytes, write_bytes
from mossa.sokoban._collection import Collection
from mossa.sokoban._level import BadLevel, Level, board_of, new_level
from mossa.sokoban._sok import parse_sok
from mossa.sokoban._sok_writer import format_sok, join_parts

# XML may be UTF-16, which the parser tells by its first bytes.
_XML = re.compile(r"[\s\0\ufeff\udcfe\udcff]*<\0?(\?\0?x|!|S\0o|SokobanLevels)", re.IGNORECASE)
_BARE_BOARD = re.compile(r"\n*(?: *#[ #@+$*.]*(?:\n|\Z))+\s*")


def parse_quietly(data: bytes | str, encoding: str | None = None) -> Collection:
    """The caller answers for telling the user of bad levels."""
    if not isinstance(data, bytes | str):
        raise TypeError(f"expected the text of a level, not a {type(data).__name__}")
    if isinstance(data, bytes) and encoding is not None:
        data = _decode(data, encoding)
    # Boards are ASCII, so they do not wait for the encoding of the notes to be named.
    text = data.decode("utf-8-sig", "surrogateescape") if isinstance(data, bytes) else data
    if not _XML.match(text):
        return parse_sok(text)
    from mossa.sokoban._slc import parse_slc

    return parse_slc(data.lstrip())


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; expected one such as 'cp1252'") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ParseError(f"line {line}: the text is not {encoding}: {error.reason}") from None


def _announce(collection: Collection) -> Collection:
    errors = collection.errors
    if len(errors) == len(collection):
        raise errors[0]
    if errors:
        more = f" (and {len(errors) - 1} more; see .errors)" if errors[1:] else ""
        warnings.warn(f"{errors[0]}{more}", RuntimeWarning, stacklevel=3)
    return collection


def read(path: PathLike, encoding: str | None = None) -> Collection:
    r"""The levels of an XSB, SOK, TXT, Boxoban or SLC file.

    A level that cannot be read keeps its place as a `BadLevel`, with a warning. If none can be
    read, the first one's `ParseError` is raised. Text is UTF-8 unless `encoding` names another,
    and any other byte in the notes is shown as an escape such as `\xe9`; `write` puts it back.
    """
    return _announce(parse_quietly(read_bytes(os.fspath(path)), encoding))


def parse(text: str) -> Collection:
    """As `read`, for the contents of a file."""
    return _announce(parse_quietly(text))


def parse_one(text: str) -> Level:
    if isinstance(text, str) and _BARE_BOARD.fullmatch(text):
        # The usual case needs no search for notes, unless there is a fault to name.
        with suppress(ValueError):
            return new_level(Board(text.rstrip()), "", "", "", (), 1)
    level, *others = parse_quietly(text)
    if isinstance(level, BadLevel):
        raise ParseError(str(level.error).removeprefix("level 1, "))
    if others:
        raise ParseError(f"the text has {len(others) + 1} levels; use sokoban.parse for several")
    return level


def write(path: PathLike, levels: Iterable[Level]) -> None:
    """Writes levels, with their notes and saved games, as a SOK file in UTF-8.

    Notes that were read from a file are written as they stood there. The file is replaced only
    once the new one is whole.
    """
    collection = levels if isinstance(levels, Collection) else Collection(tuple(levels))
    for level in collection:
        if not isinstance(level, BadLevel):
            board_of(level)
    write_parts(path, format_sok(collection))


def write_parts(path: PathLike, parts: list[str]) -> None:
    if os.fspath(path).lower().endswith(".slc"):
        raise ValueError(f"levels are written as SOK, not SLC; name {os.fspath(path)!r} .sok")
    write_bytes(path, join_parts(parts).encode(errors="surrogateescape"))
