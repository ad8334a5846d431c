"""Othello square by square, slowly and obviously. It shares no code with mossa."""

from functools import cache
from typing import NamedTuple

DIRECTIONS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
OTHER = {"X": "O", "O": "X"}


def name(x, y):
    return f"{chr(ord('a') + x)}{y + 1}"


def place(move):
    return ord(move[0]) - ord("a"), int(move[1:]) - 1


class Grid(NamedTuple):
    rows: tuple[str, ...]
    turn: str

    @classmethod
    def of(cls, board):
        symbols = {"black": "X", "white": "O", None: "-"}
        width, height = board.size
        rows = ("".join(symbols[board[name(x, y)]] for x in range(width)) for y in range(height))
        return cls(tuple(rows), symbols[board.turn])

    def at(self, x, y):
        inside = 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0])
        return self.rows[y][x] if inside else None

    def flips(self, x, y):
        flipped = []
        for dx, dy in DIRECTIONS if self.at(x, y) == "-" else []:
            run, step = [], (x + dx, y + dy)
            while self.at(*step) == OTHER[self.turn]:
                run.append(step)
                step = (step[0] + dx, step[1] + dy)
            if self.at(*step) == self.turn:
                flipped += run
        return flipped

    def placements(self):
        squares = ((x, y) for y, row in enumerate(self.rows) for x in range(len(row)))
        return [name(*square) for square in squares if self.flips(*square)]

    def moves(self):
        return self.placements() or (["pass"] if self.play("pass").placements() else [])

    def play(self, move):
        rows = [list(row) for row in self.rows]
        if move != "pass":
            for x, y in [place(move), *self.flips(*place(move))]:
                rows[y][x] = self.turn
        return Grid(tuple(map("".join, rows)), OTHER[self.turn])

    def score(self):
        squares = "".join(self.rows)
        lead = squares.count(self.turn) - squares.count(OTHER[self.turn])
        if lead == 0:
            return 0
        return lead + squares.count("-") if lead > 0 else lead - squares.count("-")

    def transform(self, symmetry):
        rows = self.rows
        if symmetry & 1:
            rows = [row[::-1] for row in rows]
        if symmetry & 2:
            rows = rows[::-1]
        if symmetry & 4:
            rows = map("".join, zip(*rows, strict=True))
        return Grid(tuple(rows), self.turn)


@cache
def minimax(grid):
    return max((-minimax(grid.play(move)) for move in grid.moves()), default=grid.score())


def perft(grid, depth):
    moves = grid.moves() if depth else []
    return sum(perft(grid.play(move), depth - 1) for move in moves) if moves else 1
