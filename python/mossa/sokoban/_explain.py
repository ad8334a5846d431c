"""What the search knows about a level, for people to look at."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TYPE_CHECKING, Literal

from mossa._call import Call
from mossa._core import sokoban as core
from mossa._limit import Limit
from mossa._progress import ProgressOption
from mossa._show import Drawn
from mossa._text import count
from mossa.sokoban._level import Level, Square, board_of

if TYPE_CHECKING:
    from mossa._picture import Picture

Overlay = Literal["blame", "dead_squares", "tunnels", "rooms", "packing_order"]

_DEFAULT_LIMIT = Limit(seconds=10, nodes=1_000_000)
_LEGENDS = {
    "blame": "boxes to blame (X)",
    "dead_squares": "dead squares (x)",
    "tunnels": "tunnels (1: one-way, 2: two-way)",
    "rooms": "rooms",
    "packing_order": "packing order",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation(Drawn):
    """What a search knows of a level. `str` draws it. Squares are (row, column), from 0."""

    level: Level
    dead_squares: frozenset[Square]
    one_way_tunnels: frozenset[Square]
    """A box just pushed here must go on, since the player cannot get round it."""
    two_way_tunnels: frozenset[Square]
    """A box just pushed here may as well go on, although the player could get round it."""
    rooms: tuple[frozenset[Square], ...]
    """Floor made of 2×2 blocks that overlap by a side."""
    packing_order: tuple[Square, ...]
    """The goals in the order that the search tries to fill them. Empty for a dead position."""
    matching_bound: int | None
    """The pushes needed if boxes were never in each other's way."""
    lower_bound: int | None
    """The pushes that a short search proved to be needed. None for a dead position."""
    solvable: bool | None
    """None if that search found neither a solution nor a proof."""
    blame: frozenset[Square]
    """For a dead position, boxes that could not all reach goals even if the others were gone."""
    blame_is_smallest: bool
    """It was proved that no fewer boxes are to blame."""

    @property
    def tunnels(self) -> frozenset[Square]:
        return self.one_way_tunnels | self.two_way_tunnels

    def svg(self, overlay: Overlay | None = None) -> "Picture":
        """The level with each overlay that has something to show, or the one named.

        They are "blame", "dead_squares", "tunnels", "rooms" and "packing_order".
        """
        from mossa.sokoban._picture import explanation_picture, overlay_picture

        if overlay is None:
            return explanation_picture(self)
        if overlay not in _LEGENDS:
            raise ValueError(f"overlay must be one of {', '.join(_LEGENDS)}, not {overlay!r}")
        return overlay_picture(self, overlay)

    def __str__(self) -> str:
        return f"{self._verdict()}\n\n{self._maps(in_colour=False)}".rstrip()

    def _coloured(self) -> str:
        return f"{self._verdict()}\n\n{self._maps(in_colour=True)}".rstrip()

    def _maps(self, *, in_colour: bool) -> str:
        from mossa.sokoban._terminal import coloured

        draw = coloured if in_colour else _draw
        return "\n\n".join(
            f"{_LEGENDS[name]}:\n{draw(self.level, marks)}"
            for name, marks in self._marks().items()
            if marks
        )

    def _verdict(self) -> str:
        verdict = {True: "solvable", False: "unsolvable", None: "not settled"}[self.solvable]
        if self.lower_bound is not None:
            verdict += f"; at least {count(self.lower_bound, 'push')}"
        if self.lower_bound is not None and self.matching_bound is not None:
            verdict += f" ({self.matching_bound} by matching alone)"
        return verdict

    def _marks(self) -> dict[str, dict[Square, str]]:
        return {
            "blame": dict.fromkeys(self.blame, "X"),
            "dead_squares": dict.fromkeys(self.dead_squares, "x"),
            "tunnels": {at: "1" if at in self.one_way_tunnels else "2" for at in self.tunnels},
            "rooms": _lettered(self.rooms),
            "packing_order": _lettered([goal] for goal in self.packing_order),
        }


def _lettered(groups: Iterable[Iterable[Square]]) -> dict[Square, str]:
    letters = ascii_lowercase + ascii_lowercase.upper()
    return {at: letters[i % len(letters)] for i, group in enumerate(groups) for at in group}


def _draw(level: Level, marks: Mapping[Square, str]) -> str:
    return "\n".join(
        "".join(marks.get((row, column), symbol) for column, symbol in enumerate(line))
        for row, line in enumerate(str(level).split("\n"))
    )


def explain(
    level: Level,
    *,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Explanation:
    """Analyses a level. Unless `limit` sets nodes or seconds, it stops at 1,000,000 or 10."""
    board = board_of(level)
    with Call(limit, threads, progress) as call:
        if call.limit.seconds is None and call.limit.nodes is None:
            seconds, nodes = _DEFAULT_LIMIT.seconds, _DEFAULT_LIMIT.nodes
            call.limit = Limit(seconds, nodes, call.limit.depth, call.limit.memory)
        found = core.explain(board, call)
    for name in ("one_way_tunnels", "two_way_tunnels", "blame"):
        found[name] = frozenset(found[name])
    found["rooms"] = tuple(map(frozenset, found["rooms"]))
    found["packing_order"] = tuple(found["packing_order"])
    return Explanation(level=level, dead_squares=level.dead_squares, **found)
