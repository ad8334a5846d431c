"""Times Othello beside its peers, and checks every answer on the way.

    python benches/othello.py DATA [JOB ...] [--edax PATH] [--zebra PATH] [--oracle PATH]

DATA is the folder that holds ffo/ and wthor/. A peer that is not given is left out;
rust-reversi is used if it is installed.
"""

import argparse
import re
import subprocess
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from measure import JOBS, best, job, processor_timed, run, show, timed
from mossa import Limit, othello
from mossa.othello import Board, batch


def edax_perft(program):
    """The seconds that Edax reports for depth 11. It stops as soon as its input ends."""
    command, pipe = [program.resolve(), "-n", "1", "-h", "10"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=program.parent) as edax:
        print("perft 11", file=edax.stdin, flush=True)
        line = next(line for line in edax.stdout if line.split()[:1] == ["11,"])
        edax.communicate("quit\n")
    return float(re.search(r"0:(\d+\.\d+)", line)[1])


@job
def perft(options):
    count = partial(othello.perft, Board(), 11, threads=1)
    assert count() == 212_258_800
    peer = None
    if options.edax:
        peer = min(edax_perft(options.edax) for _ in range(3))
    show("perft 11", best(count), peer)


def zebra(program, script):
    arguments = ["-n", 1, "-b", 0, "-e", 0, "-script", script, script.with_name("scores")]
    return int(re.search(r"Total nodes: +(\d+)", run(program, *arguments))[1])


def edax(program, script):
    output = run(program, "-n", 1, "-l", 60, "-h", 24, "-solve", script)
    return int(re.search(r"(\d+) nodes in", output)[1])


