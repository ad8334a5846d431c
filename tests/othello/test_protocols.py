import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import Limit, othello
from mossa.othello import Board, Computer, Game
from mossa.othello._gtp import GtpServer
from mossa.othello._nboard import NBoardServer

BLACK_MUST_PASS = Game.parse("d3c3b3b2f5a3a1c1")
WIPE_OUT = Game.parse("d3c3b3d2e1d6d7e3f4")
ENDGAME = Board.parse("-O--/XOO-/-XO-/---- X")


def gtp(*commands, computer=None):
    replies = []
    GtpServer(replies.append, computer or Computer(limit=Limit(depth=1))).serve(commands)
    return [reply.rstrip() for reply in replies]


def plays(game):
    return [f"play {on.turn} {move}" for on, move in zip(game.boards, game.moves, strict=False)]


def nboard(*commands, limit=None):
    replies = []
    NBoardServer(replies.append, limit=limit, threads=1).serve(commands)
    return "\n".join(replies).splitlines()


def starting(word, lines):
    return [line.split()[1:] for line in lines if line.split()[0] == word]


def test_gtp_on_standard_input(cli):
    commands = "# hello\r\n\n1 protocol_version\r\n2\tna\x01me # who\n3 \xe9\n4 quit\nname\n"
    run = cli("othello", "gtp", stdin=commands)
    assert run.stdout == "=1 2\n\n=2 mossa\n\n?3 unknown command\n\n=4 \n\n"


def test_gtp_lists_the_required_commands():
    listed = gtp("list_commands")[0][2:].split("\n")
    required = "protocol_version name version known_command list_commands quit boardsize"
    assert {*required.split(), "clear_board", "komi", "play", "genmove"} <= set(listed)
    known = gtp(*(f"known_command {name}" for name in [*listed, "fixed_handicap"]))
    assert known == ["= true"] * len(listed) + ["= false"]


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("boardsize 9", "unacceptable size"),
        ("boardsize 4000000000", "unacceptable size"),
        ("boardsize eight", "syntax error"),
        ("komi nan", "syntax error"),
        ("play black", "syntax error"),
        ("play red f5", "syntax error"),
        ("play black a1", "illegal move"),
        ("play black z30", "illegal move"),
        ("play white f5", "illegal move"),
        ("play black pass", "illegal move"),
        ("undo", "cannot undo"),
        ("final_score", "cannot score"),
        ("loadsgf missing.sgf", "cannot load file"),
        ("set_game Go", "unsupported game"),
        ("time_settings 1 -1 0", "syntax error"),
        ("Name", "unknown command"),
    ],
)
def test_a_gtp_failure_changes_nothing(command, reply):
    assert gtp(f"7 {command}", "showboard") == [f"?7 {reply}", f"= \n{Board()}"]


@pytest.mark.parametrize("passing", [[], ["play B PASS"], ["genmove b"]])
def test_gtp_passes_may_be_left_out(passing):
    *replies, shown = gtp(*plays(BLACK_MUST_PASS), *passing, "play w E3", "showboard")
    assert {reply[0] for reply in replies} == {"="}
    assert Board.parse(shown[2:]) == BLACK_MUST_PASS.board.play("pass").play("e3")


def test_gtp_replies_as_rhino_does(rhino):
    commands = [
        *("protocol_version", "5 known_command undo", "list_games", "set_game Othello", "dance"),
        *("boardsize 7", "boardsize 8", "clear_board", "komi 1.5", "undo", "play w f5", "play b"),
        *plays(BLACK_MUST_PASS),
        *("genmove b", "play w e3", "final_score", "clear_board"),
        *plays(WIPE_OUT),
        *("final_score", "undo", "play b f4", "genmove w", "quit"),
    ]
    run = subprocess.run(rhino, input="\n".join([*commands, ""]), capture_output=True, text=True)
    assert gtp(*commands) == [reply.strip() for reply in run.stdout.split("\n\n")[:-1]]


def test_gtp_genmove_plays_and_undo_takes_back():
    _, _, asked, move, after, _, before = gtp(
        "boardsize 10",
        "clear_board",
        "reg_genmove b",
        "genmove b",
        "showboard",
        "undo",
        "showboard",
    )
    assert asked[2:].lower() in Board(10).legal_moves
    assert Board.parse(after[2:]) == Board(10).play(move[2:])
    assert Board.parse(before[2:]) == Board(10)


def test_gtp_scores_with_komi():
    replies = gtp(*plays(WIPE_OUT), "genmove w", "final_score", "komi 66.5", "final_score")
    assert replies[-4:] == ["= pass", "= B+64", "=", "= W+2.5"]


def test_gtp_loads_a_game(tmp_path):
    (tmp_path / "game.sgf").write_text("(;GM[2];B[fe];W[df];B[cc])")
    replies = gtp(f"loadsgf {tmp_path / 'game.sgf'} 3", "showboard", "undo", "showboard")
    assert [Board.parse(it[2:]) for it in replies[1::2]] == [Game("f5d6").board, Game("f5").board]


@pytest.mark.parametrize(
    ("commands", "least", "most"),
    [
        (["time_settings 600 0 0"], 5, 60),
        (["time_settings 600 0 0", "time_left black 3 0"], 0, 0.3),
        (["time_settings 600 0 0", "time_left white 3 0"], 5, 60),
        (["time_settings 0 30 10"], 2, 3),
        (["time_settings 1 30 1"], 20, 30),
        (["time_settings 0 30 10", "time_left b 8 1"], 6, 8),
    ],
)
def test_gtp_clocks(commands, least, most):
    times = []

    class Timed(Computer):
        def _choose(self, board, time):
            times.append(time)
            return board.legal_moves[0]

    gtp(*commands, "genmove b", "time_settings 0 1 0", "genmove w", computer=Timed())
    assert least < times[0].target <= times[0].most < most
    assert times[1] is None


