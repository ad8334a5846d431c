"""Pictures of boards, solutions and the tiles that heuristics count."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import Any

from mossa._picture import (
    CELL,
    INK,
    MOST_STEPS,
    TINTS,
    Clock,
    Picture,
    Point,
    card,
    count,
    gallery,
    label,
    placed,
    squares,
)
from mossa._result import Status
from mossa.tiles._heuristic import Heuristic, Leaf, checked_tiles, parts_of
from mossa.tiles._pdb import PatternDB
from mossa.tiles._puzzle import Board, board_for
from mossa.tiles._result import Result

_TRAY, _TILE, _LEFT_OUT, _LEFT_OUT_INK = "#39404e", "#f3e6c8", "#596171", "#dfe2e8"
_RIM = 3
# Past this, numbers would be too small to read.
_MOST_NUMBERED_SIDE = 32
_RAMP = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")

Groups = Sequence[Sequence[int]]


def board_picture(
    board: Board, solution: str | None, pattern: Iterable[Any] | None = None, title: str = ""
) -> Picture:
    notes = []
    if solution is not None:
        board.play(solution)
        notes = [count(sum(solution.count(letter) for letter in "UDLRudlr"), "move")]
    return _draw(board, solution, _groups(board, pattern), title, notes)


def result_picture(result: Result, title: str) -> Picture:
    if result.status is Status.UNSOLVABLE:
        notes = ["Unsolvable"]
    elif result.moves is None:
        notes = [f"At least {count(result.lower_bound, 'move')}"]
    else:
        proof = "optimal" if result.optimal else f"at least {result.lower_bound:,} are needed"
        notes = [f"{count(result.moves, 'move')}; {proof}"]
    notes += ["Out of limit"] if result.status is Status.LIMIT else []
    return _draw(result.board, result.solution, [], title, notes)


def heuristic_picture(heuristic: Heuristic, board: Board | None) -> Picture:
    puzzle = heuristic.puzzle
    shown = puzzle.board(puzzle.goal) if board is None else board_for(puzzle, board)
    choices = parts_of(heuristic, added=False)

    def draw(number: int, choice: Heuristic) -> Picture:
        parts = parts_of(choice, added=True)
        notes = [
            (f"{_letter(index)}: " if len(parts) > 1 else "")
            + _caption(part)
            + ("" if board is None else f" = {part(board)}")
            for index, part in enumerate(parts[: len(TINTS)])
        ]
        notes += [f"and {len(parts) - len(notes)} more"] if len(parts) > len(notes) else []
        title = [f"Maximum: {number} of {len(choices)}"] if len(choices) > 1 else []
        title += [] if board is None else [f"h = {choice(board)}"]
        return _draw(shown, None, list(map(_pattern, parts)), ", ".join(title), notes)

    return gallery(draw(number, choice) for number, choice in enumerate(choices, 1))


def _pattern(part: Heuristic) -> Sequence[int]:
    return getattr(part, "tiles", None) or sorted(part._charged)


def _caption(part: Heuristic) -> str:
    if isinstance(part, PatternDB):
        return f"{part.kind} table"
    return repr(part).partition("(")[0] if isinstance(part, Leaf) else "maximum"


def _letter(index: int) -> str:
    return ascii_uppercase[index % len(ascii_uppercase)]


def _groups(board: Board, pattern: Iterable[Any] | None) -> Groups:
    items = [] if pattern is None else list(pattern)
    groups = items if not items or isinstance(items[0], Iterable) else [items]
    return [checked_tiles(board.puzzle, group) for group in groups]


def _draw(
    board: Board, solution: str | None, groups: Groups, title: str, notes: list[str]
) -> Picture:
    width, height = board.puzzle.width, board.puzzle.height
    cells = {tile: divmod(index, width) for index, tile in enumerate(board.tiles)}
    size = (width * CELL + 2 * _RIM, height * CELL + 2 * _RIM)
    clock = None
    if max(width, height) > _MOST_NUMBERED_SIDE:
        body = _mosaic(board, cells, groups)
        notes = notes if groups else [*notes, "The goal runs from dark at the top to light"]
    else:
        slid = board._slid(solution or "", MOST_STEPS + 1)
        clock = Clock(len(slid), pace=0.35)
        body = _numbered(cells, groups, slid, clock)
    tray = f'<rect width="{size[0]}" height="{size[1]}" rx="8" fill="{_TRAY}"/>'
    body = f'{tray}<g transform="translate({_RIM} {_RIM})">{body}</g>'
    return card(body, size, min(1.25, 720 / max(size)), title, notes, clock)


def _numbered(cells: dict[int, Point], groups: Groups, slid: list[int], clock: Clock) -> str:
    tracks: defaultdict[int, list[tuple[int, Point]]] = defaultdict(list)
    now = dict(cells)
    for step, tile in enumerate(slid[: clock.steps]):
        now[tile], now[0] = now[0], now[tile]
        tracks[tile].append((step, now[tile]))
    group_of = {tile: index for index, group in enumerate(groups) for tile in group}
    font = 18 if len(cells) <= 100 else 16 if len(cells) <= 1000 else 14
    parts = []
    for tile in range(1, len(cells)):
        fill, ink, letter = _TILE, INK, ""
        if tile in group_of:
            fill = TINTS[group_of[tile] % len(TINTS)]
            letter = label(_letter(group_of[tile]), 8, 8.5, 7) if len(groups) > 1 else ""
        elif groups:
            fill, ink = _LEFT_OUT, _LEFT_OUT_INK
        face = f'<rect x="1.5" y="1.5" width="37" height="37" rx="5" fill="{fill}"/>'
        face += label(tile, 20, 20, font, ink) + letter
        parts.append(placed(cells[tile], face + clock.glide(cells[tile], tracks[tile])))
    return "".join(parts)


def _mosaic(board: Board, cells: dict[int, Point], groups: Groups) -> str:
    colours: Sequence[str] = TINTS
    if not groups:
        goal, colours = board.puzzle.goal, _RAMP
        ends = [len(goal) * band // len(_RAMP) for band in range(len(_RAMP) + 1)]
        groups = [goal[ends[band] : ends[band + 1]] for band in range(len(_RAMP))]
    return squares([cells[0]], "#fff") + "".join(
        squares((cells[tile] for tile in group if tile), colours[index % len(colours)])
        for index, group in enumerate(groups)
    )
