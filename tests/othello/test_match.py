import json
import random
import sys
from itertools import pairwise

import pytest

from mossa import Limit, othello
from mossa.othello import Board, Computer, Game, GtpProgram, Match, MatchGame, NBoardProgram
from mossa.othello._think import allowance

MOSSA = [sys.executable, "-m", "mossa", "othello"]
# If White plays c1, Black must pass.
BEFORE_A_PASS = "d3c3b3b2f5a3a1"


def first_move(board):
    return board.legal_moves[0]


def last_move(board):
    return board.legal_moves[-1]


def played_out(game, black, white):
    while not game.board.over:
        game = game.play((black if game.board.turn == "black" else white)(game.board))
    return game


def test_each_opening_is_played_with_both_colours(tmp_path):
    path = tmp_path / "games.ggf"
    path.write_text(Game(["f5"]).ggf())
    openings = ["f5d6", BEFORE_A_PASS]
    saved = []
    match = othello.match(
        first_move,
        last_move,
        openings=openings,
        save=path,
        on_game=lambda _: saved.append(len(othello.read(path))),
    )
    expected = [
        played_out(Game.parse(opening), *players)
        for opening in openings
        for players in [(first_move, last_move), (last_move, first_move)]
    ]
    assert saved == [2, 3, 4, 5]
    games = othello.read(path)[1:]
    assert games == expected == [it.game for it in match.games]
    assert [game.black for game in games] == ["first_move", "last_move"] * 2
    leads = [game.board.score * (1 if game.board.turn == "black" else -1) for game in expected]
    assert [game.result for game in games] == leads
    scores = [lead * sign for lead, sign in zip(leads, [1, -1] * 2, strict=True)]
    assert [it.score for it in match.games] == scores
    assert match.mean_discs == sum(scores) / 4
    assert (match.wins, match.losses) == (
        sum(it > 0 for it in scores),
        sum(it < 0 for it in scores),
    )
    assert match.score == (match.wins + match.draws / 2) / 4


@pytest.mark.parametrize("pairs", [5, 50])
@pytest.mark.parametrize(("truth", "alike"), [(0.5, 0), (0.5, 1), (0.8, 0.5), (0.97, 1)])
def test_the_interval_covers_the_truth(pairs, truth, alike):
    chance, covered = random.Random(1), 0
    won, lost = (MatchGame(1, Game(), "black", score, None, (0, 0)) for score in (2, -2))
    for _ in range(400):
        games = []
        for _ in range(pairs):
            one, other = chance.choices([won, lost], [truth, 1 - truth], k=2)
            games += [one, one if chance.random() < alike else other]
        match = Match(("a", "b"), tuple(games))
        low, high = match.interval
        assert low <= match.score <= high
        assert high - low < 2 / pairs**0.5
        covered += low <= truth <= high
    assert covered / 400 > 0.91


def test_openings_are_seeded_distinct_and_even():
    openings = othello.openings(6, seed=1)
    assert openings == othello.openings(6, seed=1) != othello.openings(6, seed=2)
    assert len({game.board.canonical() for game in openings}) == 6
    assert {len(game.moves) for game in openings} == {8}
    assert all(abs(othello.analyse(it.board, limit=Limit(depth=6)).score) < 6 for it in openings)


