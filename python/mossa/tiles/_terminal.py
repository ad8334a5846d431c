"""Boards in a terminal."""

from mossa._show import paint
from mossa.tiles._puzzle import Board


def coloured(board: Board) -> str:
    """Tiles that are home are blue."""
    digits, width = len(str(len(board.tiles) - 1)), board.puzzle.width
    faces = []
    for index, (tile, wanted) in enumerate(zip(board.tiles, board.puzzle.goal, strict=True)):
        grounds = (237, 237) if tile == 0 else (117, 153) if tile == wanted else (222, 230)
        faces.append(paint(f" {tile or '':>{digits}} ", 16, grounds[sum(divmod(index, width)) % 2]))
    return "\n".join("".join(faces[at : at + width]) for at in range(0, len(faces), width))
