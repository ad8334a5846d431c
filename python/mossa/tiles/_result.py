"""What a search found and proved."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mossa._result import Stats, Status, record
from mossa._show import Drawn
from mossa.tiles._puzzle import Board

if TYPE_CHECKING:
    from mossa._picture import Picture


@record()
@dataclass(frozen=True, slots=True, repr=False)
class Result(Drawn):
    """The answer for one board."""

    board: Board
    status: Status
    solution: str | None
    """The way that the blank moves, in U, D, L and R. Out of a limit, a good solution."""
    lower_bound: int
    """Proved: no solution is shorter."""
    stats: Stats

    @property
    def moves(self) -> int | None:
        return None if self.solution is None else len(self.solution)

    @property
    def optimal(self) -> bool:
        """Whether the solution is proved to be a shortest one."""
        return self.moves == self.lower_bound

    @property
    def suboptimality(self) -> float | None:
        """Proved: the solution is at most this many times as long as the shortest."""
        return None if self.moves is None else max(self.moves, 1) / max(self.lower_bound, 1)

    @property
    def slid(self) -> list[int] | None:
        """The tiles that the solution moves, in order."""
        if self.solution is None:
            return None
        return self.board._slid(self.solution)

    def svg(self, *, title: str = "") -> "Picture":
        """A picture that plays the solution."""
        from mossa.tiles._picture import result_picture

        return result_picture(self, title)

    def _columns(self) -> dict[str, object]:
        names = ("board", "status", "moves", "optimal", "lower_bound", "solution", "stats")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        solution = self.solution
        if solution and len(solution) > 200:
            solution = f"{solution[:200]}..."
        return (
            f"Result(status={self.status!r}, moves={self.moves}, optimal={self.optimal}, "
            f"lower_bound={self.lower_bound}, solution={solution!r})"
        )
