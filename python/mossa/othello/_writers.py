"""A game as text, in each format.

SGF, PGN and GGF hold a whole record. What one of them has no property for goes in a comment, as a
line `@name=value`, which the readers take out again.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from mossa._core.othello import Board
from mossa.othello import _pgn, _sgf
from mossa.othello._diagram import COLUMNS, rows_of
from mossa.othello._game import STANDARD, Game
from mossa.othello._notes import POINT_LISTS, point
from mossa.othello._record import LOOKS_CARRIED, recorded_result

Fields = dict[str, str]

_GGF_NAME, _SGF_NAME = re.compile("[A-Z]{1,2}"), re.compile("[A-Z]+")
_GGF_RESULT, _SGF_RESULT = re.compile(r"[-+]?[0-9]|\?"), re.compile(r"[BW]\+|[A-Za-z]+$|\?")
_GGF_MEASURE = re.compile(r"[^][\\/\n]+")
_NAGS = re.compile(r"(?:(?:\$[0-9]{1,3}|[!?]+)(?:\n|\Z))+")
_PGN_RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
_TREE_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})
_PGN_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": " ", "\r": " "})


def _annotations_by_ply(game: Game) -> dict[int, Fields]:
    found: dict[int, Fields] = {}
    for name, values in sorted(game.annotations.items()):
        for ply, value in values.items():
            found.setdefault(ply, {})[name] = value
    return found


def _take(fields: Fields, fits: Callable[[str, str], object]) -> Fields:
    """Takes out those that a format has a place for."""
    return {name: fields.pop(name) for name in [*fields] if fits(name, fields[name])}


def _comment(text: str | None, fields: Fields) -> list[str]:
    """A comment, and then the lines that carry `fields`."""
    lines = [f"@{name}={line}" for name, value in fields.items() for line in value.split("\n")]
    return [LOOKS_CARRIED.sub("@@", text), *lines] if text else lines


def _properties(fields: Iterable[tuple[str, str | None]]) -> str:
    return "".join(
        f"{name}[{']['.join(_escaped(value).split(chr(10)))}]"
        if name in POINT_LISTS
        else f"{name}[{_escaped(value)}]"
        for name, value in fields
        if value is not None
    )


def _escaped(value: str) -> str:
    return value.translate(_TREE_ESCAPES)


def _tree_header(
    game: Game, name: re.Pattern[str], result: re.Pattern[str], score: str | None
) -> tuple[dict[str, str | None], Fields]:
    """The properties that SGF and GGF share, and the tags that must go in a comment."""
    named = {"EV": game.event, "DT": game.date, "PB": game.black, "PW": game.white}

    def fits(tag: str, value: str) -> object:
        if tag == "RE":
            return result.match(value) and recorded_result({tag: value}) == game.result
        return name.fullmatch(tag) and tag not in _sgf.RESERVED and tag not in named

    tags = game.tags
    return {**named, "RE": score, **_take(tags, fits)}, tags


def ggf(game: Game) -> str:
    score = None if game.result is None else f"{game.result:+.3f}"
    header, tags = _tree_header(game, _GGF_NAME, _GGF_RESULT, score)
    width, turn = str(game.start.size[0]), "*" if game.start.turn == "black" else "O"
    header.setdefault("TY", width)
    header["BO"] = " ".join([width, *rows_of(game.start, "-*O"), turn])
    names = ["", *game.moves]
    comments, annotations = game.comments, _annotations_by_ply(game)
    for ply in annotations.keys() - {0}:
        own = _take(
            annotations[ply],
            lambda name, value: name in ("eval", "time") and _GGF_MEASURE.fullmatch(value),
        )
        names[ply] += f"/{own.get('eval', '')}/{own.get('time', '')}".rstrip("/")
    parts = [f"(;GM[Othello]{_properties(header.items())}"]
    parts += [
        f"{colour}[{'PA' + name[4:] if name[:2] == 'pa' else name}]"
        for colour, name in zip(_sgf.movers(game), names[1:], strict=True)
    ]
    annotations[0] = tags | annotations.get(0, {})
    for ply in comments.keys() | annotations.keys():
        lines = _comment(comments.get(ply), annotations.get(ply, {}))
        parts[ply] += "".join(f"CO[{_escaped(line)}]" for line in lines)
    return "".join(parts) + ";)"


def sgf(game: Game) -> str:
    score = None
    if game.result is not None:
        score = f"{'B' if game.result > 0 else 'W'}+{abs(game.result):g}" if game.result else "0"
    header, tags = _tree_header(game, _SGF_NAME, _SGF_RESULT, score)
    (width, height), rows = game.start.size, rows_of(game.start, "-BW")
    root = f"FF[4]GM[2]CA[UTF-8]SZ[{width if width == height else f'{width}:{height}'}]"
    for colour in "BW":
        discs = [(x, y) for y, row in enumerate(rows) for x, it in enumerate(row) if it == colour]
        points = "".join(f"[{COLUMNS[x]}{COLUMNS[y]}]" for x, y in discs)
        root += points and f"A{colour}{points}"
    root += "" if any(game.start.discs) else "AE[aa]"  # No set-up at all would mean the usual one.
    root += f"PL[{game.start.turn[0].upper()}]{_properties(header.items())}"
    return f"(;{root}{_sgf_line(game, tags)})"


def _sgf_line(game: Game, tags: Fields | None = None) -> str:
    """A variation, or with `tags` the rest of the root node and all that follows."""
    comments, annotations, variations = game.comments, _annotations_by_ply(game), game.variations

    def fits(name: str, _: str) -> object:
        return _SGF_NAME.fullmatch(name) and name not in _sgf.RESERVED + _sgf.GAME_INFO

    def notes(ply: int, others: Fields) -> str:
        fields = annotations.get(ply, {})
        own = _take(fields, fits)
        comment = "\n".join(_comment(comments.get(ply), others | fields))
        return _properties([*own.items(), ("C", comment or None)])

    head, tail = notes(0, tags or {}), ""
    if tags is None and (head or 0 in variations):
        head = f";{head}"
    for ply, (colour, move) in enumerate(zip(_sgf.movers(game), game.moves, strict=True)):
        if ply in variations:
            head += "("
            tail = ")" + "".join(f"({_sgf_line(it)})" for it in variations[ply]) + tail
        head += f";{colour}[{''.join(COLUMNS[it] for it in point(move) or ())}]"
        if ply + 1 in comments or ply + 1 in annotations:
            head += notes(ply + 1, {})
    return head + tail


def pgn(game: Game) -> str:
    def fits(name: str, value: str) -> object:
        if name == "Result":
            return game.result is None
        plain = "\n" not in value and 2 * len(name + value) < _pgn.LONGEST_TAG_LINE - 10
        return plain and re.fullmatch(r"\w+", name) and name.title() not in _pgn.NAMES

    tags = game.tags
    named = {"Event": game.event, "Date": game.date, "Black": game.black, "White": game.white}
    header = {name: value or "?" for name, value in named.items()}
    if game.result is not None:
        area = game.start.size[0] * game.start.size[1]
        if game.result % 2 == 0 and abs(game.result) <= area:
            header["Result"] = f"{(area + game.result) / 2:g}-{(area - game.result) / 2:g}"
        else:
            header["RE"] = f"{game.result:+g}"
    header |= _take(tags, fits)
    if game.start != STANDARD:
        header["FEN"] = _fen(game.start)
    ending = game.tags.get("Result", "*")
    lines = [f'[{name} "{value.translate(_PGN_ESCAPES)}"]' for name, value in header.items()]
    moves = _pgn_line(game, 0, tags)
    return "\n".join([*lines, "", f"{moves} {ending if ending in _PGN_RESULTS else '*'}", ""])


def _fen(board: Board) -> str:
    rows = "/".join(rows_of(board, "-pP")[::-1])
    return f"{re.sub('-{1,8}', lambda run: str(len(run[0])), rows)} {board.turn[0]} - - 0 1"


def _pgn_line(game: Game, before: int, tags: Fields | None = None) -> str:
    """`before` counts the plies before its start. The main line, with `tags`, breaks its lines."""
    comments, annotations, variations = game.comments, _annotations_by_ply(game), game.variations
    annotations[0] = (tags or {}) | annotations.get(0, {})

    def notes(ply: int) -> Iterator[str]:
        fields = annotations.get(ply, {})
        if ply and _NAGS.fullmatch(fields.get("nag", "")):
            yield from fields.pop("nag").split()
        for text in _comment(comments.get(ply), fields):
            # Braces have no escape, and a line that looks like a tag would start another game.
            plain = "}" not in text and not _pgn.SIGN.search(text)
            yield f"{{{text}}}" if plain else ";" + text.replace("\n", "\n;") + "\n"

    words, interrupted = [*notes(0)], True
    for ply, move in enumerate(game.moves):
        pair, second = divmod(before + ply, 2)
        if not second:
            words.append("\n" * (tags is not None and ply > 0) + f"{pair + 1}.")
        elif interrupted:
            words.append(f"{pair + 1}...")
        asides = [*notes(ply + 1)]
        asides += [f"({_pgn_line(it, before + ply)})" for it in variations.get(ply, ())]
        words += [move, *asides]
        interrupted = bool(asides)
    return "".join(word if word[0] == "\n" else f" {word}" for word in words).lstrip(" ")


def _last_comment(game: Game) -> str:
    return " ".join(game.comments.get(len(game.moves), "").split())


def txt(game: Game) -> str:
    return game.transcript() + (f" # {remark}" if (remark := _last_comment(game)) else "")


def obf(game: Game) -> str:
    return f"{game.board.obf()};" + (f" {remark};" if (remark := _last_comment(game)) else "")


FORMATS = {"txt": txt, "ggf": ggf, "sgf": sgf, "pgn": pgn, "obf": obf}
GAME_FORMATS = FORMATS.keys() - {"obf"}
_TREES = ("sgf", "pgn")


def written(game: Game, format: str) -> str:
    """In a format that has no variations, each of them is a further game."""
    return "\n".join(map(FORMATS[format], [game] if format in _TREES else game.lines()))


def left_out(game: Game, format: str) -> Iterator[str]:
    """What `written` has no place for."""
    for line in game.lines() if format in ("txt", "obf") else ():
        parts = {
            "moves": format == "obf" and line.moves,
            "players": line.black or line.white,
            "events": line.event,
            "dates": line.date,
            "results": line.result is not None,
            "tags": line.tags,
            "comments": line.comments.keys() - {len(line.moves)},
            "annotations": line.annotations,
        }
        yield from (name for name, part in parts.items() if part)
