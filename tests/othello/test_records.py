import pickle
import struct
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import ParseError, othello, testing
from mossa.othello import BadRecordsError, Board, Game

OPENING = Game(["f5", "d6", "c3"])
WITH_PASS = "d3c3b3b2f5a3a1c1e3"
GGF_START = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]"
games = st.sampled_from([4, (6, 4), 8, 8, 10, (16, 4)]).flatmap(testing.games)


@pytest.fixture
def read(tmp_path):
    def read(content, name="games", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return othello.read(tmp_path / name, **options)

    return read


def wthor(*records):
    header = struct.pack("<4BIHH4B", 20, 1, 1, 1, len(records), 0, 1999, 8, 0, 24, 0)
    return header + b"".join(struct.pack("<3H2B60s", 0, 1, 0, 34, 30, bytes(it)) for it in records)


@pytest.mark.parametrize(
    "text",
    [
        "f5d6c3",
        "F5 D6 C3\r\n",
        "f5,d6;c3",
        "f5-d6-c3",
        "1. f5 d6 2. c3",
        "1.F5 D6\r\n2.C3\r\n",
        "1) f5\n2) d6\n\n3) c3",
        "f5d6c3 # not (;GM[2];B[d3])",
        "# an opening\n\tf5\td6\tc3",
        '[Event "?"]\n\n1. f5! {good; [%clk 1]\n[%eval 2] } d6 (1... f6 (1... f4)) $2 2. c3 ;k\n*',
        f"1 (;GM[Othello]{GGF_START}B[F5//1]W[d6/2.5/1]B[c3];)",
        "(;FF[4]GM[2]SZ[8]C[a \\] and a ) too];B[fe];W[df](;B[cc])(;B[cd]))",
        "(;GM[2]AB[e4][d5]AW[d4][e5]PL[B]B[f5];W[d6];B[c3];)",
        "(;GaMe[2]SiZe[8];Black[fe];White[df];Black[cc])",
        Board().obf() + " f5d6c3",
    ],
)
def test_ways_to_write_a_game(text, read):
    assert Game.parse(text) == OPENING
    assert read("\ufeff" + text + "\n\n" + text) == [OPENING, OPENING]


@pytest.mark.parametrize("written", ["", "pa", " PASS ", "--", " ps "])
def test_passes_are_inferred(written):
    assert Game.parse(WITH_PASS[:-2] + written + "e3").moves[-3:] == ("c1", "pass", "e3")


def test_a_game_is_played_strictly():
    game = Game.parse(WITH_PASS[:-2])
    assert game.play("pass").play("e3") == Game.parse(WITH_PASS)
    with pytest.raises(ParseError, match="the legal moves are pass"):
        game.play("e3")


@given(games, st.integers(0, 70))
def test_writing_and_reading_back(game, skipped):
    game = Game(game.moves[skipped:], game.boards[min(skipped, len(game.moves))])
    assert eval(repr(game)) == Game.parse(game.ggf()) == pickle.loads(pickle.dumps(game)) == game
    assert game.boards[-1] == game.board


@settings(max_examples=30)
@given(st.lists(games, max_size=4))
def test_files_read_back(tmp_path_factory, games):
    path = tmp_path_factory.mktemp("games")
    for suffix in ("txt", "ggf", "obf"):
        othello.write(path / f"games.{suffix}", games)
    assert othello.read(path / "games.txt") == othello.read(path / "games.ggf") == games
    (path / "diagrams").write_text("\n".join(str(game.board) for game in games))
    for name in ("games.obf", "diagrams"):
        assert [it.board for it in othello.read(path / name)] == [it.board for it in games]


@given(games)
def test_symmetries(game):
    for symmetry in range(8):
        assert game.transform(symmetry).board == game.board.transform(symmetry)
    images = {game.transform(symmetry) for symmetry in range(len(game.start.symmetries()))}
    assert {image.canonical() for image in images} == {game.canonical()} <= images


def test_the_canonical_opening_is_f5():
    assert Game.parse("d3c5f6").canonical() == OPENING


def test_names_stay_text():
    name = 'a] \\ (;GM[2] "é"'
    game = Game(["f5"], black=name, event="x", result=-2.5, tags={"KM": "1.5"})
    again = Game.parse(game.ggf())
    assert (again.black, again.white, again.event, again.result) == (name, None, "x", -2.5)
    assert again.tags["KM"] == "1.5"


def test_pgn_tags():
    game = Game.parse(
        '[Black "A \\"B\\""]\n[Result "20-44"]\n[Site "C"]\n[FEN "4/1pP1/1Pp1/4 b"]\nb1'
    )
    assert (game.black, game.result, game.tags, game.start) == (
        'A "B"',
        -24,
        {"Site": "C"},
        Board(4),
    )


@pytest.mark.parametrize(
    "text",
    [
        '[Event "?"]\n{start} d3 {a (b)} c3 (e3 {aside}) b3 b2 f5 a3 a1 c1 ;two\n{lines} e3 {end}',
        "(;GM[2]C[start];C[a (b)]B[d3](;W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1]C[two];C[lines]"
        ";W[e3]C[end])(;W[e3]C[aside]))",
    ],
)
def test_comments_stay_with_their_moves(text):
    game = Game.parse(text)
    assert game == Game.parse(WITH_PASS)
    expected = {0: "start", 1: "a (b)", 8: "two\nlines", 10: "end"}
    assert game.comments == expected
    assert Game.parse(game.ggf()).comments == game.transform(3).comments == expected


@given(games, st.data())
def test_any_comment_survives_ggf(game, data):
    texts = st.text("ab[]\\();\n é").map(str.strip).filter(bool)
    comments = data.draw(st.dictionaries(st.integers(0, len(game.moves)), texts, max_size=3))
    assert Game.parse(Game(game.moves, game.start, comments=comments).ggf()).comments == comments


def test_comments_on_passes_after_the_end():
    game = Game.parse('[Event "?"]\nd3c3b3d2e1d6d7e3f4 {a} pass {b} pass {c}')
    assert game.comments == {9: "a\nb\nc"}


def test_a_comment_needs_its_move():
    with pytest.raises(ValueError, match="follows move 2, and there are 1 moves"):
        Game(["f5"], comments={2: "late"})


def test_sgf_game_information_in_any_node():
    game = Game.parse("(;GM[2]B[f5]PB[a];W[d6]PW[b]RE[W+2])")
    assert (game.black, game.white, game.result) == ("a", "b", -2)


def test_wthor_on_ten_by_ten(read):
    header = struct.pack("<4BIHH4B", 20, 1, 1, 1, 1, 0, 1999, 10, 0, 0, 0)
    (game,) = read(header + struct.pack("<3H2B96s", 0, 0, 0, 60, 50, bytes([79, 89])))
    assert game == Game.parse("g6e7", size=10)
    assert (game.result, game.tags["TheoreticalScore"]) == (20, "0")


def test_wthor_with_no_names_keeps_the_numbers(read):
    (game,) = read(wthor([56]))
    assert (game.black, game.tags["BlackNumber"]) == (None, "1")


def test_half_a_surrogate_pair_is_no_move():
    with pytest.raises(ParseError, match="is not a move"):
        Game.parse("(;GM[2];B[\udcf55])")


def test_other_sizes(read):
    assert Game.parse("b1a1", size=4) == read("b1a1", size=4)[0] == Game(["b1", "a1"], Board(4))


def test_titles_and_numbered_games(read):
    assert read("My best games\n\n1 f5d6c3\n2 f5d6c3 33-31\n,,\n") == [OPENING, OPENING]


def test_diagrams_with_the_side_first(read):
    text = "Black to move\n----\n-OX-\n-XO-\n----\n"
    assert [game.board for game in read(f"Puzzles\n{text}\n{text}{text}")] == [Board(4)] * 3


@pytest.mark.parametrize("names", ["WTHOR.JOU", "wthor.jou", "WTH.JOU"])
def test_wthor_with_names(read, tmp_path, names):
    (tmp_path / names).write_bytes(bytes(16) + struct.pack("20s20s", b"???", b"Ren\xe9"))
    (game,) = read(wthor([56, 64, 33]))
    assert game == OPENING
    assert (game.black, game.white, game.event, game.date, game.result) == (
        "René",
        None,
        None,
        "1999",
        4,
    )
    assert game.tags == {"TheoreticalScore": "-4", "TheoreticalEmpties": "24"}


GOOD_GGF = f"(;GM[Othello]{GGF_START}B[f5]W[d6]B[c3];)\n"
GOOD_PGN = '[Event "a"]\n1. f5 d6 2. c3\n\n'


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        (
            "f5d6c3\n",
            "f5d6a1\n",
            "line 2: move 3: a1 is illegal; the legal moves are c3, c4, c5, c6, c7",
        ),
        ("f5d6c3\n", "f5 pass\n", "move 2: pass is illegal"),
        ("f5d6c3\n", "f5d6c\n", "move 3: 'c' is not a move"),
        ("f5d6c3 # fine\n", f"{Board().obf()} F5:+0; D6:+0;\n", "unknown symbol 'F'"),
        ("f5d6c3\n", "some words\n", "line 2"),
        ("f5d6c3\n", "-" * 60 + " X\n", "line 2: there are 60 squares"),
        (GOOD_GGF, GOOD_GGF[:-6] + "\n", "line 2: the game is cut short"),
        (GOOD_GGF, GOOD_GGF[2:], "outside a game"),
        (GOOD_GGF, "f5d6c3\n", "line 2: there are moves outside a game"),
        (
            GOOD_GGF,
            GOOD_GGF.replace("W[", "B["),
            r"move 2: B\[d6\] is made on the other side's turn",
        ),
        (GOOD_GGF, GOOD_GGF.replace("---O*", "--O*"), "BO"),
        (GOOD_GGF, "(;GM[1];B[dd])", "not Othello"),
        (GOOD_GGF, "(;GM[2]SZ[7])", "not 7×7"),
        (GOOD_GGF, "(;GM[2];B[f5];AB[a1])", "set up after the first move"),
        (GOOD_PGN, '[Event "b"]\n1. f5 {d6\n', "line 4: move 2: '{'"),
        (GOOD_GGF, "(;GM[2];B[f5](;W[f6]);W[d6])", "expected a property"),
        (GOOD_PGN, '[Event "b"] x [Site "c"\n1. f5\n', "is not a tag"),
        (GOOD_PGN, '[Event "b\n1. f5\n', "is not a tag"),
    ],
)
def test_a_bad_game_hides_no_other(read, good, bad, message):
    with pytest.raises(BadRecordsError, match=f"game 2: .*{message}") as caught:
        read(good + bad + good)
    assert pickle.loads(pickle.dumps(caught.value)).games == [OPENING, OPENING]
    errors = []
    assert read(good + bad + good, on_error=errors.append) == [OPENING, OPENING]
    assert len(errors) == 1


