"""PGN: tags in brackets, then numbered moves."""

import re
from functools import partial
from itertools import accumulate

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa.othello._game import STANDARD, Game
from mossa.othello._record import Records, known, tagged_board
from mossa.othello._transcript import gathered, split_moves, starts_with_move

SIGN = re.compile(r'^[ \t]*\[[ \t]*\w+[ \t]+"', re.MULTILINE)
_TAG = re.compile(r'\[\s*(\w+)\s+"(.*?)"\s*\](?=\s*(?:\[|$))')
_ASIDE = re.compile(r"(\{[^{}]*\}|;.*|^%.*|[()])", re.MULTILINE)
_FEN_RUN = re.compile(r"[1-8]")
_NAMES = ("Black", "White", "Event", "Date", "Result", "Fen")
_LONGEST_TAG_LINE = 10_000


def records(text: str, start: Board | None) -> Records:
    first, header, body = 0, list[str](), list[str]()
    names: set[str] = set()
    in_comment = False
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        # Annotations such as [%clk 0:05] may open a line inside a comment; a tag never does.
        if line.startswith("[") and (not in_comment or SIGN.match(line)):
            name = line.partition('"')[0]
            if any(body) or name in names:
                if header or any(map(starts_with_move, body)):
                    yield f"line {first or 1}", partial(_game, header, body, start)
                header, body, names = [], [], set()
            first, in_comment = first if header else number, False
            header.append(line)
            names.add(name)
        elif line:
            body.append(line)
            if "{" in line or "}" in line:
                in_comment = line.rfind("{") > line.rfind("}")
    yield f"line {first}", partial(_game, header, body, start)


def _game(header: list[str], body: list[str], start: Board | None) -> Game:
    tags = {}
    for line in header:
        if len(line) > _LONGEST_TAG_LINE:
            raise ParseError(f"a line of tags may have at most {_LONGEST_TAG_LINE:,} characters")
        found = _TAG.findall(line)
        if not found or not line.endswith("]"):
            raise ParseError(f'{line[:40]!r} is not a tag; expected the form [Name "value"]')
        for name, value in found:
            tags[name.title() if name.title() in _NAMES else name] = re.sub(
                r'\\([\\"])', r"\1", value
            )
    if fen := tags.pop("Fen", None):
        start = _from_fen(fen)
    parts, comments = _main_line("\n".join(body))
    moves, result = split_moves(" ".join(parts))
    counts = [*accumulate(len(split_moves(part)[0]) for part in parts)] if comments else []
    count = re.fullmatch(r"[0-9]{1,3} ?- ?[0-9]{1,3}", tags.get("Result", "").strip())
    if count and (tagged := split_moves(count[0])[1]) is not None:
        result = tagged
        del tags["Result"]
    black, white, event, date = (known(tags, name) for name in ("Black", "White", "Event", "Date"))
    return Game(
        moves,
        start or STANDARD,
        black=black,
        white=white,
        event=event,
        date=date,
        result=result,
        tags=tags,
        comments=gathered((counts[part], text) for part, text in comments),
    )


def _main_line(text: str) -> tuple[list[str], list[tuple[int, str]]]:
    """The runs of moves outside round brackets, and each comment with the run that it follows."""
    first, *rest = _ASIDE.split(text)
    parts, comments, depth = [first], [], 0
    for aside, part in zip(rest[::2], rest[1::2], strict=True):
        if depth == 0 and aside[0] in "{;":
            comments.append((len(parts) - 1, aside[1:-1] if aside[0] == "{" else aside[1:]))
        depth = max(0, depth + (aside == "(") - (aside == ")"))
        if depth == 0:
            parts.append(part)
    if depth:
        raise ParseError("a variation opens with ( and never closes")
    return parts, comments


def _from_fen(fen: str) -> Board:
    """As Edax writes it: row 8 first, p for Black, P for White, then b or w."""
    found = re.match(r"\s*([pP1-8/]{1,80}) +([bw])\b", fen)
    if not found:
        raise ParseError(f"FEN {fen[:40]!r} is not rows of p, P and counts, and then b or w")
    rows = _FEN_RUN.sub(lambda run: "-" * int(run[0]), found[1]).replace("p", "X").replace("P", "O")
    return tagged_board("FEN", "/".join(rows.split("/")[::-1]) + found[2])
