"""The levels that a command is given, and the line that it prints for each."""

import dataclasses
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from mossa import ParseError
from mossa._text import count, decode
from mossa.cli.common import BAD_INPUT, json_option, note, read_input, say, say_json
from mossa.sokoban import BadLevel, Collection, Level, Result, Solution
from mossa.sokoban._files import parse_quietly


def levels_input(command: Callable[..., None]) -> Callable[..., None]:
    """Adds LEVELS and its options. The command gets an `Input`, which sets the exit status."""

    @click.argument("source", metavar="LEVELS")
    @click.option("--level", "-l", "numbers", metavar="LIST", help="Such as 3 or 1-10,15.")
    @click.option("--encoding", metavar="NAME", help="Of LEVELS, such as cp1252.  [default: UTF-8]")
    @json_option
    @wraps(command)
    def with_levels(
        source: str, numbers: str | None, encoding: str | None, as_json: bool, **options: Any
    ) -> None:
        given = Input(source, numbers, encoding, as_json)
        command(given=given, **options)
        raise click.exceptions.Exit(given.status)

    return with_levels


class Input:
    """The levels that a command was asked for. Bad ones are reported, and set the exit status."""

    def __init__(
        self, source: str, numbers: str | None, encoding: str | None, as_json: bool
    ) -> None:
        data = read_input(source)
        if data is None and not ("#" in source and re.search(r"[|\n]", source)):
            raise ParseError(f"{source!r} is neither a file nor a level such as '5#|#@$.#|5#'")
        self.path = None if data is None else source
        self.collection = parse_quietly(source if data is None else data, encoding)
        self.as_json = as_json
        self.status = 0
        self.levels = []
        for level in _select(self.collection, numbers):
            if isinstance(level, BadLevel):
                self.refuse(level, str(level.error))
            else:
                self.levels.append(level)

    def refuse(self, level: Level, error: str) -> None:
        note(f"error: {error}")
        self.report(level, {"error": error}, None, BAD_INPUT)

    def report(self, level: Level, fields: dict[str, Any], text: str | None, status: int) -> None:
        self.status = max(self.status, status)
        if self.as_json:
            say_json({"level": level.number, "title": level.title, **fields})
        elif text is not None:
            title = f" ({level.title})" if level.title not in ("", str(level.number)) else ""
            say(f"level {level.number}{title}: {text}")

    def solution(self, argument: str | None) -> str | None:
        """The moves of a SOLUTION argument, which are for one level."""
        if argument is not None and len(self.levels) > 1:
            raise click.UsageError("say with --level which level the solution is for")
        data = None if argument is None else read_input(argument)
        return argument if data is None else decode(data)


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


def fields_of(value: Any) -> dict[str, Any]:
    """All but its level, for which a record has the number and the title."""
    names = (field.name for field in dataclasses.fields(value))
    return {name: getattr(value, name) for name in names if name != "level"}


def plain_count(number: int, noun: str) -> str:
    """Commas part the facts of a line, so a number has none."""
    return count(number, noun).replace(",", "")


def counts(found: Result | Solution) -> str:
    return f"{plain_count(found.pushes or 0, 'push')}, {plain_count(found.moves or 0, 'move')}"
