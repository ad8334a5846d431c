import _thread
import csv
import pickle
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from multiprocessing import get_context

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, Status, othello, testing
from mossa.othello import Board, Game
from reference.othello import Grid, minimax

# H. Takizawa, "Othello is Solved" (2023): perfect play, so every position in it is a draw.
PERFECT = Game.parse(
    "F5D6C3D3 C4F4F6F3 E6E7D7C5 B6D8C6C7 D2B5A5A6 A7G5E3B4 C8G6G4C2 E8D1F7E2 G3H4F1E1 F2G1B1F8"
    "G8B3H3B2 H5B7A3A4 A1A2C1H2 H1G2B8A8 G7H8H7H6"
)
endgames = st.tuples(st.sampled_from([4, (4, 6), (8, 4), 6, 8, 10]), st.booleans()).flatmap(
    lambda drawn: testing.positions(drawn[0], max_empties=6, reachable=drawn[1])
)


def sign(number):
    return (number > 0) - (number < 0)


def assert_line_reaches_score(result):
    end = reduce(Board.play, result.line, result.board)
    assert end.score == result.score * (-1) ** len(result.line)


@settings(max_examples=150)
@given(endgames)
def test_the_solver_matches_minimax(board):
    grid = Grid.of(board)
    scores = {move: -minimax(grid.play(move)) for move in grid.moves()}
    result = othello.solve(board, all_moves=True)
    assert (result.status, result.exact, result.score) == (Status.SOLVED, True, minimax(grid))
    assert result.scores == scores
    assert list(result.scores.values()) == sorted(scores.values(), reverse=True)
    assert_line_reaches_score(result)
    for move in result.line:
        assert -minimax(grid.play(move)) == minimax(grid)
        grid = grid.play(move)

    verdict = othello.solve(board, wld=True, all_moves=True)
    assert (verdict.score, verdict.outcome) == (sign(result.score), result.outcome)
    assert verdict.exact == (result.score == 0)
    assert verdict.scores == {move: sign(score) for move, score in scores.items()}
    assert verdict.lower_bound <= scores.get(verdict.move, result.score) <= verdict.upper_bound


@settings(max_examples=12)
@given(testing.games(), st.integers(0, 7))
def test_threads_symmetry_and_memory_change_no_score(game, symmetry):
    board = next((it for it in game.boards if it.empties == 17), PERFECT.at_empties(17))
    alone = othello.solve(board, threads=1)
    others = [
        othello.solve(board, threads=2),
        othello.solve(board.transform(symmetry), threads=5, limit=Limit(memory=3000)),
    ]
    for result in others:
        assert result.score == alone.score
        assert_line_reaches_score(result)


def test_one_thread_repeats_itself():
    first, second = (othello.solve(PERFECT.at_empties(18), threads=1) for _ in range(2))
    assert (first.score, first.line) == (0, second.line)
    assert first.stats.generated == second.stats.generated > first.stats.expanded > 0


@pytest.mark.parametrize("memory", [0, 100, 5000])
def test_any_memory_will_do(memory):
    assert othello.solve(PERFECT.at_empties(14), limit=Limit(memory=memory)).score == 0


def test_the_second_player_wins_4x4():
    result = othello.solve(Board(4), all_moves=True)
    assert result.scores == dict.fromkeys(Board(4).legal_moves, -10)


def test_a_whole_large_board_can_be_won():
    board = Board.parse("-" * 12 + "OOOO" + ("O" * 16 + "X" * 16) + "X" * 208 + " X")
    result = othello.solve(board)
    assert result.score > 200
    assert_line_reaches_score(result)
    assert othello.solve(Board.parse("-O" + "X" * 254 + " O")).score == -256


