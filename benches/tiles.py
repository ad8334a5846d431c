"""Times sliding tiles beside its peers, and checks every answer on the way.

    python benches/tiles.py DATA [JOB ...] [--prototype PATH] [--eaburns PATH]
                                           [--clausecker PATH --clausecker-tables FOLDER]

DATA is the folder that holds korf100.tsv and the other boards. A peer not given is left out.
"""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import Executor, Future
from functools import partial
from pathlib import Path
from statistics import fmean, median
from unittest import mock

import numpy as np

from measure import JOBS, best, job, run, show, timed
from mossa import Limit, tiles
from mossa.tiles import PatternDB, Puzzle

FIFTEEN, TWENTY_FOUR = Puzzle(4, 4), Puzzle(5, 5)
SEVEN, EIGHT = range(1, 8), range(8, 16)
SIXES = [
    [1, 5, 6, 10, 11, 12],
    [2, 3, 4, 7, 8, 9],
    [13, 14, 18, 19, 23, 24],
    [15, 16, 17, 20, 21, 22],
]
# The mean nodes generated on Korf's 100, or for the partitions on 1,000 random boards.
PUBLISHED = {"manhattan": "360 M", "fringe": "346× fewer, 6× faster", "7-8": "36,710"}


def rows_of(options, name):
    with open(options.data / name, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def boards_of(rows):
    return [tiles.Board.parse(row["tiles"]) for row in rows]


def checked(results, rows):
    assert [result.moves for result in results] == [int(row["optimal_length"]) for row in rows]
    assert all(result.optimal and result.board.play(result.solution).solved for result in results)
    return results


def nodes(results):
    return sum(result.stats.generated for result in results)


def lines(boards, between=" "):
    return "".join(between.join(map(str, board.tiles)) + "\n" for board in boards)


def build(puzzle, pattern, threads=1, **kind):
    return partial(PatternDB.build, puzzle, pattern, cache=False, threads=threads, **kind)


def peak_memory(code):
    report = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    output = subprocess.check_output(
        [sys.executable, "-c", f"from mossa.tiles import *; {code}; {report}"]
    )
    return f"peak {int(output) * 1024 / 1e6:.0f} MB"


def command_line(*arguments, cold=True):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({"MOSSA_CACHE": folder} if cold else {})
        command = [sys.executable, "-m", "mossa", "tiles", *map(str, arguments)]
        return timed(partial(subprocess.check_output, command, env=environment, text=True))


@job
def tables(options):
    for pattern in (SEVEN, EIGHT):
        peer = options.prototype and timed(partial(run, options.prototype, "build", 4, *pattern))[1]
        one, two = (best(build(FIFTEEN, pattern, threads), repeat=7) for threads in (1, 2))
        memory = peak_memory(f"PatternDB.build(Puzzle(4), {pattern}, cache=False)")
        show(f"{len(pattern)}-tile table", one, peer, memory)
        show("  on two threads", two, note=f"{one / two:.2f}× one")
    fringe = [3, 7, 11, 12, 13, 14, 15]
    memory = peak_memory(f"PatternDB.build(Puzzle(4), {fringe}, additive=False, cache=False)")
    show("fringe table", best(build(FIFTEEN, fringe, additive=False), repeat=3), note=memory)


@job
def random(options):
    boards = [FIFTEEN.random(seed) for seed in range(1000)]
    named = tiles.heuristic(FIFTEEN, "7-8")
    both = PatternDB.build(FIFTEEN, SEVEN) + PatternDB.build(FIFTEEN, EIGHT)
    results, peer = tiles.solve_many(boards, named, threads=1), None
    if options.prototype:
        done = subprocess.run(
            [options.prototype, "solve"], input=lines(boards), capture_output=True, text=True
        )
        assert [int(line.split()[0]) for line in done.stdout.splitlines()] == [
            r.moves for r in results
        ]
        peer = float(done.stderr)
    seconds = best(partial(tiles.solve_many, boards, named, threads=1))
    show("1,000 random boards, 7-8", seconds, peer, f"{nodes(results):,} nodes")
    by_hand = best(
        partial(tiles.solve_many, boards, tiles.maximum(both, both.reflected()), threads=1)
    )
    show("  composed by hand", by_hand, note=f"{seconds / by_hand:.2f}× named")
    last = Puzzle(4, 4, "blank-last")
    turned = [last.board([-tile % 16 for tile in board.tiles[::-1]]) for board in boards]
    show(
        "  blank last",
        best(partial(tiles.solve_many, turned, tiles.heuristic(last, "7-8"), threads=1)),
    )
    show("  on two threads", best(partial(tiles.solve_many, boards, named, threads=2)))
    rows = rows_of(options, "fifteen_80_moves.tsv")
    results, seconds = timed(partial(tiles.solve_many, boards_of(rows), named, threads=1))
    show("the 17 boards of 80 moves", seconds, note=f"{nodes(checked(results, rows)):,} nodes")


@job
def cold(options):
    times = [command_line("solve", "--random", 1, "--seed", seed)[1] for seed in range(30)]
    show(
        "command, one random board, empty cache",
        median(times),
        note=f"slowest of 30 {max(times):.2f} s",
    )
    runs = [command_line("solve", options.data / "korf100.tsv", "--threads", 1) for _ in range(3)]
    assert sum(int(line.split()[0]) for line in runs[0][0].splitlines()) == 5305
    show("command, Korf's 100, empty cache", median(seconds for _, seconds in runs))
    tiles.heuristic(FIFTEEN, "7-8")
    times = [
        command_line("solve", "--random", 1, "--seed", seed, cold=False)[1] for seed in range(9)
    ]
    show("command, one random board, 7-8 cached", median(times))


def eaburns(program, board):
    places = "\n".join(str(board.tiles.index(tile)) for tile in range(16))
    goal = "\n".join(map(str, range(16)))
    output = run(
        program,
        "idastar",
        stdin=f"4 4\nstarting positions for each tile:\n{places}\ngoal positions:\n{goal}\n",
    )
    return float(re.search(r'total wall time"\s+"([^"]+)', output)[1])


@job
def simple(options):
    rows = [
        rows_of(options, "korf100.tsv")[number - 1]
        for number in (2, 4, 6, 8, 24, 35, 36, 41, 43, 75)
    ]
    boards = boards_of(rows)
    peer = options.eaburns and sum(eaburns(options.eaburns, board) for board in boards)
    for name in ("manhattan", "linear-conflict", "walking-distance"):
        results, seconds = timed(partial(tiles.solve_many, boards, name, threads=1))
        count = nodes(checked(results, rows))
        show(
            f"ten of Korf's, {name}",
            seconds,
            peer,
            f"{count:,} nodes, {count / seconds / 1e6:.0f} M/s",
        )
        peer = None


@job
def classic(options):
    rows = rows_of(options, "korf100.tsv")
    names = [
        "manhattan",
        "linear-conflict",
        "walking-distance",
        "fringe",
        "corner",
        "5-5-5",
        "6-6-3",
        "7-8",
    ]
    table = tiles.compare(boards_of(rows), names, threads=1)
    assert {measure.moves for measure in table.values()} == {5305}
    assert table["manhattan"].generated == sum(
        int(row["recounted_generated_manhattan"]) for row in rows
    )
    for line, name in zip(str(table).splitlines(), ["", *names], strict=True):
        print(line, PUBLISHED.get(name, "") if name else "published", sep="  ")
    plain = table["manhattan"]
    results, seconds = timed(partial(tiles.solve_many, boards_of(rows), "fringe", threads=1))
    note = f"{plain.generated / nodes(checked(results, rows)):.0f}× fewer nodes"
    show("fringe, default search, against the first", seconds, plain.seconds, note)


@job
def arrays(_):
    manhattan, rows = tiles.Manhattan(FIFTEEN), tiles.random_boards(FIFTEEN, 10**6, seed=1)
    places, cells = np.array([divmod(cell, 4) for cell in range(16)]), np.arange(16)
    costs = np.abs(places[:, None] - places).sum(2).astype(np.uint8) * (cells > 0)[:, None]
    for array in (rows, rows.astype(np.int64)):
        assert (manhattan(array) == costs[array, cells].sum(1)).all()
        peer = best(lambda array=array: costs[array, cells].sum(1))
        show(
            f"Manhattan, 1 M boards, {array.dtype}",
            best(partial(manhattan, array, threads=1)),
            peer,
        )
    evaluate = partial(tiles.heuristic(FIFTEEN, "7-8"), rows, threads=1)
    show("7-8, each of 1 M boards", best(evaluate, repeat=2) / len(rows))


def clausecker(options, boards):
    """Seconds and expansions with zero-aware 6-6-6-6 and its mirror. It builds missing tables."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(lines(boards, ","))
        file.flush()
        arguments = [
            "-j",
            1,
            "-d",
            options.clausecker_tables,
            "../catalogues/reinefeld-t.cat",
            file.name,
        ]
        output, seconds = timed(partial(run, options.clausecker, *arguments))
    return seconds, sum(int(line.split()[2]) for line in output.splitlines())


@job
def sixes(options):
    seconds = sum(best(build(TWENTY_FOUR, pattern, zero_aware=True), repeat=1) for pattern in SIXES)
    peer = None
    if options.clausecker:
        tile_list = ",".join(map(str, [0, *SIXES[1]]))
        peer = (
            4
            * timed(
                partial(run, options.clausecker.with_name("genpdb"), "-q", "-j", 1, "-t", tile_list)
            )[1]
        )
    show("four zero-aware 6-tile tables", seconds, peer, "the peer's is four times one table")


@job
def four(options):
    rows = [rows_of(options, "korf_felner50.tsv")[number - 1] for number in (25, 32, 38, 40)]
    boards, peer = boards_of(rows), None
    if options.clausecker:
        peer, expanded = clausecker(options, boards)
        assert expanded == sum(int(row["published_expanded_6666_zero_aware"]) for row in rows)
    for name in ("6-6-6-6", "catalogue"):
        heuristic = tiles.heuristic(TWENTY_FOUR, name)
        results, seconds = timed(partial(tiles.solve_many, boards, heuristic, threads=1))
        note = f"{nodes(checked(results, rows)):,} nodes"
        show(f"boards 25, 32, 38 and 40, {name}", seconds, peer, note)


class Recorder(Executor):
    """Runs tasks here and now, and keeps their times."""

    def __init__(self):
        self.seconds = []

    def submit(self, function, /, *arguments):
        future = Future()
        result, seconds = timed(partial(function, *arguments))
        future.set_result(result)
        self.seconds.append(seconds)
        return future


@job
def threads(options):
    """One whole iteration, so that luck in the last one plays no part."""
    row = rows_of(options, "korf_felner50.tsv")[0]
    (board,), limit = boards_of([row]), Limit(depth=int(row["optimal_length"]) - 2)
    solve = partial(tiles.solve, board, tiles.heuristic(TWENTY_FOUR, "6-6-6-6"), limit=limit)
    one, two = (best(partial(solve, threads=count), repeat=2) for count in (1, 2))
    show("one 24-puzzle on two threads", two, note=f"{one / two:.2f}× one")


@job
def tasks(_):
    """The sizes of the tasks of a random board's iteration, cut up as a long one would be."""
    board, sixes, recorder = (
        TWENTY_FOUR.random(100),
        tiles.heuristic(TWENTY_FOUR, "6-6-6-6"),
        Recorder(),
    )
    bound = tiles.solve(board, sixes, limit=Limit(nodes=10**8), threads=1).lower_bound
    with mock.patch("mossa.tiles._spread._FEWEST_TASKS", 256):
        tiles.solve(board, sixes, executor=recorder, limit=Limit(depth=bound), threads=1)
    set_up = min(recorder.seconds)
    work = [seconds - set_up for seconds in recorder.seconds[-256:]]
    note = f"set-up {set_up * 1e3:.0f} ms each; the largest is {max(work) / sum(work):.1%} of all"
    show("one iteration as 256 tasks", sum(work), note=note)


@job
def catalogue(_):
    """Whole iterations of random boards."""
    sixes, boards = (
        tiles.heuristic(TWENTY_FOUR, "6-6-6-6"),
        map(TWENTY_FOUR.random, range(100, 106)),
    )
    probes = tiles.solve_many(boards, sixes, limit=Limit(nodes=3 * 10**7), threads=1)
    for name in ("6-6-6-6", "catalogue"):
        solve = partial(tiles.solve, heuristic=tiles.heuristic(TWENTY_FOUR, name), threads=1)
        results = [solve(probe.board, limit=Limit(depth=probe.lower_bound)) for probe in probes]
        seconds = sum(result.stats.seconds for result in results)
        show(f"six boards to a fixed bound, {name}", seconds, note=f"{nodes(results):,} nodes")


@job
def easiest(options):
    """The boards that took the fewest nodes in the literature, and an estimate for all fifty."""
    column = "published_expanded_6666_zero_aware"
    rows = sorted(rows_of(options, "korf_felner50.tsv"), key=lambda row: int(row[column]))
    deep = sorted(
        rows_of(options, "deepcubea_24.tsv"), key=lambda row: int(row["published_generated"])
    )
    solve = partial(
        tiles.solve_many, heuristic=tiles.heuristic(TWENTY_FOUR, "catalogue"), threads=1
    )
    results, seconds = timed(partial(solve, boards_of(deep[:100])))
    show("DeepCubeA's 100 easiest", seconds, note=f"{nodes(checked(results, deep[:100])):,} nodes")
    results, seconds = timed(partial(solve, boards_of(rows[:15])))
    share = sum(int(row[column]) for row in rows[:15]) / sum(int(row[column]) for row in rows)
    hours = seconds / share / 3600
    note = f"{nodes(checked(results, rows[:15])):,} nodes; all 50 in about {hours:.1f} h"
    show("Korf and Felner's 15 easiest", seconds, note=note)


@job
def quick(options):
    rows, second = rows_of(options, "korf_felner50.tsv"), Limit(seconds=1)
    results, seconds = timed(
        partial(tiles.solve_many, boards_of(rows), optimal=False, limit=second, threads=1)
    )
    over = sum(r.moves for r in results) / sum(int(row["optimal_length"]) for row in rows) - 1
    show("optimal=False, Korf and Felner's 50", seconds / 50, note=f"{over:.1%} over the optimum")
    boards = [Puzzle(7, 7).random(seed) for seed in range(20)]
    results, seconds = timed(
        partial(tiles.solve_many, boards, optimal=False, limit=second, threads=1)
    )
    note = f"{fmean(result.moves for result in results):.1f} moves"
    show("optimal=False, 20 random 48-puzzles", seconds / 20, note=note)
    result, seconds = timed(partial(tiles.solve, Puzzle(100, 100).random(seed=1), optimal=False))
    assert result.board.play(result.solution).solved
    show("optimal=False, 100×100", seconds, note=f"{result.moves:,} moves")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    for option in ("--prototype", "--eaburns", "--clausecker", "--clausecker-tables"):
        parser.add_argument(option, type=lambda path: Path(path).resolve())
    options = parser.parse_intermixed_args()
    for name in options.jobs or JOBS:
        JOBS[name](options)
