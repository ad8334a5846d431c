"""Reading and writing collections."""

import os
import re
import warnings
from collections.abc import Iterable

from mossa._errors import ParseError
from mossa._text import PathLike, decode, read_bytes
from mossa.sokoban._collection import Collection
from mossa.sokoban._level import BadLevel, Level, board_of
from mossa.sokoban._sok import format_sok, parse_sok

_XML = re.compile(r"\s*<(\?xml|!|SokobanLevels)", re.IGNORECASE)


def parse_quietly(data: bytes | str) -> Collection:
    """The caller answers for telling the user of bad levels."""
    if not isinstance(data, bytes | str):
        raise TypeError(f"expected the text of a level, not a {type(data).__name__}")
    text = decode(data) if isinstance(data, bytes) else data
    if not _XML.match(text):
        return parse_sok(text)
    from mossa.sokoban._slc import parse_slc

    return parse_slc(data.lstrip())


def _announce(collection: Collection) -> Collection:
    errors = collection.errors
    if len(errors) == len(collection):
        raise errors[0]
    if errors:
        more = f" (and {len(errors) - 1} more; see .errors)" if errors[1:] else ""
        warnings.warn(f"{errors[0]}{more}", RuntimeWarning, stacklevel=3)
    return collection


def read(path: PathLike) -> Collection:
    """The levels of an XSB, SOK, TXT, Boxoban or SLC file.

    A level that cannot be read keeps its place as a `BadLevel`, with a warning. If none can be
    read, the first one's `ParseError` is raised.
    """
    return _announce(parse_quietly(read_bytes(os.fspath(path))))


def parse(text: str) -> Collection:
    """As `read`, for the contents of a file."""
    return _announce(parse_quietly(text))


def parse_one(text: str) -> Level:
    level, *others = parse_quietly(text)
    if isinstance(level, BadLevel):
        raise ParseError(str(level.error).removeprefix("level 1, "))
    if others:
        raise ParseError(f"the text has {len(others) + 1} levels; use sokoban.parse for several")
    return level


def write(path: PathLike, levels: Iterable[Level]) -> None:
    """Writes levels, with their notes and saved games, as a SOK file in UTF-8.

    The file is replaced only once the new one is whole.
    """
    collection = levels if isinstance(levels, Collection) else Collection(tuple(levels))
    for level in collection:
        if not isinstance(level, BadLevel):
            board_of(level)
    data = ("\n".join(format_sok(collection)).lstrip("\n") + "\n").encode(errors="replace")
    target = os.path.realpath(path)
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device is written to, not replaced.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    draft = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(draft, "xb") as file:
            file.write(data)
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)
