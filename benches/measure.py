"""Timing and printing, for the runners of all games."""

import os
import subprocess
import time
import timeit

JOBS = {}


def job(function):
    JOBS[function.__name__] = function
    return function


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def processor_timed(work):
    """As `timed`, in processor seconds of this process and its children."""

    def now():
        return time.process_time() + sum(os.times()[2:4])

    began = now()
    return work(), now() - began


def best(work, number=1, repeat=5, **names):
    return min(timeit.repeat(work, number=number, repeat=repeat, globals=names)) / number


def short(seconds):
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    scale, unit = next((it for it in units if seconds >= 0.9995 * it[0]), units[-1])
    return f"{seconds / scale:.3g} {unit}"


def show(name, seconds, peer=None, note=""):
    beside = f"peer {short(peer)}, {peer / seconds:.2f}×" if peer else ""
    print(f"{name:<44}{short(seconds):>10}  {beside:<22}{note}", flush=True)


def run(program, *arguments, stdin=""):
    """Peers look for their data files in the folder that they lie in."""
    program = program.resolve()
    command = [program, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=program.parent)
    done.check_returncode()
    return done.stdout
