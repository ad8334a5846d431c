"""Hypothesis strategies and checks, for users' tests and for our own."""

from mossa._extras import require

require("hypothesis", "testing")

from mossa.testing._heuristics import check_admissible, check_consistent
from mossa.testing._othello import games, positions
from mossa.testing._sokoban import levels
from mossa.testing._tiles import boards

__all__ = ["boards", "check_admissible", "check_consistent", "games", "levels", "positions"]
