"""Sokoban: read, make and solve levels, shorten solutions, and prove the fewest pushes or moves."""

from mossa.sokoban._ablation import Ablation, Trial, ablation
from mossa.sokoban._collection import Collection
from mossa.sokoban._explain import Explanation, explain
from mossa.sokoban._files import parse, read, write
from mossa.sokoban._generate import generate
from mossa.sokoban._improve import improve, improve_many
from mossa.sokoban._level import BadLevel, Level, SavedGame, Solution
from mossa.sokoban._solve import Result, solve, solve_many
from mossa.sokoban._techniques import Cuts, Techniques

__all__ = [
    "Ablation",
    "BadLevel",
    "Collection",
    "Cuts",
    "Explanation",
    "Level",
    "Result",
    "SavedGame",
    "Solution",
    "Techniques",
    "Trial",
    "ablation",
    "explain",
    "generate",
    "improve",
    "improve_many",
    "parse",
    "read",
    "solve",
    "solve_many",
    "write",
]
