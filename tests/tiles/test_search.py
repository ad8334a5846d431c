import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, Status, TableError, cache, othello, sokoban, testing, tiles
from reference import tiles as naive
from reference.tiles_strategies import puzzles


def replays(result):
    board = result.board
    return naive.play(board.tiles, board.puzzle.width, result.solution) == board.puzzle.goal


@pytest.fixture(scope="module")
def hard(fifteen):
    """A board that takes the named heuristic ten million nodes, and its length."""
    board = fifteen.random(seed=13)
    return board, "manhattan", tiles.solve(board).moves


@given(
    puzzles().flatmap(lambda puzzle: testing.boards(puzzle, solvable=None)),
    st.sampled_from([None, "manhattan", "linear-conflict", "walking-distance", "auto", "fringe"]),
    st.sampled_from([None, True, False]),
    st.integers(1, 3),
)
def test_search_equals_breadth_first_search(board, name, textbook, threads):
    distance = naive.distances(board.puzzle.goal, board.puzzle.width).get(board.tiles)
    result = tiles.solve(board, name, textbook=textbook, threads=threads)
    assert result.moves == distance
    if distance is None:
        assert (result.status, result.optimal, result.slid) == (Status.UNSOLVABLE, False, None)
    else:
        assert (result.status, result.optimal, result.lower_bound) == (
            Status.SOLVED,
            True,
            distance,
        )
        assert replays(result)


@settings(max_examples=25)
@given(
    puzzles([(3, 3), (4, 4), (5, 4)]).flatmap(lambda puzzle: testing.boards(puzzle, max_moves=22))
)
def test_textbook_counts_are_korfs(board):
    result = tiles.solve(board, "manhattan", threads=1)
    length, generated = naive.ida_star_count(board.tiles, board.puzzle.goal, board.puzzle.width)
    assert (result.moves, result.stats.generated) == (length, generated if length else 0)


def test_the_goal_and_one_move(fifteen):
    goal = fifteen.board(fifteen.goal)
    result = tiles.solve(goal)
    assert (result.status, result.solution, result.moves, result.optimal) == (
        Status.SOLVED,
        "",
        0,
        True,
    )
    result = tiles.solve(goal.play("RD"))
    assert (result.solution, result.slid) == ("UL", [5, 1])
    assert pickle.loads(pickle.dumps(result)) == result


def test_solutions_longer_than_a_node_remembers():
    puzzle = tiles.Puzzle(2, 13)
    board = puzzle.board(puzzle.goal).play(("D" * 12 + "R" + "U" * 12 + "L") * 5)
    result = tiles.solve(board, tiles.heuristic(puzzle, "5-4-4-4-4-4"))
    assert (result.moves, result.optimal, replays(result)) == (130, True, True)


@settings(max_examples=30)
@given(puzzles([(4, 2), (2, 4)]).flatmap(testing.boards), st.floats(1, 5))
def test_a_weight_bounds_the_length(board, weight):
    distance = naive.distances(board.puzzle.goal, board.puzzle.width)[board.tiles]
    result = tiles.solve(board, "linear-conflict", weight)
    assert (result.status, replays(result)) == (Status.SOLVED, True)
    assert result.lower_bound <= distance <= result.moves <= weight * result.lower_bound
    assert result.suboptimality <= weight


def test_one_thread_repeats_exactly(empty_cache, fifteen):
    board = fifteen.random(seed=2)
    runs = [tiles.solve(board, threads=1) for _ in range(2)]
    assert len({(run.solution, run.stats.generated) for run in runs}) == 1


@pytest.mark.parametrize("name", ["5-5-5", "linear-conflict"])
def test_threads_and_pruning_change_no_length(fifteen, name):
    boards = [fifteen.random(seed) for seed in range(10, 16)]
    expected = [result.moves for result in tiles.solve_many(boards, "6-6-3", textbook=True)]
    small_fringe = Limit(memory="4MB")
    results = [tiles.solve(b, name, textbook=False, threads=3, limit=small_fringe) for b in boards]
    assert [(r.moves, r.optimal, replays(r)) for r in results] == [
        (n, True, True) for n in expected
    ]


