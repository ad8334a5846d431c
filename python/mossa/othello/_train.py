"""Making weights by self-play."""

from dataclasses import dataclass
from os import PathLike, fspath

from mossa._call import Call
from mossa._core import othello as core
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa._result import Status
from mossa.othello._weights import Weights

_MOST_GAMES = 10**12


@dataclass(frozen=True, slots=True)
class Accuracy:
    """The mean distance in discs from the exact score, on games that training never saw."""

    empties: int
    positions: int
    evaluation: float
    """With no search."""
    depth_4: float
    """With a search of depth 4."""


@dataclass(frozen=True, slots=True)
class Training:
    """How far training got, and how good the weights are."""

    path: str
    status: Status
    """`Status.LIMIT` if the time ran out first."""
    games: int
    """Those of earlier runs too."""
    errors: tuple[Accuracy, ...]
    """Empty if the time ran out first."""
    seconds: float

    @property
    def weights(self) -> Weights:
        """Reads the weights from `path`."""
        return Weights.load(self.path)

    def __str__(self) -> str:
        head = f"{self.games:,} games, {self.seconds:.1f} s"
        if self.status is Status.LIMIT:
            return f"{head}; out of time, and the same call goes on from here"
        rows = [
            f"{it.empties:>7}  {it.positions:>9}  {it.evaluation:>10.2f}  {it.depth_4:>7.2f}"
            for it in self.errors
        ]
        title = f"{head}; mean error in discs on held-out exact scores:"
        return "\n".join([title, "empties  positions  evaluation  depth 4", *rows])


def train(
    path: str | PathLike[str],
    size: int | tuple[int, int] = 8,
    games: int = 100_000,
    seed: int = 0,
    *,
    limit: Limit | None = None,
    threads: int | None = None,
    progress: ProgressOption = None,
) -> Training:
    """Makes weights for 8×8 or 6×6 from nothing, by self-play, and saves them to `path`.

    After each round it saves the weights so far, and a checkpoint with `.checkpoint` added to the
    name. Called again, it goes on from there until `games` have been played in all. The result
    does not depend on interruptions or on the number of threads.
    """
    games, seed = whole_number("games", games, 1), whole_number("seed", seed)
    if games > _MOST_GAMES or seed >= 2**64:
        raise ValueError(f"games must be at most {_MOST_GAMES:,}, and the seed below 2**64")
    with Call(limit, threads, progress) as call:
        if call.limit.nodes is not None or call.limit.depth is not None:
            raise ValueError("training can be limited in seconds and memory, not nodes or depth")
        status, played, errors = core.train(path, size, seed, games, call)
        rows = tuple(Accuracy(*row) for row in errors)
        return Training(fspath(path), Status(status), played, rows, call.seconds)