def test_a_sample_of_a_file(tmp_path):
    (tmp_path / "xot.txt").write_text("f5d6\r\nF5 F6\r\n\r\nf5f4\r\n")
    match = othello.match(first_move, last_move, openings=tmp_path / "xot.txt", games=4)
    seconds = [it.game.moves[1] for it in match.games]
    assert seconds[0] == seconds[1] != seconds[2] == seconds[3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 3}, "even"),
        ({"games": 4, "openings": ["f5"]}, "4 games need 2 openings"),
        ({"games": 100, "size": 4}, "only 3 openings"),
        ({"openings": []}, "no openings"),
        ({"openings": ["d3c3b3d2e1d6d7e3f4"]}, "finished"),
        ({"clock": 0}, "positive"),
        ({"save": "games.wtb"}, "ggf"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(ValueError, match=message):
        othello.match(first_move, last_move, **options)


def test_a_program_that_cannot_play_is_refused_before_the_match():
    with pytest.raises(FileNotFoundError, match="no program"):
        GtpProgram("./no-such-engine --level 1")
    with pytest.raises(ValueError, match="usual start"):
        othello.match(first_move, GtpProgram(MOSSA), openings=[Board(8, "parallel")])


@pytest.mark.parametrize(
    ("player", "cause"),
    [(lambda _: "a1", "illegal move 'a1'"), (lambda _: None, "None"), (lambda _: 1 / 0, "Zero")],
)
def test_a_function_forfeits(player, cause):
    match = othello.match(player, first_move, openings=["f5"])
    assert (match.losses, match.forfeits, match.mean_discs) == (2, 2, None)
    assert cause in match.games[0].forfeit


FAULTY = """
import os, sys, time
for line in sys.stdin:
    word = line.split()[0]
    if word in ("go", "genmove"):
        if not os.path.exists("failed"):
            open("failed", "w").close()
            exec(sys.argv[2])
        print("=== F5" if word == "go" else "= F5\\n", flush=True)
    elif word == "ping":
        print(line.replace("ping", "pong"), flush=True)
    elif sys.argv[1] == "gtp":
        print("=\\n", flush=True)
"""


@pytest.mark.parametrize(("program", "protocol"), [(NBoardProgram, "nboard"), (GtpProgram, "gtp")])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("sys.exit(3)", "ended with status 3"),
        ("time.sleep(100)", "ran out of time"),
        ("while True: print('thinking')", "ran out of time"),
        ("print('=== A1\\n' if word == 'go' else '= A1\\n', flush=True)", "illegal move 'a1'"),
    ],
)
def test_a_program_forfeits_and_the_match_goes_on(program, protocol, fault, cause, tmp_path):
    faulty = program(
        [sys.executable, "-S", "-c", FAULTY, protocol, fault], folder=tmp_path, name="it"
    )
    save = tmp_path / "games.ggf"
    match = othello.match(faulty, first_move, openings=["", ""], clock=0.01, save=save)
    assert cause in match.games[0].forfeit
    assert (match.games[0].score, match.losses) == (-64, 4)
    assert match.games[2].game.moves[0] == "f5", "it was started again"
    first, *rest = othello.read(save)
    assert (first.result, first.comments, len(rest)) == (-64, {0: match.games[0].forfeit}, 3)


def test_ctrl_c_loses_no_finished_game(tmp_path):
    def impatient(board):
        if board.turn == "white":
            raise KeyboardInterrupt
        return first_move(board)

    with pytest.raises(KeyboardInterrupt):
        othello.match(impatient, last_move, openings=["f5"], save=tmp_path / "games.txt")
    assert othello.read(tmp_path / "games.txt") == [played_out(Game(["f5"]), first_move, last_move)]


def test_our_two_servers_play_perfectly_on_a_small_board():
    players = GtpProgram([*MOSSA, "gtp"]), NBoardProgram([*MOSSA, "nboard"])
    match = othello.match(*players, openings=[Board(4)], clock=100)
    assert [(it.score, it.forfeit) for it in match.games] == [(-10, None), (10, None)]


def test_against_rhino(rhino):
    ours = NBoardProgram([*MOSSA, "nboard", "--threads", "1"], depth=6)
    theirs = GtpProgram([rhino, "--level=1", "--book=0"])
    match = othello.match(ours, theirs, openings=[BEFORE_A_PASS + "c1", "f5d6", "f5f6"], clock=100)
    assert match.forfeits == 0
    assert match.score > 0.6


def test_higher_levels_win():
    for weak, strong in pairwise([0, 4, 8]):
        players = (Computer(level, threads=1) for level in (strong, weak))
        assert othello.match(*players, games=10).score > 0.6


def test_a_level_repeats_with_its_seed():
    games = [played_out(Game(), *[Computer(1, seed=seed).choose] * 2) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


@pytest.mark.parametrize("seconds", [0.5, 60, 900])
def test_the_clock_is_shared_over_a_game(seconds):
    boards = played_out(Game(), first_move, last_move).boards[:-1:2]
    left = worst = seconds
    targets = []
    for board in boards:
        targets.append(allowance(board, left).target)
        left -= targets[-1]
        worst -= allowance(board, worst).most
    assert left > 0
    assert worst > 0
    assert sum(targets[:22]) > 0.7 * seconds
    assert targets[0] < targets[12]


def test_the_command(cli, tmp_path):
    save = tmp_path / "games.ggf"
    players = "mossa level=0 name='Ann B'", "mossa depth=4 threads=1"
    run = cli("othello", "match", *players, "--games", 2, "--size", 6, "--save", save, "--json")
    *games, totals = map(json.loads, run.stdout.splitlines())
    assert [Game.parse(it["game"]) for it in games] == othello.read(save)
    assert (totals["players"][0], totals["losses"], totals["score"]) == ("Ann B", 2, 0)
    assert totals["mean_discs"] == (games[0]["score"] + games[1]["score"]) / 2


@pytest.mark.parametrize(
    ("player", "message"),
    [("edax", "starts with mossa"), ("mossa levl=1", "not 'levl=1'"), ("mossa level=x", "number")],
)
def test_a_bad_player_on_the_command_line(cli, player, message):
    run = cli("othello", "match", "mossa", player)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
