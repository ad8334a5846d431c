"""What the readers of all formats share."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa.othello._diagram import parse_board
from mossa.othello._game import Game
from mossa.othello._notes import gathered

Records = Iterator[tuple[str, Callable[[], Game]]]
"""For each game of a file: where it is, and a function that makes it or raises `ParseError`."""

COMMENT = ""
"""The name of a note that is a comment."""
# A line of a comment can carry a tag or an annotation that its format has no other place for.
_CARRIED = re.compile(r"^@(\w+)=(.*)\n?", re.MULTILINE)
LOOKS_CARRIED = re.compile(r"^@(?=@*\w+=)", re.MULTILINE)
"""The comment's own lines of that form are written with one more @."""
_RESULT = re.compile(r"(?:([BW])\+)?([-+]?[0-9]{1,4}(?:\.[0-9]*)?)", re.IGNORECASE)
_DEEPEST_VARIATION = 64
_LONGEST_GAME = 512


@dataclass(slots=True)
class Line:
    """A main line or a variation as it is written. Everything is keyed by the moves before it."""

    begin: int = 0
    end: int = 0
    """Where a variation lies in the text."""
    moves: list[str] = field(default_factory=list)
    notes: list[tuple[int, str, str]] = field(default_factory=list)
    """Each with its name and value."""
    annotations: dict[str, dict[int, str]] = field(default_factory=dict)
    """Those that need no sorting out from `notes`."""
    branches: list[tuple[int, "Line"]] = field(default_factory=list)

    def main(self, start: Board, text: str, tags: dict[str, str], **header: Any) -> Game:
        """The game, with what its opening comment carries among its `tags`."""
        self._unpack()
        tags |= gathered((name, value) for count, name, value in self.notes if name and not count)
        self.notes = [note for note in self.notes if note[0] or not note[1]]
        return self.game(start, text, 0, tags=tags, **header)

    def game(self, start: Board, text: str, depth: int, **header: Any) -> Game:
        variations: dict[int, list[Game]] = {}
        for count, line in self.branches:
            board = Game(self.moves[: min(count, _LONGEST_GAME)], start).board
            try:
                if depth == _DEEPEST_VARIATION:
                    raise ParseError(f"it lies within {depth} others")
                line._unpack()
                variation = line.game(board, text, depth + 1)
                if count == len(self.moves) or not variation.moves:
                    raise ParseError("it replaces no move")
                variations.setdefault(count, []).append(variation)
            except ParseError as error:
                kept = f"A variation that cannot be played ({error}): {text[line.begin : line.end]}"
                self.notes.append((count, COMMENT, kept))
        annotations = self.annotations
        for (name, count), value in gathered(((it[1], it[0]), it[2]) for it in self.notes).items():
            annotations.setdefault(name, {})[count] = value
        comments = annotations.pop(COMMENT, None)
        return Game(
            self.moves,
            start,
            comments=comments,
            annotations=annotations,
            variations=variations,
            **header,
        )

    def _unpack(self) -> None:
        notes = []
        for count, name, value in self.notes:
            if name == COMMENT:
                notes += [(count, it[1], it[2]) for it in _CARRIED.finditer(value)]
                value = LOOKS_CARRIED.sub("", _CARRIED.sub("", value)).strip()
            if name or value:
                notes.append((count, name, value))
        self.notes = notes


def recorded_result(tags: dict[str, str]) -> float | None:
    """Black's score in RE. The tag is left where it says more, such as that a player resigned."""
    text = tags.get("RE", "").strip()
    found = _RESULT.match("0" if text.lower() == "draw" else text)
    if not found:
        return None
    if found.end() == len(found.string):
        del tags["RE"]
    score = float(found[2]) * (-1 if found[1] in ("W", "w") else 1)
    return int(score) if score.is_integer() else score


def known(tags: dict[str, str], name: str) -> str | None:
    """Takes a tag out. Formats write an unknown value as question marks."""
    value = tags.pop(name, "")
    return value if value.strip("?. ") else None


def tagged_board(tag: str, text: str) -> Board:
    """The position in a tag, whose errors name the tag in place of a line."""
    try:
        return parse_board(text)
    except ParseError as error:
        raise ParseError(f"{tag}: {str(error).partition(': ')[2]}") from None
