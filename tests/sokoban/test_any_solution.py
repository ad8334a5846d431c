import numpy as np
import pytest

from mossa import Limit, Status, sokoban
from mossa.sokoban import Level, Techniques
from reference import sokoban as reference

ENOUGH = Limit(nodes=20_000_000)


def turns(level):
    """The level in each of its eight rotations and mirror images."""
    planes = level.to_array()
    for mirrored in (planes, planes[:, ::-1]):
        for quarter in range(4):
            yield Level.from_array(np.rot90(mirrored, quarter, axes=(1, 2)))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_hard_level_is_solved_whichever_way_it_is_turned(hard_level, threads):
    for level in turns(hard_level):
        result = sokoban.solve(level, limit=ENOUGH, threads=threads)
        assert result.status is Status.SOLVED
        assert reference.solves(str(level), result.solution)


def test_one_thread_repeats_exactly_and_keeps_a_node_limit(hard_level):
    first, second = (sokoban.solve(hard_level, threads=1) for _ in range(2))
    assert (first.solution, first.stats.generated) == (second.solution, second.stats.generated)
    cut = sokoban.solve(hard_level, limit=Limit(nodes=20_000), threads=1)
    assert (cut.status, cut.solution, cut.stats.generated) == (Status.LIMIT, None, 20_000)


def test_a_large_level_whose_goals_cannot_all_be_filled_is_unsolvable(hard_level):
    # Each of the two goals beside the way in can only be filled from the other.
    text = str(hard_level).replace("#. ...#", "#.....#").replace("#..... ", "#....  ")
    assert sokoban.solve(Level.parse(text), limit=ENOUGH).status is Status.UNSOLVABLE


@pytest.mark.parametrize("optimize", ["pushes", "moves"])
def test_an_optimal_search_at_its_limit_has_a_solution_and_a_bound(hard_level, optimize):
    weak = Techniques(pattern_search=False, pattern_database=False, goal_macros=False)
    options = {"techniques": weak, "limit": Limit(nodes=400_000), "threads": 1}
    result = sokoban.solve(hard_level, optimize, **options)
    assert (result.status, result.optimal) == (Status.LIMIT, False)
    assert reference.solves(str(hard_level), result.solution)
    assert result.lower_bound < getattr(result, optimize)


def test_little_memory_is_enough(hard_level):
    limit = Limit(nodes=ENOUGH.nodes, memory="3MB")
    assert sokoban.solve(hard_level, limit=limit, threads=1).status is Status.SOLVED


def test_xsokoban_levels_with_parking_or_several_entrances_are_solved(data):
    levels = sokoban.read(data / "sokoban" / "xsokoban-90.xsb")
    chosen = [levels[number - 1] for number in (14, 23, 31, 35, 39, 41, 42, 85)]
    results = sokoban.solve_many(chosen, limit=ENOUGH)
    assert [result.status for result in results] == [Status.SOLVED] * len(chosen)
