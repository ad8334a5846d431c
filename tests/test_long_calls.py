"""Every long call can be interrupted, keeps its limit, and lets other threads run.

The times here tell a call that stops from one that does not. They measure no speed.
"""

import contextlib
import os
import signal
import threading
import time
from functools import cache, partial

import pytest

from mossa import Limit, LimitError, Status, othello, sokoban, tiles
from mossa.othello import batch

SOON, NEVER = 3, 30
FIFTEEN, TWENTY_FOUR = tiles.Puzzle(4, 4), tiles.Puzzle(5, 5)
HARD, START = TWENTY_FOUR.random(seed=1), othello.Board()
GAME = othello.Game.parse("f5d6c3d3c4f4f6g5e6d7")
ROOM = sokoban.Level.parse(
    "17#|#15-#|#-$-$-$-$-$-$-$-#|#15-#|#-$-$-$-$-$-$-$-#|#15-#|#7-@7-#|#15-#|#-.-.-.-.-.-.-.-#|"
    "#15-#|#-.-.-.-.-.-.-.-#|#15-#|17#"
)
CRAMPED = sokoban.Level.parse("14#|#12-#|" + "#-5($.)-#|#-5(.$)-#|" * 4 + "#@11-#|14#")
PLAIN = {"algorithm": "ida*", "techniques": sokoban.Techniques.only()}


@cache
def walk():
    return sokoban.solve(ROOM, threads=1).solution


def slowly(board):
    time.sleep(0.001)
    return 0


CALLS = {
    "tiles.solve": partial(tiles.solve, HARD, "manhattan"),
    "tiles.solve, climbing": partial(tiles.solve, HARD),
    "tiles.solve, building": partial(tiles.solve, FIFTEEN.random(seed=1), "7-8"),
    "tiles.solve, weighted": partial(tiles.solve, HARD, "misplaced", 1.1),
    "tiles.solve, quickly": partial(tiles.solve, tiles.Puzzle(9).random(seed=1), optimal=False),
    "tiles.solve, custom": partial(tiles.solve, HARD, tiles.custom(TWENTY_FOUR, slowly)),
    "tiles.solve, checkpoint": partial(tiles.solve, HARD, "manhattan", checkpoint="kept"),
    "tiles.solve_many": partial(tiles.solve_many, [HARD] * 3, "manhattan"),
    "tiles.solve_many, building": partial(tiles.solve_many, [FIFTEEN.random(seed=1)] * 2, "7-8"),
    "tiles.compare": partial(tiles.compare, [HARD], ["manhattan"]),
    "tiles.iterations": partial(tiles.iterations, HARD),
    "tiles.distances": partial(tiles.distances, tiles.Puzzle(4, 3), 10**7),
    "tiles.heuristic": partial(tiles.heuristic, FIFTEEN, "7-8"),
    "tiles.PatternDB.build": partial(tiles.PatternDB.build, FIFTEEN, range(8, 16)),
    "tiles.Heuristic": partial(tiles.custom(TWENTY_FOUR, slowly), [HARD] * 30_000),
    "sokoban.solve": partial(sokoban.solve, ROOM, "moves"),
    "sokoban.solve, plain": partial(sokoban.solve, ROOM, "pushes", **PLAIN),
    "sokoban.solve_many": partial(sokoban.solve_many, [ROOM] * 3, "moves"),
    "sokoban.improve": lambda **options: sokoban.improve(ROOM, walk(), **options),
    "sokoban.improve_many": lambda **options: sokoban.improve_many([(ROOM, walk())] * 3, **options),
    "sokoban.ablation": partial(sokoban.ablation, [ROOM], {"none": PLAIN["techniques"]}),
    "sokoban.explain": partial(sokoban.explain, CRAMPED),
    "sokoban.generate": partial(sokoban.generate, 1, width=12, height=12, boxes=6, min_pushes=400),
    "othello.solve": partial(othello.solve, START),
    "othello.solve_many": partial(othello.solve_many, [START] * 3),
    "othello.analyse": partial(othello.analyse, START),
    "othello.review": partial(othello.review, GAME),
    "othello.perft": partial(othello.perft, START, 20),
    "othello.train": partial(othello.train, "kept", games=10**6),
    "othello.batch.solve": partial(batch.solve, batch.start(3)),
}
ONE_THREAD = ("tiles.iterations", "tiles.distances")
COUNT_NODES = [name for name in CALLS if "solve" in name or "analyse" in name or "improve" in name]


@pytest.fixture(autouse=True)
def nothing_is_left_behind(empty_cache, tmp_path, monkeypatch):
    def threads():
        return set(os.listdir("/proc/self/task")) if os.path.isdir("/proc/self/task") else set()

    monkeypatch.chdir(tmp_path)
    before = threads()
    yield
    # A thread that has been joined may take a moment to leave the list.
    for _ in range(100):
        time.sleep(0.005 if threads() - before else 0)
    assert threads() <= before
    left = [path.name for path in tmp_path.rglob("*") if "partial" in path.name]
    assert left + list(tmp_path.rglob("*.lock")) == []
    assert tiles.solve(FIFTEEN.scramble(3, seed=1)).moves == 3
    assert sokoban.solve(sokoban.Level.parse("5#|#@$.#|5#")).solution == "R"
    assert othello.solve(othello.Board(4)).score == -10


def run(name, limit, **options):
    threads = {} if name in ONE_THREAD else {"threads": 2}
    return CALLS[name](limit=limit, **threads, **options)


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_from_another_thread_stops_it(name):
    # The delay lets the signal arrive during the work, and not inside the callback.
    sender = threading.Timer(0.01, signal.raise_signal, [signal.SIGINT])
    began = time.perf_counter()
    with pytest.raises(KeyboardInterrupt):
        run(name, Limit(seconds=NEVER), progress=lambda _: sender.ident or sender.start())
    sender.join()
    assert time.perf_counter() - began < SOON


@pytest.mark.parametrize("name", CALLS)
def test_a_time_limit_is_kept(name):
    began = time.perf_counter()
    with contextlib.suppress(LimitError):
        run(name, Limit(seconds=0.02))
    assert time.perf_counter() - began < SOON


@pytest.mark.parametrize("name", [name for name in COUNT_NODES if "building" not in name])
def test_a_node_limit_is_kept(name):
    nodes = 100 if "custom" in name else 20_000
    answer = run(name, Limit(nodes=nodes, seconds=NEVER))
    if name == "othello.batch.solve":
        assert (answer.lower_bounds < answer.upper_bounds).all()
        return
    for result in answer if isinstance(answer, list) else [answer]:
        assert result.stats.generated < 2 * nodes
        assert result.status is not Status.UNSOLVABLE


@pytest.mark.parametrize("count", [1, 2])
def test_a_heuristic_that_is_left_to_us_fits_the_memory_limit(count):
    results = tiles.solve_many(
        [FIFTEEN.scramble(9, seed=1)] * count, "auto", limit=Limit(memory=5e6)
    )
    assert [result.moves for result in results] == [9] * count


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("nodes", [None, 1000])
def test_a_quick_solution_that_is_deeper_than_the_limit_solves_nothing(count, nodes):
    boards, limit = [FIFTEEN.random(seed=1)] * count, Limit(nodes=nodes, depth=10)
    results = tiles.solve_many(boards, optimal=False, limit=limit)
    assert [result.status for result in results] == [Status.LIMIT] * count
