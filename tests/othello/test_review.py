import json
import pickle

import pytest
from hypothesis import given, settings

from mossa import Limit, othello, testing
from mossa.othello import Board, Game

# Takizawa's optimal game, from "Othello is Solved" (CC BY 4.0).
PERFECT = Game.parse(
    "f5d6c3d3c4f4f6f3e6e7d7c5b6d8c6c7d2b5a5a6a7g5e3b4c8g6g4c2e8d1"
    "f7e2g3h4f1e1f2g1b1f8g8b3h3b2h5b7a3a4a1a2c1h2h1g2b8a8g7h8h7h6"
)


def ending(game, empties):
    ply = game.boards.index(game.at_empties(empties))
    return Game(game.moves[ply:], game.boards[ply])


@settings(max_examples=30)
@given(testing.games(4) | testing.games(8, max_empties=8) | testing.games((6, 4), max_empties=4))
def test_exact_scores_are_those_of_fresh_solves(game):
    game = ending(game, min(12, game.start.empties))
    review = othello.review(game, limit=Limit(depth=12))
    assert [move.move for move in review] == list(game.moves)
    assert review.exact_from == 0
    for move in review:
        scores = othello.solve(move.board, all_moves=True).scores
        assert move.exact
        assert (move.score, move.best_score) == (scores[move.move], max(scores.values()))
        assert scores[move.best_move] == move.best_score
        assert move.loss == move.best_score - move.score
        assert (move.best_move == move.move) == (move.loss == 0)
        assert type(move.loss) is int
    black, white = review.lost
    assert review.scores[-1] == review.scores[0] - black + white


def test_estimates_come_before_exact_scores():
    review = othello.review(PERFECT, limit=Limit(depth=8), threads=1)
    assert 0 < review.exact_from <= PERFECT.boards.index(PERFECT.at_empties(8))
    assert set(review.scores[review.exact_from :]) == {0}
    assert not review[0].exact
    assert type(review[0].score) is float
    for move in review:
        assert move.best_move in move.board.legal_moves
        assert move.loss == pytest.approx(move.best_score - move.score, abs=0.01)
        assert move.loss >= 0
    assert len(str(review).splitlines()) == len(review) + 2
    assert pickle.loads(pickle.dumps(review)) == review


def test_a_blunder_stands_out():
    review = othello.review(Game(PERFECT.moves[:10]).play("g2"), limit=Limit(depth=6))
    assert review.exact_from is None
    assert max(review, key=lambda move: move.loss) == review[-1]


@pytest.mark.parametrize("limit", [Limit(nodes=200_000), Limit(nodes=0), Limit(seconds=0)])
def test_the_limit_is_for_the_whole_game(limit):
    reports = []
    review = othello.review(PERFECT, limit=limit, threads=1, progress=reports.append)
    assert len(review) == len(PERFECT.moves)
    assert review.stats.generated < 300_000
    assert {(report.task, report.total) for report in reports} == {("reviewing", len(review) + 1)}


def test_a_game_with_no_moves():
    review = othello.review(Game((), Board(4)))
    assert (list(review), review.scores, review.lost) == ([], (-10,), (0, 0))


def test_a_board_is_not_a_game():
    with pytest.raises(TypeError, match="expected a Game"):
        othello.review(Board())


def test_the_command(cli):
    run = cli("othello", "review", "b1c1", "a1", "--size", 4, "--json")
    assert run.returncode == 2
    record = json.loads(run.stdout)
    expected = othello.review(Game.parse("b1c1", size=4))
    assert record["scores"] == list(expected.scores)
    assert [move["loss"] for move in record["moves"]] == [0, expected[1].loss]
    assert record["moves"][0]["board"] == Board(4).obf()
    assert cli("othello", "review", "b1", "--size", 4).stdout.split()[7:12] == [
        *("1", "Black", "b1", "-10", "exact")
    ]
