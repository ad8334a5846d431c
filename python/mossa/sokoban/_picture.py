"""Pictures of levels, solutions and explanations."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mossa._picture import (
    BLUE,
    CELL,
    INK,
    Clock,
    Picture,
    card,
    gallery,
    label,
    placed,
    squares,
)
from mossa._result import Status
from mossa._text import count
from mossa.sokoban._level import Level, Square, board_of, count_pushes

if TYPE_CHECKING:
    from mossa.sokoban._explain import Explanation
    from mossa.sokoban._solve import Result

_STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}
_WALL, _FLOOR, _CHEQUER, _DEAD = "#566074", "#efe9dc", "#e7e0d0", "#cbc5b8"
# No orange, which is for boxes.
_AREAS = ("#b5dcf5", "#ecc6dc", "#a5e0cd", "#d0ccf3", "#f6f0a8")
_BOX, _PACKED = "#f0ad2e", "#2f8fcb"
# Pictures on one page may share these names, since the shapes are the same in all.
_SHAPES = (
    f'<defs><path id="mossa-box" stroke="{INK}" stroke-width="1.5" stroke-linejoin="round" '
    'd="M5 5h30v30H5zM10 10h20v20H10zM10 10l20 20M30 10L10 30"/>'
    f'<g id="mossa-goal"><circle cx="20" cy="20" r="10" fill="none" stroke="{BLUE}" '
    f'stroke-width="2.5"/><circle cx="20" cy="20" r="4" fill="{BLUE}"/></g></defs>'
)
_PLAYER = (
    f'<circle cx="20" cy="20" r="13.5" fill="#fff" stroke="{INK}" stroke-width="2.5"/>'
    f'<path d="M15.5 16v2M24.5 16v2M14.5 24q5.5 5 11 0" fill="none" stroke="{INK}" '
    'stroke-width="2.5" stroke-linecap="round"/>'
)
_CROSS = '<path d="M14 14l12 12M26 14L14 26" stroke="#6b665c" stroke-width="2.5"/>'
_BLAME = f'<rect x="2" y="2" width="36" height="36" rx="4" fill="{INK}"/>' + label(
    "!", 20, 20, 26, "#ffd34d"
)


def level_picture(
    level: Level, solution: str | None, marks: Mapping[Square, object] | None, title: str | None
) -> Picture:
    moves = "" if solution is None else board_of(level).play(solution)[1]
    notes = [] if solution is None else [_counts(moves)]
    badges = "".join(placed(at, _badge(text)) for at, text in (marks or {}).items())
    return _draw(level, moves, _title(level) if title is None else title, notes, over=badges)


def result_picture(result: "Result") -> Picture:
    notes = []
    if result.solution is not None:
        notes.append(_counts(result.solution))
    if result.optimal:
        # If every move is a push, only the fewest moves are sure, whichever was asked for.
        notes.append(f"The fewest {'moves' if result.lower_bound == result.moves else 'pushes'}")
    if result.status is Status.UNSOLVABLE:
        notes.append("Unsolvable")
    elif result.status is Status.LIMIT:
        notes.append(f"Out of limit; the lower bound is {result.lower_bound}")
    return _draw(result.level, result.solution or "", _title(result.level), notes)


def explanation_picture(found: "Explanation") -> Picture:
    plain = _draw(
        found.level, "", _title(found.level) or "The level", [found._verdict().capitalize()]
    )
    overlays = [name for name, marks in found._marks().items() if marks]
    return gallery([plain, *(overlay_picture(found, name) for name in overlays)])


def overlay_picture(found: "Explanation", overlay: str) -> Picture:
    title, note, under, over = _overlay(found, overlay)
    return _draw(found.level, "", title, [note], under, over)


def _overlay(found: "Explanation", name: str) -> tuple[str, str, str, str]:
    """A title, a note, and what is drawn under the pieces and over them."""
    marks = found._marks()[name]
    if name == "blame":
        over = "".join(placed(at, _BLAME) for at in marks)
        return "Boxes to blame", "Dead even without the others", "", over
    if name == "dead_squares":
        under = squares(marks, _DEAD) + "".join(placed(at, _CROSS) for at in marks)
        return "Dead squares", "A box here can reach no goal", under, ""
    if name == "packing_order":
        order = enumerate(found.packing_order, 1)
        over = "".join(placed(at, _badge(number)) for number, at in order)
        return "Packing order", "The goals, in the order to fill them", "", over
    tunnels = (found.one_way_tunnels, found.two_way_tunnels - found.one_way_tunnels)
    groups = found.rooms if name == "rooms" else tunnels
    under = "".join(squares(group, _AREAS[i % len(_AREAS)]) for i, group in enumerate(groups))
    taken = found.level.boxes | found.level.goals | {found.level.player}
    under += "".join(
        placed(at, label(marks[at], 20, 20, 21)) for at in sorted(marks.keys() - taken)
    )
    if name == "rooms":
        return "Rooms", "Floor made of 2×2 blocks", under, ""
    return "Tunnels", "1: one-way, 2: two-way", under, ""


def _badge(text: object) -> str:
    text = str(text)[:4]
    disc = f'<circle cx="20" cy="20" r="16" fill="#fff" stroke="{INK}"/>'
    return disc + label(text, 20, 20, min(20, 44 // max(len(text), 1)))


def _counts(moves: str) -> str:
    return f"{count(count_pushes(moves), 'push')}, {count(len(moves), 'move')}"


def _title(level: Level) -> str:
    name = level.title or str(level.number or "")
    return f"Level {name}" if name.isdigit() else name


def _draw(
    level: Level, moves: str, title: str, notes: list[str], under: str = "", over: str = ""
) -> Picture:
    goals, clock = level.goals, Clock(len(moves), pace=0.22)
    walk, tracks = _tracks(level, moves[: clock.steps])

    def colour(at: Square) -> str:
        return _PACKED if at in goals else _BOX

    floor = level.floor | goals
    darker = squares((at for at in floor if sum(at) % 2), _CHEQUER)
    parts = [_SHAPES, squares(floor, _FLOOR), darker, squares(level.walls, _WALL), under]
    parts += [placed(at, '<use href="#mossa-goal"/>') for at in sorted(goals)]
    for start, track in tracks.items():
        tint = clock.switch("fill", colour(start), [(step + 1, colour(at)) for step, at in track])
        box = f'<use href="#mossa-box" fill="{colour(start)}">{tint}</use>'
        parts.append(placed(start, box + clock.glide(start, track)))
    parts += [placed(level.player, _PLAYER + clock.glide(level.player, walk)), over]
    size = (level.width * CELL, level.height * CELL)
    scale = max(min(0.7, 440 / max(size)), min(0.45, 900 / max(size)))
    return card("".join(parts), size, scale, title, notes, clock)


_Track = list[tuple[int, Square]]


def _tracks(level: Level, moves: str) -> tuple[_Track, dict[Square, _Track]]:
    """Where checked moves take the player, and each box, which is named by its start."""
    tracks: dict[Square, _Track] = {at: [] for at in sorted(level.boxes)}
    track_at, walk = dict(tracks), []
    row, column = level.player
    for step, letter in enumerate(moves):
        down, right = _STEPS[letter.lower()]
        row, column = row + down, column + right
        walk.append((step, (row, column)))
        if letter.isupper():
            ahead = (row + down, column + right)
            track_at[ahead] = track_at.pop((row, column))
            track_at[ahead].append((step, ahead))
    return walk, tracks
