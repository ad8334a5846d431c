"""The one driver behind every `solve_many`: on this process's threads, or on an executor."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, TypeVar

from mossa._call import Call
from mossa._limit import Limit

if TYPE_CHECKING:
    from concurrent.futures import Executor

Input = TypeVar("Input")
Output = TypeVar("Output")

Solver = Callable[[Sequence[Input], Call, Callable[[list[Output]], None]], None]
"""Solves the inputs and passes lists of results, in order, to its last argument. It pickles."""

# Enough tasks to balance a large cluster, few enough that easy inputs do not drown in messages.
_MOST_TASKS = 1024
_TICK_SECONDS = 0.05

# An executor cannot cancel a task that has started, or that a process pool has queued. So tasks
# look here, for batches that were given up in their process.
_abandoned: set[bytes] = set()


def checked_inputs(
    inputs: Iterable[Any], kind: type[Input], check: Callable[[Any], object]
) -> list[Input]:
    """Only what is not plainly of that kind is worth a call of `check`, which may raise."""
    listed = list(inputs)
    if set(map(type, listed)) != {kind}:
        for item in listed:
            check(item)
    return listed


def run_batch(
    solver: Solver[Input, Output],
    inputs: Sequence[Input],
    call: Call,
    executor: "Executor | None" = None,
    on_result: Callable[[Output], object] | None = None,
    task: str = "solving",
) -> list[Output]:
    check_executor(executor)
    results: list[Output] = []

    def deliver(ready: list[Output]) -> None:
        results.extend(ready)
        if on_result is not None:
            for result in ready:
                on_result(result)

    with call:
        if inputs and executor is None:
            solver(inputs, call, deliver)
        elif inputs and executor is not None:
            _run_on(executor, solver, inputs, call, deliver, task)
    return results


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")


def _run_on(
    executor: "Executor",
    solver: Solver[Input, Output],
    inputs: Sequence[Input],
    call: Call,
    deliver: Callable[[list[Output]], None],
    task: str,
) -> None:
    from concurrent.futures import BrokenExecutor, wait

    size = -(-len(inputs) // _MOST_TASKS)
    chunks = [inputs[start : start + size] for start in range(0, len(inputs), size)]
    futures, batch = [], os.urandom(16)
    try:
        with suppress(BrokenExecutor):
            for chunk in chunks:
                # The executor decides how many run at once, so each takes one thread by default.
                work = partial(_run_task, batch, solver, chunk, call.limit, call.threads or 1)
                futures.append(executor.submit(work))
        for index, (chunk, future) in enumerate(zip_longest(chunks, futures)):
            call.report(task, index * size, len(inputs))
            # Waking keeps the bar alive, and lets Ctrl-C through on Windows.
            while future is not None and not future.done():
                wait([future], _TICK_SECONDS)
                call.report(task, index * size, len(inputs))
            ready: list[Output] | None = None
            with suppress(BrokenExecutor):
                ready = None if future is None else future.result()
            if ready is None:
                call.warn("a worker died and broke the executor; its tasks are being solved here")
                ready = run_batch(solver, chunk, call.part(call.limit))
            deliver(ready)
    finally:
        if [future for future in futures if not (future.cancel() or future.done())]:
            _abandoned.add(batch)


def _run_task(
    batch: bytes, solver: Solver[Input, Output], inputs: Sequence[Input], limit: Limit, threads: int
) -> list[Output]:
    from concurrent.futures import CancelledError

    def check(_: object = None) -> None:
        if batch in _abandoned:
            raise CancelledError

    check()
    try:
        return run_batch(solver, inputs, Call(limit, threads, progress=check))
    except KeyboardInterrupt:
        # Ctrl-C in a terminal reaches the workers too.
        _abandoned.add(batch)
        raise
