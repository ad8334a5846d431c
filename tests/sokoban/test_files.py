import contextlib
import dataclasses
import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mossa import ParseError, sokoban, testing
from mossa.sokoban import BadLevel, Collection, Level, SavedGame
from mossa.sokoban._files import parse_quietly

PLAIN = "  ####\n###  #\n#@$ .#\n######"
TINY = "#####\n#@$.#\n#####"
SLC = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE SokobanLevels SYSTEM "absent.dtd">
<SokobanLevels><Title>Caf\xe9 &amp; co</Title><Description>Notes</Description>
<LevelCollection Copyright="Us">
<Level Id="one"><L>  ####</L><L>###  #</L><L>#@$ .#</L><L>######</L></Level>
<Level Id="two" Copyright="Them">
<L>#####</L>
<L>#@$?#</L>
<L>#####</L></Level>
</LevelCollection></SokobanLevels>"""


def each_row(text, form):
    return "\n".join(form.format(row) for row in text.split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(" ", "-"),
        PLAIN.replace(" ", "_"),
        PLAIN.replace(" ", "\xa0"),
        PLAIN.translate(str.maketrans("#@$", "Wpb")),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\r\n"),
        PLAIN.replace("\n", "\n\n"),
        PLAIN.replace("\n", "|"),
        each_row(PLAIN, "\t{}"),
        each_row(PLAIN, "    {}  \t"),
        each_row(PLAIN, "> > {}"),
        f"\ufeff{PLAIN}\n\x1a",
        f"### A title ###\n{PLAIN}\n------",
        f"#1\n{PLAIN}\n# a remark",
        f"##########\n\n{PLAIN}\n\n##########",
        f"###############\n# Puzzles, by B. #\n###############\n\n{PLAIN}",
        "2-4#|3#2-#|#@$-.#|6#|",
        "2-4#|\n3#--#\n#@$-.#|2(3(#))",
    ],
)
def test_every_way_to_write_a_board_gives_the_same_level(text):
    assert str(Level.parse(text)) == PLAIN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5#|#-$.#|5#", "line 1: no player; expected one @ or +"),
        ("####\n#  #\n####", "line 1: no player; expected one @ or +"),
        ("######\n#@$.@#\n######", "line 2, column 5: a second player; expected only one @ or +"),
        ("\n6#|#@$$.#|6#", "line 2: 2 boxes but 1 goal; expected as many boxes as goals"),
        ("3#|#@#|3#", "line 1: no boxes and no goals"),
        ("#####\n#@$.#\n## ##", "line 3, column 3: the wall is open, so the player can walk out"),
        ("#####\n#@$.*\n#####", "line 2, column 5: the wall is open, so the player can walk out"),
        (
            "#####\n#@X.#\n#####",
            "line 2, column 3: unknown symbol 'X'; expected a space or one of #@+$*.",
        ),
        (
            "#####\n#@$.x\n#####",
            "line 2, column 5: unknown symbol 'x'; expected a space or one of #@+$*.",
        ),
        ("5#|#@?.#|5#", "line 1: unknown symbol '?'; expected a space or one of #@+$*."),
        ("129#|#@$.#|5#", "line 1: larger than the limit of 128×128 squares"),
        (
            "99999999999999999999999#|#@$.#|5#",
            "line 1: the row cannot be read: it expands to more than 32768 symbols",
        ),
        ("52#|#@50 #|42(#25*25*#|)52#", "line 1: 2100 boxes, more than the limit of 2000"),
        ("just words", "no level found; expected rows of #@+$*. and spaces, in UTF-8"),
        (f"{TINY}\n\n{TINY}", "the text has 2 levels; use sokoban.parse for several"),
    ],
)
def test_a_bad_level_names_its_line_and_cause(text, message):
    with pytest.raises(ParseError) as caught:
        Level.parse(text)
    assert str(caught.value) == message


def test_frozen_boxes_on_goals_may_close_the_wall():
    assert Level.parse("##**#\n#@**#\n# $.#\n#####").floor == {(1, 1), (2, 1), (2, 2), (2, 3)}


@pytest.mark.parametrize(
    "row",
    ["#@$$#", "# $.#", "# * #", "#@$", " @$. ", "x@$.x", "#@$.# start here", "#@$.#\n  .\n#   #"],
)
@pytest.mark.parametrize("between", ["\n\n", "\n; next\n", "\n\nNext\n\n", "\n#2\n"])
def test_a_bad_level_keeps_its_place_and_hides_no_other(row, between):
    bad = f"#####\n{row}\n#####"
    with pytest.warns(RuntimeWarning, match=r"level 2, line \d+.* \(and 1 more"):
        levels = sokoban.parse(between.join([TINY, bad, bad, PLAIN]))
    assert [isinstance(level, BadLevel) for level in levels] == [False, True, True, False]
    assert [(level.number, str(level)) for level in levels.valid] == [(1, TINY), (4, PLAIN)]
    assert pickle.loads(pickle.dumps(levels)) == levels
    for use in (sokoban.solve, sokoban.explain, str, lambda _: sokoban.solve_many(levels)):
        with pytest.raises(ParseError, match="level 2, line"):
            use(levels[1])


def test_a_file_of_only_bad_levels_is_an_error():
    with pytest.raises(ParseError, match="level 1, line 1: no player"):
        sokoban.parse("5#|#-$.#|5#")


@pytest.mark.parametrize(
    "form",
    [
        "{title}\n\n{board}\n\n",
        "{title}\n{board}\n",
        "; {title}\n{board}\n\n",
        ";{title}\n'a remark'\n\n{board}\n\n",
        "{board}\n; {title}\n\n",
        "{board}\nTitle: {title}\n\n",
        "{board}\n\nTITLE : {title}\nAuthor: Us\n\n",
        "Title: {title}\nAuthor: Us\n{board}\n\n",
        "Title: {title}\n\n{board}\n\n",
        "Old name\n\n{board}\nTitle: {title}\n\n",
        "{board}\ntitle: {title}\n-----\n",
    ],
)
def test_titles_go_with_their_own_boards(form):
    boards = {"First": TINY, "Dull": PLAIN, "#3": TINY}
    levels = sokoban.parse("".join(form.format(title=t, board=b) for t, b in boards.items()))
    assert {level.title: str(level) for level in levels} == boards
    assert not any(level.saved_games for level in levels)


def test_a_rule_parts_two_boards():
    assert list(map(str, sokoban.parse(f"{TINY}\n-----\n{PLAIN}"))) == [TINY, PLAIN]


def test_notes_and_saved_games_are_kept():
    levels = sokoban.parse(
        f":: ignored ####\nCollection: Ours\nAuthor: Us\nAbout it\n\nOne\n\n{PLAIN}\nA note\n\n"
        "Solution 2/2\nR\nR\nby a program\n\nHalf way\nR*\n\nSolution: 2r\n\n"
        f"Two\n\n{TINY}\nAuthor: Them\n"
    )
    assert (levels.title, levels.author, levels.comment) == ("Ours", "Us", "About it")
    assert [(x.title, x.author, x.comment) for x in levels] == [
        ("One", "Us", "A note"),
        ("Two", "Them", ""),
    ]
    assert levels[0].saved_games == (
        SavedGame("RR", "Solution 2/2", "by a program"),
        SavedGame("R", "Half way"),
        SavedGame("2r", "Solution"),
    )
    assert levels[0].solutions == ("RR", "RR")


def test_slc_is_read_in_its_own_encoding(tmp_path):
    (tmp_path / "levels.slc").write_bytes(SLC.encode("latin-1"))
    with pytest.warns(RuntimeWarning, match="level 2, line 8, column 4: unknown symbol"):
        levels = sokoban.read(tmp_path / "levels.slc")
    assert (levels.title, levels.author, levels.comment) == ("Café & co", "Us", "Notes")
    assert [(level.title, level.author) for level in levels] == [("one", "Us"), ("two", "Them")]
    assert str(levels[0]) == PLAIN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE x [<!ENTITY a "#">]><x>&a;</x>', "line 1: the XML entity 'a' is refused"),
        (SLC.replace("&amp;", "&other;"), "line 3: the XML entity 'other' is refused"),
        (SLC[:-5], "line 10: not well-formed XML"),
        ("<SokobanLevels/>", "no level found"),
    ],
)
def test_bad_xml_names_its_fault(text, message):
    with pytest.raises(ParseError, match=message):
        sokoban.parse(text)


TRICKY = st.sampled_from(
    ["#####", "#@$.#", "rrUU", "Title: x", "; y", "> z", ":: w", "Dull", "***", "-", "Solution: R"]
)
LINE = TRICKY | st.text("ab #@$.;:>*-|3é", min_size=1).map(lambda x: " ".join(x.split())).filter(
    len
)
NOTE = st.lists(LINE, max_size=3).map("\n".join)


@given(st.lists(st.tuples(testing.levels(solvable=True), LINE, LINE, NOTE), min_size=1), NOTE)
def test_what_is_written_reads_back_the_same(tmp_path_factory, parts, comment):
    levels = []
    for number, (level, title, author, note) in enumerate(parts, 1):
        level = dataclasses.replace(level, title=title, author=author, comment=note, number=number)
        levels.append(level.with_solution(sokoban.solve(level).solution))
    path = tmp_path_factory.mktemp("written") / "levels.sok"
    sokoban.write(path, Collection(tuple(levels), "Ours", "Us", comment))
    again = sokoban.read(path)
    assert (again.title, again.author, again.comment) == ("Ours", "Us", comment)
    assert list(map(dataclasses.astuple, again)) == list(map(dataclasses.astuple, levels))
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_is_replaced_keeps_its_permissions(tmp_path):
    path = tmp_path / "private.sok"
    path.touch(0o600)
    before = path.stat().st_mode
    sokoban.write(path, [Level.parse(TINY)])
    assert (path.stat().st_mode, str(sokoban.read(path)[0])) == (before, TINY)


def test_sok_is_written_as_its_specification_lays_it_out(tmp_path):
    level = Level.parse(f"One\n{TINY}\nAuthor: Us").with_solution("r")
    sokoban.write(tmp_path / "one.sok", [level])
    expected = f"One\n\n{TINY}\nTitle: One\nAuthor: Us\n\nSolution 1/1\nR\n"
    assert (tmp_path / "one.sok").read_text() == expected


ANNOTATED = f""":::::::::
:: Legend: #|# and @
Date Created: then
:::::::::
Collection: Ours
Author: Caf\xe9
Title: Our other name
  an indented\tnote, from C:\\xe9

