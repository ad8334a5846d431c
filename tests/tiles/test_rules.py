import gc
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mossa import ParseError, Status, testing, tiles
from reference import tiles as naive
from reference.tiles_strategies import puzzles


@given(puzzles([(3, 3), (5, 2), (1, 4), (4, 6)]).flatmap(testing.boards))
def test_moves_are_legal_and_reversible(board):
    expected = {move: after for move, _, after in naive.moves(board.tiles, board.puzzle.width)}
    assert board.legal_moves == tuple(expected)
    for move, undo in zip("ULRD", "DRLU", strict=True):
        if move in expected:
            assert board.play(move).tiles == expected[move]
            assert board.play(move + undo) == board
        else:
            with pytest.raises(ParseError, match=r"move 1, .*off the board"):
                board.play(move)


@given(puzzles(), st.data())
def test_solvable_means_reachable(puzzle, data):
    board = puzzle.board(data.draw(st.permutations(puzzle.goal)))
    assert board.solvable == (board.tiles in naive.distances(puzzle.goal, puzzle.width))


@given(puzzles(), st.data())
def test_the_strategy_keeps_its_promises(puzzle, data):
    distances = naive.distances(puzzle.goal, puzzle.width)
    assert distances[data.draw(testing.boards(puzzle, max_moves=3)).tiles] <= 3
    assert data.draw(testing.boards(puzzle)).tiles in distances
    assert data.draw(testing.boards(puzzle, solvable=False)).tiles not in distances


def test_tiles_in_a_line_cannot_pass():
    board = tiles.Puzzle(1, 5).board([0, 2, 1, 4, 3])
    assert tiles.solve(board).status is Status.UNSOLVABLE


@given(st.permutations(range(8)))
def test_a_board_and_its_transpose_agree(order):
    wide, goal = np.reshape(order, (2, 4)), np.arange(8).reshape(2, 4)
    results = [
        tiles.solve(tiles.Puzzle(4, 2).board(wide)),
        tiles.solve(tiles.Puzzle(2, 4, goal.T).board(wide.T)),
    ]
    assert len({(result.status, result.moves) for result in results}) == 1


@pytest.mark.parametrize("size", [(3, 2), (2, 2), (1, 4)])
def test_random_boards_are_uniform_over_the_solvable(size):
    puzzle = tiles.Puzzle(*size, "blank-last")
    reachable = naive.distances(puzzle.goal, puzzle.width)
    counts = Counter(map(tuple, tiles.random_boards(puzzle, 400 * len(reachable), seed=1).tolist()))
    assert counts.keys() == reachable.keys()
    assert 310 < min(counts.values()) <= max(counts.values()) < 490


def test_a_seed_repeats(fifteen):
    assert fifteen.random(seed=1) == fifteen.random(seed=1) != fifteen.random(seed=2)
    assert fifteen.scramble(9, seed=1).tiles == tuple(tiles.scrambles(fifteen, 1, 9, seed=1)[0])
    assert tiles.solve(fifteen.scramble(5, seed=1)).moves == 5


@given(puzzles().flatmap(testing.boards))
def test_boards_are_values(board):
    copies = [
        pickle.loads(pickle.dumps(board)),
        eval(repr(board), vars(tiles)),
        board.puzzle.board(np.asarray(board)),
        board.puzzle.board(str(board)),
    ]
    assert set(copies) == {board}
    with pytest.raises(AttributeError):
        board.tiles = ()


def test_the_collector_need_not_visit_boards(fifteen):
    board = fifteen.random(seed=1)
    assert not any(map(gc.is_tracked, [board, board.play(""), fifteen.board(board)]))


def test_boards_differ_by_their_puzzle():
    puzzles = [tiles.Puzzle(3, 2), tiles.Puzzle(2, 3), tiles.Puzzle(3, 2, [0, 2, 1, 3, 4, 5])]
    assert len({puzzle.board(puzzle.goal) for puzzle in puzzles}) == 3


@pytest.mark.parametrize(("side", "kind"), [(16, np.uint8), (17, np.uint16)])
def test_tiles_take_the_narrowest_type(side, kind):
    puzzle = tiles.Puzzle(side)
    rows, board = tiles.random_boards(puzzle, 1, seed=1), puzzle.random(seed=1)
    assert pickle.loads(pickle.dumps(board)) == board == puzzle.board(rows[0])
    for given_as in (rows, rows.astype(int), [board]):
        children, legal = tiles.children(puzzle, given_as)
        assert rows.dtype == children.dtype == kind
        assert list(map(puzzle.board, children[legal])) == list(map(board.play, board.legal_moves))


@given(puzzles())
def test_children_and_distances_as_arrays(puzzle):
    states, distances = tiles.distances(puzzle)
    expected = naive.distances(puzzle.goal, puzzle.width)
    assert dict(zip(map(tuple, states.tolist()), distances.tolist(), strict=True)) == expected
    children, legal = tiles.children(puzzle, states[-3:])
    for state, after, allowed in zip(states[-3:].tolist(), children, legal, strict=True):
        found = {m: tuple(b) for m, b, ok in zip("ULRD", after, allowed, strict=True) if ok}
        assert found == {move: b for move, _, b in naive.moves(tuple(state), puzzle.width)}


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((1, 1), ValueError, "2 to 65535 cells"),
        ((10**9, 10**9), ValueError, "2 to 65535 cells"),
        ((2.5, 3), TypeError, "whole number"),
        ((2, 2, "last"), ValueError, "blank-first"),
        ((2, 2, [0, 1, 1, 3]), ParseError, "in the goal, tile 1 appears twice"),
    ],
)
def test_bad_puzzles(arguments, error, message):
    with pytest.raises(error, match=message):
        tiles.Puzzle(*arguments)