@pytest.mark.parametrize("name", [None, "manhattan", "5-5-5"])
@pytest.mark.parametrize("limit", [Limit(nodes=2000), Limit(depth=30), Limit(seconds=0)])
def test_out_of_limit_gives_a_solution_and_a_bound(fifteen, name, limit):
    # With tables, an easier board is solved before the first look at the clock.
    board = fifteen.random(seed=2)
    length = tiles.solve(board).moves
    result = tiles.solve(board, name, limit=limit)
    assert (result.status, result.optimal, replays(result)) == (Status.LIMIT, False, True)
    assert tiles.Manhattan(board.puzzle)(board) <= result.lower_bound <= length <= result.moves
    assert result.stats.generated <= (limit.nodes or 10**6) + 8


def test_tables_are_built_only_as_they_pay(empty_cache, fifteen):
    tiles.solve(fifteen.scramble(15, seed=1))
    assert tiles.solve(fifteen.board([0, 2, 1, *range(3, 16)]), "7-8").status is Status.UNSOLVABLE
    assert cache.files() == []
    results = tiles.solve_many([fifteen.random(seed) for seed in range(20)])
    assert all(result.optimal and replays(result) for result in results)
    assert 0 < sum(path.stat().st_size for path in cache.files()) < 20e6


def test_little_memory_gives_the_same_answer(empty_cache, hard):
    board, _, length = hard
    assert tiles.solve(board, limit=Limit(memory="3MB")).moves == length
    assert sum(path.stat().st_size for path in cache.files()) < 3e6


def test_a_batch_keeps_its_order_across_puzzles_and_verdicts(empty_cache, fifteen):
    boards = [
        fifteen.random(2),
        fifteen.board(fifteen.goal),
        tiles.Board.parse("0 2 1 3"),
        fifteen.random(3),
    ]
    seen = []
    results = tiles.solve_many(iter(boards), on_result=seen.append)
    assert [result.board for result in results] == boards
    assert [result.optimal for result in results] == [True, True, False, True]
    assert seen == results
    assert tiles.solve_many([]) == []
    rows = tiles.scrambles(fifteen, 3, 4, seed=1)
    assert [result.moves for result in tiles.solve_many(rows)] == [4, 4, 4]


@given(puzzles([(2, 2), (2, 7), (7, 2), (1, 6), (3, 3), (6, 5), (19, 17)]), st.integers(0, 999))
def test_any_size_is_solved_at_once(puzzle, seed):
    result = tiles.solve(puzzle.random(seed), optimal=False, limit=Limit(nodes=20_000))
    assert result.status is Status.SOLVED
    assert result.board.play(result.solution).solved
    assert result.lower_bound <= result.moves


def test_more_effort_buys_a_shorter_solution():
    board = tiles.Puzzle(6, 6).random(seed=1)
    results = [
        tiles.solve(board, optimal=False, limit=Limit(nodes=n)) for n in (0, 10**5, 3 * 10**6)
    ]
    assert all(map(replays, results))
    assert results[0].moves > results[1].moves > results[2].moves


@settings(max_examples=30)
@given(puzzles([(3, 2), (2, 4)]).flatmap(testing.boards))
def test_a_beam_that_holds_every_board_finds_a_shortest_solution(board):
    result = tiles.solve(board, optimal=False)
    distance = naive.distances(board.puzzle.goal, board.puzzle.width)[board.tiles]
    assert (result.moves, replays(result)) == (distance, True)


def test_a_hundred_by_a_hundred():
    puzzle = tiles.Puzzle(100, 100, "blank-last")
    board = puzzle.random(seed=1)
    assert board.play(tiles.solve(board, optimal=False).solution).solved
    assert tiles.solve(puzzle.scramble(25, seed=1)).optimal


def test_a_hopeless_board_is_refused_and_an_easy_one_solved():
    puzzle = tiles.Puzzle(6, 6)
    with pytest.raises(tiles.TooHardError, match="optimal=False"):
        tiles.solve(puzzle.random(seed=1))
    assert tiles.solve(puzzle.random(seed=1), limit=Limit(nodes=1000)).status is Status.LIMIT
    assert tiles.solve(puzzle.scramble(45, seed=1)).optimal


