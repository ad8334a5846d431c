import copy
import csv
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, LimitError, ParseError, othello, testing
from mossa.othello import Board, Game
from reference import othello as reference
from reference.othello import Grid

sides = st.sampled_from([4, 6, 8, 8, 8, 10, 16])
boards = st.tuples(sides, sides, st.booleans()).flatmap(
    lambda drawn: testing.positions(drawn[:2], reachable=drawn[2])
)
START = "---------------------------OX------XO--------------------------- X"


def test_the_starts():
    assert Board().obf() == START
    assert Board().legal_moves == ("d3", "c4", "f5", "e6")
    assert Board().bitboards == (1 << 28 | 1 << 35, 1 << 27 | 1 << 36)
    assert Board((4, 6), "parallel").obf() == "----/----/-OO-/-XX-/----/---- X"


@settings(max_examples=200)
@given(boards)
def test_the_rules_match_a_walk_along_each_line(board):
    grid = Grid.of(board)
    assert list(board.legal_moves) == grid.moves()
    assert board.over == (not grid.moves())
    assert board.score == (grid.score() if board.over else None)
    assert board.discs == tuple("".join(grid.rows).count(disc) for disc in "XO")
    for move in board.legal_moves[:6]:
        assert Grid.of(board.play(move)) == grid.play(move)
        flipped = [] if move == "pass" else grid.flips(*reference.place(move))
        assert sorted(board.flips(move)) == sorted(reference.name(*square) for square in flipped)


@given(boards)
def test_every_other_move_is_refused(board):
    names = {reference.name(x, y) for x in range(16) for y in range(16)} | {"pass"}
    for move in names - set(board.legal_moves):
        with pytest.raises(ParseError, match=f"^{move} is"):
            board.play(move)


def test_the_longest_run_flips():
    board = Board.parse("-" + "O" * 14 + "X/" + "/".join(["-" * 16] * 3) + " X")
    assert board.play("a1").discs == (16, 0)


@given(boards)
def test_symmetries(board):
    for symmetry in range(8):
        assert Grid.of(board.transform(symmetry)) == Grid.of(board).transform(symmetry)
    images = board.symmetries()
    assert len(images) == (8 if board.size[0] == board.size[1] else 4)
    assert {image.canonical() for image in images} == {board.canonical()} <= set(images)


@given(boards)
def test_a_board_is_a_value(board):
    copies = [
        eval(repr(board)),
        Board.parse(str(board)),
        pickle.loads(pickle.dumps(board)),
        copy.deepcopy(board),
        Board.from_bitboards(*board.bitboards, board.turn, board.size),
    ]
    assert {board} == set(copies)
    with pytest.raises(AttributeError):
        board.turn = "white"


def test_a_forced_pass():
    board = Game.parse("d3c3b3b2f5a3a1c1").board
    assert (board.turn, board.legal_moves, board.over) == ("black", ("pass",), False)
    assert board.play("pass").legal_moves == ("e3", "f6")
    assert Game.parse("d3c3b3b2f5a3a1c1 pass").board == board.play("pass")


@pytest.mark.parametrize(
    ("text", "score", "winner"),
    [
        ("X" * 32 + "O" * 32 + " X", 0, None),
        ("X" * 32 + "O" * 32 + " O", 0, None),
        ("X" * 3 + "-" * 60 + "O O", -62, "black"),
        ("X" + "-" * 62 + "O X", 0, None),
    ],
)
def test_final_scores(text, score, winner):
    board = Board.parse(text)
    assert (board.over, board.legal_moves, board.score, board.winner) == (True, (), score, winner)