def solve_with_peer(solver, program, boards):
    """Nodes, and seconds without start-up."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "positions.obf")

        def solve(boards):
            script.write_text("".join(f"{board.obf()};\n" for board in boards))
            return processor_timed(partial(solver, program, script))

        nodes, seconds = solve(boards)
        return nodes, seconds - solve([Board.parse("-O" + "X" * 62 + " X")])[1]


def solve_beside_peers(name, boards, options):
    def solve(threads):
        return [othello.solve(board, threads=threads, progress=False) for board in boards]

    def nodes(results):
        return f"{sum(it.stats.generated for it in results) / 1e6:,.0f} M nodes"

    (results, seconds), elapsed = timed(lambda: processor_timed(partial(solve, 1)))
    show(name, seconds, note=nodes(results))
    for solver, program in ((edax, options.edax), (zebra, options.zebra)):
        if program:
            count, peer = solve_with_peer(solver, program, boards)
            show(f"  beside {solver.__name__}", seconds, peer, f"peer {count / 1e6:,.0f} M nodes")
    if options.threads > 1:
        shared, seconds = timed(partial(solve, options.threads))
        assert [it.score for it in shared] == [it.score for it in results]
        show(f"  {options.threads} threads, beside one", seconds, elapsed, nodes(shared))
    return results


@job
def ffo(options):
    files = sorted(options.data.glob("ffo/*.obf"))
    lines = [line for file in files for line in file.read_text().splitlines() if line.strip()]
    first, last = options.ffo
    lines = lines[first - 1 : last]
    results = solve_beside_peers(f"FFO {first}-{last}", list(map(Board.parse, lines)), options)
    for result, line in zip(results, lines, strict=True):
        scores = {move: int(score) for move, score in re.findall(r"(\w\d):(.\d+)", line.lower())}
        assert result.score == scores[result.move] == max(scores.values()), line


@job
def tournament(options):
    """Games of 2021 from 24 empty squares, against their published theoretical scores."""
    games = othello.read(options.data / "wthor" / "WTH_2021.wtb")[:12]
    boards = [game.at_empties(int(game.tags["TheoreticalEmpties"])) for game in games]
    for game, result in zip(
        games, solve_beside_peers("12 games of 2021", boards, options), strict=True
    ):
        sign = 1 if result.board.turn == "black" else -1
        assert sign * result.score == int(game.tags["TheoreticalScore"])


@job
def error(options):
    """How far shallow searches are from the exact score, with 20 empty squares."""
    games = othello.read(options.data / "wthor" / "WTH_2021.wtb")
    boards = [game.at_empties(20) for game in games if game.board.empties < 20]
    solved = othello.solve_many(boards, threads=options.threads)
    for depth in (1, 4, 8):
        analyse = partial(othello.analyse, limit=Limit(depth=depth), threads=1)
        errors, seconds = timed(
            partial(list, (abs(analyse(it.board).score - it.score) for it in solved))
        )
        note = f"mean error {sum(errors) / len(errors):.2f} discs"
        show(f"depth {depth}, each of {len(boards)} positions", seconds / len(boards), note=note)


def oracle_value(program):
    """It scores the four first moves in turn. They are alike, so it is stopped after one."""
    with subprocess.Popen([program, "search"], stdout=subprocess.PIPE, text=True) as oracle:
        line = next(line for line in oracle.stdout if "->" in line)
        oracle.terminate()
    assert int(line.split("->")[1]) == -4, line


@job
def six(options):
    board = Board(6, options.start)
    result, seconds = timed(lambda: othello.solve(board, threads=2, limit=Limit(memory="2GB")))
    assert result.score == {"cross": -4, "parallel": -2}[options.start]
    peer = options.oracle and timed(partial(oracle_value, options.oracle))[1]
    show("6×6, two threads", seconds, peer, f"{result.stats.generated / 1e6:,.0f} M nodes")


@job
def python(options):
    """A move and a list of moves, averaged over the positions of a tournament game."""
    games = othello.read(options.data / "wthor" / "WTH_1977.wtb")
    game = next(game for game in games if "pass" not in game.moves)
    per_move = partial(best, number=2000, game=game, boards=game.boards[:-1])
    play = per_move("board = game.start\nfor move in game.moves: board = board.play(move)")
    legal = per_move("for board in boards: board.legal_moves")
    start = batch.start(200_000)
    games = best(lambda: batch.play_out(start, seed=1, threads=1)) / len(start)
    peers = [None] * 3
    if find_spec("rust_reversi"):
        peers = rust_reversi(game)
    show("Board.play", play / len(game.moves), peers[0])
    show("Board.legal_moves", legal / len(game.moves), peers[1])
    show("a random game", games, peers[2], f"{1 / games:,.0f} a second")


def rust_reversi(game):
    import rust_reversi as peer

    squares = [batch.move_names().index(move) for move in game.moves]
    board, boards = peer.Board(), []
    for square in squares:
        boards.append(board.clone())
        board.do_move(square)

    def random_game():
        board = peer.Board()
        while not board.is_game_over():
            board.do_pass() if board.is_pass() else board.do_move(board.get_random_move())

    per_move = partial(best, number=2000, peer=peer, squares=squares, boards=boards)
    play = per_move("board = peer.Board()\nfor square in squares: board.do_move(square)")
    legal = per_move("for board in boards: board.get_legal_moves_vec()")
    return play / len(squares), legal / len(squares), best(random_game, number=3000)


@job
def files(options):
    wthor = options.data / "wthor" / "WTH_2001.wtb"
    games = othello.read(wthor)

    def least(*work):
        return min(processor_timed(partial(*work))[1] for _ in range(2))

    show(f"read {len(games):,} games: WTHOR", least(othello.read, wthor))
    show("  as arrays", least(batch.read, wthor))
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("txt", "ggf", "sgf", "pgn", "obf"):
            path = Path(folder, f"games.{suffix}")
            show(f"  write {suffix}", least(othello.write, path, games))
            show(f"  read {suffix}", least(othello.read, path))


@job
def arrays(options):
    for count in (1, 1_000_000):
        positions = batch.play_out(batch.start(count), seed=1, plies=30).positions
        moves = batch.random_moves(positions, seed=1)
        operations = {"play": (moves,), "transform": (7,), "legal_masks": (), "planes": ()}
        operations |= dict.fromkeys(["legal_bits", "over", "canonical", "random_moves"], ())
        for name, arguments in operations.items():
            work = partial(getattr(batch, name), positions, *arguments)
            show(f"batch.{name}, a row of {count:,}", best(work, 1 + 999 // count, 3) / count)


@job
def easy(options):
    """Positions of random games with 14 empty squares."""
    for size, count in ((8, 1000), (10, 20)):
        plies = size * size - 4 - 14
        ends = batch.play_out(batch.start(count, size=size), seed=1, plies=plies, size=size)
        boards = batch.unpack(ends.positions, size=size)
        results, seconds = processor_timed(partial(othello.solve_many, boards, threads=1))
        nodes = sum(it.stats.generated for it in results) // count
        show(f"{size}×{size}, each of {count:,}", seconds / count, note=f"{nodes:,} nodes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", help=f"any of: {', '.join(JOBS)}")
    for name, program in (("edax", "Edax"), ("zebra", "scrzebra"), ("oracle", "o66")):
        parser.add_argument(f"--{name}", type=Path, help=f"the {program} program")
    parser.add_argument("--ffo", nargs=2, type=int, default=(40, 44), metavar=("FIRST", "LAST"))
    parser.add_argument("--threads", type=int, default=1, help="to solve again on so many")
    parser.add_argument("--start", choices=["cross", "parallel"], default="cross", help="for six")
    options = parser.parse_intermixed_args()
    for name in options.jobs or JOBS:
        JOBS[name](options)
