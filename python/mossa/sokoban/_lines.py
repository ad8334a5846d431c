"""What one line of a text file can be. The reader and the writer must agree on it."""

import re

LINE_END = re.compile(r"\r{0,2}\n|\r")
REMARK = "::"
"""Starts a line that is only for someone who opens the file in an editor."""

_QUOTE = re.compile(r"(?: ?>)+")
_KEY = re.compile(r"(title|author|collection)\s*:", re.IGNORECASE)
_LABEL = re.compile(r"(solution[^:]*):(.+)", re.IGNORECASE)

_PLAIN_ROW = re.compile(r" *#[ #@+$*.]*")
_SYMBOLS = re.compile(r"[-_ \xa0#W@+$*.pPbB0-9(|)]*")
FLOOR = "-_ \xa0|"
_LOOSE_PIECES = re.compile(r"[-_ .*]*[@$][-_ .*@$+]*")
_ROW_LIKE = re.compile(r"^[#.]|#$|[@$]")
_WORD = re.compile(r"[^\W\d_]{3}")
_NUMBER = re.compile(r"#\s*\d+")

is_moves = re.compile(r"[0-9()\[\]{}*\s]*[lurdLURD][lurdLURD0-9()\[\]{}*\s]*").fullmatch
is_punctuation = re.compile(r"(?=.)(?:[0-9]*\(|[)\[\]{} ])*\*?").fullmatch
"""Brackets, or the mark of the current position. They are moves only beside other moves."""


def unquoted(line: str) -> str:
    return line[quote.end() :] if (quote := _QUOTE.match(line)) else line


def key_of(line: str) -> str | None:
    match = _KEY.match(line)
    return match[1].lower() if match else None


def labelled_moves(line: str) -> tuple[str, str] | None:
    """The two parts of a line such as "Solution: rrUL"."""
    match = _LABEL.fullmatch(line)
    return (match[1], match[2].strip()) if match and is_moves(match[2]) else None


def kind_of(line: str) -> str:
    """One letter for a line.

    B: blank. T: text. R: a row. E: an empty row. S: a row that starts and ends with boxes on goals.
    F: a faulty row. H: perhaps a heading, and a row only between rows.
    """
    if _PLAIN_ROW.fullmatch(line):
        return "R"
    bare = line.strip(FLOOR)
    if not bare:
        return "E" if line.strip() else "B"
    if bare.startswith((";", REMARK)) or _NUMBER.fullmatch(bare):
        return "T"
    if _SYMBOLS.fullmatch(bare):
        if ("#" in bare or bare.count("W") > 1) and not bare[-1].isdigit():
            return "R"
        if bare[0] == bare[-1] == "*":
            return "S"
    if "#|" in bare and not _WORD.search(bare):
        return "R"
    if bare[0] == bare[-1] == "#":
        return "H" if _WORD.search(bare) else "F"
    if _LOOSE_PIECES.fullmatch(bare):
        return "F"
    return "H" if _ROW_LIKE.search(bare) else "T"
