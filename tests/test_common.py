import pickle
import subprocess
import sys

import pytest

from mossa import Limit, _progress, tiles


@pytest.mark.parametrize(
    ("text", "size"),
    [("2GB", 2 * 10**9), ("1.5 mb", 1_500_000), ("512MiB", 512 << 20), ("64", 64), (1e6, 10**6)],
)
def test_sizes_of_memory(text, size):
    limit = Limit(memory=text)
    assert limit.memory == size
    assert pickle.loads(pickle.dumps(limit)) == eval(repr(limit)) == limit


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"seconds": -1}, ValueError),
        ({"seconds": float("nan")}, ValueError),
        ({"seconds": "1"}, TypeError),
        ({"nodes": 1.5}, TypeError),
        ({"depth": -1}, ValueError),
        ({"memory": "lots"}, ValueError),
        ({"time": 1}, TypeError),
    ],
)
def test_bad_limits(options, error):
    with pytest.raises(error):
        Limit(**options)


def test_huge_limits_are_no_limits():
    limit = Limit(float("inf"), 10**30, 10**30, 10**30)
    assert tiles.solve(tiles.Puzzle(3).random(seed=1), limit=limit).optimal


def search_for_a_while(progress):
    board = tiles.Puzzle(4).random(seed=2)
    tiles.solve(board, "misplaced", limit=Limit(seconds=0.4), progress=progress)


def test_a_callback_sees_the_bound_and_the_nodes():
    reports = []
    search_for_a_while(reports.append)
    assert reports[0].task.startswith("bound ")
    assert 0 < reports[0].nodes <= reports[-1].nodes


def test_the_bar_is_drawn_on_standard_error_and_only_in_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 0)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    search_for_a_while(None)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    search_for_a_while(None)
    out, err = capsys.readouterr()
    assert (out, "M nodes/s" in err) == ("", True)


def test_solving_imports_nothing_heavy():
    code = (
        "import sys, mossa; mossa.tiles.solve(mossa.tiles.Puzzle(3).random());"
        "print(*{'numpy', 'rich', 'click', 'mossa.othello'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []
