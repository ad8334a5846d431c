"""A Hypothesis strategy for Sokoban levels."""

from hypothesis import strategies as st

from mossa.sokoban import Level
from mossa.sokoban._level import Square

_STEPS = ((0, -1), (-1, 0), (0, 1), (1, 0))


def levels(
    *, max_width: int = 6, max_height: int = 6, max_boxes: int = 3, solvable: bool = False
) -> st.SearchStrategy[Level]:
    """Small valid levels. The sizes are those of the floor, inside the wall.

    About half are scattered at random, and mostly have no solution. The others, or all if
    `solvable` is true, are made by pulling the boxes away from their goals.
    """
    if min(max_width, max_height, max_boxes) < 1 or max_width * max_height < 2:
        raise ValueError("a level needs at least one box, and two squares of floor")
    return _levels(max_width, max_height, max_boxes, solvable)


@st.composite
def _levels(draw: st.DrawFn, max_width: int, max_height: int, most: int, solvable: bool) -> Level:
    width = draw(st.integers(min(3, max_width), max_width))
    height = draw(st.integers(min(3, max_height), max_height))
    random = draw(st.randoms(use_true_random=True))
    squares = [(row, column) for row in range(height) for column in range(width)]
    count = draw(st.integers(1, min(most, len(squares) - 1)))
    walls = draw(st.integers(0, min(len(squares) // 4, len(squares) - count - 1)))
    floor = random.sample(squares, len(squares) - walls)
    player, goals = floor[0], set(floor[1 : count + 1])
    boxes = set(goals)
    if solvable or draw(st.booleans()):
        for _ in range(draw(st.integers(0, 20)) * 10 + 20):
            rows, columns = random.choice(_STEPS)
            ahead = (player[0] + rows, player[1] + columns)
            behind = (player[0] - rows, player[1] - columns)
            if ahead in floor and ahead not in boxes:
                if behind in boxes and random.random() < 0.8:
                    boxes ^= {behind, player}
                player = ahead
    else:
        boxes = set(random.sample(floor[1:], count))

    def symbol(square: Square) -> str:
        piece = 1 if square in boxes else 2 if square == player else 0
        return (".*+" if square in goals else " $@")[piece] if square in floor else "#"

    grid = [[(row, column) for column in range(-1, width + 1)] for row in range(-1, height + 1)]
    return Level.parse("\n".join("".join(map(symbol, row)) for row in grid))
