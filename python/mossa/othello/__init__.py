"""Othello on boards from 4×4 to 16×16: rules, game records, arrays and an exact solver."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from mossa._core.othello import Board
from mossa.othello._engine import Engine, analyse
from mossa.othello._files import BadRecordsError, read, write
from mossa.othello._game import Game
from mossa.othello._result import MoveScore, Result
from mossa.othello._solve import perft, solve, solve_many
from mossa.othello._train import Accuracy, Training, train
from mossa.othello._weights import Weights

if TYPE_CHECKING:
    from mossa.othello import batch as batch

__all__ = [
    "Accuracy",
    "BadRecordsError",
    "Board",
    "Engine",
    "Game",
    "MoveScore",
    "Result",
    "Training",
    "Weights",
    "analyse",
    "perft",
    "read",
    "solve",
    "solve_many",
    "train",
    "write",
]


def __getattr__(name: str) -> ModuleType:
    # Only arrays need NumPy, which takes longer to import than all the rest.
    if name == "batch":
        return import_module("mossa.othello.batch")
    raise AttributeError(f"module 'mossa.othello' has no attribute {name!r}")
