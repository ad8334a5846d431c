"""Othello on boards from 4×4 to 16×16: rules, game records, arrays and an exact solver."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from mossa._core.othello import Board
from mossa.othello._files import BadRecordsError, read, write
from mossa.othello._game import Game
from mossa.othello._solve import MoveScore, Result, perft, solve, solve_many

if TYPE_CHECKING:
    from mossa.othello import batch as batch

__all__ = [
    "BadRecordsError",
    "Board",
    "Game",
    "MoveScore",
    "Result",
    "perft",
    "read",
    "solve",
    "solve_many",
    "write",
]


def __getattr__(name: str) -> ModuleType:
    # Only arrays need NumPy, which takes longer to import than all the rest.
    if name == "batch":
        return import_module("mossa.othello.batch")
    raise AttributeError(f"module 'mossa.othello' has no attribute {name!r}")
