"""Small puzzles with any goal, for the sliding-tile properties."""

from hypothesis import strategies as st

from mossa import tiles

SMALL = [(2, 2), (3, 2), (2, 3), (4, 2), (2, 4), (1, 5), (4, 1)]


def puzzles(sizes=SMALL):
    def with_any_goal(size):
        goals = st.permutations(range(size[0] * size[1]))
        return goals.map(lambda goal: tiles.Puzzle(*size, goal))

    return st.sampled_from(sizes).flatmap(with_any_goal)


def patterns(puzzle, most=5):
    return st.sets(st.integers(1, puzzle.cells - 1), min_size=1, max_size=most).map(sorted)
