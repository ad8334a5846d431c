"""The inputs and options that the Othello commands share."""

import dataclasses
import functools
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from mossa import ParseError
from mossa.cli.common import BAD_INPUT, UNSOLVED, note, read_input
from mossa.othello import Board, Game, Weights
from mossa.othello._files import parse_file

_FILE_NAME = re.compile(r"\.(?![xobw]+$)[a-z]{3}$", re.IGNORECASE)


def parse_size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"([0-9]{1,3})(?:[x×]([0-9]{1,3}))?", text.lower())
    if not sides:
        raise ParseError(f"--size must be a number, or WIDTHxHEIGHT such as 4x6, not {text!r}")
    return int(sides[1]), int(sides[2] or sides[1])


class Inputs:
    """The games that a command's arguments stand for. Bad ones are reported, and then left out."""

    def __init__(self, size: str | None, start: str | None, encoding: str | None = None) -> None:
        self.failed = False
        self._start, self._encoding = None, encoding
        if size or start:
            self._start = Board(
                parse_size(size or "8"), "parallel" if start == "parallel" else "cross"
            )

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
            for number, game in parse_file(data, path, self._start, self.report, self._encoding):
                yield f"{argument}:{number}", game
        elif _FILE_NAME.search(argument):
            raise FileNotFoundError(f"there is no file {os.path.abspath(argument)}")
        else:
            yield argument.strip(), Game.parse(argument, start=self._start)

    def boards(self, arguments: tuple[str, ...], empties: int | None) -> list[tuple[str, Board]]:
        """Each game's last position, or its first with so many empty squares."""
        found = []
        for name, game in self.games(arguments):
            try:
                found.append((name, game.board if empties is None else game.at_empties(empties)))
            except ValueError as error:
                self.report(f"{name}: {error}")
        return found

    def finish(self, solved: bool = True) -> None:
        if self.failed or not solved:
            raise click.exceptions.Exit(BAD_INPUT if self.failed else UNSOLVED)


class PositionCommand(click.Command):
    """A position often starts with dashes, which must not be taken for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_position = re.compile(r"-[-.*/xobw\s]{15}", re.IGNORECASE).match
        return super().parse_args(ctx, [f" {arg}" if is_position(arg) else arg for arg in args])


def start_options(command: Callable[..., None]) -> Callable[..., None]:
    size = click.option("--size", metavar="N|WxH", help="Board size for moves.  [default: 8]")
    centre = click.Choice(["cross", "parallel"])
    return size(click.option("--start", type=centre, help="The four centre discs.")(command))


weights_option = click.option(
    "--weights",
    metavar="FILE",
    callback=lambda _context, _option, path: None if path is None else Weights.load(path),
    help="Weights from `mossa othello train`.  [default: those that come with mossa]",
)
level_option = functools.partial(
    click.option,
    "--level",
    type=click.IntRange(0, 10),
    show_default=True,
    help="0 moves at random, 1 is a beginner, and 10 is full strength.",
)


def fields(record: Any) -> dict[str, Any]:
    """A result for JSON, with its board in OBF."""
    found = {it.name: getattr(record, it.name) for it in dataclasses.fields(record)}
    return {name: it.obf() if isinstance(it, Board) else it for name, it in found.items()}
