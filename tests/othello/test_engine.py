from functools import reduce

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mossa import Limit, Status, othello, testing
from mossa.othello import Board, Engine, Game, Weights

MIDGAME = Game.parse("f5d6c3d3c4f4f6f3e6e7d7c5b6d8c6c7d2b5a5a6").board


def negamax(board, depth):
    if board.over or depth == 0:
        return Weights.default(board.size)(board)
    return max(-negamax(board.play(move), depth - (move != "pass")) for move in board.legal_moves)


@settings(max_examples=40)
@given(st.sampled_from([6, 8]).flatmap(testing.positions), st.integers(1, 4))
def test_a_shallow_search_is_minimax_of_the_evaluation(board, depth):
    # Moves that are mirror images get one score, although their evaluations may differ a little.
    assume(len(set(board.symmetries())) == 8)
    result = othello.analyse(board, limit=Limit(depth=depth))
    if depth >= board.empties or board.over:
        assert (result.exact, result.score) == (True, othello.solve(board).score)
        return
    scores = {it: -negamax(board.play(it), depth - (it != "pass")) for it in board.legal_moves}
    assert result.score == scores[result.move] == max(scores.values())
    assert (result.status, result.exact, result.depth) == (Status.LIMIT, False, depth)
    assert result.confidence == 1
    every = othello.analyse(board, limit=Limit(depth=depth), all_moves=True)
    assert every.scores == scores
    assert list(every.scores.values()) == sorted(scores.values(), reverse=True)


@settings(max_examples=60)
@given(
    st.sampled_from([4, (4, 6), 6, 8, 10, 16]).flatmap(testing.positions),
    st.sampled_from([0, 30, 1000, 20_000]),
    st.booleans(),
)
def test_any_limit_gives_a_legal_line_and_a_score(board, nodes, all_moves):
    result = othello.analyse(board, limit=Limit(nodes=nodes), all_moves=all_moves)
    assert result.move in (board.legal_moves or [None])
    assert reduce(Board.play, result.line, board).over or not result.exact
    assert result.lower_bound <= result.score <= result.upper_bound
    assert isinstance(result.score, int) == result.exact
    assert set(result.scores) == set(board.legal_moves if all_moves else ())


@settings(max_examples=10)
@given(testing.games(), st.sampled_from([1, 2]))
def test_what_an_engine_remembers_changes_no_exact_score(game, threads):
    engine = Engine(memory="1MB")
    for board in [it for it in game.boards if 13 <= it.empties <= 18][::2]:
        truth = othello.solve(board).score
        guess = engine.analyse(board, limit=Limit(nodes=20_000), threads=threads)
        assert guess.lower_bound <= truth <= guess.upper_bound
        assert engine.analyse(board, limit=Limit(depth=60), threads=threads).score == truth


def test_a_selective_search_and_then_an_exact_one_of_ffo_43(data):
    board, engine = othello.read(data / "othello/ffo/fforum-40-59.obf")[3].board, Engine()
    guess = engine.analyse(board, limit=Limit(nodes=5_000_000), threads=2)
    assert (guess.exact, guess.depth) == (False, 23)
    assert engine.analyse(board, limit=Limit(depth=23), threads=2).score == -12


def test_one_engine_serves_boards_with_the_same_bits_and_another_size():
    rows = ["-O--", "XOO-", "-XO-", "----"]
    small = Board.parse("/".join(rows) + " X")
    tall = Board.parse("/".join([*rows, "----", "----"]) + " X")
    engine = Engine()
    for board in (small, tall, small):
        assert engine.analyse(board, limit=Limit(depth=60)).score == othello.solve(board).score


def test_searches_get_deeper_then_surer_then_exact():
    board, steps = MIDGAME, []
    while board.empties > 19:
        board = board.play(board.legal_moves[0])
    result = Engine().analyse(board, limit=Limit(depth=19), on_depth=steps.append)
    stages = [(it.depth, it.confidence) for it in [*steps, result]]
    assert stages == sorted(set(stages))
    assert (stages[0], stages[-2][0], stages[-1]) == ((1, 1), 19, (19, 1))
    assert [it.exact for it in [*steps, result]] == [False] * len(steps) + [True]


def test_selective_search_saves_work_and_keeps_the_score_close():
    full, selective = (
        othello.analyse(MIDGAME, limit=Limit(depth=depth), threads=1) for depth in (4, 6)
    )
    assert selective.confidence < 1 == full.confidence
    assert selective.stats.generated < 10 * full.stats.generated
    # The position is from a game of perfect play, which is a draw.
    assert abs(othello.analyse(MIDGAME, limit=Limit(depth=14), threads=2).score) < 4


def test_one_thread_repeats_itself():
    first, second = (
        othello.analyse(MIDGAME, limit=Limit(nodes=100_000), threads=1) for _ in range(2)
    )
    assert (first.score, first.line, first.depth) == (second.score, second.line, second.depth)
    assert 100_000 <= first.stats.generated == second.stats.generated < 100_200


def test_with_no_limit_it_still_ends():
    result = othello.analyse(Board())
    assert (result.status, result.exact) == (Status.LIMIT, False)
    assert result.move in Board().legal_moves


def test_a_callback_can_stop_the_search_but_not_start_another():
    engine = Engine()
    with pytest.raises(RuntimeError, match="already searching"):
        engine.analyse(MIDGAME, on_depth=lambda _: engine.analyse(MIDGAME))
    assert engine.analyse(Board(4)).score == -10
