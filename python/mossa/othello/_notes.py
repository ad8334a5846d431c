"""What a record says beside its moves, and the place in the game where each thing belongs."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from mossa.othello._diagram import COLUMNS

T = TypeVar("T")

POINT_LISTS = ("AR", "CR", "DD", "LB", "LN", "MA", "SL", "SQ", "TR", "VW")
"""SGF's marks on the board. Each line of such a value is one of its items."""
_KOMI_MOVES = ("KB", "KW")
_POINT = re.compile(r"([a-p])(?:([a-p])|([0-9]{1,2}))", re.IGNORECASE | re.ASCII)
_ITEM = re.compile(r"^(\w+)(?::(\w+))?", re.MULTILINE)


def gathered(texts: Iterable[tuple[T, str]]) -> dict[T, str]:
    """Texts with the same key, a line each."""
    lines: dict[T, list[str]] = {}
    for key, text in texts:
        lines.setdefault(key, []).append(text)
    return {key: "\n".join(texts) for key, texts in lines.items()}


def plies_of(written: Sequence[str | int], moves: Sequence[str]) -> Sequence[int]:
    """For each count of the `written` moves, the count of `moves`, which has every pass."""
    if len(written) == len(moves) and "pass" not in moves:
        return range(len(moves) + 1)
    plies = [0]
    for ply, move in enumerate(moves, 1):
        if move != "pass" or not str(written[len(plies) - 1]).strip()[-1:].isdigit():
            plies.append(ply)
    return plies + [len(moves)] * (len(written) + 1 - len(plies))  # Passes after the end go.


def counts_of(what: str, keys: Collection[int], plies: Sequence[int]) -> list[int]:
    """The keys in order, once they are known to count written moves."""
    counts = sorted(keys)
    for count in counts[:1] + counts[-1:]:
        if not 0 <= count < len(plies):
            raise ValueError(f"{what} follows move {count}, and there are {len(plies) - 1} moves")
    return counts


def placed(
    what: str, texts: Mapping[int, str], plies: Sequence[int]
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """The plies that have a text, and their texts."""
    counts = counts_of(what, texts, plies)
    if not isinstance(plies, range):
        texts = gathered((plies[count], texts[count]) for count in counts)
        counts = list(texts)
    return tuple(counts), tuple(map(texts.__getitem__, counts))


def point(text: str) -> tuple[int, int] | None:
    """The column and row of a square written f5, or fe as in SGF."""
    found = _POINT.fullmatch(text.strip().lower())
    if not found:
        return None
    return COLUMNS.index(found[1]), COLUMNS.index(found[2]) if found[2] else int(found[3]) - 1


def moved(name: str, value: str, image: Callable[[int, int], tuple[int, int] | None]) -> str:
    """A tag or an annotation, with each square that it names replaced by its image."""
    if name not in POINT_LISTS + _KOMI_MOVES:
        return value

    def item(found: re.Match[str]) -> str:
        names = [found[1]] if name == "LB" or not found[2] else [found[1], found[2]]
        ends = [end for it in names if (start := point(it)) and (end := image(*start))]
        if len(ends) < len(names):
            return found[0]
        if name not in ("AR", "LN"):  # A rectangle goes from its top left to its bottom right.
            ends = list(zip(*map(sorted, zip(*ends, strict=True)), strict=True))
        row = (lambda y: str(y + 1)) if found[1][-1].isdigit() else COLUMNS.__getitem__
        return ":".join(COLUMNS[x] + row(y) for x, y in ends) + found[0][len(":".join(names)) :]

    return _ITEM.sub(item, value)
