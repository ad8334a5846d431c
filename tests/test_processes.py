"""Threads, forks, executors, and machines that are short of memory or disk."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from mossa import Limit, TableError, cache, examples, othello, sokoban, tiles

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process limits")

FIFTEEN = tiles.Puzzle(4, 4)
ENDLESS = "tiles.solve_many([tiles.Puzzle(5).random(seed=1)] * 9, 'manhattan', executor=executor"
EASY = {
    tiles: [FIFTEEN.scramble(30, seed) for seed in range(40)],
    sokoban: list(examples.levels().values())[:3] * 13,
    othello: [othello.Board(4), othello.Board(4).play("a2")] * 20,
}


def answers(threads=2):
    return (
        tiles.solve(FIFTEEN.random(seed=3), "5-5-5", threads=threads).moves,
        tiles.solve(FIFTEEN.random(seed=4), threads=threads).moves,
        sokoban.solve(examples.levels()["three-rooms"], "pushes", threads=threads).pushes,
        othello.solve(othello.Board((4, 6)), threads=threads).score,
        othello.analyse(othello.Board(), limit=Limit(depth=4), threads=threads).score,
        [[r.lower_bound for r in game.solve_many(EASY[game][:3])] for game in (tiles, othello)],
    )


def python(code, **options):
    imports = (
        "import resource, signal\nfrom mossa import *\nfrom mossa import othello, sokoban, tiles\n"
    )
    command = [sys.executable, "-c", imports + code]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def test_calls_from_several_threads_at_once(empty_cache):
    with ThreadPoolExecutor(3) as executor:
        assert list(executor.map(answers, [1, 2, 3])) == [answers()] * 3


@linux_only
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_fork_while_another_thread_builds_the_table_that_the_child_wants(empty_cache):
    expected, building, forked = answers(), threading.Event(), threading.Event()

    def hold(report):
        building.set()
        forked.wait()

    with ThreadPoolExecutor(1) as thread:
        table = thread.submit(tiles.PatternDB.build, FIFTEEN, range(1, 8), False, progress=hold)
        building.wait()
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
            theirs = (
                child.submit(answers),
                child.submit(tiles.PatternDB.build, FIFTEEN, range(1, 8), False),
            )
            forked.set()
            assert [future.result(60) for future in theirs] == [expected, table.result()]


def test_the_interpreter_can_end_while_daemon_threads_search():
    done = python("""
import threading, time
for work in (
    lambda: tiles.solve(tiles.Puzzle(5).random(seed=1), "manhattan", progress=id),
    lambda: tiles.solve(p := tiles.Puzzle(5).random(seed=1), tiles.custom(p.puzzle, lambda b: 0)),
    lambda: othello.solve_many([othello.Board()] * 2),
    lambda: tiles.solve_many([tiles.Puzzle(3).random(seed=1)] * 50_000, on_result=str),
):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
""")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("game", EASY, ids=lambda game: game.__name__)
def test_on_result_is_not_called_again_once_it_has_raised(game):
    seen = []

    def fail(result):
        seen.append(result)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        game.solve_many(EASY[game] * 200, on_result=fail, threads=2)
    assert len(seen) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.parametrize("pool", ["ThreadPoolExecutor", "ProcessPoolExecutor"])
def test_ctrl_c_leaves_no_task_running_on_an_executor(pool):
    code = f"""
import concurrent.futures, os
def ctrl_c(report, sent=[]):
    if report.seconds > 0.5 and not sent:
        sent.append(True)
        os.killpg(0, signal.SIGINT)
with concurrent.futures.{pool}(2) as executor:
    try:
        {ENDLESS}, progress=ctrl_c, limit=Limit(seconds=200))
    except KeyboardInterrupt:
        print("interrupted")
