import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, ParseError, Status, sokoban, testing
from mossa.sokoban import Level, SavedGame
from reference import sokoban as reference

OBJECTIVES = ["pushes", "moves", ("pushes", "moves"), ("moves", "pushes")]
CORRIDOR = Level.parse("6#|#@ $.#|6#")


def cost(found, optimize):
    names = [optimize] if isinstance(optimize, str) else optimize
    return [getattr(found, name) for name in names]


def blunder(level, seed, steps=40):
    """A solution that starts with a random walk, as far as that leaves the level solvable."""
    choose, moves = random.Random(seed).choice, ""
    for _ in range(steps):
        step = choose("lurd")
        try:
            after = level.play(moves + step)
        except ParseError:
            continue
        if sokoban.solve(after, threads=1).status is Status.SOLVED:
            moves += step
    return level.verify(moves + sokoban.solve(level.play(moves), threads=1).solution)


@pytest.fixture(scope="module")
def large():
    """Too large for a quick proof, with a solution that wanders."""
    level = sokoban.generate(width=20, height=16, boxes=16, min_pushes=110, seed=3)[0]
    return level, level.verify(level.solutions[0])


@settings(max_examples=60)
@given(testing.levels(solvable=True), st.sampled_from(OBJECTIVES), st.integers(0, 99))
def test_small_levels_come_out_optimal(level, optimize, seed):
    result = sokoban.improve(level, blunder(level, seed), optimize)
    moves, pushes = reference.best(str(level), "moves" if optimize[0][0] == "m" else "pushes")
    assert reference.solves(str(level), result.solution)
    assert cost(result, optimize) == cost(sokoban.Solution("", moves, pushes), optimize)
    assert (result.status, result.optimal) == (Status.SOLVED, True)
    assert result.lower_bound == cost(result, optimize)[0]


@pytest.mark.parametrize("optimize", OBJECTIVES)
def test_no_limit_makes_a_solution_worse_or_a_bound_wrong(optimize):
    for level in sokoban.generate(8, width=8, height=8, boxes=3, min_pushes=12, seed=1):
        start, best = blunder(level, 1), sokoban.solve(level, optimize, threads=1)
        limits = [Limit(nodes=nodes) for nodes in (0, 1, 7, 60, 500, 4000)]
        for limit in [*limits, Limit(seconds=0), Limit(memory=0), Limit(memory=20_000)]:
            result = sokoban.improve(level, start, optimize, limit=limit, threads=1)
            assert reference.solves(str(level), result.solution)
            assert cost(best, optimize) <= cost(result, optimize) <= cost(start, optimize)
            assert result.lower_bound <= best.lower_bound
            assert not result.optimal or cost(result, optimize) == cost(best, optimize)


@pytest.mark.parametrize("optimize", OBJECTIVES)
@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_level_gains_without_a_proof(large, optimize, threads):
    level, start = large
    result = sokoban.improve(level, start, optimize, limit=Limit(nodes=150_000), threads=threads)
    assert reference.solves(str(level), result.solution)
    assert cost(result, optimize) < cost(start, optimize)
    assert result.stats.generated < 200_000


def test_with_too_little_memory_the_nodes_still_run_out(large):
    for memory in range(20_000, 100_000, 20_000):
        result = sokoban.improve(*large, limit=Limit(nodes=5000, memory=memory), threads=1)
        assert result.moves <= large[1].moves


def test_one_thread_repeats_exactly(large):
    runs = [sokoban.improve(*large, limit=Limit(nodes=100_000), threads=1) for _ in range(2)]
    assert len({(run.solution, run.stats.generated) for run in runs}) == 1


def test_a_callback_sees_the_counts_and_can_stop_the_work(large):
    def stop(progress):
        if progress.task.startswith("improving: "):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sokoban.improve(*large, limit=Limit(seconds=60), progress=stop)


@pytest.mark.parametrize(
    ("level", "solution", "shortest"),
    [
        (CORRIDOR, "500(rl) r r ll", "rR"),
        (Level.parse("7#|#-@*--#|#5-#|7#"), "RdrruL", ""),
        (Level.parse("8#|#@$.---#|#6-#|8#"), "RRdrruL", "R"),
    ],
)
def test_needless_steps_go(level, solution, shortest):
    assert sokoban.improve(level, solution).solution == shortest


def test_stored_solutions_and_results_will_do():
    level = CORRIDOR.with_solution("rlrR")
    assert sokoban.improve(level).solution == "rR"
    assert sokoban.improve(CORRIDOR, sokoban.solve(CORRIDOR)).level is CORRIDOR
    with ThreadPoolExecutor(2) as executor:
        results = sokoban.improve_many([level, (CORRIDOR, "rRl")], executor=executor)
    assert [result.solution for result in pickle.loads(pickle.dumps(results))] == ["rR", "rR"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ([CORRIDOR, "rRR"], ParseError, r"step 3 \('R'\) pushes a box into a wall"),
        ([CORRIDOR, "rx"], ParseError, "step 2"),
        ([CORRIDOR, "r"], ParseError, r"after the last step \(1\), 1 box is not on a goal"),
        ([CORRIDOR], ValueError, "no stored solution"),
        ([Level(CORRIDOR._board, saved_games=(SavedGame("ru"),))], ParseError, "step 2"),
        ([CORRIDOR, sokoban.solve(Level.parse("5#|#@.$#|5#"))], ValueError, "no solution"),
        ([CORRIDOR, b"rR"], TypeError, "not a bytes"),
        (["6#|#@ $.#|6#", "rR"], TypeError, "expected a Level"),
        ([CORRIDOR, "rR", None], ValueError, "optimize"),
        ([CORRIDOR, "rR", "steps"], ValueError, "optimize"),
    ],
)
def test_bad_input_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        sokoban.improve(*arguments)
