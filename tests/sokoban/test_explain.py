import pickle

import pytest

from mossa import Limit, sokoban
from mossa.sokoban import Level


def test_a_level_is_taken_apart():
    level = Level.parse("11#|#4-3#--#|#-$-$3-..#|#@3-3#--#|11#")
    found = sokoban.explain(level)
    assert (found.solvable, found.blame, found.matching_bound) == (True, set(), 11)
    assert found.lower_bound == sokoban.solve(level, "pushes").pushes
    assert found.dead_squares == level.dead_squares
    assert [len(room) for room in found.rooms] == [12, 6]
    assert found.one_way_tunnels == found.tunnels == {(2, 4), (2, 5), (2, 6), (2, 7)}
    assert found.packing_order == ((2, 9), (2, 8))
    assert "packing order:\n###########\n#    ###  #\n# $ $   ba#" in str(found)
    assert {found, pickle.loads(pickle.dumps(found))} == {found}


def test_a_tunnel_with_a_way_round_is_two_way():
    found = sokoban.explain(Level.parse("9#|#7-#|#-5#-#|#@$4-.#|9#"))
    assert (3, 4) in found.two_way_tunnels
    assert not found.one_way_tunnels


@pytest.mark.parametrize(
    ("text", "blame"),
    [
        ("7#|#$3-.#|#@-$-.#|7#", {(1, 1)}),
        ("8#|#-$$--.#|#@--$..#|#6-#|8#", {(1, 2), (1, 3)}),
        ("8#|#.$-$--#|#@--$..#|#6-#|8#", {(1, 2), (1, 4)}),
        ("8#|#@$.#$.#|8#", {(1, 5)}),
    ],
)
def test_the_fewest_boxes_are_blamed(text, blame):
    found = sokoban.explain(Level.parse(text))
    assert (found.solvable, found.lower_bound) == (False, None)
    assert (found.blame, found.blame_is_smallest) == (blame, True)
    assert str(found).count("X") == len(blame) + 1


def test_a_limit_leaves_the_verdict_open(hard_level):
    found = sokoban.explain(hard_level, limit=Limit(nodes=10))
    assert found.solvable is None
    assert found.lower_bound >= found.matching_bound > 0
