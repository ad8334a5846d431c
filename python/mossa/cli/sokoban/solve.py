"""The commands that find and shorten solutions."""

from functools import partial
from typing import Any

import click

from mossa import ParseError, Status, sokoban
from mossa.cli.common import (
    UNSOLVED,
    Draw,
    describe_work,
    svg_option,
    work_options,
)
from mossa.cli.sokoban.levels import Input, counts, fields_of, levels_input, plain_count
from mossa.cli.sokoban.output import Ledger, output_options, run
from mossa.sokoban import Result, Solution
from mossa.sokoban._improve import improve_batch, starting_point
from mossa.sokoban._solve import ALGORITHMS, objective_of, settings_of, solve_batch
from mossa.sokoban._techniques import NAMES

_TECHNIQUES = click.Choice([name.replace("_", "-") for name in NAMES])
_METRICS = click.Choice(["pushes", "moves", "pushes,moves", "moves,pushes"], case_sensitive=False)


def _objective(optimize: str | None) -> Any:
    return tuple(optimize.split(",")) if optimize and "," in optimize else optimize


def _report(
    given: Input, result: Result, optimize: str | None, before: Solution | None = None
) -> None:
    words, fields = [result.status.value], fields_of(result)
    if result.solution is not None:
        words.append(counts(result) + (f" (from {counts(before)})" if before else ""))
    if result.lower_bound is not None:
        unit = "move" if optimize and optimize.startswith("moves") else "push"
        words.append(
            "optimal" if result.optimal else f"at least {plain_count(result.lower_bound, unit)}"
        )
    words.append(describe_work(result.stats))
    if before:
        fields["before"] = {"moves": before.moves, "pushes": before.pushes}
    text = ", ".join(words) + (f"\n{result.solution}" if result.solution else "")
    given.report(result.level, fields, text, 0 if result.status is Status.SOLVED else UNSOLVED)


@click.command()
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


@click.command()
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
