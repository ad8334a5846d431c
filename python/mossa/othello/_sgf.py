"""SGF, and GGF, which has the same syntax but one node to a game and its own set-up."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product
from typing import NoReturn

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa.othello._diagram import COLUMNS, rows_of
from mossa.othello._game import STANDARD, Game
from mossa.othello._record import Records, known, tagged_board
from mossa.othello._transcript import gathered

SIGN = re.compile(r"\(\s*;\s*[A-Za-z]+\s*\[")
# Only a game's first node has these, so a game after a damaged one can be found again.
_ROOT = re.compile(r"\(\s*;\s*(?:GM|FF|CA|AP|ST|SZ|BO)\s*\[", re.IGNORECASE)
_OPEN = re.compile(r"\(\s*;")
_TOKEN = re.compile(r"[\s;]*(?:([A-Za-z]*)\s*\[([^\]\\]*(?:\\.[^\]\\]*)*)\]|([()])|(\S|$))", re.S)
_ESCAPE = re.compile(r"\\(?:\r\n?|\n|(.))", re.DOTALL)
_RESULT = re.compile(r"(?:([BW])\+)?([-+]?[0-9]{1,4}(?:\.[0-9]*)?)", re.IGNORECASE)
_POINT = re.compile(r"([a-p])(?:([a-p])|([0-9]{1,2}))")
_STRUCTURE = {"FF", "GM", "BO", "SZ", "AB", "AW", "AE", "PL", "CA"}
_COMMENTS = ("C", "CO")
# SGF lets these stand in any node.
_GAME_INFO = {"PB", "PW", "EV", "DT", "RE", "KM"}

Properties = list[tuple[str, str]]


def records(text: str, start: Board | None) -> Records:
    cuts = [0, *(root.start() for root in _ROOT.finditer(text)), len(text)]
    line, counted = 1, 0
    for begin, end in pairwise(cuts):
        for offset, tree in _trees(text, begin, end):
            line, counted = line + text.count("\n", counted, offset), offset
            yield (
                f"line {line}",
                partial(_fail, tree) if isinstance(tree, str) else partial(_game, tree),
            )


def _fail(cause: str) -> NoReturn:
    raise ParseError(cause)


def _trees(text: str, at: int, end: int) -> Iterator[tuple[int, Properties | str]]:
    """Where each game starts, and the properties of its main line or else what is wrong with it."""
    while True:
        opening = _OPEN.search(text, at, end)
        if (stray := text.find("]", at, opening.start() if opening else end)) >= 0 and at:
            yield stray, "there are properties outside a game, which must open with (;"
        if not opening:
            return
        properties: Properties = []
        name, depth, on_main_line = "", 0, True
        node = None  # Where the latest node begins, unless it is the root or has had its move.
        for token in _TOKEN.finditer(text, opening.start(), end):
            if token[2] is not None:
                name = _property_name(token[1]) or name
                if properties and text.find(";", token.start(), token.start(1)) >= 0:
                    node = len(properties)
                if on_main_line and node is not None and name in ("B", "W"):
                    # A node's properties come in any order, and its comment is on its move.
                    properties[node:] = sorted(
                        [*properties[node:], (name, token[2])], key=lambda it: it[0] in _COMMENTS
                    )
                    node = None
                elif on_main_line:
                    properties.append((name, token[2]))
            elif token[3]:
                # The main line comes first, and so it ends at the first closing bracket.
                depth += 1 if token[3] == "(" else -1
                on_main_line &= token[3] == "("
                if depth == 0:
                    break
            else:
                yield opening.start(), _syntax_error(text[token.start(4) : end])
                return
        yield opening.start(), properties
        at = token.end()


def _property_name(text: str) -> str:
    """Up to FF[3], small letters among capitals mean nothing: AddBlack is AB."""
    return text if text.isupper() else "".join(filter(str.isupper, text)) or text.upper()


def _syntax_error(rest: str) -> str:
    if "]" not in rest and ")" not in rest:
        return "the game is cut short: it does not close with )"
    lost = "; the text from here to the next (;GM is not read" if _OPEN.search(rest) else ""
    return f"expected a property such as B[f5], not {rest[:20]!r}{lost}"


def _game(properties: Properties) -> Game:
    moves = [(name, value) for name, value in properties if name in ("B", "W")]
    first_move = properties.index(moves[0]) if moves else len(properties)
    if any(name in ("AB", "AW", "AE") for name, _ in properties[first_move:]):
        raise ParseError("discs are set up after the first move, which a game cannot hold")
    tags, comments, count = {}, [], 0
    for name, value in properties:
        if name in ("B", "W"):
            count += 1
        elif name in _COMMENTS:
            comments.append((count, _ESCAPE.sub(r"\1", value)))
        elif count == 0 or name in _GAME_INFO:
            tags[name] = _ESCAPE.sub(r"\1", value)
    if tags.get("GM", "2").strip().lower() not in ("2", "othello", "reversi"):
        raise ParseError(f"the game is not Othello: it says GM[{tags['GM'][:20]}]")
    if "BO" in tags:
        start = _ggf_start(tags["BO"])
    else:
        start = _sgf_start(tags, properties[:first_move], moves[0][0] if moves else "B")
    names = [_move_name(value, start) for _, value in moves]
    result = _result(tags)
    black, white, event, date = (known(tags, name) for name in ("PB", "PW", "EV", "DT"))
    tags = {name: value for name, value in tags.items() if name not in _STRUCTURE}
    game = Game(
        names,
        start,
        black=black,
        white=white,
        event=event,
        date=date,
        result=result,
        tags=tags,
        comments=gathered(comments),
    )
    _check_colours(game, [(colour, name) for (colour, _), name in zip(moves, names, strict=True)])
    return game


def _ggf_start(value: str) -> Board:
    side, *rows = value.split() or [""]
    if len(rows) == 2:  # The rows are run together.
        return tagged_board("BO", "".join(rows))
    if not side.isdecimal() or any(len(row) != len(rows[0]) for row in rows[:-1]):
        raise ParseError("BO must hold the size, rows of one length and then the side to move")
    return tagged_board("BO", "/".join(rows))


def _sgf_start(tags: dict[str, str], header: Properties, first_mover: str) -> Board:
    sides = re.fullmatch(r"\s*([0-9]{1,3})(?::([0-9]{1,3}))?\s*", tags.get("SZ", "8"))
    if not sides:
        raise ParseError(f"SZ[{tags['SZ'][:20]}] is not a size such as 8 or 6:4")
    start = Board((int(sides[1]), int(sides[2] or sides[1])))
    set_up = [(name, value) for name, value in header if name in ("AB", "AW", "AE")]
    if start == STANDARD and not set_up and "PL" not in tags:
        return start
    black, white = (0, 0) if set_up else start.bitboards
    for name, value in set_up:
        corners = [_point(corner, start) for corner in value.split(":", 1)]
        (left, top), (right, bottom) = corners[0], corners[-1]
        for x, y in product(range(left, right + 1), range(top, bottom + 1)):
            bit = 1 << (y * start.size[0] + x)
            black = black | bit if name == "AB" else black & ~bit
            white = white | bit if name == "AW" else white & ~bit
    white_moves = tags.get("PL", first_mover).strip().upper() in ("W", "2")
    return Board.from_bitboards(black, white, "white" if white_moves else "black", start.size)


def _point(text: str, board: Board) -> tuple[int, int]:
    """The column and row of a square written f5, or fe."""
    if found := _POINT.fullmatch(text.strip().lower()):
        x, y = COLUMNS.index(found[1]), COLUMNS.index(found[2]) if found[2] else int(found[3]) - 1
        if x < board.size[0] and 0 <= y < board.size[1]:
            return x, y
    raise ParseError(f"{text[:20]!r} is not a square of the {board.size[0]}×{board.size[1]} board")


def _move_name(value: str, start: Board) -> str:
    text = value.partition("/")[0].strip()  # GGF adds an evaluation and a time.
    if text[-1:].isdigit():
        return text
    if text.lower() in ("", "pass", "pa", "ps", "tt", "--") and (text, start.size[0]) != ("pa", 16):
        return "pass"
    x, y = _point(text, start)
    return f"{COLUMNS[x]}{y + 1}"


def _result(tags: dict[str, str]) -> float | None:
    """Black's score. The tag is left where it says more, such as that a player resigned."""
    text = tags.get("RE", "").strip()
    found = _RESULT.match("0" if text.lower() == "draw" else text)
    if not found:
        return None
    if found.end() == len(found.string):
        del tags["RE"]
    score = float(found[2]) * (-1 if found[1] in ("W", "w") else 1)
    return int(score) if score.is_integer() else score