"""
    assert python(code, start_new_session=True).stdout == "interrupted\n"


@pytest.mark.filterwarnings("ignore")
def test_a_killed_dask_worker_loses_nothing():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    boards = [FIFTEEN.random(seed) for seed in range(20)]
    with (
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())

        def kill_once(result):
            if victims:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

        executor = client.get_executor()
        results = tiles.solve_many(boards, "5-5-5", executor=executor, on_result=kill_once)
    assert [r.moves for r in results] == [r.moves for r in tiles.solve_many(boards)]


# Past this limit a write fails as on a full disk, or by default kills the process there and then.
FULL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
KILLED = FULL_DISK + "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
SAVES = {
    "table": "tiles.PatternDB.build(tiles.Puzzle(3), [1, 2], cache=False).save('old')",
    "weights": "othello.Weights.default(6).save('old')",
    "levels": "sokoban.write('old', [sokoban.Level.parse('5#|#@$.#|5#')] * 50)",
    "games": "othello.write('old', [othello.Game.parse('f5d6')] * 50, 'txt')",
    "csv": "to_csv([tiles.solve(tiles.Board.parse('1 0 2 3'))] * 50, 'old')",
    "picture": "tiles.Puzzle(3).svg().save('old')",
}


@linux_only
@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_a_failed_save_leaves_the_old_file(tmp_path, save):
    (tmp_path / "old").write_text("precious")
    assert "OSError: [Errno 27]" in python(FULL_DISK + save, cwd=tmp_path).stderr
    assert os.listdir(tmp_path) == ["old"]
    assert python(KILLED + save, cwd=tmp_path).returncode == -signal.SIGXFSZ
    assert (tmp_path / "old").read_text() == "precious"


@linux_only
def test_a_full_cache_costs_one_warning_and_a_killed_writer_nothing(empty_cache):
    solve = "print(tiles.solve(tiles.Puzzle(4).scramble(9, seed=1), '5-5-5').moves)"
    full = python(FULL_DISK + solve)
    assert (full.stdout, full.stderr.count("cannot write to the cache")) == ("9\n", 1)
    assert list(empty_cache.iterdir()) == []
    for tidy in (cache.clear, lambda: python(solve).check_returncode()):
        assert python(KILLED + solve).returncode == -signal.SIGXFSZ
        assert (cache.files(), len(list(empty_cache.iterdir()))) == ([], 2)
        tidy()
        assert sorted(empty_cache.iterdir()) == cache.files()
    assert cache.files()


CAPPED = "resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)\n"


@linux_only
def test_under_a_cap_of_2_gb_what_cannot_fit_is_refused(empty_cache):
    done = python(f"""{CAPPED}
print(tiles.solve(tiles.Puzzle(4).random(seed=4)).optimal)
for work in (
    lambda: tiles.PatternDB.build(tiles.Puzzle(4), range(1, 10)),
    lambda: tiles.distances(tiles.Puzzle(4, 3)),
    lambda: tiles.random_boards(tiles.Puzzle(4), 10**9),
    lambda: othello.batch.start(10**9),
):
    try:
        work()
    except MemoryError:
        print("refused")
""")
    assert done.stdout.split() == ["True", *["refused"] * 4], done.stderr


@linux_only
def test_under_a_cap_of_2_gb_defaults_solve_the_benchmarks(data):
    done = python(
        f"""{CAPPED}
print(sokoban.solve(sokoban.read("sokoban/xsokoban-90.xsb")[0]).status)
print(othello.solve(othello.read("othello/ffo/fforum-40-59.obf")[0].board).score)
""",
        cwd=data,
    )
    assert done.stdout.split() == ["Status.SOLVED", "38"], done.stderr


def test_weights_that_are_damaged_or_for_something_else_are_refused(tmp_path):
    path = tmp_path / "weights"
    tiles.PatternDB.build(FIFTEEN, [1, 2]).save(path)
    table = path.read_bytes()
    othello.Weights.default(6).save(path)
    sound = path.read_bytes()
    with pytest.raises(ValueError, match="weights are for 6×6"):
        othello.analyse(othello.Board(), weights=path)
    with pytest.raises(TableError):
        tiles.PatternDB.load(path)
    places = [*range(64), 4095, 4096, len(sound) - 1]
    flipped = [sound[:at] + bytes([sound[at] ^ 2]) + sound[at + 1 :] for at in places]
    for damaged in (*flipped, sound[:-1], sound[:40], sound + b"\0", b"", table):
        path.write_bytes(damaged)
        with pytest.raises(TableError, match="weights"):
            othello.Weights.load(path)


def test_tables_and_pruning_machines_in_the_cache_are_rebuilt_after_damage(empty_cache):
    solve = "print(tiles.solve(tiles.Puzzle(4).random(seed=1), '5-5-5', threads=1).stats.generated)"
    expected = python(solve).stdout
    sound = {path: path.read_bytes() for path in cache.files()}
    assert {"additive", "moves"} <= {path.name.split("-")[2] for path in sound}
    for path, data in sound.items():
        middle = (4096 + len(data)) // 2
        path.write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
    assert python(solve).stdout == expected
    assert {path: path.read_bytes() for path in cache.files()} == sound
