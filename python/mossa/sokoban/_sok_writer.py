"""Writing collections as SOK files."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from mossa.sokoban._collection import Collection
from mossa.sokoban._level import BadLevel, Level, SavedGame
from mossa.sokoban._lines import (
    LINE_END,
    REMARK,
    is_moves,
    is_punctuation,
    key_of,
    kind_of,
    labelled_moves,
    unquoted,
)
from mossa.sokoban._notes import Note, as_written, note

# A line of moves needs a letter, so a closing bracket never stands alone.
_MOVES_LINE = re.compile(r".{0,69}[lurdLURD](?:[^lurdLURD]*$)?|.+")
_KEYS = ("collection", "author", "title")


def format_sok(collection: Collection) -> list[str]:
    """The parts of a SOK file: its header, and then each level."""
    title, author = _one_line(collection.title), _one_line(collection.author)
    header = _as_text(collection.comment, _KEYS[:2] if title else _KEYS)
    # The description of the format, with which many files start, stays in front.
    remarks = [at for at, line in enumerate(header, 1) if line.startswith(REMARK)]
    cut = remarks[-1] if remarks[:1] == [1] else 0
    header[cut:cut] = [
        f"{key}: {it}" for key, it in (("Collection", title), ("Author", author)) if it
    ]
    levels = (format_level(level, number, author) for number, level in enumerate(collection, 1))
    return ["\n".join(header), *levels]


def format_level(level: Level, number: int, author: str) -> str:
    return "\n".join(_level_lines(level, number, author))


def join_parts(parts: list[str]) -> str:
    return "\n".join(parts).lstrip("\n") + "\n"


def with_note(game: SavedGame, line: str) -> SavedGame:
    written = "\n".join([*_as_text(game.comment), line])
    return replace(game, comment=note(f"{game.comment}\n{line}".strip(), written))


def _level_lines(level: Level, number: int, author: str) -> Iterator[str]:
    title, heading = level.title, ""
    if isinstance(title, Note):
        heading, _, title = title.written.rpartition("\n")
    title, own_author = _one_line(title) or str(level.number or number), _one_line(level.author)
    # Without a title line, the last note before the board would be taken for one.
    yield from ("", _escaped(_one_line(heading) or title, _KEYS), "")
    yield as_written(level.rows) if isinstance(level, BadLevel) else str(level)
    yield f"Title: {title}"
    if author or own_author:
        yield f"Author: {own_author}".rstrip()
    yield from _as_text(level.comment, () if author or own_author else ("author",))
    for game in level.saved_games:
        yield from ("", _escaped(_one_line(game.title), _KEYS) or "Saved game")
        yield from _MOVES_LINE.findall("".join(as_written(game.moves).split()))
        yield from _as_text(game.comment)


def _one_line(text: str) -> str:
    return LINE_END.sub(" ", as_written(text)).strip()


def _as_text(text: str, keys: Container[str] = ()) -> list[str]:
    """The lines of a comment. `keys` are the properties that a reader would take out of it."""
    if not isinstance(text, Note):
        return [_escaped(line, keys) for line in LINE_END.split(text)] if text else []

    def kept(line: str) -> str:
        bare = unquoted(line)
        is_safe = bare.lstrip().startswith((";", REMARK)) or not _is_risky(bare, keys)
        return line if is_safe else f"; {bare.expandtabs()}"

    return list(map(kept, text.written.split("\n")))


def _escaped(line: str, keys: Container[str]) -> str:
    is_marked = line.lstrip().startswith((";", ">", REMARK))
    return f"; {line}" if is_marked or _is_risky(line, keys) else line


def _is_risky(line: str, keys: Container[str]) -> bool:
    """Whether a reader would take it for something other than text."""
    bare = line.strip()
    return bool(
        kind_of(line.expandtabs()) not in "TBH"
        or bare.startswith("<")
        or key_of(bare) in keys
        or is_moves(bare)
        or is_punctuation(bare)
        or labelled_moves(bare)
    )
