import dataclasses
import io
import pickle
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

import mossa
from mossa import Limit, examples, othello, sokoban, testing, tiles

HOSTILE = '</text><script>alert("&")</script>\x1b[31m\x00\ud800\uffff'
ROOM = sokoban.Level.parse("7#|#@$-.-#|#-$-.-#|7#")
BOARD = tiles.Board.parse("1 4 2 / 3 0 5 / 6 7 8")


def tree(picture):
    return ElementTree.fromstring(picture.replace(' xmlns="http://www.w3.org/2000/svg"', ""))


def texts(picture):
    return [element.text for element in tree(picture).iter("text")]


def pieces(picture, *, at_end):
    """Each group that stands on a square, with its (row, column) at the start or at the end."""
    for group in tree(picture).iter("g"):
        if place := re.fullmatch(r"translate\((\d+ \d+)\)", group.get("transform", "")):
            glide = group.find("animateTransform")
            corner = (
                glide.get("values").split(";")[-1] if at_end and glide is not None else place[1]
            )
            x, y = map(int, corner.split())
            if x % 40 == y % 40 == 0:
                yield group, (y // 40, x // 40)


def assert_valid_timing(picture):
    for element in tree(picture).iter():
        if element.tag.startswith("animate"):
            times = [float(time) for time in element.get("keyTimes").split(";")]
            assert (times[0], times[-1], times) == (0, 1, sorted(set(times)))
            assert len(times) == len(element.get("values").split(";"))


@settings(max_examples=15)
@given(testing.boards(tiles.Puzzle(3, 2, "blank-last")))
def test_tiles_glide_from_the_board_to_the_goal(board):
    picture = tiles.solve(board).svg()
    assert_valid_timing(picture)
    for at_end, expected in ((False, board.tiles), (True, board.puzzle.goal)):
        found = {int(g.findtext("text")): at for g, at in pieces(picture, at_end=at_end)}
        assert found == {tile: divmod(cell, 3) for cell, tile in enumerate(expected) if tile}


@settings(max_examples=15)
@given(testing.levels(solvable=True))
def test_boxes_glide_to_their_goals(level):
    solution = sokoban.solve(level).solution
    picture = level.svg(solution.lower())
    assert_valid_timing(picture)
    for at_end, expected in ((False, level), (True, level.play(solution))):
        placed = list(pieces(picture, at_end=at_end))
        boxes = {at for group, at in placed if group.find("use[@fill]") is not None}
        player = [at for group, at in placed if group.find("circle") is not None]
        assert (boxes, player) == (expected.boxes, [expected.player])


@settings(max_examples=10)
@given(testing.games((6, 4)))
def test_discs_turn_from_the_start_of_a_game_to_its_end(game):
    picture = game.svg()
    assert_valid_timing(picture)
    first, last = {}, {}
    for group, (row, column) in pieces(picture, at_end=True):
        square, disc = f"{'abcdef'[column]}{row + 1}", group.find("circle")
        fills = [fill for each in disc for fill in each.get("values").split(";")]
        colours = ["black" if fill < "#8" else "white" for fill in fills or [disc.get("fill")]]
        last[square] = colours[-1]
        if group.find("animate[@attributeName='opacity']") is None:
            first[square] = colours[0]
    for found, board in ((first, game.start), (last, game.board)):
        assert len(found) == sum(board.discs)
        assert all(board[square] == colour for square, colour in found.items())


def test_a_heuristic_shows_the_tiles_and_the_value_of_each_part():
    puzzle = BOARD.puzzle
    h = tiles.PatternDB.build(puzzle, [1, 2]) + tiles.Manhattan(puzzle, [4, 5])
    labels = [[t.text for t in g.iter("text")] for g, _ in pieces(h.svg(), at_end=False)]
    assert labels[:5] == [["1", "A"], ["2", "A"], ["3"], ["4", "B"], ["5", "B"]]
    found = texts(tiles.maximum(h, h.reflected()).svg(BOARD))
    assert {"Maximum: 1 of 2, h = 2", "A: additive table = 1", "B: Manhattan = 1"} <= set(found)


def test_an_explanation_draws_each_overlay_that_has_something_to_show():
    dead = sokoban.explain(sokoban.Level.parse("8#|#-$$--.#|#@--$..#|#6-#|8#"))
    blamed = pieces(dead.svg("blame"), at_end=False)
    assert {at for group, at in blamed if group.findtext("text") == "!"} == dead.blame
    assert {"Boxes to blame", "Dead squares"} <= set(texts(dead.svg()))
    assert "Packing order" not in texts(dead.svg())
    found = sokoban.explain(ROOM)
    numbered = pieces(found.svg("packing_order"), at_end=False)
    assert tuple(at for group, at in numbered if group.findtext("text")) == found.packing_order
    with pytest.raises(ValueError, match="dead_squares"):
        found.svg("dead")


def test_scores_stand_on_their_squares():
    picture = othello.Board().svg({"D3": 1.26, "f5": -12.4, "c4": "?", "e6": None})
    found = {at: group.findtext("text") for group, at in pieces(picture, at_end=False)}
    assert [found[at] for at in [(2, 3), (4, 5), (3, 2), (5, 4)]] == ["+1.3", "−12", "?", None]
    with pytest.raises(ValueError, match="'j9' is not a square"):
        othello.Board().svg({"j9": 0})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"all_moves": True}, {"Black: −8, exact", "−8", "−12", "Perfect play"}),
        ({"wld": True}, {"Black: loss", "loss"}),
        ({"limit": Limit(depth=1)}, {"Black: between −16 and +16"}),
    ],
)
def test_an_othello_result_says_what_it_proved(options, expected):
    result = othello.solve(othello.Board.parse("-O--/XOO-/-XO-/---- X"), **options)
    assert expected <= set(texts(result.svg()))


