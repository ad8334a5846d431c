"""Moves as people write them: f5d6, F5 D6, 1. f5 d6 2. c3."""

import re

from mossa._errors import ParseError

_PLAIN = re.compile(r"(?:\s*[a-p][1-9])*\s*", re.ASCII)
_SQUARE = re.compile(r"[a-p][1-9]")
_TOKEN = re.compile(
    r"""(?P<move> [a-p](?:1[0-6]|[1-9])(?![0-9]) | pass | pa | ps | -- )
      | (?P<black> [0-9]{1,3}) [ ]?[-:][ ]? (?P<white> [0-9]{1,3}) (?![0-9/])
      | 1/2-1/2 | \$?[0-9]{1,3}(?![0-9]) | [-+\s,;.:)|*!?"']
      | (?P<stranger> \w{1,20} | . )""",
    re.VERBOSE | re.DOTALL,
)
_OPENING = re.compile(r"""["'\s]*(?:[0-9]+[\s.):,;]*)?(?:[a-p][0-9]|pass\b)""", re.IGNORECASE)
MAX_CHARACTERS = 100_000


def starts_with_move(line: str) -> bool:
    return bool(_OPENING.match(line))


def split_moves(text: str, before: int = 0) -> tuple[list[str], int | None]:
    """The moves, and Black's score if a final count such as 33-31 follows them. An error counts
    the moves `before` these too."""
    if len(text) > MAX_CHARACTERS:
        raise ParseError(f"the moves of one game may take at most {MAX_CHARACTERS:,} characters")
    text = text.lower()
    if _PLAIN.fullmatch(text):
        return _SQUARE.findall(text), None
    moves, result = list[str](), None
    for move, black, white, stranger in _TOKEN.findall(text):
        if stranger:
            raise ParseError(
                f"move {before + len(moves) + 1}: {stranger!r} is not a move; "
                "expected a square such as f5, or pass"
            )
        if move:
            moves.append(move)
        # 1-0 and 0-1 name a winner, not a count.
        elif black and int(black) + int(white) > 1:
            result = int(black) - int(white)
    return moves, result
