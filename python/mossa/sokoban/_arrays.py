"""Levels as NumPy arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mossa._core.sokoban import BOX, GOAL, MAX_SIDE, PLAYER, WALL, Board
from mossa._errors import ParseError
from mossa.sokoban._rows import read_board

_PLANES = (WALL, GOAL, BOX, PLAYER)
_SYMBOLS = {
    0: " ",
    WALL: "#",
    GOAL: ".",
    BOX: "$",
    BOX | GOAL: "*",
    PLAYER: "@",
    PLAYER | GOAL: "+",
}


def planes(board: Board) -> NDArray[np.bool_]:
    array = np.zeros((len(_PLANES), *board.size()), dtype=np.bool_)
    for plane, flag in zip(array, _PLANES, strict=True):
        plane[tuple(np.array(board.places(flag), dtype=np.intp).reshape(-1, 2).T)] = True
    return array


def board_from_array(data: ArrayLike, legend: str | None) -> Board:
    array = np.asarray(data)
    if not 0 < array.size <= len(_PLANES) * (2 * MAX_SIDE) ** 2:
        raise ParseError(f"a level has from 1 to {MAX_SIDE} rows and columns, not {array.shape}")
    numeric = array.dtype.kind in "biuf"
    if array.ndim == 3 and numeric and len(array) == len(_PLANES):
        if not ((array == 0) | (array == 1)).all():
            raise ParseError("the planes of a level hold only 0 and 1")
        rows = _spell(np.tensordot(_PLANES, array, 1), _SYMBOLS, "things that cannot share it")
    elif array.ndim == 2 and numeric:
        if legend is None:
            raise ParseError("numbers need a legend of their symbols, such as legend='# .*$@+'")
        rows = _spell(array, dict(enumerate(legend)), "a number that the legend lacks")
    elif array.ndim == 2 and array.dtype.kind in "US":
        rows = ["".join(symbol or " " for symbol in row) for row in array.astype(str).tolist()]
    else:
        raise ParseError(
            "expected a grid of symbols or numbers, or planes of walls, goals, boxes and the "
            f"player in the shape (4, height, width), not {array.dtype} in the shape {array.shape}"
        )
    board = read_board(list(enumerate(rows, 1)))
    if isinstance(board, str):
        raise ParseError(board)
    return board


def _spell(codes: NDArray[np.generic], symbols: dict[int, str], fault: str) -> list[str]:
    rows = [list(map(symbols.get, row)) for row in codes.tolist()]
    for y, row in enumerate(rows):
        if None in row:
            raise ParseError(f"the square at {y, row.index(None)} holds {fault}")
    return ["".join(filter(None, row)) for row in rows]
