"""Text collections: SOK, and the XSB, TXT and Boxoban files that are simpler cases of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from mossa._errors import ParseError
from mossa.sokoban._boards import find_boards, kind_of
from mossa.sokoban._collection import Collection
from mossa.sokoban._level import BadLevel, Level, SavedGame
from mossa.sokoban._rows import make_level

_LINE_END = re.compile(r"\r{0,2}\n|\r")
_QUOTE = re.compile(r"(?: ?>)+")
_KEY = re.compile(r"(title|author|collection)\s*:(.*)", re.IGNORECASE)
_MOVES = re.compile(r"[0-9()\[\]*\s]*[lurdLURD][lurdLURD0-9()\[\]*\s]*")
# A line of moves needs a letter, so a closing bracket never stands alone.
_MOVES_LINE = re.compile(r".{0,69}[lurdLURD](?:[^lurdLURD]*$)?|.+")
_LABEL = re.compile(r"(solution[^:]*):\s*(.+)", re.IGNORECASE)


@dataclass
class _Notes:
    """The text that belongs to a level or a collection."""

    keys: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def add(self, lines: list[str], keys: tuple[str, ...] = ("title", "author")) -> None:
        for line in lines:
            match = _KEY.fullmatch(line)
            if match and match[1].lower() in keys and match[1].lower() not in self.keys:
                self.keys[match[1].lower()] = match[2].strip()
            else:
                self.lines.append(line)

    @property
    def comment(self) -> str:
        return _text(self.lines)


def _text(lines: list[str]) -> str:
    return "\n".join(line.removeprefix(";").strip() for line in lines).strip()


def _key(line: str) -> str | None:
    match = _KEY.fullmatch(line)
    return match[1].lower() if match else None


def parse_sok(text: str) -> Collection:
    lines = _LINE_END.split(text.removeprefix("\ufeff").rstrip("\x1a"))
    if ">" in text:
        lines = [line[quote.end() :] if (quote := _QUOTE.match(line)) else line for line in lines]
    if "\t" in text:
        lines = [line.expandtabs() for line in lines]
    found = find_boards(lines)
    blocks = [block for block in found if not block.is_picture] or found[:1]
    if not blocks:
        raise ParseError("no level found; expected rows of #@+$*. and spaces, in UTF-8")

    edges = [0, *(edge for b in blocks for edge in (b.rows[0][0] - 1, b.rows[-1][0])), len(lines)]
    gaps = [
        [line.strip() for line in lines[start:end] if not line.startswith("::")]
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    # "Title:" follows its board, unless the file has one before the first and none after the last.
    keys_lead = "title" in map(_key, gaps[0]) and "title" not in map(_key, gaps[-1])

    before, heading = _split_heading(gaps[0], keys_lead, wants_title=False)
    header = _Notes()
    header.add(before, ("title", "author", "collection"))
    levels = []
    for number, (block, gap) in enumerate(zip(blocks, gaps[1:], strict=True), 1):
        notes = _Notes()
        title = _text([heading.pop(0)]) if heading and not _key(heading[0]) else ""
        notes.add(heading)
        if number < len(blocks):
            gap, heading = _split_heading(gap, keys_lead, wants_title=not title)
        own, games = _split_games(gap)
        if not title and own and own[0].startswith(";"):
            title = _text([own.pop(0)])
        notes.add(own)
        level = make_level(
            block.board,
            block.rows,
            number,
            title=notes.keys.get("title", title),
            author=notes.keys.get("author", header.keys.get("author", "")),
            comment=notes.comment,
            saved_games=games,
        )
        levels.append(level)
    title = header.keys.get("collection", header.keys.get("title", ""))
    return Collection(tuple(levels), title, header.keys.get("author", ""), header.comment)


def _split_heading(
    gap: list[str], keys_lead: bool, wants_title: bool
) -> tuple[list[str], list[str]]:
    """Parts the text between two boards into the notes of the first and the heading of the second.

    `wants_title` says that the first has no title yet.
    """
    end = len(gap)
    while end and not gap[end - 1]:
        end -= 1
    start = end
    while start and gap[start - 1]:
        start -= 1
    paragraph = range(end - 1, start - 1, -1)
    if keys_lead and (titles := [at for at in range(end) if _key(gap[at]) == "title"]):
        first = titles[-1]
    elif wants_title and start == 0 and end < len(gap):
        first = end
    elif comments := [at for at in paragraph if gap[at].startswith(";")]:
        first = comments[0]
    elif end - start == 1 and not _key(gap[start]) and not _is_game(gap, start):
        first = start
    else:
        first = end
    return gap[:first], gap[first:end]


def _is_game(gap: list[str], at: int) -> bool:
    """Moves, and not a title that happens to be spelt with their letters, such as "Dull"."""
    line = gap[at]
    if (label := _LABEL.fullmatch(line)) and _MOVES.fullmatch(label[2]):
        return True
    if not _MOVES.fullmatch(line):
        return False
    above = next((text for text in reversed(gap[:at]) if text), "")
    is_word = len(line) < 8 and (line.istitle() or line.isupper())
    return not is_word or above.lower().startswith("solution")


def _split_games(lines: list[str]) -> tuple[list[str], tuple[SavedGame, ...]]:
    """Parts the text after a board into its own notes and its saved games."""
    texts: list[list[str]] = [[]]
    games = []
    spread: list[str] = []
    for line in lines:
        label = _LABEL.fullmatch(line)
        spread += ["", label[1], label[2]] if label and _MOVES.fullmatch(label[2]) else [line]
    for are_moves, group in groupby(spread, lambda line: bool(_MOVES.fullmatch(line))):
        if not are_moves:
            texts[-1] += group
            continue
        texts[-1], title = _split_heading(texts[-1], keys_lead=False, wants_title=False)
        # A star marks how far a player had come, and is no move.
        games.append(("".join(group).replace("*", ""), _text(title)))
        texts.append([])
    own = texts[0]
    for text in texts[1:]:
        own += [line for line in text if _key(line) in ("title", "author")]
    comments = (_text([line for line in text if not _key(line)]) for text in texts[1:])
    return own, tuple(SavedGame(*game, text) for game, text in zip(games, comments, strict=True))


def format_sok(collection: Collection) -> list[str]:
    """The parts of a SOK file: its header, and then each level."""
    header = _properties(Collection=collection.title, Author=collection.author)
    header += _as_text(collection.comment)
    levels = (
        format_level(level, number, collection.author) for number, level in enumerate(collection, 1)
    )
    return ["\n".join(header), *levels]


def format_level(level: Level, number: int, author: str) -> str:
    return "\n".join(_level_lines(level, number, author))


def join_parts(parts: list[str]) -> str:
    return "\n".join(parts).lstrip("\n") + "\n"


def _level_lines(level: Level, number: int, author: str) -> Iterator[str]:
    # Without a title line, the last note before the board would be taken for one.
    title = _one_line(level.title) or str(level.number or number)
    yield from ("", *_as_text(title), "")
    yield level.rows if isinstance(level, BadLevel) else str(level)
    yield from _properties(Title=title, Author=level.author)
    if author and not level.author:
        yield "Author:"
    yield from _as_text(level.comment)
    for game in level.saved_games:
        yield from ("", *_as_text(_one_line(game.title) or "Saved game"))
        yield from _MOVES_LINE.findall("".join(game.moves.split()))
        yield from _as_text(game.comment)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _properties(**values: str) -> list[str]:
    return [f"{key}: {_one_line(value)}" for key, value in values.items() if value.strip()]


def _as_text(text: str) -> list[str]:
    """Marks as comments the lines that a reader would take for something else."""

    def is_risky(line: str) -> bool:
        return bool(
            kind_of(line.expandtabs()) not in "TBH"
            or line.startswith((";", ">", "::", "<"))
            or _key(line)
            or _MOVES.fullmatch(line)
            or _LABEL.fullmatch(line)
        )

    lines = map(str.strip, text.splitlines())
    return [f"; {line}" if is_risky(line) else line for line in lines]