def test_a_checkpoint_resumes(tmp_path, hard):
    board, name, length = hard
    whole = tiles.solve(board, name, threads=1).stats.generated
    bounds = []
    for _ in range(40):
        result = tiles.solve(
            board, name, checkpoint=tmp_path / "saved", limit=Limit(nodes=whole // 8)
        )
        bounds.append(result.lower_bound)
        if result.status is Status.SOLVED:
            break
    assert (result.moves, result.optimal, replays(result)) == (length, True, True)
    assert bounds[1:]
    assert bounds == sorted(bounds)


def test_short_runs_of_the_default_search_add_up(tmp_path, monkeypatch, fifteen):
    board, bounds = fifteen.board([0, *range(15, 2, -1), 1, 2]), []
    for run in range(12):
        # As in a new process: none of them spends enough to earn the best tables.
        monkeypatch.setenv("MOSSA_CACHE", str(tmp_path / str(run)))
        limit = Limit(nodes=1_000_000)
        result = tiles.solve(board, checkpoint=tmp_path / "saved", limit=limit, threads=1)
        bounds.append(result.lower_bound)
    assert bounds == sorted(bounds)
    assert bounds[-1] > bounds[0]


def test_a_wrong_checkpoint_is_refused_and_kept(tmp_path, hard):
    (board, name, _), path = hard, tmp_path / "saved"
    tiles.solve(board, name, checkpoint=path, limit=Limit(nodes=1000))
    saved = path.read_bytes()
    with pytest.raises(TableError, match="saved is a checkpoint for another board"):
        tiles.solve(board.puzzle.random(seed=9), name, checkpoint=path)
    with pytest.raises(TableError, match="another heuristic: Manhattan"):
        tiles.solve(board, checkpoint=path)
    assert path.read_bytes() == saved
    path.write_bytes(saved[:-1] + b"\xff")
    with pytest.raises(TableError, match="saved is damaged"):
        tiles.solve(board, name, checkpoint=path)


def check_executor(executor, hard):
    board, name, length = hard
    boards = [board.puzzle.random(seed) for seed in range(6)]
    expected = [result.moves for result in tiles.solve_many(boards)]
    for heuristic in (None, tiles.heuristic(board.puzzle, "6-6-3")):
        results = tiles.solve_many(boards, heuristic, executor=executor)
        assert [(r.board, r.moves) for r in results] == list(zip(boards, expected, strict=True))
    for textbook in (True, False):
        result = tiles.solve(board, name, textbook=textbook, executor=executor)
        assert (result.moves, result.optimal, replays(result)) == (length, True, True)
    result = tiles.solve(board, name, executor=executor, limit=Limit(depth=length - 2))
    assert (result.status, result.lower_bound, replays(result)) == (Status.LIMIT, length, True)


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods()))
)
def test_a_process_pool(hard, method):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as executor:
        check_executor(executor, hard)


@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster(hard):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        check_executor(client.get_executor(), hard)
        level = sokoban.Level.parse("######\n#@ $.#\n######")
        assert sokoban.solve_many([level], executor=client.get_executor())[0].solution == "rR"
        assert (
            othello.solve_many([othello.Board(4)], executor=client.get_executor())[0].score == -10
        )


def test_a_killed_worker_loses_nothing(fifteen):
    boards = [fifteen.random(seed) for seed in range(30)]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        victim = [executor.submit(os.getpid).result()]

        def kill_once(result):
            if victim:
                os.kill(victim.pop(), signal.SIGTERM)

        with pytest.warns(RuntimeWarning, match="a worker died"):
            results = tiles.solve_many(boards, "5-5-5", executor=executor, on_result=kill_once)
    assert [r.moves for r in results] == [r.moves for r in tiles.solve_many(boards)]


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_a_machine_with_little_memory(empty_cache, hard):
    board, _, length = hard
    code = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (400_000_000,) * 2)
from mossa import TooBigError
from mossa.tiles import *
try:
    heuristic(Puzzle(4, 4), "7-8")
except TooBigError:
    print(solve({board!r}).moves)
"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) == length


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"heuristics": None}, TypeError),
        ({"heuristic": len}, TypeError),
        ({"weight": 0.5}, ValueError),
        ({"weight": float("nan")}, ValueError),
        ({"limit": 5}, TypeError),
        ({"threads": 0}, ValueError),
        ({"optimal": False, "weight": 2}, ValueError),
    ],
)
def test_bad_options(fifteen, options, error):
    with pytest.raises(error):
        tiles.solve(fifteen.random(seed=1), **options)