def _movers(game: Game) -> Iterator[tuple[str, str]]:
    colours = "BW" if game.start.turn == "black" else "WB"
    return ((colours[ply % 2], move) for ply, move in enumerate(game.moves))


def _check_colours(game: Game, written: list[tuple[str, str]]) -> None:
    played = (colour for colour, move in _movers(game) if move != "pass")
    for number, (colour, move) in enumerate(written, 1):
        if move != "pass" and colour != next(played):
            raise ParseError(f"move {number}: {colour}[{move}] is made on the other side's turn")


def write_ggf(game: Game) -> str:
    width = game.start.size[0]
    result = None if game.result is None else f"{game.result:+.3f}"
    header = {
        "GM": "Othello",
        "EV": game.event,
        "DT": game.date,
        "PB": game.black,
        "PW": game.white,
    }
    header |= {"TY": str(width), "RE": result}
    for name, value in game.tags.items():
        ours = name in _STRUCTURE or name in ("B", "W") or (name == "RE" and result is None)
        if re.fullmatch("[A-Z]{1,2}", name) and not ours:
            header[name] = value
    turn = "*" if game.start.turn == "black" else "O"
    header["BO"] = " ".join([str(width), *rows_of(game.start, "-*O"), turn])
    tags = (f"{name}[{_escaped(value)}]" for name, value in header.items() if value is not None)
    moves = [f"{colour}[{'PA' if move == 'pass' else move}]" for colour, move in _movers(game)]
    for count, comment in reversed(game.comments.items()):
        moves.insert(count, f"CO[{_escaped(comment)}]")
    return f"(;{''.join(tags)}{''.join(moves)};)"


def _escaped(value: str) -> str:
    return re.sub(r"[\[\]\\]", r"\\\g<0>", value)
