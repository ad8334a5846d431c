"""One position as text: a line of squares (OBF), or a diagram."""

import re
from math import isqrt
from typing import Literal

from mossa._core.othello import Board
from mossa._errors import ParseError

Size = int | tuple[int, int]
Colour = Literal["black", "white"]

COLUMNS = "abcdefghijklmnop"
_BLACK, _WHITE, _EMPTY = "Xx*Bb●", "OoWw○", "-._·–"  # noqa: RUF001
_SPACING = " ,|│\"'"
_PLAIN = str.maketrans(
    _BLACK + _WHITE + _EMPTY, "X" * len(_BLACK) + "O" * len(_WHITE) + "-" * len(_EMPTY), _SPACING
)
_BLACK_BITS, _WHITE_BITS = bytes.maketrans(b"XO-", b"100"), bytes.maketrans(b"XO-", b"010")
PLAIN_OBF = re.compile(r"([-XO]{64}) ([XO])(?:;([ -~]*))?\s*")
"""An 8×8 position as programs write it, and its remark."""
_STRANGER = re.compile("[^XO/-]")
_SIDE = r"(black|white|[XOBW*●○])"
_TURN = re.compile(
    rf"(?<!\w){_SIDE}(?: \(.\))?(?: to (?:move|play)|'s (?:turn|move))\b"
    rf"|\b(?:turn|to move|to play) ?: ?{_SIDE}|\b(black|white)$",
    re.IGNORECASE,
)
# Backward from the end of a line: one disc, set apart from a run of squares, is the side to move.
_LONE_SIDE = re.compile(rf"([{_BLACK}{_WHITE}][\s,]+)[{_BLACK}{_WHITE}{re.escape(_EMPTY)}]{{2}}")
_HEADER = re.compile(r"\W*a\W*b\W*c\W*d(?![0-9])", re.IGNORECASE)
_RULE = re.compile(r"[-\s]*[+=][-+=\s]*$|[\u2500-\u257f\s]*$")
WORD = re.compile(r"[^\W\d_xobw]{2}", re.IGNORECASE)
_NUMBERED = re.compile(r"(\d+)(\D*)")


def parse_board(
    text: str, size: Size | None = None, turn: Colour | None = None, first_line: int = 1
) -> Board:
    if size is None and turn is None and (plain := PLAIN_OBF.fullmatch(text)):
        return Board.from_bitboards(*_bitboards(plain[1]), _colour(plain[2]))
    rows: list[tuple[int, str]] = []
    for number, line in enumerate(text.splitlines(), first_line):
        try:
            squares, said = read_line(line)
            turn = _agreed(turn, said)
        except ParseError as error:
            raise ParseError(f"line {number}: {error}") from None
        rows += [(number, row) for row in squares.split("/") if row]
    if "." in text:
        rows = _without_frame(rows, text.splitlines(), first_line)
    if not rows:
        raise ParseError(f"line {first_line}: there are no squares")
    try:
        return _assemble(rows, None if size is None else Board(size).size, turn)
    except ParseError as error:
        where = "" if str(error).startswith("line") else f"line {rows[0][0]}: "
        raise ParseError(f"{where}{error}") from None


def _without_frame(
    rows: list[tuple[int, str]], lines: list[str], first_line: int
) -> list[tuple[int, str]]:
    """Where dots are the empty squares, a line of nothing but dashes is a frame and not a row."""
    written = dict(
        enumerate((uncommented(line).partition(";")[0].strip() for line in lines), first_line)
    )
    inner = [(number, row) for number, row in rows if written[number].strip("-")]
    marks = "".join(written[number] for number in dict(inner))
    return inner if "." in marks and "-" not in marks else rows


def read_line(line: str) -> tuple[str, Colour | None]:
    """The squares of a line as X, O, - and /, and the side that its words say is to move."""
    line = " ".join(uncommented(line).partition(";")[0].split())
    if side := _LONE_SIDE.match(line[-40:][::-1]):
        line = f"{line[: -side.end(1)]}/{line[-1]}"
    plain = line.translate(_PLAIN)
    if not _STRANGER.search(plain):
        return plain, None
    turn = None
    if _HEADER.match(line):
        return "", None
    if said := _TURN.search(line):
        turn = _colour(said[said.lastindex or 0][0].translate(_PLAIN))
        line = line[: said.start()]
        if WORD.search(line) and not _NUMBERED.match(line):
            return "", turn  # A caption.
    if _RULE.match(line.strip("(), ")):
        return "", turn
    if numbered := _NUMBERED.match(line):
        # Whatever follows a second number is a caption.
        line = numbered[2].lstrip(":)")
    else:
        line = line.rstrip("0123456789")
    plain = line.translate(_PLAIN)
    if stranger := _STRANGER.search(plain):
        raise ParseError(
            f"unknown symbol {stranger[0]!r}; expected X or * for Black, O for White, "
            "or - or . for an empty square"
        )
    return plain, turn


