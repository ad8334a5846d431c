import json

import pytest

from mossa import tiles

ONE_MOVE = "1 0 2 3 4 5 6 7 8"


def test_a_board_as_an_argument_a_file_or_standard_input(cli, tmp_path):
    (tmp_path / "boards").write_text(ONE_MOVE)
    for arguments in ([ONE_MOVE], ONE_MOVE.split(), [tmp_path / "boards"], ["-"]):
        done = cli("tiles", "solve", *arguments, stdin=ONE_MOVE)
        assert (done.returncode, done.stdout, done.stderr) == (0, "1 move (optimal) L\n", "")


def test_json_has_the_results_fields(cli):
    done = cli(
        "tiles",
        "solve",
        "--random",
        2,
        "--seed",
        5,
        "--size",
        "3x2",
        "--goal",
        "blank-last",
        "--json",
    )
    for seed, line in zip((5, 6), done.stdout.splitlines(), strict=True):
        record, expected = (
            json.loads(line),
            tiles.solve(tiles.Puzzle(3, 2, "blank-last").random(seed)),
        )
        assert record["board"] == list(expected.board.tiles)
        assert (record["status"], record["moves"], record["optimal"]) == (
            "solved",
            expected.moves,
            True,
        )
        assert record["stats"].keys() == {"generated", "expanded", "seconds"}


def test_unsolvable_names_the_other_goal(cli):
    done = cli("tiles", "solve", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0")
    assert (done.returncode, done.stdout) == (1, "unsolvable\n")
    assert "--goal blank-last" in done.stderr


def test_limits_and_large_boards(cli, tmp_path):
    board = ["--random", 1, "--seed", 1, "--size", 6]
    limited = cli("tiles", "solve", *board, "--nodes", 100, "--checkpoint", tmp_path / "saved")
    assert (limited.returncode, "out of limit" in limited.stdout) == (1, True)
    assert (tmp_path / "saved").exists()
    hopeless = cli("tiles", "solve", *board)
    assert (hopeless.returncode, "--no-optimal" in hopeless.stderr) == (1, True)
    assert cli("tiles", "solve", *board, "--no-optimal").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "0 1 1 3"], "tile 1 appears twice"),
        (["solve", "missing.txt"], "no such file"),
        (["solve", "0 1 2 \x1b[31m"], r"\x1b"),
        (["solve", ONE_MOVE, "--heuristic", "manhatan"], "did you mean"),
        (["solve", ONE_MOVE, "--memory", "lots"], "such as '2GB'"),
        (["solve"], "give a board"),
        (["pdb", "fringe", "--size", "5x5"], "1.5 TB"),
    ],
)
def test_bad_input(cli, arguments, message):
    done = cli("tiles", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_compare(cli):
    done = cli(
        "tiles", "compare", "--random", 3, "--size", 3, "--heuristic", "misplaced,4-4", "--json"
    )
    weak, strong = map(json.loads, done.stdout.splitlines())
    assert (weak["name"], weak["moves"]) == ("misplaced", strong["moves"])
    assert strong["node_ratio"] > 1


def test_pdb_and_cache(cli, empty_cache, tmp_path):
    assert cli("tiles", "pdb", "1,2,3", "--estimate").stdout == "tiles 1 2 3: 1.7 kB\n"
    built = json.loads(cli("tiles", "pdb", 1, 2, 3, "-o", tmp_path / "table", "--json").stdout)
    assert built["histogram"] == tiles.PatternDB.load(tmp_path / "table").histogram()
    assert "tiles-4x4-additive-3" in cli("cache").stdout
    (empty_cache / "mine.mossa").touch()
    assert cli("cache", "clear").returncode == 0
    assert [path.name for path in empty_cache.iterdir()] == ["mine.mossa"]


def test_pictures(cli, tmp_path):
    picture, board = tmp_path / "picture.svg", tiles.Board.parse(ONE_MOVE)
    assert cli("tiles", "solve", ONE_MOVE, "--svg", picture).returncode == 0
    assert picture.read_text("utf-8") == tiles.solve(board).svg()
    done = cli("tiles", "show", ONE_MOVE, "--heuristic", "manhattan", "--svg", picture)
    assert done.stdout == f"{board}\nmanhattan: 1\n"
    assert picture.read_text("utf-8") == tiles.Manhattan(board.puzzle).svg(board)


def test_a_picture_cannot_take_the_place_of_an_input(cli, tmp_path):
    (boards := tmp_path / "boards.txt").write_text(ONE_MOVE)
    for path, message in ((boards, "must end in .svg"), (boards / "a.svg", "no folder")):
        done = cli("tiles", "solve", ONE_MOVE, "--svg", path)
        assert (done.returncode, done.stdout, boards.read_text()) == (2, "", ONE_MOVE)
        assert message in done.stderr
