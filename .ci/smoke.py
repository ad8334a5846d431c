"""Tries an installed mossa on all three games. It needs none of the test tools."""

import subprocess
import sys

from mossa import Limit, examples, othello, sokoban, tiles

result = tiles.solve(examples.korf100()[0], "5-5-5")
assert (result.moves, result.optimal) == (57, True), result
assert result.svg().startswith("<svg")
assert sokoban.solve(sokoban.Level.parse("6#|#@ $.#|6#")).solution == "rR"
assert othello.solve(othello.Board(4)).score == -10
assert othello.Weights.default().games > 0
assert othello.analyse(examples.positions()["midgame"], limit=Limit(depth=4)).move
subprocess.run([sys.executable, "-m", "mossa", "tiles", "solve", "102345678"], check=True)
print("tiles, Sokoban and Othello work")
