"""Nothing that a record says is lost between reading and writing it."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mossa import othello, testing
from mossa.othello import Board, Game

WHOLE_FORMATS = ("sgf", "pgn", "ggf")
STUDY = {
    "pgn": '[Event "?"]\n1. f5 d6 (1... f6 {diagonal} 2. e6 (2. d3)) (1... f4) 2. c3',
    "sgf": "(;GM[2];B[f5](;W[d6];B[c3])(;C[diagonal]W[f6](;B[e6])(;B[d3]))(;W[f4]))",
}


def record(game):
    variations = {ply: [*map(record, games)] for ply, games in game.variations.items()}
    tags = {name: value for name, value in game.tags.items() if name != "TY"}
    header = game.black, game.white, game.event, game.date, game.result, tags
    return game, header, game.comments, game.annotations, variations


@pytest.fixture(scope="module")
def rewritten(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")

    def rewritten(games, suffix):
        othello.write(folder / f"games.{suffix}", games)
        return othello.read(folder / f"games.{suffix}")

    return rewritten


words = st.text('ab[]{}\\();%"@ é', min_size=1, max_size=8).map("a{}z".format)
lookalikes = st.sampled_from(['[Site "x"]', "@eval=1", "@@eval=1"])
texts = st.lists(words | lookalikes, min_size=1, max_size=2).map("\n".join)


@st.composite
def annotated(draw, game, depth=0, **header):
    plies = st.integers(1, len(game.moves))
    values = st.dictionaries(plies, texts | st.sampled_from(["$1", "!?", "-1.5"]), min_size=1)
    variations = {}
    for ply in draw(st.lists(plies, max_size=2 - depth)):
        line = Game((), game.boards[ply - 1])
        while len(line.moves) < 3 and not line.board.over:
            line = line.play(draw(st.sampled_from(line.board.legal_moves)))
        variations.setdefault(ply - 1, []).append(draw(annotated(line, depth + 1)))
    names = st.sampled_from(["eval", "time", "nag", "LB", "N", "PB"])
    return Game(
        game.moves,
        game.start,
        comments=draw(st.dictionaries(plies | st.just(0), texts, max_size=2)),
        annotations=draw(st.dictionaries(names, values, max_size=2)),
        variations=variations,
        **header,
    )


@st.composite
def records(draw):
    size = draw(st.sampled_from([4, (6, 4), 8, (16, 4)]))
    game = draw(testing.games(size).filter(lambda game: game.moves))
    skipped = draw(st.integers(0, len(game.moves) - 1))
    names = st.sampled_from(["Site", "PC", "KM", "C", "AB", "Black", "TheoreticalScore"])
    header = {name: draw(st.none() | words) for name in ("black", "white", "event", "date")}
    header["result"] = draw(st.sampled_from([None, 0, -4, 3, 2.25]))
    header["tags"] = draw(st.dictionaries(names, texts, max_size=3))
    return draw(annotated(Game(game.moves[skipped:], game.boards[skipped]), **header))


@settings(max_examples=60)
@given(records())
def test_any_record_survives(rewritten, game):
    for suffix in ("sgf", "pgn"):
        assert [*map(record, rewritten([game, game], suffix))] == [record(game)] * 2
    lines = [*game.lines()]
    assert record(rewritten([game], "ggf")[0]) == record(lines[0])
    assert rewritten([game], "ggf") == rewritten([game], "txt") == lines
    assert record(pickle.loads(pickle.dumps(game))) == record(game)


def test_published_records_survive(rewritten, data):
    for path in [*data.glob("othello/games/*"), data / "othello/wthor/WTH_1977.wtb"]:
        games = othello.read(path)[:12]
        for suffix in WHOLE_FORMATS:
            assert [*map(record, rewritten(games, suffix))] == [*map(record, games)]


@pytest.mark.parametrize("text", STUDY.values(), ids=STUDY)
def test_variations(text):
    game = Game.parse(text)
    diagonal, parallel = game.variations[1]
    assert (diagonal.start, diagonal.moves) == (Game("f5").board, ("f6", "e6"))
    assert (diagonal.comments, parallel.moves) == ({1: "diagonal"}, ("f4",))
    assert [it.transcript() for it in game.lines()] == ["f5d6c3", "f5f6e6", "f5f6d3", "f5f4"]
    assert [*game.lines()][1].comments == {2: "diagonal"}
    assert [*game.transform(3).lines()] == [it.transform(3) for it in game.lines()]
    assert game.play("d3").variations == game.variations


def test_a_variation_after_a_pass_that_is_not_written():
    game = Game.parse('[Event "?"]\nd3 c3 b3 b2 f5 a3 a1 c1 e3 (f6)')
    assert [it.moves[-2:] for it in game.lines()] == [("pass", "e3"), ("pass", "f6")]


@pytest.mark.parametrize(
    ("text", "cause", "kept"),
    [
        ('[Event "?"]\nf5 d6 (a1 {why})', "a1 is illegal", "(a1 {why})"),
        ('[Event "?"]\nf5 d6 (or so)', "is not a move", "(or so)"),
        ("(;GM[2];B[f5](;W[d6])(;AB[aa]))", "set up", "(;AB[aa])"),
        ("(;GM[2];B[f5](;W[d6])(;B[f6]))", "other side's turn", "(;B[f6])"),
        ("(;GM[2];B[f5](;W[d6])(;C[hm]))", "replaces no move", "(;C[hm])"),
    ],
)
def test_a_variation_that_cannot_be_played_is_kept_as_a_comment(text, cause, kept):
    game = Game.parse(text)
    assert (game, game.variations) == (Game("f5d6"), {})
    assert cause in game.comments[1]
    assert game.comments[1].endswith(kept)


def test_variations_nested_without_end(rewritten):
    game = Game.parse('[Event "?"]\nf5' + " (d3" * 5000 + ")" * 5000)
    *_, deepest = game.lines()
    assert deepest.comments[0].count("d3") == 5000 - 64
    assert rewritten([pickle.loads(pickle.dumps(game))], "sgf") == [game]


def test_a_variation_must_start_where_it_is_put():
    with pytest.raises(ValueError, match=r"must start from boards\[1\]"):
        Game("f5d6", variations={1: [Game("d3")]})


def test_evaluations_and_times():
    moves = "B[f5//1.50]W[d6/-2.00]B[c3/0.5/1:02]W[d3]"
    game = Game.parse(f"(;GM[Othello]{moves};)")
    assert game.annotations == {"eval": {2: "-2.00", 3: "0.5"}, "time": {1: "1.50", 3: "1:02"}}
    assert moves in game.ggf()


def test_marks_turn_with_the_board():
    game = Game.parse("(;GM[2]KB[F5/2.0]TR[aa][ba:cb];LB[ab:cc]B[fe]AR[aa:cb]N[aa])").transform(3)
    assert game.tags == {"KB": "c4/2.0", "TR": "hh\nfg:gh"}
    assert game.annotations == {"LB": {1: "hg:cc"}, "AR": {1: "hh:fg"}, "N": {1: "aa"}}


def test_glyphs_and_a_winner():
    game = Game.parse('[Event "?"]\n1. f5!? d6 $2 $14 0-1')
    assert (game.annotations, game.tags) == ({"nag": {1: "!?", 2: "$2\n$14"}}, {"Result": "0-1"})


@pytest.mark.parametrize("suffix", WHOLE_FORMATS)
@pytest.mark.parametrize("result", ["B+R", "+64.00:t", "Void", "W+2.5"])
def test_results_survive(rewritten, result, suffix):
    game = Game.parse(f"(;GM[2]RE[{result}];B[f5])")
    assert record(rewritten([game], suffix)[0]) == record(game)
    assert (game.play("d6").result, game.play("d6").tags) == (None, {})


def test_remarks_on_a_line_survive(tmp_path):
    for name, text in ("a.obf", f"{Board().obf()}; F5:+0; D3:+0;\n"), ("a.txt", "f5d6 # tiger\n"):
        (tmp_path / name).write_text(text)
        othello.write(tmp_path / name, othello.read(tmp_path / name))
        assert (tmp_path / name).read_text() == text


@pytest.mark.parametrize("text", ['[Black "René"]\nf5', "(;GM[2]PB[René];B[f5])"])
def test_names_in_another_encoding(tmp_path, text):
    (tmp_path / "old").write_text(text, encoding="latin-1")
    assert othello.read(tmp_path / "old")[0].black == r"Ren\xe9"
    assert othello.read(tmp_path / "old", encoding="latin-1")[0].black == "René"


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        ('[Event "?"]\n[Date "1"]\n[Date "2"]\n[Black "A"]\nf5', "Date: 2"),
        ('[Event "?"]\n; between\n%escaped\n[Black "A"]\nf5', "between"),
        ('[Black "A"]\r\n{one\r\n\r\n  { two} f5', "one\n\n  { two"),
        ("(;GM[2]PB[A]C[as (;GM[2\\] so\\\r\nft\r\nhard];B[f5])", "as (;GM[2] soft\nhard"),
    ],
)
def test_comments_as_the_specifications_allow_them(text, comment):
    game = Game.parse(text)
    assert (game, game.black, game.comments) == (Game("f5"), "A", {0: comment})
