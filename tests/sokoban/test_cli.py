import json
import signal
import subprocess
import sys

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


def test_resuming_solves_only_what_is_left(cli, tmp_path):
    solve = ["sokoban", "solve", "-", "-o", tmp_path / "solved.sok", "--json"]
    text = GOOD + BAD + "Other\n\n#####\n#@$.#\n#####\n"
    assert cli(*solve, "--resume", "-l", 3, stdin=text).returncode == 0
    assert "add --resume" in cli(*solve, stdin=text).stderr
    assert "other levels" in cli(*solve, "--resume", stdin=GOOD).stderr
    run = cli(*solve, "--resume", stdin=text)
    assert [record["level"] for record in records(run) if "status" in record] == [1]
    assert "1 of 2 levels are done already" in run.stderr
    # Any solution is not yet a proved one.
    assert (
        len(records(cli(*solve, "--resume", "--optimize", "moves", "-l", "1,3", stdin=text))) == 2
    )
    with pytest.warns(RuntimeWarning, match="level 2"):
        levels = sokoban.read(tmp_path / "solved.sok")
    assert [(level.title, level.solutions) for level in levels.valid] == [
        ("Good \x1b[31m", ("rR",)),
        ("Other", ("R",)),
    ]


@pytest.mark.parametrize("command", ["solve", "improve"])
def test_the_input_is_never_the_output(cli, tmp_path, command):
    (tmp_path / "levels.sok").write_text(GOOD)
    (tmp_path / "link.sok").symlink_to("levels.sok")
    run = cli("sokoban", command, tmp_path / "levels.sok", "-o", tmp_path / "link.sok", "--resume")
    assert (run.returncode, "is the input" in run.stderr) == (2, True)
    assert (tmp_path / "levels.sok").read_text() == GOOD


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_slow_level_holds_up_and_loses_no_other(tmp_path, hard_level, ending):
    source, output = tmp_path / "levels.xsb", tmp_path / "solved.sok"
    source.write_text(f"{hard_level}\n\n{GOOD}")
    options = ["--optimize", "moves", "--threads", "2", "--seconds", "60", "-o", output]
    command = [sys.executable, "-m", "mossa", "sokoban", "solve", source, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        process.send_signal(ending)
        process.communicate()
    assert first.startswith("level 2")
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    assert sokoban.read(output)[1].solutions == ("rR",)


def test_improve_takes_a_solution_or_those_of_a_file(cli, tmp_path):
    run = cli("sokoban", "improve", "6#|#@ $.#|6#", "rlrR", "--svg", tmp_path / "better.svg")
    assert run.stdout.startswith("level 1: solved, 1 push, 2 moves (from 1 push, 4 moves), optimal")
    assert (tmp_path / "better.svg").read_text().startswith("<svg")
    text = f"{GOOD}Solution\nrlrR\n\n{GOOD}Solution\nrRR\n\n{GOOD}"
    improve = ["sokoban", "improve", "-", "-o", tmp_path / "better.sok", "--json", "--resume"]
    run = cli(*improve, stdin=text)
    wrong, bare, good = records(run)
    assert (run.returncode, good["solution"], good["before"]["moves"]) == (2, "rR", 4)
    assert (wrong["error"][:15], bare["error"]) == ("level 2: step 3", "no solution")
    assert sokoban.read(tmp_path / "better.sok")[0].solutions == ("rlrR", "rR")
    assert cli(*improve, "-l", 1, stdin=text).stdout == ""


def test_generate_prints_or_writes_the_same_levels(cli, tmp_path):
    generate = ["sokoban", "generate", "-n", 3, "--boxes", 2, "--min-pushes", 9, "--seed", 4]
    levels = sokoban.generate(3, boxes=2, min_pushes=9, seed=4)
    assert sokoban.parse(cli(*generate).stdout) == levels
    run = cli(*generate, "-o", tmp_path / "made.sok", "--json")
    assert [record["board"] for record in records(run)] == list(map(str, levels))
    assert [level.solutions for level in sokoban.read(tmp_path / "made.sok")] == [
        level.solutions for level in levels
    ]
    assert "exists already" in cli(*generate, "-o", tmp_path / "made.sok").stderr
    run = cli("sokoban", "generate", "--min-pushes", 999, "--nodes", 1000)
    assert (run.returncode, "was not found" in run.stderr) == (1, True)
