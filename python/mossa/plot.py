"""Plots of tables, comparisons and games. They need the `plot` extra.

Each function draws on `ax`, or else on a new figure, and returns the axes. Save one with
`ax.figure.savefig(path)`.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

from mossa._extras import require
from mossa._picture import BLUE, INK, ORANGE
from mossa._text import printable

require("matplotlib", "plot")

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from mossa.othello import Review
    from mossa.sokoban import Ablation
    from mossa.tiles import Comparison, PatternDB

__all__ = ["ablation", "comparison", "histogram", "iterations", "review"]

# Lines differ in their markers too, for those who cannot tell the colours apart.
_STYLES = [
    {"color": colour, "marker": marker}
    for colour, marker in zip(
        (BLUE, ORANGE, "#009e73", "#cc79a7", INK, "#56b4e9", "#d55e00"), "os^Dv<>", strict=True
    )
]


def histogram(tables: "PatternDB | Mapping[str, PatternDB]", ax: "Axes | None" = None) -> "Axes":
    """The share of a table's entries that hold each value. Name several tables to compare them."""
    ax = _axes(ax, "value", "share of entries (%)")
    named = tables if isinstance(tables, Mapping) else {f"{len(tables.tiles)} tiles": tables}
    lines = {}
    for (name, table), style in zip(named.items(), cycle(_STYLES)):
        counts = table.histogram()
        total, values = sum(counts), range(len(counts))
        shares = [100 * entries / total for entries in counts]
        mean = sum(value * share for value, share in enumerate(shares)) / 100
        ax.fill_between(values, shares, color=style["color"], alpha=0.15, linewidth=0)
        lines[f"{name}: mean {mean:.1f}"] = _line(ax, values, shares, style)
    ax.set_ylim(bottom=0)
    return _legend(ax, lines)


def iterations(
    counts: Mapping[int, int] | Mapping[str, Mapping[int, int]], ax: "Axes | None" = None
) -> "Axes":
    """The nodes under each bound, from `tiles.iterations`. Name several to compare them."""
    ax = _axes(ax, "bound", "nodes generated")
    ax.set_yscale("log")
    is_named = any(isinstance(value, Mapping) for value in counts.values())
    named: Mapping[Any, Any] = counts if is_named else {"": counts}
    lines = {
        name: _line(ax, list(each), [max(nodes, 1) for nodes in each.values()], style)
        for (name, each), style in zip(named.items(), cycle(_STYLES))
    }
    return _legend(ax, lines if is_named else {})


def comparison(table: "Comparison", ax: "Axes | None" = None) -> "Axes":
    """The nodes that each heuristic needed, from `tiles.compare`."""
    most = max(each.solved for each in table.values())
    rows = [
        (f"{name} (h = {each.mean_estimate:.1f})", each.generated, each.solved < most)
        for name, each in table.items()
    ]
    return _node_counts(rows, ax)


def ablation(table: "Ablation", ax: "Axes | None" = None) -> "Axes":
    """The nodes that each choice of techniques needed, from `sokoban.ablation`."""
    rows = [(name, each.generated, each.unfinished > 0) for name, each in table.items()]
    ax = _node_counts(rows, ax)
    ax.axvline(max(rows[0][1], 1), color=INK, linewidth=0.8, linestyle=":", zorder=1)
    return ax


def review(game: "Review", ax: "Axes | None" = None) -> "Axes":
    """The course of a game, from `othello.review`. Each side's worst move is named."""
    ax = _axes(ax, "moves played", "Black's score with best play")
    scores, plies = game.scores, range(len(game.scores))
    for sign, shade in ((1, 0.45), (-1, 0.1)):
        ahead = [sign * score >= 0 for score in scores]
        ax.fill_between(plies, scores, where=ahead, interpolate=True, color=INK, alpha=shade, lw=0)
    ax.axhline(0, color=INK, linewidth=0.8)
    exact = len(scores) if game.exact_from is None else game.exact_from
    lines = {}
    if exact > 0:
        lines["estimated"] = ax.plot(plies[: exact + 1], scores[: exact + 1], "--", color=BLUE)[0]
    if exact < len(scores):
        lines["exact"] = ax.plot(plies[exact:], scores[exact:], color=BLUE, linewidth=2.2)[0]
    for player, level in (("black", 0.05), ("white", 0.95)):
        own = (move for move in game if move.player == player and move.loss)
        if worst := max(own, key=lambda move: move.loss, default=None):
            point = (worst.ply, scores[worst.ply])
            ax.plot(*point, "o", color=ORANGE, markeredgecolor=INK)
            text = f"{player.title()}'s {worst.move} loses {round(worst.loss, 1):g}"
            align = "right" if 2 * worst.ply > len(scores) else "left"
            ax.annotate(
                text,
                point,
                (worst.ply, level),
                textcoords=("data", "axes fraction"),
                arrowprops={"arrowstyle": "-", "lw": 0.7, "relpos": (align == "right", 0.5)},
                size=9,
                ha=align,
                va="center",
            )
    ax.margins(x=0.02, y=0.2)
    return _legend(ax, lines, loc="lower right", bbox_to_anchor=(1, 1), ncols=2)


def _node_counts(rows: Sequence[tuple[str, int, bool]], ax: "Axes | None") -> "Axes":
    """Each row is a name, its nodes, and whether a limit kept those down."""
    ax = _axes(ax, "nodes generated", "", height=1.1 + 0.3 * len(rows))
    nodes = [max(count, 1) for _, count, _ in rows]
    least, most = min(nodes), max(nodes)
    if (spread := most / least) > 30:
        ax.set(xscale="log", xlim=(least / spread**0.08, most * spread**0.35))
    else:
        ax.set_xlim(0, 1.35 * most)
        ax.locator_params("x", nbins=5)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    for y, (_, count, was_cut) in enumerate(rows):
        ax.plot(nodes[y], y, ">" if was_cut else "o", color=ORANGE if was_cut else BLUE, ms=8)
        text = f"over {count:,}" if was_cut else f"{count:,}"
        written = ax.annotate(text, (nodes[y], y), (8, 0), textcoords="offset points", size=9)
        written.set(va="center", bbox={"color": ax.get_facecolor(), "pad": 1})
    ax.set_yticks(range(len(rows)), [_plain(name) for name, _, _ in rows], parse_math=False)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(False, axis="y")
    return ax


def _axes(ax: "Axes | None", across: str, up: str, height: float = 3.6) -> "Axes":
    from matplotlib import pyplot
    from matplotlib.ticker import MaxNLocator

    if ax is None:
        _, ax = pyplot.subplots(figsize=(7, height), layout="constrained")
    ax.set(xlabel=across, ylabel=up, axisbelow=True)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(alpha=0.25)
    return ax


def _line(ax: "Axes", xs: Sequence[int], ys: Sequence[float], style: dict[str, Any]) -> Any:
    return ax.plot(xs, ys, markersize=4.5, **style)[0]


def _legend(ax: "Axes", lines: Mapping[str, Any], **place: Any) -> "Axes":
    if lines:
        # Labels are set afterwards, since Matplotlib gives meanings to `_` and `$` in them.
        legend = ax.legend(lines.values(), ["."] * len(lines), frameon=False, **place)
        for text, name in zip(legend.get_texts(), lines, strict=True):
            text.set(text=_plain(name), parse_math=False)
    return ax


def _plain(name: object, most: int = 45) -> str:
    text = printable(str(name)).replace("\n", " ")
    return text if len(text) <= most else f"{text[: most - 13]}…{text[-12:]}"
