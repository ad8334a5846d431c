"""PGN: tags in brackets, then numbered moves."""

import re
from functools import partial

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa.othello._game import STANDARD, Game
from mossa.othello._record import COMMENT, Line, Records, known, recorded_result, tagged_board
from mossa.othello._transcript import split_moves, starts_with_move

SIGN = re.compile(r'^[ \t]*\[[ \t]*\w+[ \t]+"', re.MULTILINE)
_TAG = re.compile(r'\[\s*(\w+)\s+"(.*?)"\s*\](?=\s*(?:\[|$))')
_ASIDE = re.compile(
    r"(\{[^}]*\}?|;.*(?:\n;.*)*|^%.*|[()]|\$[0-9]{1,3}|[!?]+|(?<![0-9])(?:1-0|0-1|1/2-1/2)(?![0-9]))",
    re.MULTILINE,
)
_FEN_RUN = re.compile(r"[1-8]")
NAMES = ("Black", "White", "Event", "Date", "Result", "Fen")
_ESCAPE = re.compile(r'\\([\\"])')
LONGEST_TAG_LINE = 10_000


def records(text: str, start: Board | None) -> Records:
    first, header, body = 0, list[str](), list[str]()
    names: list[str] = []
    seen: set[str] = set()
    in_comment = has_body = False
    for number, written in enumerate(text.split("\n"), 1):
        line = written.strip()
        # Annotations such as [%clk 0:05] may open a line inside a comment; a tag never does.
        if line.startswith("[") and (not in_comment or SIGN.match(line)):
            name = line.partition('"')[0]
            # Edax writes its Date twice running.
            if has_body or (name in seen and (name != names[-1] or name == names[0])):
                if header or any(map(starts_with_move, body)):
                    yield f"line {first or 1}", partial(_game, header, body, start)
                header, body, names, seen = [], [], [], set()
            first, in_comment, has_body = first if header else number, False, False
            header.append(line)
            names.append(name)
            seen.add(name)
        elif in_comment or line.startswith((";", "%")):
            body += [written] if header or has_body else []
            in_comment = in_comment and _leaves_comment_open("{" + line)
        elif line:
            body.append(line)
            in_comment, has_body = "{" in line and _leaves_comment_open(line), True
    yield f"line {first}", partial(_game, header, body, start)


def _leaves_comment_open(line: str) -> bool:
    return any(aside[0] == "{" and aside[-1] != "}" for aside in _ASIDE.findall(line))


def _game(header: list[str], body: list[str], start: Board | None) -> Game:
    text = "\n".join(body)
    line, result, winner = _movetext(text)
    tags: dict[str, str] = {}
    for written in header:
        for name, value in _tags(written):
            if tags.setdefault(name, value) != value:
                line.notes.append((0, COMMENT, f"{name}: {value}"))
    if fen := tags.pop("Fen", None):
        start = _from_fen(fen)
    count = re.fullmatch(r"[0-9]{1,3} ?- ?[0-9]{1,3}", tags.get("Result", "").strip())
    if count and (tagged := split_moves(count[0])[1]) is not None:
        result = tagged
        del tags["Result"]
    elif winner:
        tags.setdefault("Result", winner)
    black, white, event, date = (known(tags, name) for name in ("Black", "White", "Event", "Date"))
    return line.main(
        start or STANDARD,
        text,
        tags,
        black=black,
        white=white,
        event=event,
        date=date,
        result=recorded_result(tags) if result is None else result,
    )


def _tags(line: str) -> list[tuple[str, str]]:
    if len(line) > LONGEST_TAG_LINE:
        raise ParseError(f"a line of tags may have at most {LONGEST_TAG_LINE:,} characters")
    found = _TAG.findall(line)
    if not found or _TAG.sub("", line).strip():
        raise ParseError(f'{line[:40]!r} is not a tag; expected the form [Name "value"]')
    return [
        (name.title() if name.title() in NAMES else name, _ESCAPE.sub(r"\1", value))
        for name, value in found
    ]


def _movetext(text: str) -> tuple[Line, int | None, str | None]:
    """The main line; Black's score, if a count follows it; and a closing 1-0, 0-1 or 1/2-1/2."""
    lines, result, winner, at = [Line()], None, None, 0
    for index, part in enumerate(_ASIDE.split(text)):
        line, at = lines[-1], at + len(part)
        if index % 2 == 0 or (part[0] == "{" and part[-1] != "}"):
            try:
                moves, count = split_moves(part, len(line.moves))
            except ParseError:
                if len(lines) == 1:
                    raise
                moves, count = [part], None  # Playing the variation will say what is wrong.
            line.moves += moves
            result = count if count is not None and len(lines) == 1 else result
        elif part == "(":
            # A variation replaces the move before it.
            lines.append(Line(begin=at - 1))
            line.branches.append((max(0, len(line.moves) - 1), lines[-1]))
        elif part == ")":
            if len(lines) > 1:
                lines.pop().end = at
        elif part[0] in "{;":
            comment = part[1:-1] if part[0] == "{" else part[1:].replace("\n;", "\n")
            line.notes.append((len(line.moves), COMMENT, comment.strip()))
        elif part[0] in "$!?":
            line.notes.append((len(line.moves), "nag", part))
        elif part[0] != "%" and len(lines) == 1:
            winner = part
    if len(lines) > 1:
        raise ParseError("a variation opens with ( and never closes")
    return lines[0], result, winner


def _from_fen(fen: str) -> Board:
    """As Edax writes it: row 8 first, p for Black, P for White, then b or w."""
    found = re.match(r"\s*([pP1-8/]{1,80}) +([bw])\b", fen)
    if not found:
        raise ParseError(f"FEN {fen[:40]!r} is not rows of p, P and counts, and then b or w")
    rows = _FEN_RUN.sub(lambda run: "-" * int(run[0]), found[1]).replace("p", "X").replace("P", "O")
    return tagged_board("FEN", "/".join(rows.split("/")[::-1]) + found[2])
