"""The commands that check solutions and draw levels."""

from typing import Any

import click

from mossa import ParseError, show, sokoban
from mossa._show import wants_colour
from mossa.cli.common import (
    BAD_INPUT,
    UNSOLVED,
    Draw,
    svg_option,
    work_options,
)
from mossa.cli.sokoban.levels import Input, counts, fields_of, levels_input, plain_count


@click.command()
@levels_input
@click.argument("solution", required=False)
def verify(given: Input, solution: str | None) -> None:
    """Replay and count SOLUTION (LURD, or a file of it), or else the solutions stored in LEVELS.

    \b
    Examples:
      mossa sokoban verify '6#|#@ $.#|6#' rR
      mossa sokoban verify solved.sok
    """
    solution = given.solution(solution)
    for level in given.levels:
        games = level.saved_games if solution is None else [sokoban.SavedGame(solution, "solution")]
        if not games:
            given.report(level, {"valid": False, "error": "no solution"}, "no solution", UNSOLVED)
        for game in games:
            name = game.title or "saved game"
            try:
                found = level.verify(game.moves)
            except ParseError as error:
                # A saved game need not be finished; only what claims to be a solution can fail.
                claimed = "solution" in name.lower() or not level.solutions
                fields = {"name": name, "valid": False, "error": str(error)}
                given.report(level, fields, f"{name}: {error}", BAD_INPUT if claimed else 0)
            else:
                text = f"{name}: valid, {counts(found)}"
                given.report(level, {"name": name, "valid": True, **fields_of(found)}, text, 0)


@click.command()
@levels_input
@svg_option
@work_options
def explain(given: Input, draw: Draw, **options: Any) -> None:
    """Show dead squares, tunnels, rooms, the packing order, bounds and the boxes to blame.

    \b
    Example:
      mossa sokoban explain levels.xsb --level 3
    """
    for level in given.levels:
        found = sokoban.explain(level, **options)
        draw(found)
        fields = {name: _listed(value) for name, value in fields_of(found).items()}
        given.report(level, fields, found._verdict(), UNSOLVED if found.solvable is False else 0)
        if not given.as_json:
            # The maps hold none of the user's text, and `say` would escape their colours.
            print(f"\n{found._maps(in_colour=wants_colour())}\n", flush=True)


@click.command("show")
@levels_input
@svg_option
def show_levels(given: Input, draw: Draw) -> None:
    """Draw levels.

    \b
    Example:
      mossa examples levels | mossa sokoban show - --svg levels.svg
    """
    for level in given.levels:
        draw(level)
        size = f"{level.width}×{level.height}, {plain_count(len(level.boxes), 'box')}"
        given.report(level, {"board": str(level)}, size, 0)
        if not given.as_json:
            show(level)


def _listed(value: object) -> object:
    if isinstance(value, frozenset):
        return sorted(value)
    return list(map(_listed, value)) if isinstance(value, tuple) else value
