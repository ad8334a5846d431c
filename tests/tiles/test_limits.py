"""Limits and Ctrl-C on the largest boards, and where set-up is most of the work.

The times tell a call that stops from one that does not. They measure no speed.
"""

import json
import math
import time

import pytest

from mossa import Limit, LimitError, Status, TooBigError, testing, tiles

SOON = 3
HUGE = [tiles.Puzzle(255, 255).random(seed=1), tiles.Puzzle(2, 32767).random(seed=1)]


@pytest.fixture(autouse=True)
def ends_soon():
    began = time.process_time()
    yield
    assert time.process_time() - began < SOON


@pytest.mark.parametrize("board", HUGE, ids=["square", "narrow"])
@pytest.mark.parametrize(
    "options",
    [
        {"limit": Limit(seconds=0.02)},
        {"limit": Limit(seconds=0.02), "optimal": False},
        {"limit": Limit(memory="20MB"), "optimal": False},
    ],
)
def test_a_huge_board_out_of_limit_has_a_bound_and_no_solution(board, options):
    result = tiles.solve(board, **options)
    assert (result.status, result.solution, result.optimal) == (Status.LIMIT, None, False)
    assert result.lower_bound >= tiles.Manhattan(board.puzzle)(board)


def test_no_solution_is_not_shown_as_unsolvable(cli):
    result = tiles.solve(HUGE[0], optimal=False, limit=Limit(seconds=0))
    assert f"At least {result.lower_bound:,} moves. Out of limit" in result.svg()
    arguments = "tiles solve --random 1 --seed 1 --size 255 --no-optimal --seconds 0.01"
    run = cli(*arguments.split())
    assert run.returncode == 1
    assert f"out of limit: no solution yet (at least {result.lower_bound})" in run.stdout


def test_a_huge_hopeless_board_is_refused_under_a_memory_limit():
    with pytest.raises(tiles.TooHardError, match="needs at least"):
        tiles.solve(HUGE[0], limit=Limit(memory="20MB"))


def test_a_quick_solution_past_the_depth_is_out_of_limit():
    board = tiles.Puzzle(5, 5).scramble(9, seed=1)
    results = [tiles.solve(board, optimal=False, limit=Limit(depth=n)) for n in (8, 9)]
    assert [result.status for result in results] == [Status.LIMIT, Status.SOLVED]


def test_distances_end_at_a_depth(fifteen):
    _, distances = tiles.distances(fifteen, limit=Limit(depth=3))
    assert distances.tolist() == [0] + [1] * 2 + [2] * 4 + [3] * 10
    with pytest.raises(TooBigError):
        tiles.distances(HUGE[0].puzzle, limit=Limit(depth=50, memory="20MB"))


def test_a_comparison_counts_its_tables_against_the_limit(empty_cache, fifteen, cli):
    boards, limit = [fifteen.scramble(5, seed=1)], Limit(seconds=0.1)
    plain, unbuilt = tiles.compare(boards, ["manhattan", "7-8"], limit=limit).values()
    assert (plain.solved, unbuilt.solved) == (1, 0)
    assert math.isnan(unbuilt.mean_estimate)
    assert math.isnan(unbuilt.node_ratio)
    run = cli("tiles", "compare", "--random=1", "--heuristic=7-8", "--seconds=0.02", "--json")
    assert (run.returncode, json.loads(run.stdout)["mean_estimate"]) == (1, None)


@pytest.mark.parametrize("check", [testing.check_admissible, testing.check_consistent])
@pytest.mark.parametrize("limit", [Limit(seconds=0.02), Limit(nodes=1000)])
def test_a_check_that_is_cut_short_does_not_pass(check, limit):
    slow = tiles.custom(tiles.Puzzle(5, 5), lambda board: time.sleep(0.001) or 0)
    with pytest.raises(LimitError):
        check(slow, limit=limit)


@pytest.mark.parametrize("size", [(255, 255), (1, 65535)])
def test_the_checks_fit_the_largest_boards(size):
    manhattan = tiles.Manhattan(tiles.Puzzle(*size))
    testing.check_consistent(manhattan)
    with pytest.raises(AssertionError, match=r"estimates 2 .* distance is 1:"):
        testing.check_admissible(
            tiles.custom(manhattan.puzzle, lambda rows: 2 * manhattan(rows), batch=True)
        )