def test_an_estimate_is_not_drawn_as_exact():
    result = othello.analyse(othello.Board(), limit=Limit(depth=2))
    assert texts(result.svg())[0].endswith("estimated at depth 2")


def test_a_review_shows_the_worst_moves():
    found = texts(othello.review(othello.Game.parse("b1c1d3a1", size=4)).svg())
    assert "White's c1 loses 24 against a1" in " ".join(found)
    assert "Discs lost: Black 22, White 24" in found


def test_a_sokoban_result_says_what_it_proved():
    level = examples.levels()["two-optima"]
    for aim in ("pushes", "moves"):
        assert f"The fewest {aim}" in texts(sokoban.solve(level, aim).svg())
    all_pushes = sokoban.solve(sokoban.Level.parse("5#|#@$.#|5#"), "moves")
    assert "The fewest moves" in texts(all_pushes.svg())
    assert "Unsolvable" in texts(sokoban.solve(examples.levels()["deadlock"]).svg())


@pytest.mark.parametrize(
    "draw",
    [
        lambda text: BOARD.svg(title=text),
        lambda text: dataclasses.replace(ROOM, title=text).svg(),
        lambda text: ROOM.svg(marks={(1, 1): text}, title=text),
        lambda text: othello.Game("f5", black=text, white=text).svg(),
        lambda text: othello.Board().svg({"f5": text}, title=text.replace("\ud800", "")),
    ],
)
def test_a_users_text_stays_text(draw, tmp_path):
    draw(HOSTILE).save(tmp_path / "picture.svg")
    saved = (tmp_path / "picture.svg").read_text("utf-8")
    assert "\x1b" not in saved
    assert not list(tree(saved).iter("script"))
    assert "<script>" in "".join(texts(saved))
    assert len(draw("word " * 10**6)) < 10_000


def test_the_size_of_a_picture_is_bounded():
    for picture in (BOARD.svg("UD" * 10**5), ROOM.svg("d" + "ud" * 10**5)):
        assert len(picture) < 100_000
        assert "Showing the first 2,000 moves" in texts(picture)
        assert_valid_timing(picture)
    assert len(tiles.Puzzle(255).random(seed=1).svg()) < 1_200_000
    assert len(mossa.gallery([BOARD] * 10**5)) == len(mossa.gallery([BOARD] * 25))


def test_a_notebook_gets_a_picture():
    things = [BOARD, BOARD.puzzle, tiles.solve(BOARD), ROOM, othello.Board(), othello.Game("f5")]
    things += [sokoban.parse(str(ROOM)), sokoban.solve(ROOM), othello.solve(othello.Board(4))]
    for thing in things:
        assert thing._repr_svg_() == thing.svg() == pickle.loads(pickle.dumps(thing.svg()))
    with pytest.raises(TypeError, match="no picture"):
        mossa.gallery(["<svg/>"])


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    "thing", [BOARD, ROOM, sokoban.explain(ROOM), othello.Board(), othello.Game("f5")]
)
def test_colour_is_only_for_a_terminal_that_wants_it(thing, monkeypatch):
    def shown(stream):
        mossa.show(thing, stream)
        return stream.getvalue()

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[38;5;" in shown(Terminal())
    assert shown(io.StringIO()) == f"{thing}\n"
    monkeypatch.setenv("NO_COLOR", "1")
    assert shown(Terminal()) == f"{thing}\n"
