"""`mossa sokoban`."""

import dataclasses
import os
import re
from collections.abc import Callable
from typing import Any

import click

from mossa import ParseError, Status, sokoban
from mossa._text import decode
from mossa.cli.common import (
    BAD_INPUT,
    UNSOLVED,
    json_option,
    note,
    read_input,
    say,
    say_json,
    work_options,
)
from mossa.sokoban import BadLevel, Collection, Level, Result, Solution
from mossa.sokoban._files import parse_quietly
from mossa.sokoban._solve import ALGORITHMS
from mossa.sokoban._techniques import NAMES

_TECHNIQUES = click.Choice([name.replace("_", "-") for name in NAMES])


@click.group("sokoban")
def group() -> None:
    """Solve, verify and explain Sokoban levels.

    LEVELS is a file (XSB, SOK, TXT, Boxoban or SLC), - for standard input, or a level itself with
    | between its rows.
    """


def _levels_input(command: Callable[..., None]) -> Callable[..., None]:
    numbers = click.option("--level", "-l", "numbers", metavar="LIST", help="Such as 3 or 1-10,15.")
    return click.argument("source", metavar="LEVELS")(numbers(json_option(command)))


class _Input:
    """The levels that a command was asked for. Bad ones are reported, and set the exit status."""

    def __init__(self, source: str, numbers: str | None, as_json: bool) -> None:
        data = read_input(source)
        if data is None and not ("#" in source and re.search(r"[|\n]", source)):
            raise ParseError(f"{source!r} is neither a file nor a level such as '5#|#@$.#|5#'")
        self.collection = parse_quietly(source if data is None else data)
        self.as_json = as_json
        self.status = 0
        self.levels = []
        for level in _select(self.collection, numbers):
            if isinstance(level, BadLevel):
                note(f"error: {level.error}")
                self.report(level, {"error": str(level.error)}, None, BAD_INPUT)
            else:
                self.levels.append(level)

    def report(self, level: Level, fields: dict[str, Any], text: str | None, status: int) -> None:
        self.status = max(self.status, status)
        if self.as_json:
            say_json({"level": level.number, "title": level.title, **fields})
        elif text is not None:
            title = f" ({level.title})" if level.title not in ("", str(level.number)) else ""
            say(f"level {level.number}{title}: {text}")


def _select(collection: Collection, numbers: str | None) -> list[Level]:
    if numbers is None:
        return list(collection)
    chosen: dict[int, Level] = {}
    for part in numbers.split(","):
        match = re.fullmatch(r"\s*(\d+)\s*(?:-\s*(\d+)\s*)?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= len(collection):
            expected = f"expected numbers or ranges from 1 to {len(collection)}, not {part!r}"
            raise click.BadParameter(expected, param_hint="--level")
        chosen |= enumerate(collection[first - 1 : last], first)
    return list(chosen.values())


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _counts(found: Result | Solution) -> str:
    pushes, moves = found.pushes, found.moves
    return f"{pushes} push{'es' * (pushes != 1)}, {moves} move{'s' * (moves != 1)}"


def _describe(result: Result, unit: str) -> str:
    words = [result.status.value]
    if result.solution is not None:
        words.append(_counts(result))
    if result.lower_bound is not None:
        words.append("optimal" if result.optimal else f"at least {result.lower_bound} {unit}")
    words.append(f"{result.stats.generated:,} nodes, {result.stats.seconds:.3f} s")
    return ", ".join(words) + (f"\n{result.solution}" if result.solution else "")


@group.command()
@_levels_input
@click.option(
    "--optimize",
    type=click.Choice(["pushes", "moves", "pushes,moves", "moves,pushes"], case_sensitive=False),
    help="Prove a minimum; the second breaks ties.  [default: any solution]",
)
@click.option("--algorithm", type=click.Choice(ALGORITHMS, case_sensitive=False), default="auto")
@click.option("--without", type=_TECHNIQUES, multiple=True, help="Turn a technique off.")
@click.option("--pattern-boxes", type=click.IntRange(2, 4), help="Boxes in a database pattern.")
@click.option("--output", "-o", metavar="FILE", help="Write a new SOK file with the solutions.")
@work_options
def solve(
    source: str,
    numbers: str | None,
    as_json: bool,
    optimize: str | None,
    without: tuple[str, ...],
    pattern_boxes: int | None,
    output: str | None,
    **options: Any,
) -> None:
    """Solve levels, printing each as it ends.

    \b
    Examples:
      mossa sokoban solve '5#|#@$.#|5#'
      mossa sokoban solve levels.xsb --optimize pushes --seconds 10 -o solved.sok
    """
    given = _Input(source, numbers, as_json)
    if output is not None:
        if os.path.lexists(output):
            raise click.BadParameter(f"{output!r} exists already", param_hint="--output")
        # A path that cannot be written is better known before the search than after.
        sokoban.write(output, given.collection)
    metrics: Any = tuple(optimize.split(",")) if optimize else (None,)
    switches: dict[str, Any] = {"pattern_database": pattern_boxes or True}
    switches |= {name.replace("-", "_"): False for name in without}
    waiting, solved = iter(given.levels), {}

    def show(result: Result) -> None:
        level = next(waiting)
        if output is not None and result.solution:
            solved[level.number] = level.with_solution(result.solution)
        status = 0 if result.status is Status.SOLVED else UNSOLVED
        given.report(level, _fields(result), _describe(result, metrics[0] or "pushes"), status)

    try:
        sokoban.solve_many(
            given.levels,
            metrics if len(metrics) > 1 else metrics[0],
            techniques=sokoban.Techniques(**switches),
            on_result=show,
            **options,
        )
    finally:
        if output is not None:
            levels = tuple(solved.get(level.number, level) for level in given.collection)
            sokoban.write(output, dataclasses.replace(given.collection, levels=levels))
    raise click.exceptions.Exit(given.status)


@group.command()
@_levels_input
@click.argument("solution", required=False)
def verify(source: str, numbers: str | None, as_json: bool, solution: str | None) -> None:
    """Replay and count SOLUTION (LURD, or a file of it), or else the solutions stored in LEVELS.

    \b
    Examples:
      mossa sokoban verify '6#|#@ $.#|6#' rR
      mossa sokoban verify solved.sok
    """
    given = _Input(source, numbers, as_json)
    if solution is not None:
        if len(given.levels) > 1:
            raise click.UsageError("say with --level which level the solution is for")
        data = read_input(solution)
        solution = solution if data is None else decode(data)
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
                text = f"{name}: valid, {_counts(found)}"
                given.report(level, {"name": name, "valid": True, **_fields(found)}, text, 0)
    raise click.exceptions.Exit(given.status)


@group.command()
@_levels_input
@work_options
def explain(source: str, numbers: str | None, as_json: bool, **options: Any) -> None:
    """Show dead squares, tunnels, rooms, the packing order, bounds and the boxes to blame.

    \b
    Example:
      mossa sokoban explain levels.xsb --level 3
    """
    given = _Input(source, numbers, as_json)
    for level in given.levels:
        found = sokoban.explain(level, **options)
        fields = {name: _listed(value) for name, value in _fields(found).items() if name != "level"}
        given.report(level, fields, f"{found}\n", UNSOLVED if found.solvable is False else 0)
    raise click.exceptions.Exit(given.status)


def _listed(value: object) -> object:
    if isinstance(value, frozenset):
        return sorted(value)
    return list(map(_listed, value)) if isinstance(value, tuple) else value
