"""Sliding-tile puzzles of any size: rules, heuristics, pattern databases and optimal search."""

from mossa.tiles._arrays import children, distances, random_boards, scrambles
from mossa.tiles._compare import Comparison, Measure, compare
from mossa.tiles._custom import custom
from mossa.tiles._detour import detour
from mossa.tiles._heuristic import Heuristic, NotAdditiveError, maximum
from mossa.tiles._hopeless import TooHardError
from mossa.tiles._iterations import iterations
from mossa.tiles._named import heuristic
from mossa.tiles._pdb import PatternDB
from mossa.tiles._puzzle import Board, Puzzle
from mossa.tiles._read import read
from mossa.tiles._result import Result
from mossa.tiles._simple import LinearConflict, Manhattan, Misplaced, WalkingDistance
from mossa.tiles._solve import solve, solve_many

__all__ = [
    "Board",
    "Comparison",
    "Heuristic",
    "LinearConflict",
    "Manhattan",
    "Measure",
    "Misplaced",
    "NotAdditiveError",
    "PatternDB",
    "Puzzle",
    "Result",
    "TooHardError",
    "WalkingDistance",
    "children",
    "compare",
    "custom",
    "detour",
    "distances",
    "heuristic",
    "iterations",
    "maximum",
    "random_boards",
    "read",
    "scrambles",
    "solve",
    "solve_many",
]
