import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, ParseError, testing, tiles
from mossa.tiles import Manhattan, NotAdditiveError, PatternDB, maximum
from reference import tiles as naive
from reference.tiles_strategies import patterns, puzzles

NAMES = [
    "misplaced",
    "manhattan",
    "linear-conflict",
    "walking-distance",
    "fringe",
    "corner",
    "auto",
]


@given(puzzles([(3, 3), (4, 2), (2, 4), (4, 3), (6, 2)]), st.data())
def test_simple_heuristics_match_their_definitions(puzzle, data):
    board, pattern = data.draw(testing.boards(puzzle)), data.draw(patterns(puzzle))
    state = (board.tiles, puzzle.goal, puzzle.width)
    assert tiles.Misplaced(puzzle)(board) == naive.misplaced(*state[:2])
    assert Manhattan(puzzle)(board) == naive.manhattan(*state)
    assert Manhattan(puzzle, pattern)(board) == naive.manhattan(*state, pattern)
    assert tiles.LinearConflict(puzzle)(board) == naive.linear_conflict(*state)
    if puzzle.width < 5:
        assert tiles.WalkingDistance(puzzle)(board) == naive.walking_distance(*state)


@st.composite
def compositions(draw, puzzle, allowed, depth=2):
    """A heuristic that counts only the moves of the allowed tiles."""
    everything = len(allowed) == puzzle.cells - 1
    shape = draw(st.sampled_from(["leaf", "sum", "maximum"] if depth and allowed[1:] else ["leaf"]))
    if shape == "sum":
        order, cut = draw(st.permutations(allowed)), draw(st.integers(1, len(allowed) - 1))
        made = sum(
            draw(compositions(puzzle, part, depth - 1)) for part in (order[:cut], order[cut:])
        )
    elif shape == "maximum":
        made = maximum(draw(compositions(puzzle, allowed, depth - 1)) for _ in range(2))
    elif everything and draw(st.booleans()):
        made = tiles.heuristic(puzzle, draw(st.sampled_from(NAMES)))
    elif draw(st.integers(0, 3)) == 0:
        made = draw(st.sampled_from([Manhattan, tiles.Misplaced]))(puzzle, allowed)
    else:
        made = PatternDB.build(puzzle, allowed[:6], zero_aware=draw(st.booleans()), cache=False)
    has_mirror = puzzle.width == puzzle.height
    return made.reflected() if everything and has_mirror and draw(st.booleans()) else made


