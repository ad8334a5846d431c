import csv
import dataclasses
import sys

import pytest
from matplotlib import pyplot

import mossa
from mossa import Limit, examples, othello, plot, sokoban, tiles

EIGHT = tiles.Puzzle(3)
HOSTILE = "_<b>$\\frac{$\x1b[31m"
LEVEL = sokoban.Level.parse("8#|#6-#|#-$$$--#|#@-...-#|8#")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def naive_iterations(board, h):
    counts, bound = {}, h(board)

    def search(board, moves_left, undo):
        for move in board.legal_moves:
            if move != undo:
                child = board.play(move)
                counts[bound] += 1
                if h(child) < moves_left and (
                    child.solved or search(child, moves_left - 1, "DRLU"["ULRD".index(move)])
                ):
                    return True
        return False

    counts[bound] = 1
    while not search(board, bound, None):
        bound += 2
        counts[bound] = 0
    return counts


@pytest.mark.parametrize("seed", range(4))
def test_iterations_match_a_naive_search(seed):
    board, h = EIGHT.scramble(18, seed), tiles.Manhattan(EIGHT)
    assert tiles.iterations(board, h) == naive_iterations(board, h)
    weak = tiles.solve(board, "misplaced", threads=1)
    counts = tiles.iterations(board, "misplaced")
    assert (max(counts), sum(counts.values())) == (weak.moves, weak.stats.generated)


def test_iterations_stop_at_a_limit():
    board = EIGHT.random(seed=3)
    whole = list(tiles.iterations(board).items())
    assert list(tiles.iterations(board, limit=Limit(depth=whole[1][0])).items()) == whole[:2]
    nodes = sum(count for _, count in whole[:-1])
    assert list(tiles.iterations(board, limit=Limit(nodes=nodes - 50)).items()) == whole[:-2]
    for limit in (Limit(nodes=0), Limit(seconds=0)):
        assert tiles.iterations(examples.korf100()[0], limit=limit) == {}
    with pytest.raises(ValueError, match="can be solved"):
        tiles.iterations(examples.boards()["fifteen-unsolvable"])


def test_an_ablation_counts_what_solve_does():
    table = sokoban.ablation(LEVEL)
    assert len(table) == 1 + len(dataclasses.fields(sokoban.Techniques))
    techniques = sokoban.Techniques(freeze=False)
    alone = sokoban.solve(LEVEL, "pushes", algorithm="ida*", techniques=techniques, threads=1)
    assert (table["no freeze"].generated, table["all"].node_ratio) == (alone.stats.generated, 1)
    cut = sokoban.ablation([LEVEL], {"none": sokoban.Techniques.only()}, limit=Limit(nodes=2))
    assert (cut["none"].solved, cut["none"].unfinished) == (0, 1)
    assert drawn(plot.ablation(cut)).texts[0].get_text().startswith("over ")


def test_plots_show_their_data_and_keep_names_as_text():
    table = tiles.PatternDB.build(EIGHT, [1, 2])
    shares = drawn(plot.histogram({HOSTILE: table})).lines[0].get_ydata()
    assert list(shares) == pytest.approx([100 * n / table.entries for n in table.histogram()])
    counts = tiles.iterations(EIGHT.random(seed=1))
    assert dict(drawn(plot.iterations(counts)).lines[0].get_xydata()) == counts
    legend = drawn(plot.iterations({HOSTILE: counts})).get_legend()
    assert legend.get_texts()[0].get_text() == HOSTILE.replace("\x1b", "\\x1b")
    comparison = tiles.compare([EIGHT.random(seed=1)], {HOSTILE: "manhattan"}, threads=1)
    assert drawn(plot.comparison(comparison)).lines[0].get_xdata() == sum(counts.values())
    assert "&lt;b&gt;" in comparison._repr_html_()
    assert "\x1b" not in repr(comparison) + comparison._repr_html_()


def test_the_plot_of_a_review_follows_its_scores():
    review = othello.review(othello.Game.parse("b1c1d3a1", size=4))
    ax = drawn(plot.review(review))
    assert tuple(ax.lines[1].get_ydata()) == review.scores
    assert [it.get_text() for it in ax.texts] == ["Black's d3 loses 22", "White's c1 loses 24"]
    assert list(mossa.to_pandas(review)["loss"]) == [0, 24, 22, 0]


def test_othello_and_sokoban_results_go_into_pandas():
    row = mossa.to_pandas([othello.solve(othello.Board(4), all_moves=True)]).loc[0]
    assert othello.Board.parse(row["board"]) == othello.Board(4)
    assert (row["score"], row["score_b1"]) == (-10, -10)
    match = othello.match(othello.Computer(0), othello.Computer(0), games=2, size=6)
    assert list(mossa.to_pandas(match)["score"]) == [game.score for game in match.games]
    assert match.svg() == mossa.gallery(game.game.svg(animate=False) for game in match)
    result = sokoban.solve(dataclasses.replace(LEVEL, title="Three"), "pushes")
    row = mossa.to_pandas([result]).loc[0]
    assert (row["title"], row["pushes"], row["optimal"]) == ("Three", result.pushes, True)


def test_results_go_into_pandas():
    boards = [EIGHT.random(seed=1), examples.boards()["fifteen-unsolvable"]]
    results = tiles.solve_many(boards)
    frame = mossa.to_pandas(results)
    assert list(map(tiles.Board.parse, frame["board"])) == boards
    assert list(frame["status"]) == ["solved", "unsolvable"]
    assert frame.loc[0, "generated"] == results[0].stats.generated
    assert list(mossa.to_pandas(tiles.compare(boards[:1], "manhattan"))["name"]) == ["manhattan"]
    assert sokoban.Level.parse(mossa.to_pandas([LEVEL]).loc[0, "level"]) == LEVEL
    with pytest.raises(TypeError, match="not int"):
        mossa.to_pandas([1])


def test_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", " @SUM(A1)", "-2", "+2", "\t=1", 'Åsa, "the Rook"']
    mossa.to_csv([othello.Game("f5", black=name, result=-2) for name in names], tmp_path / "a.csv")
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["black"] for row in rows] == [*(f"'{n}" for n in names[:4]), "\\t=1", names[5]]
    assert {(row["result"], row["moves"]) for row in rows} == {("-2", "f5")}


@pytest.mark.parametrize(
    ("package", "module"), [("matplotlib", "plot"), ("hypothesis", "testing"), ("pandas", "pandas")]
)
def test_a_missing_extra_says_what_to_install(package, module, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"mossa.{module}", raising=False)
    with pytest.raises(ModuleNotFoundError, match=f"'{module}' extra: pip install {package}"):
        mossa.to_pandas([]) if package == "pandas" else __import__(f"mossa.{module}")
