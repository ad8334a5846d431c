"""Levels in a terminal, two characters to a square so that squares look square."""

from collections.abc import Mapping

from mossa._show import paint
from mossa.sokoban._level import Level, Square

_FLOOR = 254
_SQUARES = {
    "#": paint("  ", 16, 60),
    " ": paint("  ", 16, _FLOOR),
    ".": paint("()", 25, _FLOOR),
    "$": paint("[]", 16, 214),
    "*": paint("[]", 231, 25),
    "@": paint(":)", 231, 16),
    "+": paint(":)", 117, 16),
}


def coloured(level: Level, marks: Mapping[Square, str] | None = None) -> str:
    floor, marks = level.floor, marks or {}

    def square(at: Square, symbol: str) -> str:
        if at in marks:
            return paint(f"{marks[at]:2}", 16, 183)
        return "  " if symbol == " " and at not in floor else _SQUARES[symbol]

    return "\n".join(
        "".join(square((row, column), symbol) for column, symbol in enumerate(line))
        for row, line in enumerate(str(level).split("\n"))
    )
