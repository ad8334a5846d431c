"""Levels as NumPy arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mossa._core.sokoban import MAX_SIDE, Board
from mossa._errors import ParseError
from mossa.sokoban._rows import read_board

# Each symbol's planes: wall, goal, box and player.
_SYMBOLS = {
    " ": 0b0000,
    "#": 0b1000,
    ".": 0b0100,
    "$": 0b0010,
    "*": 0b0110,
    "@": 0b0001,
    "+": 0b0101,
}
_BITS = np.array([8, 4, 2, 1], dtype=np.uint8)
_CODES = np.array([_SYMBOLS.get(chr(byte), 0) for byte in range(128)], dtype=np.uint8)
_PLANES_OF_BYTE: NDArray[np.bool_] = (_BITS[:, None] & _CODES) != 0
_SYMBOL_OF_PLANES = {planes: symbol for symbol, planes in _SYMBOLS.items()}


def planes(board: Board) -> NDArray[np.bool_]:
    height, width = board.size()
    text = "".join([row.ljust(width) for row in str(board).split("\n")])
    symbols = np.frombuffer(text.encode(), np.uint8).reshape(height, width)
    return _PLANES_OF_BYTE.take(symbols, axis=1)


def board_from_array(data: ArrayLike, legend: str | None) -> Board:
    array = np.asarray(data)
    if not 0 < array.size <= len(_BITS) * (2 * MAX_SIDE) ** 2:
        raise ParseError(f"a level has from 1 to {MAX_SIDE} rows and columns, not {array.shape}")
    numeric = array.dtype.kind in "biuf"
    if array.ndim == 3 and numeric and len(array) == len(_BITS):
        bits = array.astype(np.bool_, copy=False)
        if bits is not array and (bits != array).any():
            raise ParseError("the planes of a level hold only 0 and 1")
        codes = (_BITS @ bits.reshape(len(_BITS), -1)).reshape(array.shape[1:])
        rows = _spell(codes, _SYMBOL_OF_PLANES, "things that cannot share it")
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
    rows = codes.tolist()
    try:
        return ["".join([symbols[code] for code in row]) for row in rows]
    except KeyError:
        at = next(
            (y, x) for y, row in enumerate(rows) for x, it in enumerate(row) if it not in symbols
        )
        raise ParseError(f"the square at {at} holds {fault}") from None