@pytest.mark.parametrize(
    ("content", "message", "good"),
    [
        (wthor([56], [56])[:-5], "cut short: its header counts 2 games", 1),
        (wthor([56], [56])[:-68], "cut short", 1),
        (wthor()[:9], "cut short", 0),
        (wthor([56, 0, 64], [56]), "game 1: move 2: the byte 0 is not a square", 1),
        (wthor([56], [56, 11]), "game 2: move 2: a1 is illegal", 1),
        ("f5d6".encode("utf-16"), "UTF-8", 0),
        ("Nothing but words", "no game", 0),
        ("f5" * 60_000, "at most 100,000 characters", 0),
    ],
    ids=range(8),
)
def test_damaged_files(read, content, message, good):
    with pytest.raises(BadRecordsError, match=message) as caught:
        read(content)
    assert len(caught.value.games) == good


@settings(max_examples=400)
@given(
    st.sampled_from(
        [
            GOOD_GGF,
            GOOD_PGN,
            str(Board(4)),
            WITH_PASS,
            "(;GM[2]B[f5](;W[d6]LB[aa:b])(;W[f6]))",
            GOOD_PGN + "(2. c4 $1)",
            "(;GM[2]SZ[4:6]AB[aa:bb];W[])",
        ]
    ),
    st.integers(0, 120),
    st.integers(0, 5),
    st.text('()[];:\\"\n -XO*/{}afpBW0159²İ', max_size=6),
)
def test_any_text_gives_a_game_or_a_parse_error(text, at, removed, added):
    with suppress(ParseError):
        game = Game.parse(text[:at] + added + text[at + removed :])
        assert Game(game.moves, game.start).board == game.board


