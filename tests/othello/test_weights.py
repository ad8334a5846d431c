import pickle
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, Status, TableError, othello, testing, tiles
from mossa.othello import Board, Weights, batch
from reference.othello import Grid
from reference.othello_weights import Network

SHIPPED = Path(othello.__file__).parent / "weights"


@cache
def reference(side):
    return Network(SHIPPED / f"{side}x{side}.weights", side)


def random_boards(count, size, empties):
    start = batch.start(count, size=size)
    plies = size * size - 4 - empties
    return batch.unpack(batch.play_out(start, seed=1, plies=plies, size=size)[0], size=size)


def mean_error(weights, boards):
    return sum(abs(weights(it.board) - it.score) for it in othello.solve_many(boards)) / len(boards)


@settings(max_examples=60)
@given(st.sampled_from([6, 8]), st.booleans(), st.data())
def test_the_evaluation_is_the_one_that_the_file_describes(side, reachable, data):
    board = data.draw(testing.positions(side, reachable=reachable))
    assert Weights.default(side)(board) == reference(side)(Grid.of(board))


@pytest.mark.parametrize("size", [6, 8])
def test_the_shipped_weights_know_the_game(size):
    boards = random_boards(300, size, 12)
    assert mean_error(Weights.default(size), boards) < 0.4 * mean_error(lambda _: 0, boards)


def test_weights_survive_a_file_and_a_pickle(tmp_path):
    weights, board = Weights.default(6), Board(6).play("c2")
    weights.save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == (SHIPPED / "6x6.weights").read_bytes()
    for copy in (Weights.load(tmp_path / "copy"), pickle.loads(pickle.dumps(weights))):
        assert (copy.size, copy.games, copy(board)) == ((6, 6), weights.games, weights(board))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[:9000] + bytes([data[9000] ^ 4]) + data[9001:], "checksum"),
        (lambda data: data[:8] + b"\2" + data[9:], "version 2"),
        (lambda data: b"", "not a mossa table"),
    ],
)
def test_damaged_weights_are_refused(tmp_path, damage, cause):
    (tmp_path / "bad").write_bytes(damage((SHIPPED / "6x6.weights").read_bytes()))
    with pytest.raises(TableError, match=cause):
        othello.analyse(Board(6), weights=tmp_path / "bad")


def test_weights_for_something_else_are_refused(tmp_path):
    tiles.PatternDB.build(tiles.Puzzle(3, 3), [1, 2], cache=False).save(tmp_path / "tiles")
    with pytest.raises(TableError, match="does not hold Othello weights"):
        Weights.load(tmp_path / "tiles")
    with pytest.raises(ValueError, match="weights are for 6×6, and the board is 8×8"):
        othello.analyse(Board(), weights=Weights.default(6))
    with pytest.raises(ValueError, match="not 10×10"):
        Weights.default(10)
    with pytest.raises(TypeError, match="expected a Board"):
        Weights.default()("f5")


def test_training_learns_and_its_weights_are_used(tmp_path):
    training = othello.train(tmp_path / "own", size=6, games=3000, seed=5)
    weights, boards = training.weights, random_boards(200, 6, 8)
    assert (training.status, weights.size, weights.seed, weights.games) == (
        Status.SOLVED,
        (6, 6),
        5,
        3000,
    )
    assert mean_error(weights, boards) < 0.7 * mean_error(lambda _: 0, boards)
    assert [it.empties for it in training.errors] == [12, 16]
    assert all(0 < it.depth_4 < 36 and 0 < it.evaluation < 36 for it in training.errors)
    assert "held-out" in str(training)
    result = othello.analyse(Board(6), weights=training.path, limit=Limit(depth=1))
    assert result.score == -weights(Board(6).play(result.move))
    board = random_boards(1, 6, 18)[0]
    assert othello.analyse(board, weights=weights).score == othello.solve(board).score


def test_threads_and_interruptions_change_no_weight(tmp_path):
    def trained(name, **options):
        return othello.train(tmp_path / name, size=6, games=2500, **options)

    def interrupt(report):
        if report.done:
            raise KeyboardInterrupt

    trained("straight", threads=1)
    stopped = trained("resumed", limit=Limit(seconds=0))
    assert (stopped.status, stopped.games, stopped.errors) == (Status.LIMIT, 0, ())
    with pytest.raises(KeyboardInterrupt):
        trained("resumed", progress=interrupt)
    assert Weights.load(tmp_path / "resumed").games < 2500
    assert trained("resumed", threads=3).games == 2500
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "straight").read_bytes()
    trained("other", seed=1)
    assert Weights.load(tmp_path / "other")(Board(6)) != stopped.weights(Board(6))


def test_training_overwrites_nothing_else(tmp_path):
    path = tmp_path / "own"
    path.write_text("precious")
    with pytest.raises(ValueError, match="no checkpoint"):
        othello.train(path, games=1)
    assert path.read_text() == "precious"
    path.unlink()
    othello.train(path, size=6, games=1)
    for other in ({"size": 8}, {"size": 6, "seed": 1}):
        with pytest.raises(ValueError, match="is for 6×6 with seed 0"):
            othello.train(path, games=1, **other)
    (tmp_path / "own.checkpoint").write_bytes(path.read_bytes())
    with pytest.raises(TableError, match="not a checkpoint"):
        othello.train(path, size=6)


@pytest.mark.parametrize(
    "options", [{"size": 10}, {"games": 0}, {"seed": 2**64}, {"limit": Limit(nodes=5)}]
)
def test_training_refuses_what_it_cannot_do(tmp_path, options):
    with pytest.raises(ValueError, match=r"8×8 or 6×6|at least 1|below 2|seconds"):
        othello.train(tmp_path / "own", **options)
    assert not list(tmp_path.iterdir())
