"""Telling, within seconds, that an optimal search would never end."""

from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import LimitError
from mossa._limit import Limit
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._puzzle import Board, Puzzle
from mossa.tiles._result import Raw, result_of
from mossa.tiles._settings import Settings, solver_for

_PROBE_NODES = 5_000_000
# Each two moves between the bound and the truth cost about ten times the nodes. Tables win back
# some three of those factors, and the quick solution is itself too long by a little.
_WIDEST_GAP = 16


class TooHardError(LimitError):
    """A board that no optimal search could finish, given with no limit."""


def may_be_hopeless(puzzle: Puzzle) -> bool:
    narrow_side = min(puzzle.width, puzzle.height)
    return narrow_side > 1 and puzzle.cells > (25 if narrow_side > 3 else 21)


def refuse_if_hopeless(board: Board, cheap: Heuristic, call: Call) -> None:
    nodes = min(_PROBE_NODES, _PROBE_NODES * 100 // board.puzzle.cells)
    probe = call.part(Limit(nodes=nodes, memory=call.limit.memory))
    searched = result_of(
        board, solver_for(cheap, Settings(), probe).solve(board.tiles, None, probe)
    )
    if searched.stats.generated < nodes or searched.solution is not None:
        return
    found: list[Raw] = []
    core.solve_quickly(board.puzzle._core, [board.tiles], probe, found.extend)
    moves = result_of(board, found[0]).moves or 0
    if moves - searched.lower_bound > _WIDEST_GAP:
        raise TooHardError(
            f"this {board.puzzle.width}×{board.puzzle.height} board needs between "
            f"{searched.lower_bound} and "
            f"{moves} moves, and proving the fewest is out of reach. Use optimal=False for a good "
            "solution at once, or set a limit to search anyway"
        )
