import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mossa import ParseError, tiles, to_csv

A, B = (7, 2, 4, 5, 0, 6, 8, 3, 1), (1, 0, 2, 3, 4, 5, 6, 7, 8)


@pytest.mark.parametrize(
    "text",
    [
        "7 2 4 5 0 6 8 3 1",
        "7,2,4,5,_,6,8,3,1",
        "7;2;4;5;0;6;8;3;1",
        "7\t2\t4\r\n5\t.\t6\r\n\r\n8\t3\t1\r\n",
        "[[7, 2, 4], [5, 0, 6], [8, 3, 1]]",
        "((7, 2, 4),\n (5, X, 6),\n (8, 3, 1))",
        "[7, 2, 4, 5, 0, 6, 8,\n 3, 1]",
        "7 2 4 / 5 x 6 / 8 3 1  # a comment (of sorts)",
        "7 2 4 5 0 6 8 3 1  # not (0 1 2) (3 4 5) (6 7 8)",
        "724506831",
        "724\n5_6\n831",
        "7\n2\n4\n5\n0\n6\n8\n3\n1",
        "\ufeff7.0 2.0 4.0 5.0 0.0 6.0 8.0 3.0 1.0",
        "+---+\n| 7 | 2 | 4 |\n+---+\n| 5 | 0 | 6 |\n+---+\n| 8 | 3 | 1 |",
        repr(np.array(A, np.uint8).reshape(3, 3)),
    ],
)
def test_ways_to_write_a_board(text):
    assert tiles.Board.parse(text) == tiles.Puzzle(3, 3).board(A)


