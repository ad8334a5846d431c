import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mossa import ParseError, testing
from mossa.sokoban import Level, Solution
from reference import sokoban as reference

ROOM = "######\n#   .#\n#@$  #\n#    #\n######"


def test_a_level_tells_where_things_are():
    level = Level.parse(ROOM)
    assert (level.width, level.height, level.player) == (6, 5, (2, 1))
    assert (level.boxes, level.goals) == ({(2, 2)}, {(1, 4)})
    assert (len(level.walls), len(level.floor), level.solved) == (18, 12, False)
    assert str(level) == ROOM


def test_a_level_is_a_frozen_value():
    level = Level.parse(f"Room\n{ROOM}\nAuthor: Us")
    copy = pickle.loads(pickle.dumps(level))
    assert (copy.title, copy.author) == ("Room", "Us")
    assert {level, copy, Level.parse(ROOM), eval(repr(level))} == {level}
    assert level != level.play("u")
    with pytest.raises(dataclasses.FrozenInstanceError):
        level.title = "other"
    with pytest.raises(TypeError, match=r"Level\.parse"):
        Level(ROOM)


@given(testing.levels(), st.text("lurd", max_size=40))
def test_play_follows_the_plain_rules(level, letters):
    walls, state, legal = level.walls, reference.start(str(level)), ""
    for letter in letters:
        if after := reference.step(walls, state, letter):
            state, legal = after, legal + letter
        else:
            with pytest.raises(ParseError, match=f"step {len(legal) + 1} "):
                level.play(legal + letter)
    end = level.play(legal)
    assert (end.player, end.boxes) == state
    assert end.solved == (end.boxes == level.goals)
    assert end == Level.parse(str(end))


@pytest.mark.parametrize("moves", ["RRdrU", "rrdru", "RRDRU", "2R dr\nU", "2(R)drU"])
def test_a_solution_is_counted_by_what_it_does(moves):
    assert Level.parse(ROOM).verify(moves) == Solution("RRdrU", moves=5, pushes=3)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("Rl l", r"step 3 \('l'\) walks into a wall"),
        ("3R", r"step 3 \('R'\) pushes a box into a wall"),
        ("Rx", r"step 2 \('x'\) is not a move"),
        ("RR", r"after the last step \(2\), 1 box is not on a goal"),
        ("R2", "a count has nothing after it"),
        ("0R", "a count is zero"),
        ("2(R", "brackets"),
        ("9" * 40 + "r", "more than 10000000"),
        ("999(999(999(lr)))", "more than 10000000"),
    ],
)
def test_a_bad_solution_names_its_fault(moves, message):
    with pytest.raises(ParseError, match=message):
        Level.parse(ROOM).verify(moves)


def test_one_box_does_not_push_another():
    with pytest.raises(ParseError, match="into another box"):
        Level.parse("7#|#@$$..#|7#").play("R")


@given(testing.levels(max_width=5, max_height=5))
def test_dead_squares_are_those_where_a_lone_box_is_lost(level):
    frozen = level.boxes - level.floor
    rows = [list(row) for row in str(level).split("\n")]
    for row, column in frozen:
        rows[row][column] = "#"
    text = "\n".join(map("".join, rows))

    def is_dead(box):
        stands = level.floor & {(box[0] + r, box[1] + c) for r, c in reference.STEPS.values()}
        ends = (reference.best(text, "moves", (at, frozenset([box]))) for at in stands)
        return box not in level.goals and not any(ends)

    assert level.dead_squares == set(filter(is_dead, level.floor))


@given(testing.levels())
def test_arrays_of_every_kind_give_the_same_level(level):
    planes = level.to_array()
    symbols = np.array([list(row) for row in str(level).split("\n")])
    numbers = np.vectorize("# .*$@+".index)(symbols)
    assert planes.shape == (4, level.height, level.width)
    assert Level.from_array(np.asfortranarray(planes.astype(np.int8))) == level
    assert Level.from_array(symbols) == Level.from_array(symbols.astype("S1")) == level
    assert Level.from_array(numbers.astype(np.uint64), legend="# .*$@+") == level


@pytest.mark.parametrize(
    ("array", "legend", "message"),
    [
        (np.zeros((3, 3), int), None, "legend"),
        (np.full((3, 3), -1), "# ", r"\(0, 0\) holds a number that the legend lacks"),
        (np.ones((4, 3, 3)), None, "cannot share"),
        (np.full((4, 3, 3), 2), None, "only 0 and 1"),
        (np.zeros((3, 3, 3)), None, r"\(4, height, width\)"),
        (np.zeros((0, 3)), None, "from 1 to"),
    ],
)
def test_a_bad_array_names_its_fault(array, legend, message):
    with pytest.raises(ParseError, match=message):
        Level.from_array(array, legend)


def test_solving_does_not_import_numpy():
    code = (
        "import sys; from mossa import sokoban as s; s.solve(s.Level.parse('5#|#@$.#|5#'));"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_mark_of_a_saved_game_is_passed_over_and_reverse_mode_is_named():
    level = Level.parse("6#|#@ $.#|6#")
    assert level.verify("r*R").solution == "rR"
    with pytest.raises(ParseError, match="games in reverse mode cannot be played"):
        level.play("[]L")
