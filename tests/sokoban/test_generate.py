import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, LimitError, sokoban
from reference import sokoban as reference


@settings(max_examples=40)
@given(st.integers(6, 8), st.integers(5, 7), st.integers(1, 2), st.integers(0, 2**64 - 1))
def test_small_levels_are_as_ordered(width, height, boxes, seed):
    least = 3 * boxes
    (level,) = sokoban.generate(
        width=width, height=height, boxes=boxes, min_pushes=least, seed=seed
    )
    assert (level.width, level.height, len(level.boxes)) == (width, height, boxes)
    assert reference.solves(str(level), level.solutions[0])
    assert reference.best(str(level), "pushes")[1] >= least


@pytest.mark.parametrize(("side", "boxes", "least"), [(10, 4, 16), (10, 4, 26), (12, 5, 25)])
def test_no_solution_is_shorter_than_ordered(side, boxes, least):
    levels = sokoban.generate(10, width=side, height=side, boxes=boxes, min_pushes=least, seed=1)
    assert len(set(levels)) == 10
    assert min(result.pushes for result in sokoban.solve_many(levels, "pushes")) >= least


@pytest.mark.parametrize(
    ("width", "height", "boxes"),
    [(5, 3, 1), (3, 5, 1), (5, 5, 2), (128, 4, 3), (40, 30, 40), (128, 128, 60)],
)
def test_the_default_pushes_suit_any_shape(width, height, boxes):
    (level,) = sokoban.generate(width=width, height=height, boxes=boxes, seed=1)
    assert (level.width, level.height, len(level.boxes)) == (width, height, boxes)
    assert reference.solves(str(level), level.solutions[0])
    assert not level.solved


def test_a_seed_is_one_series():
    few, more = sokoban.generate(3, seed=5, threads=1), sokoban.generate(9, seed=5, threads=3)
    assert [(level, level.solutions) for level in few] == [(m, m.solutions) for m in more[:3]]
    assert not set(more) & set(sokoban.generate(9, seed=6))
    assert len(sokoban.generate(0)) == 0


def test_a_drawn_seed_is_noted():
    levels = sokoban.generate(2)
    assert sokoban.generate(2, seed=int(levels.comment.split()[-1])) == levels


def test_what_cannot_be_met_ends_with_the_most_that_was():
    with pytest.raises(LimitError, match=r"level 1 \(5×3, 1 box.*came to 1 push"):
        sokoban.generate(1000, width=5, height=3, boxes=1, min_pushes=2, limit=Limit(nodes=9999))
    with pytest.raises(LimitError, match="was not found"):
        sokoban.generate(width=5, height=3, boxes=1, min_pushes=2)


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ({"width": 4, "height": 4, "boxes": 1}, "no room for a push"),
        ({"width": 1}, "no room for a push"),
        ({"boxes": 63}, "cannot move in the 64 squares"),
        ({"width": 129}, "limit of 128×128"),
        ({"width": 99, "height": 99, "boxes": 2001}, "limit of 2000"),
        ({"boxes": 0}, "boxes must be at least 1"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"count": 10**12}, "count must be at most"),
    ],
)
def test_impossible_orders_are_refused(order, message):
    with pytest.raises(ValueError, match=message):
        sokoban.generate(**order)
