import json

import pytest

from mossa import sokoban

GOOD = "Good \x1b[31m\n\n######\n#@ $.#\n######\n\n"
BAD = "Bad\n\n#####\n#@$$#\n#####\n\n"
DEAD = "Dead\n\n#####\n#@.$#\n#####\n\n"


def records(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_a_level_can_be_an_argument(cli):
    run = cli("sokoban", "solve", "6#|#@ $.#|6#", "--optimize", "moves,pushes")
    assert run.returncode == 0
    assert run.stdout.startswith("level 1: solved, 1 push, 2 moves, optimal")
    assert run.stdout.endswith("\nrR\n")


def test_json_has_the_fields_of_a_result(cli):
    options = ["--json", "--without", "tunnels", "--algorithm", "ida*", "--pattern-boxes", 2]
    run = cli("sokoban", "solve", "-", *options, stdin=GOOD + DEAD)
    good, dead = records(run)
    assert (good["level"], good["status"], good["solution"], good["optimal"]) == (
        1,
        "solved",
        "rR",
        True,
    )
    assert good["stats"]["generated"] > good["cuts"]["tunnels"] == 0
    assert (dead["title"], dead["status"], run.returncode) == ("Dead", "unsolvable", 1)


def test_a_bad_level_is_reported_and_the_rest_are_solved(cli):
    run = cli("sokoban", "solve", "-", stdin=BAD + GOOD)
    assert run.returncode == 2
    assert run.stderr.startswith("error: level 1, line 3: 2 boxes but 0 goals")
    assert run.stdout.startswith("level 2 (Good \\x1b[31m): solved")
    assert cli("sokoban", "solve", "-", "--level", "2-2", stdin=BAD + GOOD).returncode == 0


def test_a_limit_is_exit_status_one(cli, hard_level):
    run = cli(
        "sokoban", "solve", "-", "--optimize", "pushes", "--nodes", 100, stdin=str(hard_level)
    )
    assert (run.returncode, run.stdout[:24]) == (1, "level 1: limit, at least")


def test_solutions_are_written_and_verified(cli, tmp_path):
    output = tmp_path / "solved.sok"
    cli("sokoban", "solve", "-", "-o", output, stdin=BAD + GOOD + DEAD)
    with pytest.warns(RuntimeWarning, match="level 1"):
        assert [level.solutions for level in sokoban.read(output)] == [(), ("rR",), ()]
    run = cli("sokoban", "verify", output, "-l", 2, "--json")
    assert (run.returncode, records(run)[0]["valid"], records(run)[0]["pushes"]) == (0, True, 1)
    assert cli("sokoban", "verify", output, "-l", 3).returncode == 1
    before = output.read_bytes()
    assert "exists already" in cli("sokoban", "solve", output, "-o", output).stderr
    assert output.read_bytes() == before


def test_verify_names_the_first_bad_step(cli):
    run = cli("sokoban", "verify", "6#|#@ $.#|6#", "rRRl")
    assert run.returncode == 2
    assert "step 3 ('R') pushes a box into a wall" in run.stdout


def test_explain_draws_and_lists(cli):
    run = cli("sokoban", "explain", "-", stdin=DEAD)
    assert (run.returncode, "boxes to blame (X):\n#####\n#@.X#" in run.stdout) == (1, True)
    assert records(cli("sokoban", "explain", "-", "--json", stdin=DEAD))[0]["blame"] == [[1, 3]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "missing.xsb"], "neither a file nor a level"),
        (["solve", "5#|#@$.#|5#", "--level", "2"], "from 1 to 1"),
        (["verify", "5#|#@$.#|5#\n\n5#|#@$.#|5#", "R"], "which level"),
    ],
)
def test_bad_input_is_exit_status_two(cli, arguments, message):
    run = cli("sokoban", *arguments)
    assert (run.returncode, message in run.stderr, run.stdout) == (2, True, "")
