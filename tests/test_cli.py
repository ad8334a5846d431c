"""What holds for every command."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import click
import pytest

import mossa
from mossa.cli import main

ROOT = Path(__file__).parents[1]
MOSSA = [sys.executable, "-m", "mossa"]


def commands(command=main, path=("mossa",)):
    if not isinstance(command, click.Group):
        yield " ".join(path), command
        return
    context = click.Context(command)
    for name in command.list_commands(context):
        yield from commands(command.get_command(context, name), (*path, name))


COMMANDS = dict(commands())


def lines_of_shell(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return re.findall(r"^mossa .*", "".join(blocks).replace("\\\n", ""), re.MULTILINE)


def assert_understood(line):
    """Each `mossa` of the line names a command, with options that it has."""
    for piece in re.split(r" \| ", line):
        words = shlex.split(re.sub(r" [<>] \S+", "", piece), comments=True)
        if words[0] == "mossa":
            name = next(n for n in COMMANDS if words[: len(n.split())] == n.split())
            COMMANDS[name].make_context(name, words[len(name.split()) :])


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_the_command_understands(name):
    examples = COMMANDS[name].help.partition("Example")[2].replace("\\\n", "")
    lines = re.findall(r".*mossa .*", examples)
    assert any(name in line for line in lines)
    for line in lines:
        assert_understood(line)


def test_the_manuals_commands_are_understood():
    lines = [line for page in ROOT.glob("docs/*.md") for line in lines_of_shell(page)]
    assert lines
    for line in lines:
        assert_understood(line)


@pytest.mark.parametrize(
    "line", lines_of_shell(ROOT / "README.md") + lines_of_shell(ROOT / "docs" / "pictures.md")
)
def test_the_commands_that_need_no_file_run(line, tmp_path):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path}
    done = subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr
    assert all((tmp_path / name).exists() for name in re.findall(r"\S+\.svg", line))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("sokoban show 5#|#@$.#|5#", "mossa-box"),
        ("othello solve --size 4", "Perfect play"),
        ("othello review b1c1 --size 4", "Discs lost"),
        ("othello match mossa mossa --size 6 --games 2 --clock 0.05", "mossa (2) (Black)"),
    ],
)
def test_commands_save_pictures(arguments, words, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli(*arguments.split(), "--svg", "picture.svg").returncode == 0
    assert words in Path("picture.svg").read_text("utf-8")


def test_version(cli):
    assert mossa.__version__ in cli("--version").stdout


@pytest.mark.parametrize(
    "arguments", ["tiles solve --random 5000 --size 2x3", "tiles show --random 5000", "--help"]
)
def test_a_closed_pipe_ends_it_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*MOSSA, *arguments.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_a_title_that_the_output_cannot_encode_does_not_end_the_run():
    done = subprocess.run(
        [*MOSSA, "sokoban", "solve", "-"],
        input="#####\n#@$.#\n#####\nTitle: 倉\x1b[2J\n".encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert (done.returncode, rb"(\u5009\x1b[2J)" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    "arguments", ["tiles solve 102345678", "sokoban solve 5#|#@$.#|5#", "othello solve --size 4"]
)
def test_a_trivial_input_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "mossa", *arguments.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split()[-1] for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "rich", "concurrent.futures", "subprocess", "mossa._picture"}
