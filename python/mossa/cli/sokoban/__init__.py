"""`mossa sokoban`."""

import os
from functools import partial
from typing import Any

import click

from mossa import ParseError, Status, show, sokoban
from mossa._show import wants_colour
from mossa.cli.common import (
    BAD_INPUT,
    UNSOLVED,
    Draw,
    describe_work,
    json_option,
    say,
    say_json,
    svg_option,
    work_options,
)
from mossa.cli.sokoban.levels import Input, counts, fields_of, levels_input
from mossa.cli.sokoban.output import Ledger, output_options, refuse_to_replace, run
from mossa.sokoban import Result, Solution
from mossa.sokoban._improve import improve_batch, starting_point
from mossa.sokoban._sok_writer import format_sok, join_parts
from mossa.sokoban._solve import ALGORITHMS, objective_of, settings_of, solve_batch
from mossa.sokoban._techniques import NAMES

_TECHNIQUES = click.Choice([name.replace("_", "-") for name in NAMES])
_METRICS = click.Choice(["pushes", "moves", "pushes,moves", "moves,pushes"], case_sensitive=False)


@click.group("sokoban")
def group() -> None:
    """Solve, improve, verify, explain and generate Sokoban levels.

    LEVELS is a file (XSB, SOK, TXT, Boxoban or SLC), - for standard input, or a level itself with
    | between its rows.
    """


def _objective(optimize: str | None) -> Any:
    return tuple(optimize.split(",")) if optimize and "," in optimize else optimize


def _report(
    given: Input, result: Result, optimize: str | None, before: Solution | None = None
) -> None:
    words, fields = [result.status.value], fields_of(result)
    if result.solution is not None:
        words.append(counts(result) + (f" (from {counts(before)})" if before else ""))
    if result.lower_bound is not None:
        unit = (optimize or "pushes").partition(",")[0]
        words.append("optimal" if result.optimal else f"at least {result.lower_bound} {unit}")
    words.append(describe_work(result.stats))
    if before:
        fields["before"] = {"moves": before.moves, "pushes": before.pushes}
    text = ", ".join(words) + (f"\n{result.solution}" if result.solution else "")
    given.report(result.level, fields, text, 0 if result.status is Status.SOLVED else UNSOLVED)


@group.command()
@levels_input
@click.option(
    "--optimize",
    type=_METRICS,
    help="Prove a minimum; the second breaks ties.  [default: a good solution, fast]",
)
@click.option("--algorithm", type=click.Choice(ALGORITHMS, case_sensitive=False), default="auto")
@click.option("--without", type=_TECHNIQUES, multiple=True, help="Turn a technique off.")
@click.option("--pattern-boxes", type=click.IntRange(2, 4), help="Boxes in a database pattern.")
@output_options
@svg_option
@work_options
def solve(
    given: Input,
    optimize: str | None,
    algorithm: str,
    without: tuple[str, ...],
    pattern_boxes: int | None,
    output: str | None,
    resume: bool,
    draw: Draw,
    **options: Any,
) -> None:
    """Solve levels, printing and saving each as it ends.

    \b
    Examples:
      mossa sokoban solve '5#|#@$.#|5#'
      mossa sokoban solve levels.xsb --optimize pushes --seconds 10 -o solved.sok
      mossa sokoban solve levels.xsb --seconds 600 -o solved.sok --resume
    """
    switches: dict[str, Any] = {"pattern_database": pattern_boxes or True}
    switches |= {name.replace("-", "_"): False for name in without}
    settings = settings_of(_objective(optimize), algorithm, sokoban.Techniques(**switches))
    ledger = Ledger(
        given, output, resume, "Solver: mossa" + (f", fewest {optimize}" if optimize else "")
    )

    def finished(result: Result) -> None:
        draw(result)
        _report(given, result, optimize)

    run(partial(solve_batch, settings), ledger.waiting, ledger, finished, **options)


@group.command()
@levels_input
@click.argument("solution", required=False)
@click.option(
    "--optimize", type=_METRICS, default="moves", show_default=True, help="The second breaks ties."
)
@output_options
@svg_option
@work_options
def improve(
    given: Input,
    solution: str | None,
    optimize: str,
    output: str | None,
    resume: bool,
    draw: Draw,
    **options: Any,
) -> None:
    """Shorten SOLUTION (LURD, or a file of it), or else the best solutions stored in LEVELS.

    Work on a level ends at a proof or at the limit, or with no limit when gains have dried up.

    \b
    Examples:
      mossa sokoban improve '6#|#@ $.#|6#' rlrR
      mossa sokoban improve solved.sok --optimize pushes --seconds 10 -o better.sok
    """
    moves, objective = given.solution(solution), _objective(optimize)
    ledger = Ledger(given, output, resume, f"Optimizer: mossa, {optimize}")
    levels, starts = [], {}
    for level in ledger.waiting:
        if moves is None and not ledger.kept(level).saved_games:
            given.report(level, {"error": "no solution"}, "no solution", UNSOLVED)
            continue
        try:
            starts[level.number] = starting_point(ledger.kept(level), moves, objective)
            levels.append(level)
        except ParseError as error:
            given.refuse(level, f"level {level.number}: {error}")

    def finished(result: Result) -> None:
        draw(result)
        _report(given, result, optimize, starts[result.level.number])

    tasks = [(level, starts[level.number].solution) for level in levels]
    run(partial(improve_batch, objective_of(objective)), tasks, ledger, finished, **options)


@group.command()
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


@group.command()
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


@group.command("show")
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
        boxes = len(level.boxes)
        size = f"{level.width}×{level.height}, {boxes} box{'es' * (boxes != 1)}"
        given.report(level, {"board": str(level)}, size, 0)
        if not given.as_json:
            show(level)


def _listed(value: object) -> object:
    if isinstance(value, frozenset):
        return sorted(value)
    return list(map(_listed, value)) if isinstance(value, tuple) else value


@group.command()
@click.option("--count", "-n", type=int, default=1, show_default=True)
@click.option("--width", type=int, default=10, show_default=True, help="With the outer wall.")
@click.option("--height", type=int, default=10, show_default=True, help="With the outer wall.")
@click.option("--boxes", type=int, default=4, show_default=True)
@click.option("--min-pushes", type=int, help="No solution has fewer.  [default: up to 4 a box]")
@click.option("--seed", type=int, help="The same seed gives the same levels.")
@click.option("--output", "-o", metavar="FILE", help="Write them to a new SOK file instead.")
@json_option
@svg_option
@work_options
def generate(output: str | None, as_json: bool, draw: Draw, **options: Any) -> None:
    """Make solvable levels, and print them with their solutions as a SOK file.

    \b
    Example:
      mossa sokoban generate -n 1000 --boxes 4 --min-pushes 20 --seed 1 -o levels.sok
    """
    if output is not None:
        refuse_to_replace(output)
        if not os.path.isdir(folder := os.path.dirname(output) or os.curdir):
            raise click.BadParameter(f"there is no folder {folder!r}", param_hint="--output")
    levels = sokoban.generate(**options)
    if output is not None:
        sokoban.write(output, levels)
    for level in levels:
        draw(level)
        if as_json:
            found = level.verify(level.saved_games[0].moves)
            say_json({"level": level.number, "board": str(level), **fields_of(found)})
    if output is None and not as_json:
        say(join_parts(format_sok(levels)).rstrip())
