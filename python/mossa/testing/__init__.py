"""Hypothesis strategies and checks, for users' tests and for our own."""

from importlib.util import find_spec

if find_spec("hypothesis") is None:
    raise ModuleNotFoundError("mossa.testing needs Hypothesis: install mossa[testing]")

from mossa.testing._othello import games as games
from mossa.testing._othello import positions as positions
from mossa.testing._sokoban import levels as levels
from mossa.testing._tiles import boards as boards
from mossa.testing._tiles import check_admissible as check_admissible
from mossa.testing._tiles import check_consistent as check_consistent