def test_the_size_comes_from_the_rows_or_is_given():
    assert tiles.Board.parse("1 2 3\n4 5 0").puzzle == tiles.Puzzle(3, 2)
    assert tiles.Board.parse("1\n2\n0").puzzle == tiles.Puzzle(1, 3)
    assert tiles.Board.parse("1 2 3 4 5 0", size=(2, 3), goal="blank-last").solved
    assert tiles.Board.parse("3 2 1 0", goal=[[3, 2], [1, 0]]).solved


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1 2 2", "line 1: tile 2 appears twice, and tile 3 is missing"),
        ("0 1 2 9", "tile 9 is out of the range 0 to 3, and tile 3 is missing"),
        ("0 1 2 -3", "tile -3 is out of the range"),
        ("1 2 3 4", "the blank is missing"),
        ("0 1 2 3 4 6 7 8", "found 8, and tile 5 is missing"),
        ("0 1 2\n3 4\n5 6 7 8", "line 2: the rows are ragged: row 2 has 2 tiles"),
        ("[[0, 1, 2], [3]]", "row 2 has 1 tiles"),
        ("0 1\n2 b", "line 2: 'b' is not a tile"),
        ("0 1 2 3.5", "'3.5' is not a tile"),
        ("0 1 2 " + "9" * 5000, "is not a tile"),
        (" \n", "found no tiles"),
        (";:", "':' is not a tile"),
        ("1 " * 3_000_000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_text_is_named(text, message):
    with pytest.raises(ParseError, match=message):
        tiles.Board.parse(text)


@pytest.mark.parametrize(
    "rows",
    [[0, 1, 2, 2**70], [0, 1, 2, 3.5], [0, 1, 2, None], [[0, 1, 2], [3]], [[0, 1, 2, 3]] * 2, []],
)
def test_bad_sequences(rows):
    with pytest.raises(ParseError):
        tiles.Puzzle(2, 2).board(rows)


@pytest.mark.parametrize(
    "text",
    [
        "7 2 4 5 0 6 8 3 1\n1 0 2 3 4 5 6 7 8",
        "\ufeffMy boards\r\n\r\n7,2,4,5,0,6,8,3,1\r\n,,,\r\n# easy\r\n1,0,2,3,4,5,6,7,8\r\n",
        "7 2 4\n5 . 6\n8 3 1\n\n1 . 2\n3 4 5\n6 7 8\n",
        "7 2 4\n5 0 6\n8 3 1\n1 0 2\n3 4 5\n6 7 8\n",
        "7 2 4\n\n5 0 6\n\n8 3 1\n\n1 0 2\n\n3 4 5\n\n6 7 8\n",
        "Board 1\n7 2 4\n5 0 6\n8 3 1\nBoard 2\n1 0 2\n3 4 5\n6 7 8\n",
        "```text\n7E+00 2 4 5 0 6 8 3 1\n1 0 2 3 4 5 6 7 8\n```\n",
        "hard: 724506831\neasy: 102345678\n",
        "1  7 2 4 5 0 6 8 3 1  26\n2  1 0 2 3 4 5 6 7 8  1\n",
        "id\twidth\theight\ttiles\n1\t3\t3\t7 2 4 5 0 6 8 3 1\n\n2\t3\t3\t1 0 2 3 4 5 6 7 8\n",
        'Title\nName;Board\na;"7,2,4,5,0,6,8,3,1"\nb;"1,0,2,3,4,5,6,7,8"\n',
        "name,tiles\na,7,2,4,5,0,6,8,3,1\nb,1,0,2,3,4,5,6,7,8\n",
        "c0,c1,c2,c3,c4,c5,c6,c7,c8\n7,2,4,5,0,6,8,3,1\n1,0,2,3,4,5,6,7,8\n",
        "c8,c1,c2,c3,c4,c5,c6,c7,c0,note\n1,2,4,5,0,6,8,3,7,hard\n8,0,2,3,4,5,6,7,1,\n",
        ",0,1,2,3,4,5,6,7,8\n0,7,2,4,5,0,6,8,3,1\n1,1,0,2,3,4,5,6,7,8\n",
        "3\n 7  2  4\n 5  0  6\n 8  3  1\n\n3\n 1  0  2\n 3  4  5\n 6  7  8\n",
        "c0,c1,c2\n7,2,4\n5,0,6\n8,3,1\n\nc0,c1,c2\n1,0,2\n3,4,5\n6,7,8\n",
        "V1,V2,V3,V4,V5,V6,V7,V8,V9,V10\n1,7,2,4,5,0,6,8,3,1\n2,1,0,2,3,4,5,6,7,8\n",
        "id,tiles\n1,724506831\n\ufeffid,tiles\n1,102345678\n",
        'note,tiles\n"two\nlines",724506831\nplain,102345678\n',
        "Exam of 2013\n\n724506831\n102345678\n",
        "[[7, 2, 4], [5, 0, 6], [8, 3, 1]]\n[[1, 0, 2], [3, 4, 5], [6, 7, 8]]\n",
    ],
)
def test_ways_to_write_a_file(tmp_path, text):
    path = tmp_path / "boards"
    path.write_bytes(text.encode())
    assert [board.tiles for board in tiles.read(path)] == [A, B]


def test_a_table_keeps_each_boards_goal(tmp_path):
    goals = ["blank-first", "blank-last", [1, 2, 3, 5, 0, 4]]
    boards = [tiles.Puzzle(3, 2, goal).random(seed=1) for goal in goals]
    to_csv(boards, tmp_path / "boards")
    assert tiles.read(tmp_path / "boards") == boards
    chosen = tiles.read(tmp_path / "boards", goal="blank-last")
    assert {board.puzzle for board in chosen} == {boards[1].puzzle}


def test_numbered_columns_may_be_those_of_a_board_in_rows(tmp_path):
    board = tiles.Puzzle(4).random(seed=1)
    rows = [("c0", "c1", "c2", "c3"), *board.rows]
    (tmp_path / "board").write_text("\n".join(",".join(map(str, row)) for row in rows))
    assert tiles.read(tmp_path / "board") == [board]


def test_a_table_holds_the_largest_board(tmp_path):
    boards = [tiles.Puzzle(255, 255, "blank-last").random(seed=1)]
    to_csv(boards, tmp_path / "boards")
    assert tiles.read(tmp_path / "boards") == boards


def test_a_file_from_numpy(tmp_path):
    np.savetxt(tmp_path / "boards", [A, B])
    assert [board.tiles for board in tiles.read(tmp_path / "boards")] == [A, B]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1 2 3\n\n0 1 2 2\n", "line 3: tile 2 appears twice"),
        ("0 1 2 3\nnot a board\n0 1 2 3\n", "line 2: 'not' is not a tile"),
        ("0 1 2\n3 4 5\n6 7 8\n\n0 1 2\n3 4\n6 7 8\n", "line 6: the rows are ragged"),
        ("id,tiles\n1,0 1 2 3\n2\n", "line 3: the 'tiles' column is missing"),
        ("id,c0,c1,c2,c3\n1,0,,2,3\n", "line 2: expected 4 tiles, found 3"),
        ("#N/A,1,2,3\n0,1,2,3\n", "line 1: '#N' is not a tile"),
        ("102345678\n\nhard 724506831\n", "line 3: 'hard' is not a tile"),
        ("1 1 0 2 3 4 5\n2 1 2 0 3 4 5\n", "line 1: .* found 6.* needs rows or a size"),
        ("tiles,goal\n0 1 2 3,near\n", "line 2: goal must be"),
        ("only words\n", "found no tiles"),
        ("0\0 \0001\0", "not UTF-8"),
    ],
)
def test_a_bad_file_names_its_line(tmp_path, text, message):
    (tmp_path / "boards").write_text(text)
    with pytest.raises(ParseError, match=message):
        tiles.read(tmp_path / "boards")


WORDS = ["tiles", "goal", "a1,a2,a3,a4", "width", "height", "1e9", "99999"]
PIECES = [*'0123 \n\t,;:[]()_.x-|/#"²', *WORDS]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text())
def test_any_text_gives_boards_or_a_parse_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(text.encode())
    for reader in (lambda: [tiles.Board.parse(text)], lambda: tiles.read(path)):
        with contextlib.suppress(ParseError):
            assert all(sorted(b.tiles) == list(range(b.puzzle.cells)) for b in reader())