GTP_COMMANDS = ["play", "genmove", "undo", "boardsize", "komi"]
WORDS = st.sampled_from(
    [
        *("b", "w", "f5", "d6", "pass", "PA", "F5/1/2", "F5//x", "game", "depth", "contempt"),
        *("0", "1", "4", "-1", "1e999", "9" * 5000, "²", "é", "\0", "#", "(;GM[", "]"),
        *(BLACK_MUST_PASS.ggf(), WIPE_OUT.ggf(), "(;GM[2]TI[0:00:1.5/1];)"),
    ]
)


def scripts(names):
    line = st.tuples(st.sampled_from(names) | st.text(max_size=3), st.lists(WORDS, max_size=3))
    return st.lists(line.map(lambda it: " ".join([it[0], *it[1]])), max_size=8)


@settings(max_examples=150)
@given(scripts([*GTP_COMMANDS, "time_left", "time_settings", "final_score"]))
def test_gtp_answers_every_command_once(commands):
    replies = gtp(*(f"{number} {command}" for number, command in enumerate(commands)))
    assert len(replies) == len(commands)
    for number, reply in enumerate(replies):
        assert re.fullmatch(rf"[=?]{number}( .*)?", reply)


@settings(max_examples=150)
@given(scripts(["set", "set game", "set depth", "move", "hint", "go", "ping", "learn"]))
def test_nboard_goes_on_after_any_command(commands):
    *replies, last = nboard(*commands, "ping 77", limit=Limit(depth=1))
    assert last == "pong 77"
    assert {it.split()[0] for it in replies} <= {
        "status",
        "pong",
        "search",
        "nodestats",
        "===",
        "learned",
    }


def test_nboard_session_of_the_specification(cli):
    game = (
        "(;GM[Othello]PC[NBoard]DT[2014-02-21 20:52:27 GMT]PB[./mEdax]PW[chris]RE[?]TI[15:00]TY[8]"
        f"BO[8 {'-' * 27}O*------*O{'-' * 27} *]B[F5]W[F6]B[D3]W[C5]B[E6]W[F7]B[E7]W[F4];)"
    )
    commands = f"nboard 2\r\nset game {game}\nset depth 6\nset contempt 0\nping 1\ngo\ngo\nlearn\n"
    lines = cli("othello", "nboard", stdin=commands).stdout.splitlines()
    assert lines[0].startswith("set myname mossa")
    assert (lines[1], lines[-1]) == ("pong 1", "learned")
    answers = [answer.split("/") for (answer,) in starting("===", lines)]
    assert len(answers) == 2, "go leaves the board as it is"
    for move, score, seconds in answers:
        assert move.lower() in Game.parse(game).board.legal_moves
        assert abs(float(score)) < 64 > float(seconds) >= 0
    assert starting("search", lines)[-1][2:] == ["0", "6"]


def test_nboard_hints_are_exact_in_the_endgame():
    lines = nboard(f"set game {Game((), ENDGAME).ggf()}", "set depth 8", "hint 2")
    best, second = starting("search", lines)[-2:]
    assert (best[0][:2], best[1:]) == ("D1", ["-8.00", "0", "100%"])
    assert second[1:] == ["-12.00", "0", "100%"]


def test_nboard_passes():
    lines = nboard(f"set game {BLACK_MUST_PASS.ggf()}", "set depth 2", "go", "move PA//0.1", "go")
    first, second = starting("===", lines)
    assert first == ["PA"]
    assert second[0][:2] in ("E3", "F6")


def test_nboard_reports_errors_in_its_status_line():
    lines = nboard(
        "move F5", "move A1", "set game (;GM[", "set depth x", "dance", "set depth 1", "go"
    )
    assert [line.split()[1] for line in lines[:4]] == ["error:"] * 3 + ["thinking"]
    assert starting("===", lines)[0][0][:2] in ("D6", "F4", "F6")


def test_nboard_ignores_a_command_that_it_does_not_know():
    assert nboard("dance", "set tempo 3", "ping 1") == ["pong 1"]


def test_nboard_refuses_anti_othello():
    (line,) = nboard(f"set game {Game(tags={'TY': 's8ar18'}).ggf()}")
    assert line.startswith("status error: set game: this is anti-Othello")


def test_nboard_analyzes_within_its_limit():
    game, limit = Game("f5d6c3"), Limit(depth=2)
    found = starting("analysis", nboard(f"set game {game.ggf()}", "analyze", limit=limit))
    assert found[-1] == ["0", f"{othello.review(game, limit=limit).scores[0]:.2f}"]


def test_nboard_analyzes_for_the_side_to_move():
    game = Game.parse("b1c1d3", size=4)
    lines = nboard(f"set game {game.ggf()}", "analyze")
    found = {int(ply): float(score) for ply, score in starting("analysis", lines)}
    assert found == {ply: othello.solve(board).score for ply, board in enumerate(game.boards)}


def test_nboard_keeps_to_the_time_that_is_left():
    game = Game(["f5", "d6"], tags={"TI": "1:00:00"}).ggf().replace("B[f5]", "B[f5//3599.9]")
    assert starting("===", nboard(f"set game {game}", "set depth 60", "go"))


def test_a_ping_stops_an_endless_search():
    command, pipe = [sys.executable, "-m", "mossa", "othello", "nboard"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as engine:
        try:
            print("set depth 60\nhint 1", file=engine.stdin, flush=True)
            next(line for line in engine.stdout if line.startswith("search"))
            output = engine.communicate("ping 5\nquit\n", timeout=30)[0]
        finally:
            engine.kill()
    assert output.splitlines()[-1] == "pong 5"