def test_small_boards(data):
    with open(data / "othello" / "small_boards.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    rows = [row for row in rows if row["empties_go_to"] == "winner" and row["columns"] == "4"]
    assert len(rows) == 4
    for row in rows:
        result = othello.solve(Board((4, int(row["rows"])), row["start"]))
        assert result.score == int(row["black_score"])
        assert_line_reaches_score(result)


def test_ffo_every_move(data):
    solved = 0
    for path in sorted((data / "othello" / "ffo").glob("*.obf")):
        for game, line in zip(othello.read(path), path.read_text().splitlines(), strict=False):
            if game.board.empties <= 18:
                pairs = (item.split(":") for item in line.lower().split(";")[1:-1])
                result = othello.solve(game.board, all_moves=True)
                assert result.scores == {move.strip(): int(score) for move, score in pairs}
                solved += 1
    assert solved >= 23


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("nodes", [0, 1000, 30_000, 300_000, 1_000_000])
def test_bounds_hold_when_the_limit_comes_first(nodes, threads):
    board = PERFECT.at_empties(20)
    result = othello.solve(board, limit=Limit(nodes=nodes), threads=threads, all_moves=True)
    assert (result.status, result.exact, result.score) == (Status.LIMIT, False, None)
    assert result.lower_bound <= 0 <= result.upper_bound
    assert nodes <= result.stats.generated <= nodes + (200 if threads == 1 else 50_000)
    if result.move:
        assert -othello.solve(board.play(result.move)).score >= result.lower_bound


def test_a_stopped_search_keeps_what_it_proved():
    board = PERFECT.at_empties(18)
    nodes = othello.solve(board, threads=1).stats.generated
    result = othello.solve(board, threads=1, limit=Limit(nodes=nodes * 9 // 10))
    assert not result.exact
    assert (result.lower_bound, result.upper_bound) != (-64, 64)


@pytest.mark.parametrize("size", [8, 16])
@pytest.mark.parametrize("limit", [Limit(seconds=0.05), Limit(depth=20)])
def test_a_hopeless_search_ends_at_its_limit(size, limit):
    result = othello.solve(Board(size), limit=limit)
    assert (result.status, result.outcome) == (Status.LIMIT, None)
    assert (result.lower_bound, result.upper_bound) == (-size * size, size * size)


def test_a_finished_game_needs_no_search():
    result = othello.solve(PERFECT.board, limit=Limit(seconds=0))
    assert (result.exact, result.score, result.move, result.line) == (True, 0, None, ())


@pytest.mark.parametrize(
    "work",
    [
        lambda limit: othello.solve(Board(), limit=limit),
        lambda limit: othello.solve_many([Board()] * 3, limit=limit),
        lambda limit: othello.perft(Board(), 40, limit=limit),
    ],
)
def test_another_thread_can_run_and_interrupt(work):
    began = time.monotonic()
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        work(Limit(seconds=30))
    assert time.monotonic() - began < 30
    assert othello.solve(Board(4)).score == -10


def test_progress_is_reported():
    reports = []
    othello.solve(Board(), limit=Limit(seconds=0.4), progress=reports.append)
    assert reports[-1].nodes > 0


def test_solve_many_keeps_the_order():
    boards = [Board(4), Board(), *PERFECT.boards[-12:], Board(4, "parallel")]
    expected, limit, streamed = [-10, None, *[0] * 12, -4], Limit(nodes=10**6), []
    results = othello.solve_many(iter(boards), limit=limit, on_result=streamed.append)
    assert [(it.board, it.score) for it in results] == list(zip(boards, expected, strict=True))
    assert streamed == results == pickle.loads(pickle.dumps(results))
    assert len(set(results)) == len(boards)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert [
            it.score for it in othello.solve_many(boards, limit=limit, executor=executor)
        ] == expected
    assert othello.solve_many([]) == []


def test_wrong_arguments():
    with pytest.raises(TypeError, match=r"game\.board"):
        othello.solve(PERFECT)
    with pytest.raises(TypeError):
        othello.solve(Board(4), wdl=True)
