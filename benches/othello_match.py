"""Plays NTest or Zebra at equal processor time, on one thread and with no books. Linux only.

    python benches/othello_match.py XOT --ntest PATH [--games 200]
    python benches/othello_match.py XOT --zebra PATH [--games 100]

Neither peer's clock works with seconds for a game, so the peer plays at a fixed depth and its
processor time is measured, start-up left out. Our clock for each game is the peer's mean so far,
less whatever we have overspent.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from mossa import othello


def processor_seconds(pid):
    """Of all the threads of a process, from the clock that clock_getcpuclockid would name."""
    return time.clock_gettime(~pid << 3 | 2)


class NTest(othello.NBoardProgram):
    def __init__(self, program, depth, folder):
        program = program.resolve()
        for name in ("coefficients", "resource", "TestGames.ggf"):
            Path(folder, name).symlink_to(program.parent / name)
        # A 1 GB cache at most; then, for each of two players, no contempt and no book.
        player = f"JA s{depth} 0 0 0 0 0 0 0 0\n"
        Path(folder, "parameters.txt").write_text(f"1000 3.0\n{player}{player}")
        # Mode x is standard input. Two of the others open network connections.
        super().__init__([program, "x"], depth=depth, folder=folder, name=f"NTest {depth}")
        self.seconds = 0.0

    def move(self, game, clock, timeout):
        began = processor_seconds(self._process.pid)
        move = super().move(game, clock, timeout)
        self.seconds += processor_seconds(self._process.pid) - began
        return move


class Zebra(othello.Player):
    """Zebra has no protocol. It plays a game against a person, and prints each position."""

    def __init__(self, program, depths, folder):
        self.name = f"Zebra {'/'.join(map(str, depths))}"
        self._program, self._depths, self._folder = program.resolve(), depths, folder
        Path(folder, "coeffs2.bin").symlink_to(self._program.parent / "coeffs2.bin")
        self._child, self.seconds = None, 0.0

    def begin(self, opening, clock, timeout):
        self.close()

    def _start(self, game):
        sides = [*self._depths, 0] if game.board.turn == "black" else [0, *self._depths]
        options = ["-b", 0, "-r", 0, "-n", 1, "-e", 1, "-p", 0, "-seq", game.transcript()]
        # It flushes its output only to a terminal.
        ours, theirs = os.openpty()
        self._child = subprocess.Popen(
            [self._program, *map(str, [*options, "-l", *sides])],
            cwd=self._folder,
            stdin=subprocess.PIPE,
            stdout=theirs,
            text=True,
        )
        os.close(theirs)
        self._output = os.fdopen(ours)
        self._told = len(game.moves)
        self._discs()
        self._counted = processor_seconds(self._child.pid)

    def move(self, game, clock, timeout):
        if not self._child:
            self._start(game)
        for board, move in zip(game.boards[self._told :], game.moves[self._told :], strict=False):
            if board.turn != game.board.turn:
                print("" if move == "pass" else move, file=self._child.stdin, flush=True)
        self._told = len(game.moves)
        while len(discs := self._discs()) <= sum(game.board.discs):
            pass
        now = processor_seconds(self._child.pid)
        self.seconds, self._counted = self.seconds + now - self._counted, now
        (move,) = (square for square in discs if game.board[square] is None)
        return move

    def _discs(self):
        """The squares that are taken on the next board that it prints."""
        next(line for line in self._output if line.strip() == "a b c d e f g h")
        rows = [next(self._output).strip() for _ in range(9)][1:]
        return [
            column + row[0]
            for row in rows
            for column, symbol in zip("abcdefgh", row[3:18:2], strict=False)
            if symbol != " "
        ]

    def close(self):
        if self._child:
            self._child.kill()
            self._child.communicate()
            self._output.close()
            self._child = None


class Ours(othello.Computer):
    """Its clock counts processor time, and follows the peer's."""

    def __init__(self, peer, first_game, weights):
        super().__init__(weights=weights, threads=1)
        self._peer, self._first_game = peer, first_game
        self.seconds, self._games = 0.0, 0
        self._recent_wall = self._recent_processor = 0.01

    def begin(self, opening, clock, timeout):
        mean = self._peer.seconds / self._games if self._games else self._first_game
        # Aiming one game's time below the peer's total keeps ours under it when the match ends.
        balance = self._peer.seconds - self.seconds - mean * bool(self._games)
        self._left = mean + max(-mean / 2, min(balance / 4, mean / 2))
        self._games += 1

    def move(self, game, clock, timeout):
        # Limits are in elapsed time, which on a busy machine runs faster than ours.
        load = self._recent_wall / self._recent_processor
        wall, processor = time.perf_counter(), time.process_time()
        move = super().move(game, max(0, self._left) * load, timeout)
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        self._recent_wall = 0.8 * self._recent_wall + wall
        self._recent_processor = 0.8 * self._recent_processor + processor
        self._left -= processor
        self.seconds += processor
        return move


def main(options, folder):
    if options.ntest:
        peer, games = NTest(options.ntest, options.ntest_depth, folder), 200
    else:
        peer, games = Zebra(options.zebra, options.zebra_depths, folder), 100
    weights = options.weights and othello.Weights.load(options.weights)
    ours = Ours(peer, 1.0, weights)

    def show(game):
        each = f"{ours.seconds / game.number:.2f} s to {peer.seconds / game.number:.2f} s"
        print(f"{game}  ({each} a game so far)", flush=True)

    result = othello.match(
        ours,
        peer,
        games=options.games or games,
        openings=options.openings,
        seed=options.seed,
        save=options.save,
        on_game=show,
        progress=False,
    )
    print(result)
    assert not result.forfeits, "a game was forfeited"
    ratio = ours.seconds / peer.seconds
    print(f"processor time: {ours.seconds:.1f} s against {peer.seconds:.1f} s, {ratio:.3f}×")
    assert ratio <= 1, "we took more time than the peer"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("openings", type=Path, help="an XOT list")
    peers = parser.add_mutually_exclusive_group(required=True)
    peers.add_argument("--ntest", type=Path, help="the ntest program, beside its coefficients")
    peers.add_argument("--zebra", type=Path, help="the zebra program, beside coeffs2.bin")
    parser.add_argument("--ntest-depth", type=int, default=16)
    parser.add_argument(
        "--zebra-depths", type=int, nargs=3, default=(12, 18, 20), metavar=("MID", "EXACT", "WLD")
    )
    parser.add_argument("--games", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--save", type=Path, help="a .ggf file for the games")
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), folder)
