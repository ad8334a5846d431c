"""Reports on long work, and the bar that shows them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 1.0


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
    """Draws reports on standard error, once the work has gone on long enough to need it."""

    def __init__(self) -> None:
        self._display: rich.progress.Progress | None = None
        self._task: str | None = None

    @staticmethod
    def has_audience() -> bool:
        return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def __call__(self, report: Progress) -> None:
        if report.seconds < _QUIET_SECONDS:
            return
        display = self._display = self._display or _start_display()
        if report.task != self._task:
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task(report.task, total=report.total, speed="")
            self._task = report.task
        speed = f"{report.nodes / report.seconds / 1e6:.1f} M nodes/s" if report.nodes else ""
        display.update(display.task_ids[0], completed=report.done, speed=speed, refresh=True)

    def close(self) -> None:
        if self._display:
            self._display.stop()


def _start_display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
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
    display.start()
    return display
