"""Reports on long work, and the bars that show them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mossa._show import in_notebook
from mossa._text import printable

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 1.0
_NOTEBOOK_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Progress:
    """What a `progress=` callback receives, about twenty times a second."""

    task: str
    """The work now under way."""
    done: int
    total: int | None
    """The steps of that task, if they are known."""
    nodes: int
    """Nodes generated so far."""
    seconds: float
    """Time since the call began."""


ProgressOption = Callable[[Progress], object] | bool | None


class Bar:
    """Draws reports, once the work has gone on long enough to need it, and leaves no trace."""

    def __init__(self) -> None:
        self._display: _Terminal | _Notebook | None = None

    @staticmethod
    def has_audience() -> bool:
        return in_notebook() or (sys.stderr is not None and sys.stderr.isatty())

    def __call__(self, report: Progress) -> None:
        if report.seconds < _QUIET_SECONDS:
            return
        self._display = self._display or (_Notebook() if in_notebook() else _Terminal())
        speed = f"{report.nodes / report.seconds / 1e6:.1f} M nodes/s" if report.nodes else ""
        # A task that is one long step would stand at 0%, as if it had hung.
        report = report if report.done else replace(report, total=None)
        self._display.draw(report, printable(report.task), speed)

    def close(self) -> None:
        if self._display:
            self._display.close()


class _Terminal:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self._task: tuple[str, int | None] | None = None
        self._live: rich.progress.Progress = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.fields[speed]}"),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            # Results in a terminal scroll above the bar; results in a pipe stay in the pipe.
            redirect_stdout=sys.stdout is not None and sys.stdout.isatty(),
        )
        self._live.start()

    def draw(self, report: Progress, task: str, speed: str) -> None:
        live = self._live
        if (task, report.total) != self._task:
            for old in live.task_ids:
                live.remove_task(old)
            live.add_task(task, total=report.total, speed="")
            self._task = (task, report.total)
        live.update(live.task_ids[0], completed=report.done, speed=speed, refresh=True)

    def close(self) -> None:
        self._live.stop()


class _Notebook:
    """Plain HTML that is replaced in place. Rich would need ipywidgets."""

    def __init__(self) -> None:
        self._handle: Any = sys.modules["IPython.display"].display({}, raw=True, display_id=True)
        self._next_seconds = 0.0

    def draw(self, report: Progress, task: str, speed: str) -> None:
        from html import escape

        if report.seconds < self._next_seconds:
            return
        self._next_seconds = report.seconds + _NOTEBOOK_SECONDS
        share = f' value="{report.done}" max="{report.total}"' if report.total else ""
        words = ", ".join(filter(None, [task, f"{report.seconds:.0f} s", speed]))
        html = f"<progress{share}></progress> <code>{escape(words)}</code>"
        self._handle.update({"text/html": html, "text/plain": words}, raw=True)

    def close(self) -> None:
        self._handle.update({"text/html": "", "text/plain": ""}, raw=True)