@settings(max_examples=60)
@given(puzzles([(3, 3), (4, 2), (2, 4)]), st.data())
def test_every_accepted_composition_is_sound_and_searches_exactly(puzzle, data):
    h = data.draw(compositions(puzzle, list(range(1, puzzle.cells))))
    states, distances = tiles.distances(puzzle)
    picks = data.draw(st.lists(st.integers(0, len(states) // 4), min_size=1, max_size=3))
    assert h.admissible
    testing.check_admissible(h)
    if h.consistent and puzzle.cells < 9:
        testing.check_consistent(h)
    results = tiles.solve_many(states[picks], h, textbook=data.draw(st.booleans()))
    assert [(r.moves, r.optimal) for r in results] == [(distances[at], True) for at in picks]


GOALS = ["blank-last", [1, 2, 3, 8, 0, 4, 7, 6, 5], [4, 0, 2, 7, 1, 8, 3, 6, 5]]


@pytest.mark.parametrize("name", [*NAMES, "4-4"])
@pytest.mark.parametrize("goal", GOALS, ids=str)
def test_named_heuristics_are_admissible_on_every_3x3_board(goal, name):
    h = tiles.heuristic(tiles.Puzzle(3, 3, goal), name)
    # One that is consistent is admissible too.
    (testing.check_consistent if h.consistent else testing.check_admissible)(h)


def test_a_walking_distance_too_large_for_a_table_of_transitions():
    puzzle = tiles.Puzzle(4, 5)
    h, boards = tiles.WalkingDistance(puzzle), tiles.scrambles(puzzle, 20, 40, seed=1)
    testing.check_consistent(h, samples=10)
    assert (h(boards) >= Manhattan(puzzle)(boards)).all()
    incremental = tiles.solve_many(boards[:3], h, threads=1)
    from_scratch = tiles.solve_many(boards[:3], tiles.custom(puzzle, h, admissible=True))
    assert [r.stats.generated for r in incremental] == [r.stats.generated for r in from_scratch]


def test_linear_conflict_does_not_count_pairs():
    board = tiles.Board.parse("5 6 2 4 0 1 3 8 7", goal="blank-last")
    assert tiles.solve(board, tiles.LinearConflict(board.puzzle)).moves == 24


@given(testing.boards(tiles.Puzzle(4, 4, "blank-last")))
def test_a_reflection_is_the_value_of_the_transposed_board(board):
    puzzle = board.puzzle
    image = dict(zip(puzzle.goal, np.reshape(puzzle.goal, (4, 4)).T.ravel(), strict=True))
    mirrored = puzzle.board([image[tile] for tile in np.reshape(board.tiles, (4, 4)).T.ravel()])
    for h in (
        PatternDB.build(puzzle, [1, 2, 7]) + Manhattan(puzzle, [3, 4]),
        tiles.detour(puzzle, "LLU", [1, 2, 15]),
        tiles.custom(puzzle, lambda b: b.tiles.index(2) + b.tiles[1]),
        tiles.custom(puzzle, lambda rows: rows[:, 1] + (rows == 2).argmax(1), batch=True),
    ):
        assert h.reflected()(board) == h(mirrored)
        assert h.reflected().reflected() == h


@settings(max_examples=25)
@given(puzzles([(3, 3), (4, 2)]), st.data())
def test_a_detour_is_the_other_goals_table_less_the_moves(puzzle, data):
    other = data.draw(testing.boards(puzzle, max_moves=5))
    moves, pattern = tiles.solve(other).solution[::-1], data.draw(patterns(puzzle, 3))
    h = tiles.detour(puzzle, moves.translate(str.maketrans("ULRD", "DRLU")), pattern)
    value = naive.pattern_value(other.tiles, puzzle.width, pattern, "all-moves")
    board = data.draw(testing.boards(puzzle))
    assert h(board) == max(0, value(board.tiles) - len(moves))
    assert eval(repr(h), vars(tiles)) == h
    result = tiles.solve(board, maximum(h, Manhattan(puzzle)))
    assert result.moves == naive.distances(puzzle.goal, puzzle.width)[board.tiles]


def test_sums_that_could_overestimate_are_refused(fifteen):
    a, b = PatternDB.build(fifteen, [1, 2, 3]), PatternDB.build(fifteen, [3, 4])
    with pytest.raises(NotAdditiveError, match="tile 3 are counted twice"):
        a + b
    with pytest.raises(NotAdditiveError, match="tile 4 are counted twice"):
        a.reflected() + b
    with pytest.raises(NotAdditiveError, match=r"tiles 5, 6 .* counts the moves of every tile"):
        PatternDB.build(fifteen, [1, 2], additive=False) + Manhattan(fifteen, [5, 6])
    with pytest.raises(NotAdditiveError, match="tile 4"):
        maximum(a, b) + Manhattan(fifteen, [4])
    with pytest.raises(NotAdditiveError, match="not known to be admissible"):
        a + tiles.custom(fifteen, len, tiles=[9])


def test_heuristics_print_and_pickle_as_their_recipes(fifteen):
    a, b = PatternDB.build(fifteen, [1, 2, 3, 4, 5]), Manhattan(fifteen, [9, 6])
    h = maximum((a + b).reflected(), tiles.LinearConflict(fifteen))
    assert repr(h) == (
        "maximum((PatternDB.build(Puzzle(4, 4), [1, 2, 3, 4, 5]) + Manhattan(Puzzle(4, 4), "
        "tiles=[6, 9])).reflected(), LinearConflict(Puzzle(4, 4)))"
    )
    board = fifteen.random(seed=1)
    expected, saved = h(board), pickle.dumps(h)
    assert len(saved) < 1000
    for copy in (pickle.loads(saved), eval(repr(h), vars(tiles))):
        assert (copy, hash(copy), copy(board)) == (h, hash(h), expected)
    assert (h.admissible, h.consistent, b.consistent) == (True, False, True)


@pytest.mark.parametrize("size", [(3, 3), (4, 4), (5, 3), (7, 7), (20, 20)])
@pytest.mark.parametrize("kind", [Manhattan, tiles.Misplaced, tiles.LinearConflict])
def test_arrays_of_any_layout(size, kind):
    puzzle = tiles.Puzzle(*size, "blank-last")
    h, rows = kind(puzzle), tiles.random_boards(puzzle, 60, seed=1)
    expected = [h(puzzle.board(row)) for row in rows]
    frozen = rows.copy()
    frozen.flags.writeable = False
    for array in (
        frozen,
        np.asfortranarray(rows, np.int16),
        rows.astype(">i8"),
        rows.astype(float),
        np.repeat(rows, 2, axis=0)[::2],
        rows.reshape(-1, size[1], size[0]),
        rows.tolist(),
        [puzzle.board(row) for row in rows],
    ):
        assert h(array).tolist() == expected
    assert h(rows[:0]).shape == h([]).shape == (0,)


@pytest.mark.parametrize("wrong", [0, 16, 256 + 15, -1, 2**40 + 15])
@pytest.mark.parametrize("kind", [Manhattan, tiles.LinearConflict])
def test_a_row_that_is_no_board_is_named(fifteen, kind, wrong):
    rows = np.tile(np.arange(16), (70_000, 1))
    rows[[40_000, 69_000], 15] = wrong
    with pytest.raises(ParseError, match=r"row 40000: .*tile 15 is missing"):
        kind(fifteen)(rows)


def test_bad_requests(fifteen):
    other = tiles.Puzzle(4, 4, "blank-last")
    for request, message in [
        (lambda: Manhattan(fifteen, [1, 1]), "tile 1 is repeated"),
        (lambda: PatternDB.build(fifteen, [16]), "tile 16 is not in this puzzle"),
        (lambda: PatternDB.build(fifteen, [0, 1]), "cannot hold the blank"),
        (lambda: PatternDB.build(fifteen, []), "at least one tile"),
        (lambda: Manhattan(fifteen, [1]) + Manhattan(other, [2]), "another puzzle or goal"),
        (lambda: maximum(Manhattan(fifteen), Manhattan(other)), "another puzzle or goal"),
        (lambda: Manhattan(fifteen)(other.random()), "another puzzle or goal"),
        (lambda: tiles.solve(other.random(), Manhattan(fifteen)), "another puzzle or goal"),
        (lambda: Manhattan(fifteen)(np.zeros((3, 15), int)), re.escape("found (3, 15)")),
        (lambda: Manhattan(fifteen)(np.full((3, 16), 0.5)), "whole numbers"),
        (lambda: tiles.heuristic(fifteen, "manhatten"), "did you mean 'manhattan'"),
        (lambda: tiles.heuristic(fifteen, "6-6-6-6"), "partition of 24 tiles"),
        (lambda: Manhattan(tiles.Puzzle(4, 2)).reflected(), "no mirror keeps"),
    ]:
        with pytest.raises(ValueError, match=message):
            request()


@pytest.mark.parametrize("size", [(4, 4), (5, 5), (3, 6), (7, 3), (6, 6)])
def test_the_automatic_partition_fits_its_memory_and_beats_manhattan(size):
    puzzle = tiles.Puzzle(*size, "blank-last")
    h, rows = (
        tiles.heuristic(puzzle, limit=Limit(memory="12MB")),
        tiles.random_boards(puzzle, 99, 1),
    )
    gain = h(rows) - Manhattan(puzzle)(rows)
    assert gain.min() >= 0
    assert gain.mean() > 1


def test_custom_functions_search_like_the_built_in_one(fifteen):
    board, manhattan = fifteen.scramble(30, seed=4), Manhattan(fifteen)
    expected = tiles.solve(board, manhattan, threads=1)
    single = tiles.solve(board, tiles.custom(fifteen, manhattan, admissible=True))
    assert (single.solution, single.optimal) == (expected.solution, True)
    assert single.stats.generated == expected.stats.generated
    sizes = []
    batched = tiles.custom(
        fifteen, lambda rows: sizes.append(len(rows)) or manhattan(rows), True, batch=True
    )
    assert tiles.solve(board, batched).moves == expected.moves
    assert max(sizes) > 20
    part = tiles.custom(fifteen, Manhattan(fifteen, [1, 2]), True, tiles=[1, 2])
    assert (part + Manhattan(fifteen, range(3, 16)))(board) == manhattan(board)


def test_an_unproved_heuristic_proves_nothing(fifteen):
    board, manhattan = fifteen.scramble(40, seed=1), Manhattan(fifteen)
    result = tiles.solve(
        board, tiles.custom(fifteen, lambda rows: 1.8 * manhattan(rows), batch=True)
    )
    assert board.play(result.solution).solved
    assert (result.optimal, result.lower_bound) == (False, manhattan(board))


@pytest.mark.parametrize("count", [1, 3])
def test_a_functions_exception_comes_through(fifteen, count):
    failure = KeyError("mine")

    def fail_far_away(board):
        if board.tiles[0] == 0 and not board.solved:
            raise failure
        return 0

    with pytest.raises(KeyError) as caught:
        tiles.solve_many([fifteen.random(seed=1)] * count, tiles.custom(fifteen, fail_far_away))
    assert caught.value is failure


@pytest.mark.parametrize(
    ("function", "batch", "error"),
    [
        (str, False, TypeError),
        (lambda _: float("nan"), False, ValueError),
        (lambda rows: rows, True, ValueError),
    ],
)
def test_a_function_must_return_numbers(fifteen, function, batch, error):
    with pytest.raises(error, match="the heuristic returned"):
        tiles.solve(fifteen.random(seed=1), tiles.custom(fifteen, function, batch=batch))


def test_the_checks_catch_planted_faults(fifteen):
    eight = tiles.Puzzle(3, 3)
    states, distances = tiles.distances(eight)
    rare = tiles.custom(eight, lambda rows: 40 * (rows == states[123_456]).all(1), batch=True)
    with pytest.raises(
        AssertionError, match=f"estimates 40 .* true distance is {distances[123_456]}:"
    ):
        testing.check_admissible(rare)
    with pytest.raises(AssertionError, match="not consistent"):
        testing.check_consistent(rare)

    manhattan = Manhattan(fifteen)
    counts_blank = tiles.custom(
        fifteen, lambda rows: manhattan(rows) + (rows[:, 0] != 0), batch=True
    )
    with pytest.raises(AssertionError, match=r"estimates 2 .* true distance is 1:"):
        testing.check_admissible(counts_blank)
    only_far = tiles.custom(
        fifteen, lambda rows: np.where((m := manhattan(rows)) > 30, 1.5 * m, m), batch=True
    )
    with pytest.raises(AssertionError, match="not admissible"):
        testing.check_admissible(only_far, samples=30)
    testing.check_admissible(tiles.heuristic(fifteen, "5-5-5"), samples=30)
    with pytest.raises(AssertionError, match="not consistent"):
        testing.check_consistent(tiles.heuristic(fifteen, "5-5-5"), samples=30)


def test_compare():
    puzzle = tiles.Puzzle(3, 3)
    boards = [puzzle.random(seed) for seed in range(5)]
    table = tiles.compare(boards, {"weak\x1b": "misplaced", "strong": Manhattan(puzzle)})
    weak, strong = table.values()
    assert strong.mean_estimate == np.mean(
        [naive.manhattan(b.tiles, puzzle.goal, 3) for b in boards]
    )
    assert strong.generated == sum(naive.ida_star_count(b.tiles, puzzle.goal, 3)[1] for b in boards)
    assert (weak.moves, weak.solved) == (strong.moves, 5)
    assert strong.node_ratio == weak.generated / strong.generated
    assert f"{strong.generated:,}" in str(table)
    assert "\x1b" not in str(table)
