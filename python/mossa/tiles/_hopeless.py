"""Telling, within seconds, that an optimal search would never end."""

from mossa._call import Call
from mossa._core import tiles as core
from mossa._errors import LimitError
from mossa._limit import Limit
from mossa.tiles._heuristic import Heuristic
from mossa.tiles._puzzle import Board
from mossa.tiles._settings import Settings, solver_for
from mossa.tiles._simple import LinearConflict

# Boards up to these sizes are always attempted. Those up to three cells wide are the harder.
_SAFE_CELLS = 25
_SAFE_NARROW_CELLS = 21
_PROBE_NODES = 5_000_000
_PROBE_SECONDS = 2
# Each two moves between the bound and the truth cost about ten times the nodes. Tables win back
# some three of those factors, and the quick solution is itself too long by a little.
_WIDEST_GAP = 16


class TooHardError(LimitError):
    """A board that no optimal search could finish, given with no limit."""


def refuse_hopeless(boards: list[Board], settings: Settings, call: Call) -> None:
    """Only a search that nothing else would end is refused."""
    puzzle, limit = boards[0].puzzle, call.limit
    if puzzle.cells <= _SAFE_NARROW_CELLS or settings.weight != 1:
        return
    narrow_side = min(puzzle.width, puzzle.height)
    is_large = narrow_side > 1 and (narrow_side <= 3 or puzzle.cells > _SAFE_CELLS)
    if is_large and limit.seconds is limit.nodes is limit.depth is None:
        cheap = LinearConflict(puzzle)
        for board in boards:
            _probe(board, cheap, call)


def _probe(board: Board, cheap: Heuristic, call: Call) -> None:
    nodes = min(_PROBE_NODES, _PROBE_NODES * 100 // board.puzzle.cells)
    probe = call.part(Limit(nodes=nodes, memory=call.limit.memory))
    searched = solver_for(cheap, Settings(), probe).solve(board, None, probe)
    if searched.stats.generated < nodes or searched.solution is not None:
        return
    effort = call.part(Limit(seconds=_PROBE_SECONDS, nodes=nodes, memory=call.limit.memory))
    least, most = searched.lower_bound, core.solve_quickly(board, effort).moves
    if most is None or most - least > _WIDEST_GAP:
        needs = f"at least {least:,}" if most is None else f"between {least:,} and {most:,}"
        raise TooHardError(
            f"this {board.puzzle.width}×{board.puzzle.height} board needs {needs} moves, and "
            "proving the fewest is out of reach. Use optimal=False for a good solution at once, "
            "or set a limit to search anyway"
        )
