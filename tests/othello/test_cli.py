import json

import pytest

from mossa import Limit, othello
from mossa.cli.othello import group
from mossa.othello import Board, Game

FOUR = Board(4).obf()


def test_a_position_that_starts_with_dashes(cli):
    run = cli("othello", "solve", FOUR, "--all-moves")
    assert run.returncode == 0
    assert run.stdout.startswith("Black to move: -10, Black loses, exact  ")
    assert run.stdout.count("-10") == 5


def test_a_board_from_its_start(cli):
    run = cli("othello", "solve", "--size", "4x6", "--wld")
    assert (run.returncode, run.stdout[:18]) == (0, "Black to move: win")


def test_a_stopped_search_says_so(cli):
    run = cli("othello", "solve", "f5d6", "--nodes", 1000)
    assert run.returncode == 1
    assert "between -64 and +64, undecided, not exact" in run.stdout


def test_a_bad_line_is_reported_and_the_rest_solved(cli):
    run = cli("othello", "solve", "-", "--json", stdin=f"{FOUR}\r\nf5\x1b[31m\r\n{FOUR} b1\r\n")
    assert run.returncode == 2
    assert "line 2" in run.stderr
    assert "\x1b" not in run.stderr
    records = [json.loads(line) for line in run.stdout.splitlines()]
    assert [(it["input"], it["status"], it["score"], it["exact"]) for it in records] == [
        ("-:1", "solved", -10, True),
        ("-:3", "solved", 10, True),
    ]


def test_games_at_some_empties(cli):
    run = cli("othello", "solve", "b1a1a2", "b1", "--size", 4, "--empties", 10, "--json")
    assert json.loads(run.stdout)["board"] == Game.parse("b1a1", size=4).board.obf()
    assert "b1: the game has no position with 10 empty squares" in run.stderr


def test_perft(cli):
    assert cli("othello", "perft", 6).stdout == "8200\n"


def test_convert(cli):
    run = cli("othello", "convert", "F5 D6", "--to", "ggf")
    assert cli("othello", "convert", "-", stdin=run.stdout).stdout == "f5d6\n"


def test_convert_keeps_variations_and_says_what_it_cannot_keep(cli):
    run = cli("othello", "convert", "-", stdin='[Black "A"]\n1. f5 {so} d6 (1... f6 e6)')
    assert (run.returncode, run.stdout) == (0, "f5d6\nf5f6e6\n")
    assert "txt has no place for the players, comments;" in run.stderr


def test_play_keeps_the_record_through_an_undo(cli, tmp_path):
    game = "(;GM[2]PB[A]RE[B+R]C[hi];B[f5]TE[1](;W[d6];B[c3]C[gone])(;W[f6]))"
    typed = f"undo\nsave {tmp_path / 'a.sgf'}\n"
    cli("othello", "play", game, "--colour", "black", "--level", 0, stdin=typed)
    (saved,) = othello.read(tmp_path / "a.sgf")
    assert (saved.black, saved.tags, saved.comments) == ("A", {}, {0: "hi"})
    assert (saved.annotations, [*saved.lines()]) == ({"TE": {1: "1"}}, [Game("f5d6"), Game("f5f6")])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.obf"], "there is no file"),
        (["-"], "empty"),
        (["--size", "5"], "not 5×5"),
        (["f5a1"], "move 2: a1"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli("othello", "solve", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_every_command_has_an_example():
    for name in group.list_commands(None):
        assert f"mossa othello {name}" in group.get_command(None, name).help


def test_analyse(cli):
    run = cli("othello", "analyse", "f5d6", FOUR, "--depth", 2, "--all-moves", "--json")
    first, _ = map(json.loads, run.stdout.splitlines())
    assert (run.returncode, first["depth"], first["exact"]) == (0, 2, False)
    assert {it["move"] for it in first["moves"]} == set(Game("f5d6").board.legal_moves)
    assert "not exact: depth 2" in cli("othello", "analyse", "--depth", 2).stdout
    assert cli("othello", "analyse", FOUR).stdout.startswith("Black to move: -10, exact")


def test_damaged_weights(cli, tmp_path):
    (tmp_path / "weights").write_bytes(b"junk")
    run = cli("othello", "analyse", "--weights", tmp_path / "weights")
    assert (run.returncode, run.stdout, run.stderr[:6]) == (2, "", "error:")


def test_play_with_hints_undo_and_slips(cli, tmp_path):
    path = tmp_path / "game.txt"
    typed = f"undo\nhint\na1\nwhat\x1b\nB1\nundo\nlevel 11\nlevel 0\na2\nsave {path}\nsave {path}\n"
    run = cli("othello", "play", "--size", 4, "--level", 10, stdin=typed)
    assert run.returncode == 0
    for said in (
        "no move to take back",
        "b1 -10",
        "a1 is illegal",
        "neither",
        "at most 10",
        "exists",
    ):
        assert said in run.stdout
    assert "\x1b" not in run.stdout
    (game,) = othello.read(path)
    assert game.moves[0] == "a2"
    assert run.stdout.endswith(f"{game.transcript()}\n")


def test_play_to_the_end(cli):
    every_square = "".join(f"{column}{row}\n" for column in "abcd" for row in "1234")
    run = cli("othello", "play", "--size", 4, "--level", 10, stdin=every_square * 6)
    black, white = Game.parse(run.stdout.rpartition(": ")[2]).board.discs
    assert f"You lose: Black {black}, White {white}." in run.stdout


def test_play_passes_for_the_person(cli):
    run = cli("othello", "play", "d3c3b3b2f5a3a1c1", "--colour", "Black", stdin="quit\n")
    assert "Black has no move, and passes.\nWhite plays" in run.stdout


def test_train_and_use_the_weights(cli, tmp_path):
    path = tmp_path / "six.weights"
    run = cli("othello", "train", path, "--size", 6, "--games", 20, "--threads", 1, "--json")
    record = json.loads(run.stdout)
    assert (run.returncode, record["games"], record["path"]) == (0, 20, str(path))
    assert record["errors"][0]["evaluation"] > 0
    run = cli("othello", "analyse", "--size", 6, "--weights", path, "--depth", 2, "--json")
    expected = othello.analyse(Board(6), weights=path, limit=Limit(depth=2))
    assert json.loads(run.stdout)["score"] == expected.score
    run = cli("othello", "match", "mossa", f"mossa weights='{path}'", "--save", tmp_path / "a.ggf")
    assert (run.returncode, run.stdout) == (2, "")
    assert "the weights are for 6×6" in run.stderr
