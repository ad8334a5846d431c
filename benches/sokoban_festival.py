"""Times the search for any Sokoban solution beside Festival, level by level.

    python benches/sokoban_festival.py FILE... --peer PATH [--seconds 15] [--first 1] [--every 1]

Both get one thread and the same CPU time. Festival keeps its usual schedule and is stopped from
outside. Its start-up, measured on a level of one push, is taken off its times.
"""

import argparse
import csv
import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measure import show
from mossa import sokoban

# Tables an eighth of the usual size, which would take 0.6 s a level to clear.
FESTIVAL_OPTIONS = ["-cores", "1", "-extra_mem", "-3"]
# Festival's start-up varies by about this much, so no time of its own is taken to be less.
LEAST_SECONDS = 0.005


def festival(program, level, seconds):
    """Its CPU seconds, and the pushes of its solution if it found one."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.sok").write_text(f"{level}\n")
        process = subprocess.Popen(
            [program.resolve(), "in.sok", *FESTIVAL_OPTIONS, "-out_file", "out.sok"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        )
        usage = os.wait4(process.pid, 0)[2]
        output = "".join(path.read_text() for path in Path(folder).glob("out.sok"))
    found = re.search(r"^Solution\s+([lurdLURD]+)$", output, re.MULTILINE)
    return usage.ru_utime + usage.ru_stime, found and level.verify(found[1]).pushes


def mossa(level, seconds):
    """The same. The limit is on CPU time, so that a busy machine is as fair to both."""
    began = time.process_time()

    def watch(_):
        if time.process_time() - began > seconds:
            raise TimeoutError

    try:
        pushes = sokoban.solve(level, threads=1, progress=watch).pushes
    except TimeoutError:
        pushes = None
    spent = time.process_time() - began
    return spent, pushes if spent <= seconds else None


def festival_or_cached(options, name, level):
    key = [name, str(level.number), str(options.seconds)]
    with open(options.cache, "a+", newline="") as file:
        file.seek(0)
        for row in csv.reader(file, delimiter="\t"):
            if row[:3] == key:
                return float(row[3]), int(row[4]) if row[4] else None
        outcome = festival(options.peer, level, options.seconds)
        csv.writer(file, delimiter="\t").writerow([*key, *outcome])
    return outcome


def compare(options, path, start_up):
    levels = sokoban.read(path)[options.first - 1 :: options.every]
    solved, both = [set(), set()], []
    for level in levels:
        peer_seconds, peer_pushes = festival_or_cached(options, path.stem, level)
        seconds, pushes = mossa(level, options.seconds)
        facts = (level.number, f"{seconds:.4f}", pushes, f"{peer_seconds:.4f}", peer_pushes)
        print(path.stem, *facts, sep="\t", flush=True)
        for numbers, found in zip(solved, (pushes, peer_pushes), strict=True):
            if found is not None:
                numbers.add(level.number)
        if None not in (pushes, peer_pushes):
            both.append((seconds, max(peer_seconds - start_up, LEAST_SECONDS), pushes, peer_pushes))
    print(
        f"{path.stem}: {len(solved[0])} of {len(levels)} solved, and {len(solved[1])} by Festival"
    )
    print(f"  only by Festival: {sorted(solved[1] - solved[0])}")
    if both:
        ratio = statistics.geometric_mean(row[1] / row[0] for row in both)
        seconds, peer_seconds, pushes, peer_pushes = map(sum, zip(*both, strict=True))
        note = f"geometric mean {ratio:.1f}×; {pushes} pushes to {peer_pushes}"
        show("  by both", seconds, peer_seconds, note)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--peer", type=Path, required=True)
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--cache", default=os.devnull, help="a file that keeps Festival's results")
    options = parser.parse_args()
    trivial = sokoban.Level.parse("5#|#@$.#|5#")
    start_up = statistics.median(festival(options.peer, trivial, 5)[0] for _ in range(9))
    print(f"Festival starts in {start_up:.3f} s")
    for path in options.files:
        compare(options, path, start_up)
