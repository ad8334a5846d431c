import math
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, LimitError, TableError, TooBigError, cache, tiles
from mossa.tiles import PatternDB
from reference import tiles as naive
from reference.tiles_strategies import SMALL, patterns, puzzles

KINDS = {
    "additive": {},
    "zero-aware": {"zero_aware": True},
    "all-moves": {"additive": False},
    "blank-anywhere": {"additive": False, "blank_anywhere": True},
}


@settings(max_examples=150)
@given(puzzles([*SMALL, (3, 3), (5, 3), (9, 8)]), st.sampled_from(list(KINDS)), st.data())
def test_tables_match_a_plain_search(puzzle, kind, data):
    pattern = data.draw(patterns(puzzle, {9: 4, 15: 2, 72: 1}.get(puzzle.cells, 7)))
    table = PatternDB.build(puzzle, pattern, cache=False, **KINDS[kind])
    expected = naive.pattern_value(puzzle.goal, puzzle.width, pattern, kind)
    rows = tiles.random_boards(puzzle, 200, seed=1)
    assert table(rows).tolist() == [expected(tuple(row)) for row in rows.tolist()]
    assert list(map(table, rows[:5])) == table(rows[:5]).tolist()


@pytest.mark.parametrize("kind", ["additive", "zero-aware", "all-moves"])
def test_a_table_of_every_tile_holds_the_true_distances(kind):
    puzzle = tiles.Puzzle(3, 3)
    states, distances = tiles.distances(puzzle)
    table = PatternDB.build(puzzle, range(1, 9), cache=False, **KINDS[kind])
    assert (table(states[::5]) == distances[::5]).all()
    assert dict(enumerate(table.histogram())) == Counter(distances.tolist())
    assert table(puzzle.board([0, 2, 1, 3, 4, 5, 6, 7, 8])) >= 0


def test_an_excess_too_large_for_four_bits_is_kept_exactly():
    puzzle = tiles.Puzzle(5, 2)
    states, distances = tiles.distances(puzzle)
    table = PatternDB.build(puzzle, range(1, 10), cache=False)
    assert (distances - tiles.Manhattan(puzzle)(states)).max() >= 32
    assert (table(states) == distances).all()


def test_blank_last_shares_the_tables_of_blank_first(empty_cache, fifteen):
    first = tiles.heuristic(fifteen, "5-5-5")
    files = cache.files()
    last = tiles.heuristic(tiles.Puzzle(4, 4, "blank-last"), "5-5-5")
    rows = tiles.random_boards(fifteen, 100, seed=1)
    assert (last((16 - rows[:, ::-1]) % 16) == first(rows)).all()
    assert cache.files() == files != []


@pytest.mark.parametrize("kind", KINDS)
def test_saving_and_loading(tmp_path, kind):
    puzzle = tiles.Puzzle(4, 3, [5, 1, 0, 9, 2, 8, 7, 3, 11, 4, 6, 10])
    table = PatternDB.build(puzzle, [10, 3, 6], **KINDS[kind])
    table.save(tmp_path / "table")
    loaded, rows = PatternDB.load(tmp_path / "table"), tiles.random_boards(puzzle, 50, seed=1)
    (tmp_path / "table").write_bytes(b"")
    assert (loaded, loaded.histogram(), loaded.entries) == (table, table.histogram(), table.entries)
    assert (loaded(rows) == table(rows)).all()
    assert PatternDB.estimate(puzzle, [10, 3, 6], **KINDS[kind]) == pytest.approx(
        table.bytes, abs=1
    )


def test_a_table_for_one_goal_is_refused_with_another(tmp_path):
    tiles.PatternDB.build(tiles.Puzzle(3, 3), [1, 2, 3]).save(tmp_path / "table")
    table = tiles.PatternDB.load(tmp_path / "table")
    board = tiles.Puzzle(3, 3, "blank-last").random(seed=1)
    for use in (lambda: table(board), lambda: table([board]), lambda: tiles.solve(board, table)):
        with pytest.raises(TableError, match="another puzzle or goal"):
            use()


def test_a_missing_file_is_reported_as_python_does(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing") as caught:
        PatternDB.load(tmp_path / "missing")
    assert sys.platform == "win32" or caught.value.strerror == "No such file or directory"


def test_a_damaged_file_is_refused_and_a_damaged_cache_is_rebuilt(empty_cache, fifteen, tmp_path):
    histogram = PatternDB.build(fifteen, [1, 2, 3, 4]).histogram()
    (path,) = cache.files()
    assert PatternDB.load(path).histogram() == histogram
    sound = path.read_bytes()
    flipped = sound[:9000] + bytes([sound[9000] ^ 1]) + sound[9001:]
    for damaged in (sound[:-1], flipped, sound[:8] + b"\2" + sound[9:], b"", b"text" * 99):
        path.write_bytes(damaged)
        with pytest.raises(TableError, match=path.name):
            PatternDB.load(path)
        assert PatternDB.build(fifteen, [1, 2, 3, 4]).histogram() == histogram
        assert path.read_bytes() == sound


@pytest.mark.skipif(sys.platform == "win32", reason="a mapped file cannot be overwritten there")
def test_a_table_that_is_overwritten_while_in_use_gives_no_wrong_answer(empty_cache, fifteen):
    table, rows = PatternDB.build(fifteen, range(1, 8)), tiles.random_boards(fifteen, 100, seed=1)
    expected = table(rows)
    cache.files()[0].write_bytes(b"gone")
    assert (table(rows) == expected).all()


def test_a_table_that_cannot_fit_is_refused_with_its_size(empty_cache, fifteen):
    puzzle, fringe = tiles.Puzzle(5, 5), [4, 9, 14, 19, 20, 21, 22, 23, 24]
    assert PatternDB.estimate(puzzle, fringe, additive=False) == pytest.approx(
        math.perm(25, 10) / 8
    )
    with pytest.raises(TooBigError, match=r"1\.186e13 entries \(1\.5 TB\)"):
        tiles.heuristic(puzzle, "fringe")
    with pytest.raises(TooBigError, match="the limit is 100 MB"):
        PatternDB.build(fifteen, range(1, 9), limit=Limit(memory="100MB"))
    with pytest.raises(TooBigError):
        PatternDB.build(tiles.Puzzle(11, 11), range(1, 121))
    with pytest.raises(TooBigError, match="walking distance"):
        tiles.heuristic(tiles.Puzzle(6, 6), "walking-distance")
    assert cache.files() == []


def test_an_interrupted_build_leaves_no_file(empty_cache, fifteen):
    def interrupt(report):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        PatternDB.build(fifteen, range(8, 16), progress=interrupt)
    with pytest.raises(LimitError):
        PatternDB.build(fifteen, range(8, 16), limit=Limit(seconds=0.01))
    assert list(empty_cache.iterdir()) == []


def test_a_cache_that_cannot_be_written_costs_one_warning(tmp_path, monkeypatch, fifteen):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MOSSA_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.warns(RuntimeWarning, match="cannot write to the cache") as warnings:
        result = tiles.solve(fifteen.scramble(12, seed=1), "5-5-5")
    assert (len(warnings), result.optimal) == (1, True)


def test_processes_that_want_one_table_end_with_one_file(empty_cache):
    code = "from mossa.tiles import *; print(PatternDB.build(Puzzle(4), range(1, 8)).entries)"
    processes = [
        subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in range(3)
    ]
    assert [int(process.communicate()[0]) for process in processes] == [57_657_600] * 3
    assert len(list(empty_cache.iterdir())) == 1
