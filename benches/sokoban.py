"""Times Sokoban, and checks every answer against the known ones.

    python benches/sokoban.py DATA JOB [--peer PATH] [--seconds S] [--levels 1,2,3]

DATA is the folder with the level collections and their .tsv files. The peer is a binary of
martin-t/sokoban-solver; without one, mossa runs alone. Every search gets one thread.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

from measure import JOBS, best, job, processor_timed, show, timed
from mossa import Limit, Status, sokoban
from mossa.sokoban import Techniques

# In the order that the ablation adds them.
TECHNIQUES = (
    "dead_squares transpositions move_ordering freeze deadlock_tables tunnels corrals "
    "pattern_database goal_macros pattern_search relevance_cuts overestimation"
)


def load(options, name):
    """The chosen levels of a collection, each with its row of known answers."""
    kind = "known" if name.startswith("xsokoban") else "optimal"
    with open(options.data / f"{kind}-{Path(name).stem}.tsv") as file:
        rows = csv.DictReader(file, delimiter="\t")
        pairs = list(zip(sokoban.read(options.data / name), rows, strict=True))
    return [pairs[number - 1] for number in options.levels] if options.levels else pairs


def check(result, row):
    known = int(row.get("best_seen_pushes") or row["solution_pushes"])
    assert result.lower_bound <= known, row
    assert not (result.optimal and row.get("min_pushes")) or result.pushes == int(row["min_pushes"])


def one_file_each(folder, levels):
    paths = [Path(folder, f"{level.number}.xsb") for level in levels]
    for path, level in zip(paths, levels, strict=True):
        path.write_text(f"{level}\n")
    return paths


def run(*command, seconds=None):
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=seconds)


def mossa(*arguments):
    run(sys.executable, "-m", "mossa", "sokoban", *arguments)


@job
def boxoban(options):
    path = options.data / "boxoban-hard-000.txt"
    levels, rows = zip(*load(options, path.name), strict=True)
    results = sokoban.solve_many(levels, "pushes", threads=1)
    for result, row in zip(results, rows, strict=True):
        assert result.optimal
        check(result, row)
    print(f"{sum(result.stats.generated for result in results):,} nodes")
    works = {
        "solve_many": lambda: sokoban.solve_many(levels, "pushes", threads=1),
        "solve_many, any solution": lambda: sokoban.solve_many(levels, threads=1),
        "read and solve_many": lambda: sokoban.solve_many(sokoban.read(path), "pushes", threads=1),
        "command line": lambda: mossa("solve", path, "--optimize=pushes", "--threads=1"),
    }
    peer = None
    if options.peer:
        with tempfile.TemporaryDirectory() as folder:
            paths = one_file_each(folder, levels)
            peer = best(lambda: run(options.peer, "--pushes", *paths))
    for name, work in works.items():
        show(name, best(work), peer)


@job
def moves(options):
    """Each objective on Boxoban, and the fewest moves on Microban at 500,000 nodes a level."""
    answers = {
        "pushes": {"pushes": "min_pushes"},
        "moves": {"moves": "min_moves"},
        ("pushes", "moves"): {"pushes": "min_pushes", "moves": "moves_at_min_pushes"},
        ("moves", "pushes"): {"moves": "min_moves", "pushes": "pushes_at_min_moves"},
    }
    runs = [("boxoban-hard-000.txt", optimize) for optimize in answers]
    for name, optimize in [*runs, ("microban-1.xsb", "moves")]:
        levels, rows = zip(*load(options, name), strict=True)
        work = partial(sokoban.solve_many, levels, optimize, limit=Limit(nodes=500_000), threads=1)
        results, seconds = processor_timed(work)
        proved = [(it, row) for it, row in zip(results, rows, strict=True) if it.optimal]
        for (result, row), (count, column) in product(proved, answers[optimize].items()):
            assert row[column] in ("", str(getattr(result, count))), row
        nodes = sum(result.stats.generated for result in results)
        show(f"{name}, {optimize}", seconds, note=f"{len(proved)} proved, {nodes:,} nodes")


def count(options, name, seconds):
    solved, spent, nodes, pairs = 0, 0, 0, load(options, name)
    limit = Limit(seconds=options.seconds or seconds)
    for level, row in pairs:
        result = sokoban.solve(level, "pushes", limit=limit, threads=1)
        check(result, row)
        stats, status = result.stats, result.status.value
        facts = (level.number, status, result.lower_bound, result.pushes, stats.generated)
        print(*facts, f"{stats.seconds:.3f}", sep="\t", flush=True)
        if result.status is Status.SOLVED:
            solved, spent, nodes = solved + 1, spent + stats.seconds, nodes + stats.generated
    print(f"solved {solved} of {len(pairs)}, those in {spent:.2f} s and {nodes:,} nodes")
    return [level for level, _ in pairs], limit.seconds


@job
def microban(options):
    levels, seconds = count(options, "microban-1.xsb", 10)
    if options.peer:
        times = []
        with tempfile.TemporaryDirectory() as folder:
            for path in one_file_each(folder, levels):
                with suppress(subprocess.TimeoutExpired):
                    times.append(
                        timed(partial(run, options.peer, "--pushes", path, seconds=seconds))[1]
                    )
        print(f"the peer solved {len(times)}, those in {sum(times):.2f} s")


@job
def xsokoban_optimal(options):
    count(options, "xsokoban-90.xsb", 60)


@job
def xsokoban_improve(options):
    """Pushes as `solve` leaves them, and after `improve`."""
    limit, totals, began = Limit(seconds=options.seconds or 10), [0, 0, 0], time.process_time()
    for level, row in load(options, "xsokoban-90.xsb"):
        first = sokoban.solve(level, threads=1)
        better = sokoban.improve(level, first, "pushes", limit=limit, threads=1)
        check(better, row)
        facts = (first.pushes, better.pushes, better.optimal)
        print(level.number, *facts, sep="\t", flush=True)
        totals = [total + fact for total, fact in zip(totals, facts, strict=True)]
    print("{:,} pushes, then {:,}; {} proved optimal".format(*totals))
    print(f"{time.process_time() - began:.0f} s of CPU time")


@job
def ablation(options):
    """IDA* with each technique added to those before it, at 200,000 nodes a level."""
    runs = [("microban-1.xsb", "pushes"), ("xsokoban-90.xsb", "pushes"), ("xsokoban-90.xsb", None)]
    names = TECHNIQUES.split()
    for added, label in enumerate(["matching alone", *names]):
        techniques = Techniques.only(**dict.fromkeys(names[:added], True))
        settings = {"algorithm": "ida*", "techniques": techniques, "limit": Limit(nodes=200_000)}
        cells = [label]
        for name, optimize in runs:
            levels, rows = zip(*load(options, name), strict=True)
            results = sokoban.solve_many(levels, optimize, threads=1, **settings)
            for result, row in zip(results, rows, strict=True):
                check(result, row)
            cells.append(sum(result.status is Status.SOLVED for result in results))
            cells.append(f"{sum(result.stats.generated for result in results) / 1e6:.1f}")
        print("", *cells, "", sep=" | ", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--levels", type=lambda text: list(map(int, text.split(","))))
    options = parser.parse_args()
    JOBS[options.job](options)
