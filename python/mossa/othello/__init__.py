"""Othello on boards from 4×4 to 16×16: rules, records, arrays, an engine and an exact solver."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mossa._core.othello import Board
from mossa.othello._engine import Engine, analyse
from mossa.othello._files import BadRecordsError, read, write
from mossa.othello._game import Game
from mossa.othello._result import MoveScore, Result
from mossa.othello._review import MoveReview, Review, review
from mossa.othello._solve import perft, solve, solve_many
from mossa.othello._train import Accuracy, Training, train
from mossa.othello._weights import Weights

if TYPE_CHECKING:
    from mossa.othello import batch as batch
    from mossa.othello._match import Match, MatchGame, match
    from mossa.othello._openings import openings
    from mossa.othello._players import Computer, Forfeit, Player
    from mossa.othello._programs import GtpProgram, NBoardProgram

__all__ = [
    "Accuracy",
    "BadRecordsError",
    "Board",
    "Computer",
    "Engine",
    "Forfeit",
    "Game",
    "GtpProgram",
    "Match",
    "MatchGame",
    "MoveReview",
    "MoveScore",
    "NBoardProgram",
    "Player",
    "Result",
    "Review",
    "Training",
    "Weights",
    "analyse",
    "match",
    "openings",
    "perft",
    "read",
    "review",
    "solve",
    "solve_many",
    "train",
    "write",
]

# Arrays need NumPy, and matches need processes, which take longer to import than all the rest.
_IMPORTED_LATER = {
    "Computer": "_players",
    "Forfeit": "_players",
    "GtpProgram": "_programs",
    "Match": "_match",
    "MatchGame": "_match",
    "NBoardProgram": "_programs",
    "Player": "_players",
    "match": "_match",
    "openings": "_openings",
}


def __getattr__(name: str) -> Any:
    if name == "batch":
        return import_module("mossa.othello.batch")
    if name in _IMPORTED_LATER:
        return getattr(import_module(f"mossa.othello.{_IMPORTED_LATER[name]}"), name)
    raise AttributeError(f"module 'mossa.othello' has no attribute {name!r}")
