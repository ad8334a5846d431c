"""Times every feature through every interface: on one input, on many, and on ten times as many.

    python benches/breadth.py [WORD ...]

With words, only the rows whose names hold one of them are run; "targets" gives the summary alone.
Times are CPU time on one thread. It needs Linux and glibc, for `fork` and for peak memory.
"""

import ctypes
import gc
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path

from breadth_cases import CASES, EASY, FIFTEEN, ONE_MOVE, TRIVIAL_COMMANDS
from measure import best, short, show
from mossa import tiles

RUNS = 3
# Below this, the allocator's spare pages hide what a job takes.
LEAST_BYTES = 2e6


def resident(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def use_up_spare_memory():
    """Returns what must be kept, so that the next allocations take fresh pages."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    # Python keeps the free pages of any arena that is partly in use.
    ballast, before = [], resident("VmRSS")
    while resident("VmRSS") < before + 200_000:
        ballast.extend(bytes(400) for _ in range(200))
    return ballast


def cost(name, count):
    """The least seconds of a few runs, and how far the first raised the resident memory.

    Every size has as many runs, and each starts with no spare memory. Otherwise a small input would
    reuse the pages of its last run, while a large one paid for fresh ones.
    """
    prepare = CASES[name].prepare
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        prepare(1)()
        work = prepare(count)
        if count == 1:
            return min(timeit.repeat(work, gc.enable, time.process_time, repeat=20, number=1)), 0
        runs, ballast = [], []
        for _ in range(RUNS):
            ballast += use_up_spare_memory()
            Path("/proc/self/clear_refs").write_text("5")
            before, began = resident("VmRSS"), time.process_time()
            work()
            runs.append((time.process_time() - began, resident("VmHWM") - before))
    return min(runs)[0], runs[0][1]


def apart(function, *arguments):
    """In a process of its own, so that no row inherits another's memory or tables."""
    with ProcessPoolExecutor(1, get_context("fork")) as executor:
        return executor.submit(function, *arguments).result()


def rows(names):
    """Prints each row. Returns the seconds for each input, and the growth of time and memory."""
    each, growth = {}, {}
    print(f"{'':<40}{'one':>9}{'inputs':>10}{'each':>9}{'×10 time':>10}{'memory':>9}{'peak':>9}")
    for name in names:
        count = CASES[name].count
        (one, _), (many, few_bytes), (most, peak) = (
            apart(cost, name, size) for size in (1, count, 10 * count)
        )
        each[name] = most / (10 * count)
        growth[name] = most / many, peak / max(few_bytes, LEAST_BYTES)
        memory = f"{growth[name][1]:.1f}×" if few_bytes >= LEAST_BYTES else ""
        print(
            f"{name:<40}{short(one):>9}{10 * count:>10,}{short(each[name]):>9}"
            f"{growth[name][0]:>9.1f}×{memory:>9}{peak / 1e6:>6.0f} MB",
            flush=True,
        )
    return each, growth


def ranking(each, growth):
    print("\nFurthest from their yardsticks:")
    gaps = {n: each[n] / each[CASES[n].beside] for n in each if CASES[n].beside in each}
    for name in sorted(gaps, key=gaps.get, reverse=True):
        print(f"{name:<40}{gaps[name]:>8.1f}× {CASES[name].beside}")
    for index, what in enumerate(("time", "memory")):
        worst = sorted(growth, key=lambda name: -growth[name][index])[:3]
        listed = "; ".join(f"{name}, {growth[name][index]:.1f}×" for name in worst)
        print(f"\nSteepest {what} at ten times the input (must 13×, goal 10×): {listed}")


def process_seconds(*arguments):
    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(5))


def outside_the_search(game, one_move, threads):
    module, make = EASY[game]
    inputs = [ONE_MOVE[game]] * 100_000 if one_move else make(100_000)
    gc.collect()
    began, began_here = time.process_time(), time.thread_time()
    _kept = module.solve_many(inputs, threads=threads)
    seconds = time.process_time() - began
    # A batch searches on threads of its own, while the calling thread does all the rest.
    return seconds, (time.thread_time() - began_here) / seconds


def targets():
    print("\n`solve` of a one-move input (must 200 µs, goal 20 µs)")
    for game, (module, _) in EASY.items():
        show(game, best(partial(module.solve, ONE_MOVE[game]), number=500))
    print("\n`solve_many` of 100,000 easy inputs: share outside the search (must 50%, goal 20%)")
    for game, one_move in product(EASY, (False, True)):
        (seconds, share), (_, of_two) = (
            apart(outside_the_search, game, one_move, threads) for threads in (1, 2)
        )
        note = f"{share:.0%}, and {of_two:.0%} on two threads"
        show(game + ", of one move" * one_move, seconds, note=note)
    print("\nThe command on a trivial input, against importing NumPy (must 2.5×, goal 1×)")
    numpy = process_seconds("-c", "import numpy")
    for game, argument in TRIVIAL_COMMANDS.items():
        seconds = process_seconds("-m", "mossa", game, "solve", "--", argument)
        show(game, seconds, note=f"{seconds / numpy:.2f}×")
    print("\nA first answer with cached 7-8 tables, in a new process (must 0.5 s, goal 0.2 s)")
    tiles.heuristic(FIFTEEN, "7-8")
    command = "-m mossa tiles solve --random 1 --seed 1 --heuristic 7-8 --threads 1"
    show("tiles", process_seconds(*command.split()))


def main(words):
    names = [name for name in CASES if not words or any(word in name for word in words)]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # NumPy would start threads that spin, and count as time.
        os.environ.update(MOSSA_CACHE=folder, OPENBLAS_NUM_THREADS="1")
        # An installed package has its bytecode, so commands are timed with theirs.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder)
        if names:
            ranking(*rows(names))
        if not words or "targets" in words:
            targets()


if __name__ == "__main__":
    main(sys.argv[1:])
