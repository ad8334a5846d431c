"""Reading text collections: SOK, and the XSB, TXT and Boxoban files that are simpler cases of it.

Every line that is not a board's ends up in a title, an author, a comment or a saved game.
"""

import re

from mossa._errors import ParseError
from mossa.sokoban._boards import Block, find_boards
from mossa.sokoban._collection import Collection
from mossa.sokoban._level import Level, SavedGame
from mossa.sokoban._lines import (
    LINE_END,
    REMARK,
    is_moves,
    is_punctuation,
    key_of,
    labelled_moves,
    unquoted,
)
from mossa.sokoban._notes import as_written, note, remembering
from mossa.sokoban._rows import make_level

# In the letters of `_role`.
_GAME = re.compile(r"P{0,9}M(?::*[MP])*")


def parse_sok(text: str) -> Collection:
    lines = written = LINE_END.split(text.removeprefix("\ufeff").rstrip("\x1a"))
    if ">" in text:
        lines = list(map(unquoted, lines))
    if "\t" in text:
        lines = [line.expandtabs() for line in lines]
    found = find_boards(lines)
    blocks = [block for block in found if not block.is_picture] or found[:1]
    if not blocks:
        raise ParseError("no level found; expected rows of #@+$*. and spaces, in UTF-8")

    edges = [0, *(edge for b in blocks for edge in (b.rows[0][0] - 1, b.rows[-1][0])), len(lines)]

    def text_after(number: int) -> list[str]:
        start, end = edges[2 * number : 2 * number + 2]
        return [remembering(lines[at].strip(), written[at]) for at in range(start, end)]

    # "Title:" follows its board, unless the file has one before the first and none after the last.
    opening = text_after(0)
    keys_lead = _has("title", opening) and not _has("title", text_after(len(blocks)))

    header, heading = _split_heading(opening, keys_lead)
    name = _take("collection" if _has("collection", header) else "title", header) or ""
    author = _take("author", header) or ""
    levels = []
    for number, block in enumerate(blocks, 1):
        title, above, gap = _take_title_line(heading), heading, text_after(number)
        if number < len(blocks):
            gap, heading = _split_heading(gap, keys_lead, wants_title=not title)
        levels.append(_level(block, number, author, title, above, gap))
    return Collection(tuple(levels), name, author, _comment(header))


def _level(
    block: Block, number: int, author: str, title: str, above: list[str], below: list[str]
) -> Level:
    if not any(above) and not any(below):
        return make_level(block.board, block.rows, number, title, author)
    own, games = _split_games(below)
    if not title and next((line for line in own if not line.startswith(REMARK)), "")[:1] == ";":
        title = _take_title_line(own)
    own = above + own
    # Some files have the level's properties under its solution.
    later = (notes for _, _, notes in games if not title and _has("title", notes))
    holder = own if _has("title", own) else next(later, own)
    stated_title, stated_author = _take("title", holder), _take("author", own)
    if stated_author is None and holder is not own:
        stated_author = _take("author", holder)
    if stated_title is not None:
        # A title line that says something else is not shown, but is written back.
        both = f"{as_written(title)}\n{as_written(stated_title)}"
        title = stated_title if title in ("", stated_title) else note(stated_title, both)
    return make_level(
        block.board,
        block.rows,
        number,
        title,
        author if stated_author is None else stated_author,
        _comment(own),
        tuple(SavedGame(moves, name, _comment(notes)) for moves, name, notes in games),
    )


def _has(key: str, lines: list[str]) -> bool:
    return key in map(key_of, lines)


def _take(key: str, lines: list[str]) -> str | None:
    """Removes the first line of a property, and returns its value."""
    for at, line in enumerate(lines):
        if key_of(line) == key:
            return note(lines.pop(at).partition(":")[2].strip())
    return None


def _take_title_line(lines: list[str]) -> str:
    for at, line in enumerate(lines):
        if not line.startswith(REMARK):
            return "" if key_of(line) else note(lines.pop(at).removeprefix(";").strip())
    return ""


def _comment(lines: list[str]) -> str:
    if not any(lines):
        return ""
    shown = (line.removeprefix(";").strip() for line in lines if not line.startswith(REMARK))
    written = (as_written(line).rstrip() if line else "" for line in lines)
    return note("\n".join(shown).strip(), "\n".join(written).strip("\n"))


def _split_heading(
    gap: list[str], keys_lead: bool = False, wants_title: bool = False
) -> tuple[list[str], list[str]]:
    """Parts the text between two boards or games into the notes of one and the next one's heading.

    `wants_title` says that the first has no title yet.
    """
    places = [at for at, line in enumerate(gap) if not line.startswith(REMARK)]
    first = _heading_start([gap[at] for at in places], keys_lead, wants_title)
    start = len(gap) if first is None else places[first]
    # Remarks that open a paragraph go with the rest of it.
    top = start
    while top and gap[top - 1].startswith(REMARK):
        top -= 1
    start = top if top and not gap[top - 1] else start
    heading = gap[start:]
    while heading and not heading[-1]:
        heading.pop()
    return gap[:start], heading


def _heading_start(gap: list[str], keys_lead: bool, wants_title: bool) -> int | None:
    end = len(gap)
    while end and not gap[end - 1]:
        end -= 1
    start = end
    while start and gap[start - 1]:
        start -= 1
    if keys_lead and (titles := [at for at in range(end) if key_of(gap[at]) == "title"]):
        return titles[-1]
    if wants_title and start == 0 and end < len(gap):
        return None
    if comments := [at for at in range(start, end) if gap[at].startswith(";")]:
        return comments[-1]
    is_title = end - start == 1 and not key_of(gap[start]) and not _is_game(gap, start)
    return start if is_title else None


def _is_game(gap: list[str], at: int) -> bool:
    """Moves, and not a title that happens to be spelt with their letters, such as "Dull"."""
    line = gap[at]
    if not is_moves(line):
        return bool(labelled_moves(line))
    above = next((text for text in reversed(gap[:at]) if text), "")
    is_word = len(line) < 8 and (line.istitle() or line.isupper())
    return not is_word or above.lower().startswith("solution")


def _role(line: str) -> str:
    if line.startswith(REMARK):
        return ":"
    return "M" if is_moves(line) else "P" if is_punctuation(line) else "T"


def _split_games(lines: list[str]) -> tuple[list[str], list[tuple[str, str, list[str]]]]:
    """Parts the text after a board into its own notes, and each game's moves, title and notes."""
    spread: list[str] = []
    for line in lines:
        spread += ("", *parts) if (parts := labelled_moves(line)) else (line,)
    own: list[str] = []
    games, notes, done = [], own, 0
    for run in _GAME.finditer("".join(map(_role, spread))):
        before, heading = _split_heading(spread[done : run.start()])
        notes += before
        title, body, done = _take_title_line(heading), spread[run.start() : run.end()], run.end()
        notes = heading + [line for line in body if line.startswith(REMARK)]
        moves = "".join(line for line in body if not line.startswith(REMARK))
        # A star marks how far a player had come, and is no move.
        games.append((note(moves.replace("*", ""), moves), title, notes))
    notes += spread[done:]
    return own, games
