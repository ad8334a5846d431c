"""Boards in a terminal."""

from collections.abc import Mapping

from mossa._core.othello import Board
from mossa._show import paint, wants_colour
from mossa.othello._diagram import COLUMNS, diagram, rows_of

_DISCS = {"X": 16, "O": 231}
_FELTS = (29, 35)
_LAST, _HINT = 178, 229


def draw(board: Board, last: str | None = None, marks: Mapping[str, str] | None = None) -> str:
    """The board for standard output: in colour for a terminal, and otherwise its diagram."""
    return coloured(board, last, marks) if wants_colour() else diagram(board)


def coloured(board: Board, last: str | None = None, marks: Mapping[str, str] | None = None) -> str:
    """`last` is a square to light up, and `marks` has up to three characters for empty squares."""
    hints = dict.fromkeys(board.legal_moves, "·") | dict(marks or {})
    lines = ["   " + "".join(f" {column} " for column in COLUMNS[: board.size[0]])]
    for y, row in enumerate(rows_of(board), 1):
        line = f"{y:2} "
        for x, symbol in enumerate(row):
            square = f"{COLUMNS[x]}{y}"
            ground = _LAST if square == last else _FELTS[(x + y) % 2]
            text = "●" if symbol in _DISCS else hints.get(square, "")
            line += paint(f"{text:^3}", _DISCS.get(symbol, _HINT), ground)
        lines.append(line)
    return "\n".join([*lines, standing(board)])


def standing(board: Board) -> str:
    black, white = board.discs
    state = "game over" if board.over else f"{board.turn.title()} to move"
    return f"Black {black}, White {white}; {state}"
