"""Hypothesis strategies and checks, for users' tests and for our own."""

from mossa._extras import require

require("hypothesis", "testing")

from mossa.testing._othello import games as games
from mossa.testing._othello import positions as positions
from mossa.testing._sokoban import levels as levels
from mossa.testing._tiles import boards as boards
from mossa.testing._tiles import check_admissible as check_admissible
from mossa.testing._tiles import check_consistent as check_consistent