Old name

{TINY}
Title: Gr\xfc\xdfe  1
Author: Us
Author: And them
>a quote
:: about the level
;   #####
; a remark

Half \xbd way
R*l
Author: A player
Collection: Of games
:: about the game

Backwards
[]R{{l}}

Two

#####
#@$\xa0#
#####
Title: Two
Author: Us
""".encode("latin-1")


def test_a_rewrite_loses_no_line_and_no_byte(tmp_path):
    path = tmp_path / "levels.sok"
    path.write_bytes(ANNOTATED)
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match="level 2, line .*not UTF-8"):
            levels = pickle.loads(pickle.dumps(sokoban.read(path)))
        assert (levels.author, levels[0].title) == ("Caf\\xe9", "Gr\\xfc\\xdfe  1")
        assert "::" not in levels.comment + levels[0].comment
        assert levels[0].saved_games == (
            SavedGame("Rl", "Half \\xbd way", "Author: A player\nCollection: Of games"),
            SavedGame("[]R{l}", "Backwards"),
        )
        sokoban.write(path, levels)
        assert path.read_bytes() == ANNOTATED


@pytest.mark.parametrize("command", ["solve", "improve"])
def test_the_command_line_adds_to_a_file_and_takes_nothing_away(cli, tmp_path, command):
    source, output = tmp_path / "levels.sok", tmp_path / "solved.sok"
    source.write_bytes(ANNOTATED)
    for optimize in ("pushes", "moves"):
        cli("sokoban", command, source, "-o", output, "--resume", "--optimize", optimize)
    assert set(ANNOTATED.split(b"\n")) <= set(output.read_bytes().split(b"\n"))
    assert output.read_bytes().count(b": mossa, ") == 2


WORDS = ["{}", "; {}", ":: {}", "> {}", "Title: {}", "Author: {}", "Collection: {}", "@ {} #"]
LINES = [*WORDS, "", "", TINY, "#####\n#$.#\n#####", "rR*l", "Solution {}: R", "2(", ")", "---"]


@given(st.lists(st.sampled_from(LINES), max_size=14), st.integers(0, 14))
def test_any_text_survives_a_rewrite_and_then_stays_as_it_is(tmp_path_factory, lines, at):
    lines.insert(at, f"\n{PLAIN}\n")
    text = "\n".join(line.format(f"word{index}.") for index, line in enumerate(lines))
    path = tmp_path_factory.mktemp("rewritten") / "levels.sok"
    sokoban.write(path, levels := parse_quietly(text))
    written = path.read_text()
    assert all(word in written for word in re.findall(r"word\d+\.", text))
    assert written.count("*") == text.count("*")
    sokoban.write(path, again := parse_quietly(written))
    assert (path.read_text(), again.valid) == (written, levels.valid)


def test_a_note_that_must_be_escaped_keeps_its_tab_stops(tmp_path):
    levels = sokoban.parse(f"Author: Us\nAuthor:\tThem\n\nOne\n{TINY}")
    sokoban.write(tmp_path / "levels.sok", levels)
    assert sokoban.read(tmp_path / "levels.sok").comment == levels.comment == "Author: Them"


def test_moves_may_have_lines_with_no_letter_and_remarks_among_them():
    level = Level.parse(f"{PLAIN}\n2(\nR\n:: twice\n)\n*\n***")
    assert level.saved_games == (SavedGame("2(R)", "", "***"),)


def test_properties_under_a_solution_are_its_own_unless_the_level_has_no_title():
    level = Level.parse(f"{TINY}\nSolution: R\nTitle: One\nAuthor: Us")
    assert (level.title, level.author, level.saved_games[0].comment) == ("One", "Us", "")
    level = Level.parse(f"One\n{TINY}\nSolution: R\nAuthor: A player")
    assert (level.author, level.saved_games[0].comment) == ("", "Author: A player")


def test_slc_keeps_what_sok_has_no_field_for(tmp_path):
    rows = each_row(TINY, "<L>{}</L>")
    text = f"""<?xml version="1.0" encoding="UTF-16"?>
        <SokobanLevels xmlns:xsi="x" xsi:schemaLocation="y"><!-- Free to copy -->
        <Title>Ours</Title><Email>a@b.c</Email><Url>b.c</Url><Date>Then</Date>
        <LevelCollection Copyright="Us" MaxWidth="5">
        <Level Id="1" Width="5" Rating="3"><Description>Easy</Description>{rows}</Level>
        </LevelCollection>
        <LevelCollection Copyright="Them"><Level Id="2">{rows}</Level></LevelCollection>
        </SokobanLevels>"""
    (tmp_path / "levels.slc").write_bytes(text.encode("utf-16"))
    first = sokoban.read(tmp_path / "levels.slc")
    with pytest.raises(ValueError, match="written as SOK, not SLC"):
        sokoban.write(tmp_path / "levels.slc", first)
    sokoban.write(tmp_path / "levels.sok", first)
    for levels in (first, sokoban.read(tmp_path / "levels.sok"), sokoban.parse(f"\ufeff{text}")):
        assert (levels.title, levels.comment) == ("Ours", "Free to copy\na@b.c\nb.c\nDate: Then")
        assert [(x.author, x.comment) for x in levels] == [("Us", "Rating: 3\nEasy"), ("Them", "")]


def test_notes_in_another_encoding_are_never_lost(tmp_path):
    path = tmp_path / "levels.sok"
    path.write_bytes(f"\nCafé\n{TINY}".encode("cp1252"))
    assert sokoban.read(path, "cp1252")[0].title == "Café"
    assert sokoban.read(path)[0].title == "Caf\\xe9"
    with pytest.raises(ParseError, match="line 2: the text is not utf-8"):
        sokoban.read(path, "utf-8")
    with pytest.raises(ValueError, match="unknown encoding 'ansi-ish'"):
        sokoban.read(path, "ansi-ish")


def test_a_wrapped_saved_game_keeps_its_last_bracket(tmp_path):
    moves = "rl" * 33 + "2(rl)"
    level = dataclasses.replace(Level.parse(TINY), saved_games=(sokoban.SavedGame(moves),))
    sokoban.write(tmp_path / "one.sok", [level])
    assert sokoban.read(tmp_path / "one.sok")[0].saved_games[0].moves == moves


@given(st.text("lurdLURD()0129 \n[*x", max_size=30) | st.text(max_size=5))
def test_any_moves_are_played_or_give_a_parse_error(moves):
    level = Level.parse("7#|#5-#|#-@$.-#|#5-#|7#")
    with contextlib.suppress(ParseError):
        assert level.play(moves).goals == level.goals


XML_PIECES = st.sampled_from(re.findall(r"<[^>]*>|[^<]+", SLC)) | st.text(
    "#@$.|3(<&;é\0", max_size=5
)


@given(st.integers(0, len(SLC)), st.integers(0, 20), st.lists(XML_PIECES, max_size=4).map("".join))
def test_any_damage_to_xml_gives_levels_or_a_parse_error(start, length, insert):
    text = SLC[:start] + insert + SLC[start + length :]
    for data in (text, text.encode("latin-1")):
        with contextlib.suppress(ParseError):
            assert all(Level.parse(str(level)) == level for level in parse_quietly(data).valid)


@given(
    st.lists(TRICKY | st.text("#@$.*+ -_|(3)\t\r>;pWx", max_size=8)).map("\n".join) | st.binary()
)
def test_any_input_gives_levels_or_a_parse_error(text):
    try:
        levels = parse_quietly(text)
    except ParseError:
        return
    assert [level.number for level in levels] == list(range(1, len(levels) + 1))
    assert all(Level.parse(str(level)) == level for level in levels.valid)


@pytest.mark.parametrize(
    ("name", "count", "solutions", "games"),
    [
        ("formats/jsoko-email-quoted.sok", 1, 2, 2),
        ("formats/jsoko-interior-empty-rows.sok", 8, 0, 0),
        ("formats/yasgen-dash-floors.sok", 28, 0, 0),
        ("formats/original-and-extra-with-solutions.sok", 91, 193, 196),
        ("formats/original-and-extra.slc", 90, 0, 0),
        ("microban-1.xsb", 155, 0, 0),
        ("microban-2.xsb", 135, 0, 0),
        ("sasquatch-1.xsb", 50, 0, 0),
        ("xsokoban-90.xsb", 90, 0, 0),
        ("boxoban-hard-000.txt", 1000, 0, 0),
        ("jsoko-tunnels.sok", 29, 0, 0),
    ],
)
def test_public_files_are_read_whole(data, tmp_path, name, count, solutions, games):
    levels = sokoban.read(data / "sokoban" / name)
    sokoban.write(tmp_path / "copy.sok", levels)
    for found in (levels, sokoban.read(tmp_path / "copy.sok")):
        assert list(found) == list(levels.valid)
        assert len(found) == count
        assert sum(len(level.solutions) for level in found) == solutions
        assert sum(len(level.saved_games) for level in found) == games


def test_the_awkward_public_files_give_the_right_levels(data):
    folder = data / "sokoban" / "formats"
    levels = sokoban.read(folder / "jsoko-interior-empty-rows.sok")
    assert [r.pushes for r in sokoban.solve_many(levels, "pushes")] == [3, 3, 1, 1, 1, 3, 3, 3]
    (level,) = sokoban.read(folder / "jsoko-email-quoted.sok")
    assert [level.verify(moves).moves for moves in level.solutions] == [314, 332]
    with pytest.warns(RuntimeWarning, match="level 10, .* the wall is open"):
        levels = sokoban.read(folder / "jsoko-parsing.sok")
    assert (len(levels), len(levels.valid), levels[9].title) == (12, 11, "Invalid")
    assert (levels[10].width, levels[10].height, levels[11].title) == (48, 45, "Steaming Hot")
    assert [len(level.solutions) for level in levels[:8]] == [2, 2, 2, 0, 0, 0, 1, 2]