@given(
    st.sampled_from([wthor([56, 64, 33], [56]), GOOD_GGF.encode(), GOOD_PGN.encode()]), st.data()
)
def test_any_bytes_give_games_or_a_parse_error(tmp_path_factory, content, data):
    at = data.draw(st.integers(0, len(content)))
    damaged = content[:at] + data.draw(st.binary(max_size=4)) + content[at + 1 :]
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(damaged)
    errors = []
    assert othello.read(path, on_error=errors.append) or errors


def black_score(board):
    return board.score if board.turn == "black" else -board.score


def test_every_published_game_replays_to_its_score(data):
    counts = {}
    for path in [*data.glob("othello/wthor/*.wtb"), *data.glob("othello/games/*")]:
        games = othello.read(path)
        counts[path.name] = len(games), sum(not game.board.over for game in games)
        if path.name == "WTH_1977_by_edax.sgf":
            # The export says B+32 of a game that White won 48-16.
            assert (games[8].result, black_score(games[8].board)) == (32, -32)
        for game in games[:8] + games[9:] if path.name == "WTH_1977_by_edax.sgf" else games:
            if game.board.over and game.result is not None:
                komi = float(game.tags.get("KM", 0))
                assert black_score(game.board) - komi == pytest.approx(game.result, abs=0.01)
    assert (counts["WTH_1985.wtb"], counts["WTH_2001.wtb"]) == ((954, 8), (5575, 0))
    assert [counts[f"ggs_{name}.ggf"][0] for name in ("2003", "variants", "synchro_2009")] == [
        12,
        3,
        2,
    ]
    transcripts = othello.read(data / "othello/games/transcripts.txt")
    assert [game.board.discs for game in transcripts] == [(32, 32), (33, 31), (20, 44), (12, 12)]
    assert len(othello.read(data / "othello/openings/xot_large.txt")) == 10_784


def test_three_formats_agree(data):
    names = ("wthor/WTH_1977.wtb", "games/WTH_1977.pgn", "games/WTH_1977_by_edax.sgf")
    wtb, pgn, sgf = (othello.read(data / "othello" / name) for name in names)
    assert wtb == pgn == sgf
    assert [(it.black, it.white, it.result) for it in wtb] == [
        (it.black, it.white, it.result) for it in pgn
    ]
    assert wtb[0].event == "World Championship"
