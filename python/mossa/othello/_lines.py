"""Plain text files: a transcript or a position on each line, or diagrams."""

import re
from collections.abc import Iterator
from functools import partial

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa.othello._diagram import PLAIN_OBF, WORD, parse_board, read_line, uncommented
from mossa.othello._game import STANDARD, Game
from mossa.othello._record import Records
from mossa.othello._transcript import split_moves, starts_with_move

_WIDEST = 16
_SET_UP = re.compile(r"([^;0-9]{17,600}?)\s((?:[a-p][0-9]|pa(?:ss)?\b|pa[a-p][0-9])[^:]*)", re.I)
_MOVE_NUMBER = re.compile(r"([0-9]{1,3})[\s.):,;]")
_SQUARE = re.compile(r"[a-p][0-9]|pa|ps|--", re.IGNORECASE)
_MOVES = re.compile(r"[a-p][0-9][ ,]?[a-p][0-9]", re.IGNORECASE)
_REMARK, _POSITION_REMARK = re.compile("[#%]"), re.compile("[#%;]")


def records(text: str, start: Board | None) -> Records:
    for first, lines in _split(text):
        yield f"line {first}", partial(parse, "\n".join(lines), start, first)


def parse(text: str, start: Board | None, first_line: int = 1) -> Game:
    """One transcript, one position, or a position and then the moves from it."""
    if start is None and (plain := PLAIN_OBF.fullmatch(text)):
        remark = (plain[3] or "").strip("; ")
        return Game((), parse_board(text), comments={0: remark} if remark else None)
    size, written = start.size if start else None, text.splitlines()
    text = "\n".join(map(uncommented, written))
    if text.strip() and not starts_with_move(text):
        if set_up := _SET_UP.fullmatch(text):
            start, text = parse_board(set_up[1], size, None, first_line), set_up[2]
        elif len(text) > _WIDEST and not _MOVES.search(text.partition(";")[0]):
            board = parse_board(text, size, None, first_line)
            return Game((), board, comments={0: _remarks(written, _POSITION_REMARK)})
    moves, result = split_moves(text)
    remarks = _remarks(written, _REMARK)
    return Game(
        moves, start or STANDARD, result=result, comments={len(moves): remarks} if remarks else None
    )


def _remarks(lines: list[str], opening: re.Pattern[str]) -> str:
    """The comments at the ends of a record's lines. One on a line of its own is the file's."""
    found = (opening.search(line) for line in lines if uncommented(line).strip())
    return "\n".join(it.string[it.end() :].strip("; \t") for it in found if it)


def _split(text: str) -> Iterator[tuple[int, list[str]]]:
    """The lines of each record, and the number of its first. A title at the top is left out."""
    first, lines = 0, list[str]()
    record: _Moves | _Diagram | None = None
    for number, written in enumerate(text.splitlines(), 1):
        written = written.strip()
        line = uncommented(written).rstrip()
        if not line.strip(",;\t "):
            lines.append("")
        elif record and record.takes(line, after_gap=not lines[-1]):
            lines.append(written)
        elif first or not _is_title(line):
            if first:
                yield first, lines
            first, lines, record = number, [written], None
            if starts_with_move(line):
                record = _Moves(line) if _MOVE_NUMBER.match(line) else None
            elif not PLAIN_OBF.fullmatch(line):
                record = _Diagram()
                record = record if record.takes(line, after_gap=False) else None
    if first:
        yield first, lines


def _is_title(line: str) -> bool:
    """Words, with nothing in them that looks like a record, whole or damaged."""
    if not WORD.search(line) or _MOVES.search(line) or sum(map(line.count, "-.XO*")) > _WIDEST:
        return False
    return not (starts_with_move(line) or _Diagram().takes(line, after_gap=False))


class _Moves:
    """Numbered moves. They go on to the next line only if its numbers go on from here."""

    def __init__(self, line: str) -> None:
        self._count = len(_SQUARE.findall(line))

    def takes(self, line: str, after_gap: bool) -> bool:
        number = _MOVE_NUMBER.match(line)
        if not (number and starts_with_move(line)):
            return False
        # The numbers count either moves or pairs of them; anything else counts games.
        if int(number[1]) - 1 not in (self._count, self._count / 2):
            return False
        self._count += len(_SQUARE.findall(line))
        return True


class _Diagram:
    """Rows of squares, with the side to move before, beside or after them."""

    def __init__(self) -> None:
        self._width = 0
        self._has_turn = False
        self._ended = False

    def takes(self, line: str, after_gap: bool) -> bool:
        try:
            squares, turn = read_line(line)
        except ParseError:
            # A damaged row stays with its diagram, so that there is one error for the two.
            return self._width > 0 and not (after_gap or self._ended or starts_with_move(line))
        if self._ended or len(squares) > max(_WIDEST, self._width + 2):
            return False
        says_turn = bool(turn) or len(squares) in (1, self._width + 1) or squares[-2:-1] == "/"
        if self._has_turn and self._width and (after_gap or says_turn):
            return False
        self._has_turn |= says_turn
        self._ended = says_turn and self._width > 0 and len(squares) != self._width
        if len(squares) > 1:
            self._width = self._width or len(squares)
        return True
