"""Telling the boards of a text file from the text around them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mossa._core.sokoban import MAX_SIDE, Board
from mossa._result import maker_of, record
from mossa.sokoban._lines import FLOOR, kind_of
from mossa.sokoban._rows import Line, read_board

_PLAYER = re.compile(r"[@+pP]")
_PIECE = re.compile(r"[@+$*.pPbB]")
_SURE_PIECE = re.compile(r"[@+$*]")
_OTHER_LETTER = re.compile(r"[^\W\d_WpPbB]")


@record()
@dataclass(frozen=True, slots=True)
class Block:
    rows: tuple[Line, ...]
    board: Board | str

    @property
    def players(self) -> int:
        return sum(len(_PLAYER.findall(row)) for _, row in self.rows)

    @property
    def is_whole(self) -> bool:
        """Its first and last rows are only wall, with something between them."""
        ends = (self.rows[0][1] + self.rows[-1][1]).strip("#" + FLOOR)
        return len(self.rows) > 2 and not ends

    @property
    def is_picture(self) -> bool:
        """Walls alone, or a frame around words, are a drawing and not an attempt at a level."""
        if isinstance(self.board, Board):
            return False
        text = "".join(row for _, row in self.rows)
        return not (_SURE_PIECE if _OTHER_LETTER.search(text) else _PIECE).search(text)


_new_block: Callable[..., Block] = maker_of(Block)


def _block(lines: Iterable[Line]) -> Block:
    rows = tuple(lines)
    return _new_block(rows, read_board(rows))


def find_boards(lines: list[str]) -> list[Block]:
    kinds = "".join(map(kind_of, lines))
    blocks: list[Block] = []
    for run in re.finditer(r"[^BT]+", kinds):
        if "R" in run[0] or "FF" in run[0]:
            start = run.end() - len(run[0].lstrip("EH"))
            end = run.start() + len(run[0].rstrip("EH"))
            block = _block(enumerate(lines[start:end], start + 1))
            blocks += [block] if isinstance(block.board, Board) else _split_at_rules(block, kinds)
    return list(_join_across_blanks(blocks, kinds))


def _split_at_rules(block: Block, kinds: str) -> list[Block]:
    """A line of dashes or a heading between two whole boards parts two levels."""
    parts: list[list[Line]] = [[]]
    for line in block.rows:
        parts.append([]) if kinds[line[0] - 1] in "EH" else parts[-1].append(line)
    blocks = [_block(part) for part in parts if part]
    are_levels = len(blocks) > 1 and all(part.players or part.is_whole for part in blocks)
    return blocks if are_levels else [block]


def _join_across_blanks(blocks: list[Block], kinds: str) -> Iterator[Block]:
    """Mends a board that blank lines have cut into pieces, none of them a level."""
    index = 0
    while index < len(blocks):
        block = blocks[index]
        index += 1
        while isinstance(block.board, str) and index < len(blocks):
            piece = blocks[index]
            if (
                isinstance(piece.board, Board)
                or len(block.rows) > MAX_SIDE
                or kinds[block.rows[-1][0] : piece.rows[0][0] - 1].strip("B")
                or (block.is_whole and piece.is_whole)
                or block.players + piece.players > 1
            ):
                break
            block, index = _block(block.rows + piece.rows), index + 1
        yield block
