"""The `limit=`, `threads=` and `progress=` of one long call, in the form that Rust takes."""

import atexit
import os
import warnings
from collections.abc import Callable
from threading import current_thread, main_thread
from time import perf_counter, sleep

from mossa._limit import Limit, whole_number
from mossa._progress import Bar, Progress, ProgressOption

MAX_THREADS = 1024
_NO_LIMIT = Limit()
_EXIT_SECONDS = 1.0
_warned: set[str] = set()
_running: "set[Call]" = set()
_is_exiting = False


class Call:
    """A context manager. Its clock runs across every trip to Rust that it is passed to."""

    __slots__ = ("_progress", "_started", "limit", "threads")

    def __init__(
        self,
        limit: Limit | None = None,
        threads: int | None = None,
        progress: ProgressOption = None,
    ) -> None:
        if not (limit is None or isinstance(limit, Limit)):
            raise TypeError(f"limit must be a Limit, such as Limit(seconds=10), not {limit!r}")
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError(f"progress must be None, True, False or a function, not {progress!r}")
        if threads is not None and (threads := whole_number("threads", threads, 1)) > MAX_THREADS:
            raise ValueError(f"threads must be at most {MAX_THREADS}, not {threads}")
        self.limit = limit or _NO_LIMIT
        self.threads = threads
        self._progress = progress
        self._started = perf_counter()

    def __enter__(self) -> "Call":
        _stop_if_exiting()
        _running.add(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _running.discard(self)
        if isinstance(self._progress, Bar):
            self._progress.close()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started

    def part(self, limit: Limit | None) -> "Call":
        """A piece of this call with a limit and a clock of its own."""
        return Call(limit, self.threads, lambda r: self.report(r.task, r.done, r.total, r.nodes))

    def relay(self, name: str) -> Callable[[Progress], None]:
        """A `progress=` that reports here, with a name before each task."""
        return lambda r: self.report(f"{name}: {r.task}", r.done, r.total, r.nodes)

    def settings(self) -> tuple[float | None, int | None, int | None, int | None, int | None]:
        """Seconds left, nodes, depth, memory and threads."""
        limit = self.limit
        return (
            None if limit.seconds is None else min(limit.seconds, 1e18) - self.seconds,
            limit.nodes and min(limit.nodes, 2**63),
            limit.depth and min(limit.depth, 2**31),
            limit.memory and min(limit.memory, 2**63),
            self.threads,
        )

    def report(self, task: str, done: int, total: int | None, nodes: int = 0) -> None:
        _stop_if_exiting()
        if self._progress is None:
            self._progress = Bar.has_audience()
        if self._progress is True:
            self._progress = Bar()
        if self._progress is not False:
            self._progress(Progress(task, done, total, nodes, self.seconds))

    @staticmethod
    def warn(message: str) -> None:
        """Warns once in a process."""
        if message not in _warned:
            _warned.add(message)
            warnings.warn(message, RuntimeWarning, stacklevel=2)


def _stop_if_exiting() -> None:
    if _is_exiting and current_thread() is not main_thread():
        raise SystemExit


if hasattr(os, "register_at_fork"):
    # A child has none of the other threads, so it must not wait for their calls as it ends.
    os.register_at_fork(after_in_child=_running.clear)


@atexit.register
def _end_calls() -> None:
    """Python kills daemon threads as it ends, and aborts if one is in a callback from Rust."""
    global _is_exiting
    _is_exiting, deadline = True, perf_counter() + _EXIT_SECONDS
    while _running and perf_counter() < deadline:
        sleep(0.005)
