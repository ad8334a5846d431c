"""The results of all games are plain frozen dataclasses, although Rust makes them."""

import base64
import copy
import gc
import pickle
import sys
import weakref
import zlib
from dataclasses import FrozenInstanceError, fields, replace

import pytest

from mossa import othello, sokoban, tiles

LEVEL = sokoban.Level.parse("5#|#@$.#|5#")
INPUTS = {tiles: tiles.Board.parse("1 0 2 3"), sokoban: LEVEL, othello: othello.Board(4)}
each_game = pytest.mark.parametrize("game", INPUTS, ids=lambda game: game.__name__)

# What `results` gave in mossa 0.1.
PICKLED = (
    "eNp1U01v00AQjR2nfAZUGlRV4oBUkFwkLKXNmVRQEYmtpSo9I8vrbFkr2yx41zn0RCUoPcytC0LiR3DgjMSRCzd+"
    "Ab+gJ06gMLtuKNCwlsYzO2/eeN6unwev79Rrbj02ISzsSqXSSOeCqSgpmCqFNjDXr5yjM4in5d6eYAaauiiVZoOE"
    "yrQYIJAH0FQ8LXDrBHNkiE98uERFOhre3ckLpc0r0zch8UgNU3VtDjCEZtXgtPm2TnWpsB7mlBRjNjAvLc7bNMTj"
    "V6Fh8zZN6sTr3fv55eP740+5ZdYW1qrolBxKmo6ixFEY7uMsvAVeH0mId4hMi9bpdW8vvLn2YumDrYelf2o1y/go"
    "f1YyZSB4ULquK/sGhcMJZj6MnvkAwcZMGGhsuveUYKprksmCTcGIun+iJ8wv23Vxef1WhNYulGHfQM3wNm+vEI9R"
    "N+/1ikdqzoSQv2V0A8N5WuZC5yP8/nNPGOqmC8vd/Kvmz65Xdgq5m9Bcu3NV7oTCeN2PbwbQwJPMhoYEJDhwWvPW"
    "o++TyeTQWWcgEMhswKdtlHsD/LSNQbqKJrPeoGPDNevZkLrQmqyDjCHvwIVYjtm2FcXePr5xyu2Ma7sV8vg/+w9n"
    "72O/NTMjhTotxp898qPXfbv19Vv87oa9B+Ryr3tc/SMWxKJfW01TnQ=="
)


def results():
    options = {othello: {"all_moves": True}}
    return [game.solve(start, **options.get(game, {})) for game, start in INPUTS.items()]


def test_results_are_frozen_values_that_pickle():
    found = results()
    for value in (*found, found[0].stats, found[1].cuts, found[2].moves[0]):
        assert value == replace(value) == copy.deepcopy(value) == pickle.loads(pickle.dumps(value))
        assert hash(value) == hash(replace(value))
        with pytest.raises(FrozenInstanceError):
            setattr(value, fields(value)[0].name, None)


def test_old_pickles_open():
    for old, new in zip(
        pickle.loads(zlib.decompress(base64.b64decode(PICKLED))), results(), strict=True
    ):
        assert old.stats.seconds > 0
        assert replace(old, stats=new.stats) == new


@each_game
def test_a_batch_gives_what_single_calls_do(game):
    single = game.solve(INPUTS[game], threads=1)
    for result in game.solve_many([INPUTS[game]] * 50, threads=2):
        assert replace(result, stats=single.stats) == single


@each_game
def test_results_cost_the_collector_nothing_and_are_freed(game):
    start = INPUTS[game]
    before = sys.getrefcount(start)
    found = game.solve_many([start] * 50)
    assert not any(gc.is_tracked(it) or gc.is_tracked(it.stats) for it in found)
    del found
    assert sys.getrefcount(start) == before


def test_the_collector_is_spared_a_levels_saved_games_too():
    level = pickle.loads(pickle.dumps(LEVEL.with_solution("R")))
    assert not any(map(gc.is_tracked, (level, level.saved_games, *level.saved_games)))


def test_a_result_in_a_cycle_is_still_collected():
    class Remembering(sokoban.Level):
        pass

    level = Remembering(*(getattr(LEVEL, field.name) for field in fields(LEVEL)))
    vars(level)["result"] = sokoban.solve(level)
    alive = weakref.ref(level)
    del level
    gc.collect()
    assert alive() is None


def test_a_batch_of_mixed_othello_boards_gets_the_weights_that_each_needs():
    boards = []
    for size, empties in [(8, 2), (6, 14), (8, 14), (6, 2), (8, 4)]:
        board = othello.Board(size)
        while board.empties > empties and not board.over:
            board = board.play(board.legal_moves[len(board.legal_moves) // 2])
        boards.append(board)
    assert max(board.empties for board in boards) == 14
    nodes = [othello.solve(board, threads=1).stats.generated for board in boards]
    assert [it.stats.generated for it in othello.solve_many(boards, threads=1)] == nodes
