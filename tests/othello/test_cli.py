import json

import pytest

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
