"""`mossa othello`."""

import dataclasses
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from mossa import ParseError, Status, othello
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
from mossa.othello import Board, Game, MoveScore, Result
from mossa.othello._files import FORMATS, parse_file

_FILE_NAME = re.compile(r"\.(?![xobw]+$)[a-z]{3}$", re.IGNORECASE)


@click.group("othello")
def group() -> None:
    """Solve Othello positions, and convert game records."""


class _Inputs:
    """The games that a command's arguments stand for. Bad ones are reported, and then left out."""

    def __init__(self, size: str | None, start: str | None) -> None:
        self.failed = False
        self._start = None
        if size or start:
            sides = re.fullmatch(r"([0-9]{1,3})(?:[x×]([0-9]{1,3}))?", (size or "8").lower())
            if not sides:
                raise ParseError(
                    f"--size must be a number, or WIDTHxHEIGHT such as 4x6, not {size!r}"
                )
            width, height = int(sides[1]), int(sides[2] or sides[1])
            self._start = Board((width, height), "parallel" if start == "parallel" else "cross")

    def report(self, error: object) -> None:
        self.failed = True
        note(f"error: {error}")

    def games(self, arguments: tuple[str, ...]) -> Iterator[tuple[str, Game]]:
        """Each game, with a name that leads back to it. With no argument, the start."""
        if not arguments:
            yield "start", Game.parse("", start=self._start)
        for argument in arguments:
            try:
                yield from self._read(argument)
            except (ParseError, OSError) as error:
                self.report(error)

    def _read(self, argument: str) -> Iterator[tuple[str, Game]]:
        data = read_input(argument)
        if data is not None and not data.strip():
            raise ParseError(f"{argument}: the input is empty")
        if data is not None:
            path = None if argument == "-" else Path(argument)
            for number, game in parse_file(data, path, self._start, self.report):
                yield f"{argument}:{number}", game
        elif _FILE_NAME.search(argument):
            raise FileNotFoundError(f"there is no file {os.path.abspath(argument)}")
        else:
            yield argument, Game.parse(argument, start=self._start)

    def finish(self, solved: bool = True) -> None:
        if self.failed or not solved:
            raise click.exceptions.Exit(BAD_INPUT if self.failed else UNSOLVED)


class _Command(click.Command):
    """A position often starts with dashes, which must not be taken for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_position = re.compile(r"-[-.*/xobw\s]{15}", re.IGNORECASE).match
        return super().parse_args(ctx, [f" {arg}" if is_position(arg) else arg for arg in args])


def _start_options(command: Callable[..., None]) -> Callable[..., None]:
    size = click.option("--size", metavar="N|WxH", help="Board size for moves.  [default: 8]")
    centre = click.Choice(["cross", "parallel"])
    return size(click.option("--start", type=centre, help="The four centre discs.")(command))


@group.command(cls=_Command)
@click.argument("inputs", nargs=-1)
@_start_options
@click.option("--empties", type=int, help="Solve each game where it has this many empty squares.")
@click.option("--wld", is_flag=True, help="Ask only who wins.")
@click.option("--all-moves", is_flag=True, help="Score every legal move.")
@work_options
@json_option
def solve(
    inputs: tuple[str, ...],
    size: str | None,
    start: str | None,
    empties: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the score under perfect play, for the side to move.

    An input is a position, the moves of a game, a file of either, or - for standard input. With
    none, --size names the board to solve from its start.

    \b
    Examples:
      mossa othello solve --size 4
      mossa othello solve endgames.obf --all-moves
      mossa othello solve WTH_1977.wtb --empties 20 --json
    """
    if not (inputs or size):
        raise click.UsageError("give a position, moves, a file, - for standard input, or --size")
    source, names, boards = _Inputs(size, start), [], []
    for name, game in source.games(inputs):
        try:
            boards.append(game.board if empties is None else game.at_empties(empties))
            names.append(name.strip())
        except ValueError as error:
            source.report(f"{name}: {error}")
    waiting = iter(names)

    def show(result: Result) -> None:
        name = next(waiting)
        if as_json:
            fields = {it.name: getattr(result, it.name) for it in dataclasses.fields(result)}
            say_json({"input": name, **fields, "board": result.board.obf()})
        else:
            say((f"{name}  " if len(names) > 1 else "") + _describe(result, options["wld"]))

    results = othello.solve_many(boards, on_result=show, **options)
    source.finish(all(result.status is Status.SOLVED for result in results))


def _describe(result: Result, wld: bool) -> str:
    side = result.board.turn.title()
    verdict = {"win": f"{side} wins", "draw": "a draw", "loss": f"{side} loses", None: "undecided"}
    parts = [f"{side} to move: {_score(result, wld)}", verdict[result.outcome]]
    if result.status is not Status.SOLVED:
        parts.append("not exact: out of limit")
    elif wld:
        parts = [f"{side} to move: {result.outcome}"]
    else:
        parts.append("exact")
    line = " ".join(result.line) or ("game over" if result.board.over else "no move yet")
    stats = f"({result.stats.generated:,} nodes, {result.stats.seconds:.3f} s)"
    moves = [f"\n  {scored.move:<4} {_score(scored, wld)}" for scored in result.moves]
    return f"{', '.join(parts)}  {line}  {stats}{''.join(moves)}"


def _score(scored: Result | MoveScore, wld: bool) -> str:
    if scored.score is None:
        return f"between {scored.lower_bound:+} and {scored.upper_bound:+}"
    return ("draw", "win", "loss")[int(scored.score)] if wld else f"{scored.score:+}"


@group.command(cls=_Command)
@click.argument("plies", type=click.IntRange(min=0))
@click.argument("inputs", nargs=-1)
@_start_options
@work_options
@json_option
def perft(
    plies: int,
    inputs: tuple[str, ...],
    size: str | None,
    start: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Count the lines of PLIES moves from the start, or from each input.

    \b
    Example:
      mossa othello perft 11
    """
    source = _Inputs(size, start)
    for name, game in source.games(inputs):
        leaves = othello.perft(game.board, plies, **options)
        say_json({"input": name.strip(), "leaves": leaves}) if as_json else say(str(leaves))
    source.finish()


@group.command(cls=_Command)
@click.argument("inputs", nargs=-1, required=True)
@_start_options
@click.option("--to", type=click.Choice(list(FORMATS)), default="txt", show_default=True)
def convert(inputs: tuple[str, ...], size: str | None, start: str | None, to: str) -> None:
    """Check games, and print them as transcripts, as GGF, or as their last positions in OBF.

    \b
    Example:
      mossa othello convert WTH_2001.wtb --to ggf > 2001.ggf
    """
    source = _Inputs(size, start)
    for _, game in source.games(inputs):
        say(FORMATS[to](game))
    source.finish()
