import csv

import pytest

from mossa import Status, examples, othello, sokoban, tiles


def test_korfs_boards_are_the_published_ones(data):
    with open(data / "tiles" / "korf100.tsv") as file:
        published = [row["tiles"] for row in csv.DictReader(file, delimiter="\t")]
    assert examples.korf100() == list(map(tiles.Board.parse, published))


def test_korfs_boards_have_the_published_total_distance():
    assert tiles.Manhattan(tiles.Puzzle(4))(examples.korf100()).sum() == 3705


def test_the_boards_are_what_their_names_say():
    boards = examples.boards()
    assert [name for name, board in boards.items() if not board.solvable] == ["fifteen-unsolvable"]
    assert tiles.solve(boards["eight-hardest"]).moves == 31


def test_the_levels_are_what_their_names_say():
    levels = examples.levels()
    dead = [name for name, it in levels.items() if sokoban.solve(it).status is not Status.SOLVED]
    assert dead == ["deadlock"]
    assert len(sokoban.explain(levels["three-rooms"]).rooms) == 3
    by_pushes, by_moves = (sokoban.solve(levels["two-optima"], aim) for aim in ("pushes", "moves"))
    assert by_pushes.pushes < by_moves.pushes


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("boards", tiles.read),
        ("korf100", tiles.read),
        ("levels", sokoban.read),
        ("games", othello.read),
        ("positions", lambda path: [game.board for game in othello.read(path)]),
    ],
)
def test_the_command_prints_a_file_of_the_same(name, read, cli, tmp_path):
    (tmp_path / name).write_text(cli("examples", name).stdout, "utf-8")
    expected = getattr(examples, name)()
    assert list(read(tmp_path / name)) == list(getattr(expected, "values", lambda: expected)())