@pytest.mark.parametrize(
    "text",
    [
        "-----OX--XO----- X",
        "-----ox--xo-----x; A2:+4;",
        "---- -O*- -*O- ---- *",
        ". . . .\r\n. W B .\r\n\r\n. B W .\r\n. . . .\r\nB\r\n",
        "Black to move\n....\n.○●.\n.●○.\n....",
        "  A B C D\n1 - - . - 1\n2 - O * - 2  * to move\n"
        "3 - * O - 3  *: 2 discs\n4 - - - - 4\n  A B C D",
        "+-+-+-+-+\n|.|.|.|.|\n|.|O|X|.|\n|.|X|O|.|\n|.|.|.|.|\n+-+-+-+-+\nTurn: black",
        "-----OX--XO----- black",
        "-----OX--XO----- X % the start",
        "----\n....\n.OX.\n.XO.\n....\n----\nX",
        "----  Black to move\n-OX-\n-XO-\n---- # no. 1",
        "Puzzle 1: Black\u00a0to\u00a0move and lose\n....\n.OX.\n.XO.\n....",
    ],
)
def test_ways_to_write_a_position(text):
    assert Board.parse(text) == Board(4)


def test_size_and_turn_fill_in_what_the_text_leaves_out():
    assert Board.parse("---------OX--XO---------", size=(4, 6), turn="black") == Board((4, 6))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Board().play("a1"), "a1 is illegal; the legal moves are d3, c4, f5, e6"),
        (lambda: Board().play("pass"), "pass is illegal; the legal moves are d3"),
        (lambda: Board().play("j9"), "j9 is off the 8×8 board"),
        (lambda: Board().play("5f"), "is not a move"),
        (lambda: Board(7), "even numbers from 4 to 16, not 7×7"),
        (lambda: Board((8, 18)), "not 8×18"),
        (lambda: Board.from_bitboards(6, 12), "overlap: both have a disc on c1"),
        (lambda: Board.from_bitboards(1 << 36, 0, size=6), "beyond the 6×6 board"),
        (lambda: Board.from_bitboards(1 << 64, 0), "beyond the 8×8 board"),
        (lambda: Board.from_bitboards(-1, 0), "negative"),
        (lambda: Board.parse(START[1:]), "there are 63 squares"),
        (lambda: Board.parse("-" + START), "there are 65 squares"),
        (lambda: Board.parse(START[:-2]), "side to move is missing"),
        (lambda: Board.parse("-" * 25 + " X"), "not 5×5"),
        (lambda: Board.parse("----\n-OX-\n-XO\n----\nX"), "line 3: a row has 3 squares"),
        (lambda: Board.parse("----\n-OX-\n-XQ-\n----\nX"), "line 3: unknown symbol 'Q'"),
        (lambda: Board.parse(START, size=6), "there are 64 squares"),
        (lambda: Board.parse(START, turn="white"), "Black is said to move, and so is White"),
        (lambda: Board.parse(START[1:], turn="black"), "there are 63 squares"),
        (lambda: Board.parse(""), "no squares"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ParseError, match=message):
        make()


@settings(max_examples=40)
@given(boards, st.integers(0, 3))
def test_perft_matches_the_reference(board, depth):
    depth = min(depth, 3 if board.size[0] * board.size[1] <= 64 else 2)
    assert othello.perft(board, depth) == reference.perft(Grid.of(board), depth)


def test_perft_counts_ended_games_once():
    assert othello.perft(Board(), 9) == 3_005_288
    assert othello.perft(Board(4), 10**9, threads=2) == 60_060


def test_published_perft(data):
    with open(data / "othello" / "perft.tsv") as file:
        rows = [
            row for row in csv.DictReader(file, delimiter="\t") if len(row["pass_is_a_ply"]) < 10
        ]
    assert len(rows) == 37
    for row in rows:
        board = Board(int(row["board"][0]))
        assert othello.perft(board, int(row["depth"])) == int(row["pass_is_a_ply"])


@pytest.mark.parametrize("limit", [Limit(seconds=0.05), Limit(nodes=1000), Limit(depth=3)])
def test_perft_has_no_partial_answer(limit):
    with pytest.raises(LimitError):
        othello.perft(Board(), 30, limit=limit)


def test_only_arrays_import_numpy():
    code = "import sys; from mossa import othello as o; o.solve(o.Board(4)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "mossa.othello" in modules
    assert "numpy" not in modules
