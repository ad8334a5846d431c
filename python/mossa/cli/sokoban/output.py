"""Printing and saving results as they come, so that a run can be cut short and resumed."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic
from typing import TypeVar

import click

from mossa import Limit, Status
from mossa._call import Call
from mossa._progress import Progress, ProgressOption
from mossa._text import read_bytes
from mossa.cli.common import note
from mossa.cli.sokoban.levels import Input
from mossa.sokoban import Level, Result
from mossa.sokoban._files import parse_quietly, write_parts
from mossa.sokoban._sok_writer import format_level, format_sok, with_note

# Results are printed in the input's order, but wait no longer than this for a slower level.
_PATIENCE_SECONDS = 1.0

_Task = TypeVar("_Task")


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    output = click.option(
        "--output", "-o", metavar="FILE", help="Save solutions to a new SOK file."
    )
    resume = click.option("--resume", is_flag=True, help="Go on with the output file if it exists.")
    return output(resume(command))


def refuse_to_replace(path: str, advice: str = "") -> None:
    if os.path.lexists(path):
        raise click.BadParameter(f"{path!r} exists already{advice}", param_hint="--output")


class Ledger:
    """The output file, if there is one: all levels of the input, with the solutions found so far.

    The solution that finishes a level has `mark` in its notes, by which `--resume` knows it.
    """

    def __init__(self, given: Input, path: str | None, resume: bool, mark: str) -> None:
        self.path, self.mark = path, mark
        self.waiting = given.levels
        if path is None:
            if resume:
                raise click.UsageError("--resume needs --output, the file to go on with")
            return
        if os.path.exists(path) and given.path is not None:
            source = os.stat(sys.stdin.fileno() if given.path == "-" else given.path)
            if os.path.samestat(source, os.stat(path)):
                refuse_to_replace(path, ", and is the input")
        collection = given.collection
        if not resume:
            refuse_to_replace(path, "; add --resume to go on with it")
        elif os.path.exists(path):
            collection = parse_quietly(read_bytes(path))
            if collection.valid != given.collection.valid:
                cause = f"{path!r} holds other levels than the input"
                raise click.BadParameter(cause, param_hint="--output")
        pairs = zip(given.collection.valid, collection.valid, strict=True)
        self._levels = {level.number: kept for level, kept in pairs}
        self._author, self._parts = collection.author, format_sok(collection)
        # A path that cannot be written is better known before the search than after.
        write_parts(path, self._parts)
        if resume:
            self.waiting = [level for level in given.levels if not self._is_done(level)]
            if done := len(given.levels) - len(self.waiting):
                note(f"{done} of {len(given.levels)} levels are done already")

    def kept(self, level: Level) -> Level:
        """A level of the input as the file has it."""
        return level if self.path is None else self._levels[level.number]

    def _is_done(self, level: Level) -> bool:
        kept = self.kept(level)
        marked = tuple(game for game in kept.saved_games if self.mark in game.comment.split("\n"))
        return bool(replace(kept, saved_games=marked).solutions)

    def save(self, results: Sequence[Result]) -> None:
        solved = [result for result in results if result.solution]
        if self.path is not None and solved:
            for result in solved:
                level = self._levels[result.level.number] = self._with(result)
                assert level.number is not None
                self._parts[level.number] = format_level(level, level.number, self._author)
            write_parts(self.path, self._parts)

    def _with(self, result: Result) -> Level:
        level = self.kept(result.level).with_solution(result.solution or "")
        games = list(level.saved_games)
        for index, game in enumerate(games if result.status is Status.SOLVED else []):
            is_it = replace(level, saved_games=(game,)).solutions == (result.solution,)
            if is_it and self.mark not in game.comment.split("\n"):
                games[index] = with_note(game, self.mark)
        return replace(level, saved_games=tuple(games))


class _Reporter:
    """Results come to `unsaved` in any order. `flush` saves them, and then shows them."""

    def __init__(self, ledger: Ledger, show: Callable[[Result], None]) -> None:
        self._ledger, self._show = ledger, show
        self.unsaved: dict[int, Result] = {}
        self._unshown: dict[int, tuple[float, Result]] = {}
        self._ended: set[int] = set()
        self._first_running = 0

    def flush(self, patience: float) -> None:
        # A result is let go only once the next step has it, since Ctrl-C may come anywhere.
        fresh, now = self.unsaved.copy(), monotonic()
        self._unshown.update((index, (now, fresh[index])) for index in fresh.keys() - self._ended)
        self._ended.update(fresh)
        while self._first_running in self._ended:
            self._first_running += 1
        try:
            self._ledger.save(list(fresh.values()))
            for index in fresh:
                del self.unsaved[index]
        finally:
            # If the disk is full, the screen is all that is left.
            for index, (since, result) in sorted(self._unshown.items()):
                if index < self._first_running or now - since >= patience:
                    self._show(result)
                    del self._unshown[index]


def run(
    search: Callable[[Sequence[_Task], Call, dict[int, Result]], None],
    tasks: Sequence[_Task],
    ledger: Ledger,
    show: Callable[[Result], None],
    limit: Limit,
    threads: int | None,
    progress: ProgressOption,
) -> None:
    reporter = _Reporter(ledger, show)
    with Call(progress=progress) as bar:

        def tick(state: Progress) -> None:
            reporter.flush(_PATIENCE_SECONDS)
            bar.report(state.task, state.done, state.total, state.nodes)

        try:
            search(tasks, Call(limit, threads, tick), reporter.unsaved)
        finally:
            reporter.flush(0)
