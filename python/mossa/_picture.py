"""What the pictures of all games share: the card around a board, sheets of cards, and animation.

A card has its own ground, so it reads the same on any page. Nothing is styled or scripted, since a
notebook may put many pictures in one document, and animation is SMIL, which runs in an <img> too.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from textwrap import wrap
from typing import Any

from mossa._text import PathLike, printable, write_bytes
from mossa._text import count as count

CELL = 40
"""The side of a square, in the units that boards are drawn in."""
MOST_STEPS = 2000
MOST_CARDS = 24

INK, FAINT, PAPER = "#1f2430", "#5c6270", "#faf8f3"
# After Okabe and Ito, whose colours stay apart under each kind of colour blindness.
BLUE, ORANGE = "#0072b2", "#e69f00"
TINTS = ("#8ecdf1", "#f5bd4f", "#e2aecb", "#6fcfb3", "#f6ef8a", "#b9b4ec", "#f0a070", "#c3d0da")

_MARGIN, _GAP, _LINE = 12, 10, 17
_LEAST_WIDTH, _SHEET_WIDTH = 210, 980
_LETTER_WIDTH = 6.9
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_SIZE = re.compile(r'width="(\d+)" height="(\d+)"')

Point = tuple[int, int]


class Picture(str):
    """The text of an SVG file. A notebook draws it."""

    __slots__ = ()

    def save(self, path: PathLike) -> None:
        """Writes it to a file."""
        write_bytes(path, self.encode())

    @property
    def size(self) -> tuple[int, int]:
        """The width and height, in pixels."""
        width, height = map(int, next(_SIZE.finditer(self)).groups())
        return width, height

    def _repr_svg_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return "<Picture, {}×{}>".format(*self.size)


def _document(width: int, height: int, body: str) -> Picture:
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica,Arial,sans-serif">{body}</svg>'
    )


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", printable(text)))


def label(text: object, x: float, y: float, size: float, fill: str = INK) -> str:
    """Bold text, centred on a point."""
    return (
        f'<text x="{x:g}" y="{y + 0.35 * size:g}" font-size="{size:g}" fill="{fill}" '
        f'font-weight="bold" text-anchor="middle">{xml_text(str(text))}</text>'
    )


def squares(cells: Iterable[Point], fill: str) -> str:
    """Fills (row, column) squares as one shape, which leaves no seams between them."""
    runs: list[list[int]] = []
    for row, column in sorted(cells):
        if runs and runs[-1][0] == row and runs[-1][1] + runs[-1][2] == column:
            runs[-1][2] += 1
        else:
            runs.append([row, column, 1])
    path = "".join(f"M{column} {row}h{count}v1h-{count}z" for row, column, count in runs)
    return f'<path transform="scale({CELL})" fill="{fill}" d="{path}"/>'


def placed(cell: Point, body: str) -> str:
    """`body`, drawn for the top left square, on the square at (row, column)."""
    return f'<g transform="translate({_corner(cell)})">{body}</g>'


def _corner(cell: Point) -> str:
    return f"{cell[1] * CELL} {cell[0] * CELL}"


def card(
    body: str,
    size: tuple[int, int],
    scale: float,
    title: str = "",
    notes: Iterable[str] = (),
    clock: "Clock | None" = None,
) -> Picture:
    """A drawing of `size` units, scaled to pixels, with a title above it and notes below."""
    board_width, board_height = round(size[0] * scale), round(size[1] * scale)
    inner = max(board_width, _LEAST_WIDTH)
    heading, y = _paragraph(title, inner, _MARGIN, bold=True)
    y += 4 if heading else 0
    left = _MARGIN + (inner - board_width) // 2
    parts = [heading, f'<g transform="translate({left} {y}) scale({scale:.4g})">{body}</g>']
    y += board_height
    if clock and clock.steps:
        parts.append(clock.bar(left, y + 5, board_width))
        y += 8
    lines = [*filter(None, notes), *(clock.notes if clock else ())]
    y += 6 if lines else 0
    for note in lines:
        text, y = _paragraph(note, inner, y)
        parts.append(text)
    width, height = inner + 2 * _MARGIN, y + _MARGIN
    ground = (
        f"<title>{xml_text('. '.join(filter(None, [title, *lines]))[:300])}</title>"
        f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="8" fill="{PAPER}" '
        'stroke="#c9c4b8"/>'
    )
    return _document(width, height, ground + "".join(parts))


def _paragraph(text: str, width: int, top: int, bold: bool = False) -> tuple[str, int]:
    """Up to three centred lines, and where they end."""
    text = printable(text[:500])
    # A file cannot measure its fonts, so capitals and the wider scripts get a wider allowance.
    ems = sum(1.9 if c >= "\u2e80" else 1.4 if c.isupper() or c in "mw@" else 1 for c in text)
    letter = _LETTER_WIDTH * (1.08 if bold else 0.92) * ems / max(len(text), 1)
    lines = wrap(text, int(width / max(letter, 1)), max_lines=3, placeholder="…")
    style = f'fill="{INK}" font-weight="bold"' if bold else f'fill="{FAINT}"'
    drawn = "".join(
        f'<text x="{_MARGIN + width / 2:g}" y="{top + _LINE * index + 12}" font-size="13" '
        f'text-anchor="middle" {style}>{xml_text(line)}</text>'
        for index, line in enumerate(lines)
    )
    return drawn, top + _LINE * len(lines)


def gallery(things: Iterable[Any]) -> Picture:
    """The pictures of up to 24 boards, levels, results or pictures, side by side."""
    chosen = list(islice(things, MOST_CARDS + 1))
    if not chosen:
        raise ValueError("gallery() needs at least one thing to draw")
    pictures = [_picture_of(thing) for thing in chosen[:MOST_CARDS]]
    if len(chosen) > MOST_CARDS:
        pictures.append(card("", (0, 0), 1, notes=[f"Only the first {MOST_CARDS} are shown."]))
    if len(pictures) == 1:
        return pictures[0]
    parts, x, y, right, bottom = [], 0, 0, 0, 0
    for picture in pictures:
        width, height = picture.size
        if x and x + width > _SHEET_WIDTH:
            x, y = 0, bottom + _GAP
        # A nested <svg> would take the styles that a page means for whole pictures.
        body = picture.partition(">")[2].removesuffix("</svg>")
        parts.append(f'<g transform="translate({x},{y})">{body}</g>')
        right, bottom = max(right, x + width), max(bottom, y + height)
        x += width + _GAP
    return _document(right, bottom, "".join(parts))


def _picture_of(thing: Any) -> Picture:
    picture = thing.svg() if hasattr(thing, "svg") else thing
    if not isinstance(picture, Picture):
        raise TypeError(f"a {type(thing).__name__} has no picture")
    return picture


class Clock:
    """Times one looping animation: a pause, the steps, and a longer pause."""

    _BEFORE, _AFTER = 1.0, 2.5
    _WANTED_SECONDS, _QUICKEST = 45, 0.07

    def __init__(self, moves: int, pace: float) -> None:
        self.steps = min(moves, MOST_STEPS)
        self.notes = [f"Showing the first {MOST_STEPS:,} moves"] if moves > MOST_STEPS else []
        self._pace = max(self._QUICKEST, min(pace, self._WANTED_SECONDS / max(moves, 1)))
        self._seconds = self._BEFORE + self.steps * self._pace + self._AFTER

    def glide(self, start: Point, steps: Sequence[tuple[int, Point]]) -> str:
        """Moves its parent to each square, during the step with that index."""
        keys = {0: start}
        for step, cell in steps:
            keys[step] = start
            keys[step + 1] = start = cell
        corners = [(step, _corner(cell)) for step, cell in keys.items()]
        head = 'animateTransform attributeName="transform" type="translate"'
        return self._element(head, corners[0][1], corners) if steps else ""

    def switch(self, attribute: str, first: str, changes: Sequence[tuple[float, str]]) -> str:
        """Gives its parent's attribute each value, once that many steps are over."""
        head = f'animate attributeName="{attribute}" calcMode="discrete"'
        return self._element(head, first, changes) if changes else ""

    def bar(self, x: int, y: int, width: int) -> str:
        growth = self._element(
            'animate attributeName="width"', "0", [(0, "0"), (self.steps, str(width))]
        )
        place = f'x="{x}" y="{y}" height="3" rx="1.5"'
        return (
            f'<rect {place} width="{width}" fill="#ddd8cc"/>'
            f'<rect {place} width="0" fill="{BLUE}">{growth}</rect>'
        )

    def _element(self, head: str, first: str, keys: Sequence[tuple[float, str]]) -> str:
        times = (f"{(self._BEFORE + step * self._pace) / self._seconds:.5f}" for step, _ in keys)
        values = [first, *(value for _, value in keys), keys[-1][1]]
        return (
            f'<{head} dur="{self._seconds:.2f}s" repeatCount="indefinite" '
            f'keyTimes="0;{";".join(times)};1" values="{";".join(values)}"/>'
        )
