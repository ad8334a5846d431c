"""SGF, and GGF, which has the same syntax but one node to a game and its own set-up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import compress, count, pairwise, product, zip_longest
from sys import intern
from typing import Any, NoReturn

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa.othello._diagram import COLUMNS
from mossa.othello._game import STANDARD, Game
from mossa.othello._notes import gathered, point
from mossa.othello._record import COMMENT, Line, Records, known, recorded_result, tagged_board

# Not in the remark after a transcript or a position.
SIGN = re.compile(r"^(?:(?![#;] ).)*?\(\s*;[\s;]*[A-Za-z]+\s*\[", re.MULTILINE)
# Only a game's first node has these, so a game after a damaged one can be found again. One that a
# comment quotes has a backslash before its closing bracket.
_ROOT = re.compile(r"\(\s*;\s*(?:GM|FF|CA|AP|ST|SZ|BO)\s*\[(?![^\]\\]{0,400}\\\])", re.IGNORECASE)
_OPEN = re.compile(r"\(\s*;")
_TRANSCRIPT = re.compile(r"^(?:[a-p][0-9]{1,2} ?){2}", re.IGNORECASE | re.MULTILINE)
_TOKEN = re.compile(
    r"""([\s;]*) (?: ( [BW]\[[^][\\]*\] (?:[\s;]*[BW]\[[^][\\]*\])* )  # a run of moves
                   | ([A-Za-z]*) \s* \[ ([^]\\]*(?:\\.[^]\\]*)*) \]    # any other property
                   | ([()]) | (\S|$) )""",
    re.DOTALL | re.VERBOSE,
)
# \xe9 is no escape: it stands for a byte that was not UTF-8.
_ESCAPE = re.compile(r"\\(?:\n|(?!x[89a-f][0-9a-f])(.))")
_SET_UP = ("AB", "AW", "AE")
_COMMENTS = ("C", "CO")
_ROOT_ONLY = ("FF", "GM", "BO", "SZ", "PL", "CA", *_SET_UP)
RESERVED = ("B", "W", *_COMMENTS, *_ROOT_ONLY)
"""The names of properties that are never tags."""
GAME_INFO = ("PB", "PW", "EV", "DT", "RE", "KM")
"""SGF lets these stand in any node."""


@dataclass(slots=True)
class _Line(Line):
    colours: list[str] = field(default_factory=list)

    def play(self, colours: list[str], values: list[str]) -> None:
        """GGF adds an evaluation and a time to a move, as in f5/-1.5/0.01."""
        first = len(self.moves) + 1
        self.colours += colours
        if "/" not in "".join(values):
            self.moves += values
            return
        moves, *columns = zip_longest(*[value.split("/", 2) for value in values], fillvalue="")
        self.moves += moves
        for name, column in zip(("eval", "time"), columns, strict=False):
            given = compress(zip(count(first), map(intern, column)), column)
            self.annotations.setdefault(name, {}).update(given)

    def game(self, start: Board, text: str, depth: int, **header: Any) -> Game:
        if any(name in _SET_UP for _, name, _ in self.notes):
            raise ParseError("discs are set up after the first move, which a game cannot hold")
        size = start.size
        self.moves = [it if it[-1:].isdigit() else _move_name(it, size) for it in self.moves]
        game = Line.game(self, start, text, depth, **header)
        self._check_colours(game)
        return game

    def _check_colours(self, game: Game) -> None:
        turns = movers(game)
        if "".join(self.colours) == turns and self.moves[-1:] != ["pass"]:
            return
        played = (turn for turn, move in zip(turns, game.moves, strict=True) if move != "pass")
        for number, (colour, move) in enumerate(zip(self.colours, self.moves, strict=True), 1):
            if move != "pass" and colour != next(played):
                raise ParseError(
                    f"move {number}: {colour}[{move}] is made on the other side's turn"
                )


def movers(game: Game) -> str:
    """B or W for each move."""
    return (("BW" if game.start.turn == "black" else "WB") * len(game.moves))[: len(game.moves)]


def records(text: str) -> Records:
    cuts = [0, *(root.start() for root in _ROOT.finditer(text)), len(text)]
    line, counted = 1, 0
    for begin, end in pairwise(cuts):
        for offset, tree in _trees(text, begin, end):
            line, counted = line + text.count("\n", counted, offset), offset
            yield (
                f"line {line}",
                partial(_fail, tree) if isinstance(tree, str) else partial(_game, tree, text),
            )


def _fail(cause: str) -> NoReturn:
    raise ParseError(cause)


def _trees(text: str, at: int, end: int) -> Iterator[tuple[int, _Line | str]]:
    """Where each game starts, and its main line or else what is wrong with it."""
    while True:
        opening = _OPEN.search(text, at, end)
        outside = at, opening.start() if opening else end
        if (stray := text.find("]", *outside)) >= 0 and at:
            yield stray, "there are properties outside a game, which must open with (;"
        elif moves := _TRANSCRIPT.search(text, *outside):
            yield moves.start(), "there are moves outside a game; keep each format in its own file"
        if not opening:
            return
        line, at, whole = _tree(text, opening.end(), end)
        yield opening.start(), line if whole else _syntax_error(text[at:end])
        if not whole:
            return


def _tree(text: str, at: int, end: int) -> tuple[_Line, int, bool]:
    """The main line from just inside its root, where reading stopped, and whether it closed."""
    line = main = _Line()
    # The first tree within a tree goes on with its line, and the others are variations from `fork`.
    fork: int | None = None
    outer: list[tuple[_Line, int]] = []
    # A node's properties come in any order, and are on its move. Those from `early` on await it.
    early: int | None = None
    name = ""
    for token in _TOKEN.finditer(text, at, end):
        gap, run, word, value, bracket, _ = token.groups()
        if ";" in gap:
            early = len(line.notes)
        if bracket == "(":
            outer.append((line, len(line.moves) if fork is None else fork))
            if fork is not None:
                line.branches.append((fork, line := _Line(begin=token.start(5))))
            fork = early = None
        elif bracket:
            line.end = token.end()
            if not outer:
                return main, token.end(), True
            line, fork = outer.pop()
        elif fork is not None or (run is None and value is None):
            return main, token.end(1), False
        elif run or (name := _property_name(word) or name) in ("B", "W"):
            if early is not None:
                after = len(line.moves) + 1
                line.notes[early:] = [(after, *note[1:]) for note in line.notes[early:]]
                early = None
            if run:
                parts = run.replace("[", "]").split("]")
                line.play([part[-1] for part in parts[:-1:2]], parts[1::2])
            else:
                line.play([name], [value])
        elif not name:
            return main, token.end(1), False
        else:
            value = _ESCAPE.sub(r"\1", value) if "\\" in value else value
            line.notes.append((len(line.moves), COMMENT if name in _COMMENTS else name, value))
    return main, end, False


def _property_name(text: str) -> str:
    """Up to FF[3], small letters among capitals mean nothing: AddBlack is AB."""
    return text if text.isupper() else "".join(filter(str.isupper, text)) or text.upper()


def _syntax_error(rest: str) -> str:
    if "]" not in rest and ")" not in rest:
        return "the game is cut short: it does not close with )"
    lost = "; the text from here to the next (;GM is not read" if _OPEN.search(rest) else ""
    return f"expected a property such as B[f5], not {rest[:20]!r}{lost}"


def _game(line: _Line, text: str) -> Game:
    header, notes = [], []
    for note in line.notes:
        if note[1] in GAME_INFO or (note[1] and not note[0]):
            header.append(note[1:])
        else:
            notes.append(note)
    line.notes, root = notes, dict(header)
    if root.get("GM", "2").strip().lower() not in ("2", "othello", "reversi"):
        raise ParseError(f"the game is not Othello: it says GM[{root['GM'][:20]}]")
    if "BO" in root:
        start = _ggf_start(root["BO"])
    else:
        start = _sgf_start(header, line.colours[0] if line.colours else "B")
    tags = gathered(tag for tag in dict.fromkeys(header) if tag[0] not in _ROOT_ONLY)
    result = recorded_result(tags)
    black, white, event, date = (known(tags, name) for name in ("PB", "PW", "EV", "DT"))
    return line.main(
        start, text, tags, black=black, white=white, event=event, date=date, result=result
    )


@lru_cache(maxsize=1)
def _ggf_start(value: str) -> Board:
    side, *rows = value.split() or [""]
    if len(rows) == 2:  # The rows are run together.
        return tagged_board("BO", "".join(rows))
    if not side.isdecimal() or any(len(row) != len(rows[0]) for row in rows[:-1]):
        raise ParseError("BO must hold the size, rows of one length and then the side to move")
    return tagged_board("BO", "/".join(rows))


def _sgf_start(header: list[tuple[str, str]], first_mover: str) -> Board:
    tags = dict(header)
    size = re.fullmatch(r"\s*([0-9]{1,3})(?::([0-9]{1,3}))?\s*", tags.get("SZ", "8"))
    if not size:
        raise ParseError(f"SZ[{tags['SZ'][:20]}] is not a size such as 8 or 6:4")
    start = Board((int(size[1]), int(size[2] or size[1])))
    set_up = [(name, value) for name, value in header if name in _SET_UP]
    if start == STANDARD and not set_up and "PL" not in tags:
        return start
    black, white = (0, 0) if set_up else start.bitboards
    for name, value in set_up:
        corners = (_point(corner, start.size) for corner in value.split(":", 1))
        sides = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
        for x, y in product(*sides):
            bit = 1 << (y * start.size[0] + x)
            black = black | bit if name == "AB" else black & ~bit
            white = white | bit if name == "AW" else white & ~bit
    white_moves = tags.get("PL", first_mover).strip().upper() in ("W", "2")
    return Board.from_bitboards(black, white, "white" if white_moves else "black", start.size)


def _point(text: str, size: tuple[int, int]) -> tuple[int, int]:
    found = point(text)
    if not (found and found[0] < size[0] and 0 <= found[1] < size[1]):
        raise ParseError(f"{text[:20]!r} is not a square of the {size[0]}×{size[1]} board")
    return found


@lru_cache(maxsize=1024)
def _move_name(value: str, size: tuple[int, int]) -> str:
    text = value.strip()
    if text.lower() in ("", "pass", "pa", "ps", "tt", "--") and (text, size[0]) != ("pa", 16):
        return "pass"
    x, y = _point(text, size)
    return f"{COLUMNS[x]}{y + 1}"
