"""Strategies for Othello."""

from random import Random

from hypothesis import strategies as st

from mossa.othello import Board, Game
from mossa.othello._diagram import Size


@st.composite
def games(draw: st.DrawFn, size: Size = 8, *, max_empties: int | None = None) -> Game:
    """Legal games from the start. They stop with at most `max_empties` empty squares, or sooner
    if they are over."""
    board = start = Board(size)
    most = start.empties if max_empties is None else min(max_empties, start.empties)
    empties = most - draw(st.integers(0, most))
    choose, moves = Random(draw(st.integers(0, 2**32))).choice, []
    while board.empties > empties and not board.over:
        moves.append(choose(board.legal_moves))
        board = board.play(moves[-1])
    return Game(moves, start)


@st.composite
def positions(
    draw: st.DrawFn, size: Size = 8, *, max_empties: int | None = None, reachable: bool = True
) -> Board:
    """The last positions of `games`; or, if not `reachable`, any discs with either side to move."""
    if reachable:
        return draw(games(size, max_empties=max_empties)).board
    width, height = Board(size).size
    squares = width * height
    empties = draw(st.integers(0, squares if max_empties is None else min(max_empties, squares)))
    share, random = (
        draw(st.sampled_from([0.5, 0.2, 0.8, 0.05, 0.95])),
        Random(draw(st.integers(0, 2**32))),
    )
    discs = [1 << bit for bit in random.sample(range(squares), squares - empties)]
    black = sum(disc for disc in discs if random.random() < share)
    return Board.from_bitboards(
        black, sum(discs) - black, "white" if draw(st.booleans()) else "black", size
    )