def uncommented(line: str) -> str:
    return "" if line.lstrip().startswith(("//", ";")) else line.partition("#")[0].partition("%")[0]


def _colour(symbol: str) -> Colour:
    return "black" if symbol == "X" else "white"


def _agreed(turn: Colour | None, said: Colour | None) -> Colour | None:
    if turn and said and turn != said:
        raise ParseError(f"{said.title()} is said to move, and so is {turn.title()}")
    return said or turn


def _assemble(
    numbered_rows: list[tuple[int, str]], size: tuple[int, int] | None, turn: Colour | None
) -> Board:
    rows = [row for _, row in numbered_rows]
    # Every row has an even number of squares, so an odd symbol at the end is the side to move.
    odd_one_out = len(rows[-1]) % 2 and (len(rows) == 1 or len(rows[0]) % 2 == 0)
    if (odd_one_out or len(rows[-1]) == 1) and rows[-1][-1] != "-":
        turn, rows[-1] = _agreed(turn, _colour(rows[-1][-1])), rows[-1][:-1]
        rows = [row for row in rows if row]
    squares = "".join(rows)
    if len(rows) > 1:
        for (number, _), row in zip(numbered_rows, rows, strict=False):
            if len(row) != len(rows[0]):
                raise ParseError(
                    f"line {number}: a row has {len(row)} squares, and the first has {len(rows[0])}"
                )
        found = (len(rows[0]), len(rows))
        if size and size != found:
            raise ParseError(f"the board is {found[0]}×{found[1]}, not {size[0]}×{size[1]}")
        size = found
    else:
        side = isqrt(len(squares))
        size = size or (side, side)
        if len(squares) != size[0] * size[1]:
            raise ParseError(
                f"there are {len(squares)} squares; expected 64 and then X or O for the side to "
                "move, or as many as the size has. "
                "An oblong board needs its size, or / between rows"
            )
    Board(size)  # An impossible size is the first thing to report.
    if turn is None:
        raise ParseError(
            f"after {len(squares)} squares, the side to move is missing; add X or O, "
            "or a line such as 'Black to move'"
        )
    return Board.from_bitboards(*_bitboards(squares), turn, size)


def _bitboards(squares: str) -> tuple[int, int]:
    digits = squares.encode()[::-1]
    return int(digits.translate(_BLACK_BITS), 2), int(digits.translate(_WHITE_BITS), 2)


def square_image(size: Size, symmetry: int, column: int, row: int) -> tuple[int, int] | None:
    """Where `Board.transform` takes a square, if that is on the board."""
    width, height = Board(size).size
    if not (column < width and 0 <= row < height):
        return None
    image = Board.from_bitboards(1 << (row * width + column), 0, size=size).transform(symmetry)
    row, column = divmod(image.bitboards[0].bit_length() - 1, image.size[0])
    return column, row


def rows_of(board: Board, symbols: str = "-XO") -> list[str]:
    """`symbols` are for an empty square, Black and White."""
    width, height = board.size
    # Read as hexadecimal, each bit becomes a digit of its own, and the two colours can be added.
    black, white = (int(f"{bitboard:b}", 16) for bitboard in board.bitboards)
    squares = f"{black + 2 * white:0{width * height}x}"[::-1].translate(
        str.maketrans("012", symbols)
    )
    return [squares[start : start + width] for start in range(0, len(squares), width)]


def obf(board: Board) -> str:
    width, height = board.size
    squares = ("" if width == height else "/").join(rows_of(board))
    return f"{squares} {'X' if board.turn == 'black' else 'O'}"


def diagram(board: Board) -> str:
    width, height = board.size
    margin = len(str(height))
    lines = [" ".join([" " * margin, *COLUMNS[:width]])]
    lines += [" ".join([f"{y:{margin}}", *row]) for y, row in enumerate(rows_of(board), 1)]
    return "\n".join([*lines, f"{board.turn.title()} to move"])
