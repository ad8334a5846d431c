from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, ParseError, othello, testing
from mossa.othello import Board, Game, batch
from reference.othello import Grid

sizes = st.sampled_from([(4, 4), (6, 6), (4, 8), (8, 8), (8, 8), (10, 10), (4, 10), (16, 16)])
lists = sizes.flatmap(
    lambda size: st.lists(
        testing.positions(size) | testing.positions(size, reachable=False), min_size=1, max_size=4
    )
)


@given(lists, st.integers(0, 7))
def test_arrays_agree_with_boards(boards, symmetry):
    size, positions = boards[0].size, batch.pack(boards)
    names = batch.move_names(size=size)
    assert batch.unpack(positions, [it.turn == "black" for it in boards], size=size) == boards
    masks = batch.legal_masks(positions, size=size)
    assert [tuple(np.array(names)[mask]) for mask in masks] == [it.legal_moves for it in boards]
    bits = batch.legal_bits(positions, size=size).reshape(len(boards), -1).view(np.uint8)
    assert (np.unpackbits(bits, 1, len(names) - 1, "little") == masks[:, :-1]).all()
    assert batch.over(positions, size=size).tolist() == [it.over for it in boards]
    grids = [Grid.of(board) for board in boards]
    assert batch.scores(positions, size=size).tolist() == [grid.score() for grid in grids]
    for planes, grid in zip(batch.planes(positions, size=size), grids, strict=True):
        squares = np.array([list(row) for row in grid.rows])
        assert (planes == [squares == grid.turn, squares == grid.play("pass").turn]).all()
    assert (
        batch.canonical(positions, size=size) == batch.pack(it.canonical() for it in boards)
    ).all()

    moves = batch.random_moves(positions, seed=1, size=size)
    after = [
        it if it.over else it.play(names[move]) for it, move in zip(boards, moves, strict=True)
    ]
    assert (batch.play(positions, moves, size=size) == batch.pack(after)).all()
    images = batch.transform(positions, symmetry, size=size)
    image_moves = batch.transform_moves(moves, symmetry, size=size)
    played = batch.play(images, image_moves, size=boards[0].transform(symmetry).size)
    assert (played == batch.pack(it.transform(symmetry) for it in after)).all()


@settings(max_examples=40)
@given(lists, st.integers(0, 2**64))
def test_a_play_out_is_a_legal_game(boards, seed):
    size, positions = boards[0].size, batch.pack(boards)
    whole = batch.play_out(positions, seed=seed, size=size)
    for plies in range(1, whole.plies.max() + 2):
        reached = batch.play_out(positions, seed=seed, plies=plies, size=size)
        for row, board in enumerate(boards):
            if not board.over:
                turn = board.turn == "white"
                (boards[row],) = batch.unpack(reached.positions[row : row + 1], turn, size=size)
                assert boards[row] in map(board.play, board.legal_moves)
        assert (reached.plies == np.minimum(plies, whole.plies)).all()
    assert (batch.pack(boards) == whole.positions).all()
    assert (whole.scores == [it.score for it in boards] * (-1) ** whole.plies).all()


def test_random_play_is_uniform_and_seeded():
    start = batch.start(16_000)
    games = batch.play_out(start, seed=1, plies=2, threads=1).positions
    assert (games == batch.play_out(start, seed=1, plies=2, threads=3).positions).all()
    assert (games != batch.play_out(start, seed=2, plies=2).positions).any()
    assert (games != batch.play_out(start, plies=2).positions).any()
    for drawn, choices in [
        (games.tolist(), 12),
        (batch.random_moves(start, seed=1)[:, None].tolist(), 4),
    ]:
        counts = list(Counter(map(tuple, drawn)).values())
        assert counts == pytest.approx([len(start) / choices] * choices, rel=0.1)


def test_solving_an_array():
    positions = batch.play_out(batch.start(50), seed=1, plies=51).positions
    results = othello.solve_many(batch.unpack(positions))
    solved = batch.solve(positions)
    assert solved.scores.tolist() == [result.score for result in results]
    assert [(*batch.move_names(), None)[move] for move in solved.moves] == [
        it.move for it in results
    ]
    assert (batch.solve(positions, wld=True).scores == np.sign(solved.scores)).all()
    assert np.isnan(batch.solve(batch.start(2), limit=Limit(nodes=100)).scores).all()


def test_the_positions_of_a_file(tmp_path):
    games = [Game.parse("d3c3b3b2f5a3a1c1e3"), Game.parse("e6f4e3f6g5d6e7f5c5"), Game()]
    othello.write(tmp_path / "games.txt", games)
    found = batch.read(tmp_path / "games.txt")
    assert batch.unpack(found.positions, found.black_to_move) == [
        it for game in games for it in game.boards
    ]
    assert found.games.tolist() == [0] * 11 + [1] * 10 + [2]
    assert found.moves[[0, 8, 10]].tolist() == [19, 64, batch.NO_MOVE]
    np.testing.assert_array_equal(found.scores, [np.nan] * 11 + [64, -64] * 5 + [np.nan])


def test_any_layout_of_array():
    positions = batch.play_out(batch.start(40), seed=1, plies=55).positions
    assert (positions >= 2**63).any()
    frozen = positions.copy()
    frozen.flags.writeable = False
    for layout in (
        np.asfortranarray(positions),
        np.repeat(positions, 2, axis=0)[::2],
        positions.view(np.int64),
        positions.astype(">u8"),
        positions.tolist(),
        frozen,
    ):
        assert (batch.legal_bits(layout) == batch.legal_bits(positions)).all()
    assert batch.legal_bits(np.array([[1, 2]], np.int8)).tolist() == [4]


def test_no_positions():
    assert batch.legal_masks(batch.start(0)).shape == (0, 65)
    assert (
        batch.play(batch.pack([]), []).shape
        == batch.play_out(batch.start(0)).positions.shape
        == (0, 2)
    )
    assert batch.from_games([]).positions.shape == (0, 2)


@pytest.mark.parametrize(
    "operation",
    [batch.legal_masks, batch.planes, batch.play_out, batch.solve, batch.unpack, batch.scores],
)
def test_the_first_bad_row_is_named(operation):
    positions = batch.start(10_000)
    positions[[5000, 9999]] = 1
    with pytest.raises(
        ParseError, match=r"^row 5000: the bitboards overlap: both have a disc on a1"
    ):
        operation(positions)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (
            lambda: batch.play(batch.start(2), [19, 0]),
            ParseError,
            "row 1: a1 is illegal; the legal",
        ),
        (lambda: batch.play(batch.start(2), [19, 64]), ParseError, "row 1: pass is illegal"),
        (lambda: batch.play(batch.start(2), [19, 65]), ParseError, "row 1: 65 is not a move"),
        (lambda: batch.play(batch.start(2), [-1, 19]), ParseError, "row 0: -1 is not a move"),
        (lambda: batch.play(batch.start(2), [19] * 3), ValueError, "2 positions"),
        (lambda: batch.over(batch.start(2), size=4), ParseError, "row 0: .* beyond the 4×4"),
        (lambda: batch.over(batch.start(2).astype(float)), TypeError, "float64"),
        (lambda: batch.over(np.zeros(2, int)), ValueError, r"shape \(N, 2\)"),
        (lambda: batch.transform(batch.start(2), 8), ValueError, "from 0 to 7"),
        (lambda: batch.pack([Board(), Board(6)]), ValueError, "one size"),
    ],
)
def test_bad_input(make, error, message):
    with pytest.raises(error, match=message):
        make()
