"""What a match asks of a player, and our own engine as one."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable

from mossa._call import Call
from mossa._core.othello import Board
from mossa._errors import MossaError
from mossa._limit import Limit, whole_number
from mossa.othello._engine import Engine
from mossa.othello._game import Game
from mossa.othello._result import checked
from mossa.othello._think import Allowance, allowance, estimate, think, within_depth
from mossa.othello._weights import WeightsOption

FULL_STRENGTH = 10
# For each level: its depth, and the standard deviation in discs of the noise on each move's score.
_LEVELS = {
    1: (1, 16),
    2: (1, 8),
    3: (2, 5),
    4: (2, 3),
    5: (3, 2),
    6: (4, 1),
    7: (6, 0.5),
    8: (8, 0.1),
    9: (12, 0),
}


class Forfeit(MossaError):
    """Raised by a player that cannot go on with a game. The message says why."""


class Player(ABC):
    """One side of a match. A subclass needs only `move`."""

    name = "player"

    def check(self, opening: Game) -> None:  # noqa: B027
        """Before the match: raises `ValueError` if no game can be played from this opening."""

    def begin(self, opening: Game, clock: float | None, timeout: float) -> None:  # noqa: B027
        """Before each game, off the clock. `clock` is each side's seconds for the game."""

    @abstractmethod
    def move(self, game: Game, clock: float | None, timeout: float) -> str:
        """A move, within `timeout` seconds. `clock` is what is left for the game. Passes are made
        without asking."""

    def close(self) -> None:  # noqa: B027
        """After the match, and after a forfeit, when `begin` may follow."""


class FunctionPlayer(Player):
    def __init__(self, function: Callable[[Board], str]) -> None:
        self.name = getattr(function, "__name__", type(function).__name__)
        self._function = function

    def move(self, game: Game, clock: float | None, timeout: float) -> str:
        return self._function(game.board)


class Computer(Player):
    """Our engine, from level 0 (random moves) and 1 (a beginner) to 10 (full strength).

    `limit` is for each move. With no limit and no clock, full strength takes a second a move.
    """

    def __init__(
        self,
        level: int = FULL_STRENGTH,
        *,
        weights: WeightsOption = None,
        limit: Limit | None = None,
        threads: int | None = None,
        seed: int | None = 0,
        name: str | None = None,
    ) -> None:
        self.level = whole_number("level", level)
        if self.level > FULL_STRENGTH:
            raise ValueError(f"level must be at most {FULL_STRENGTH}, not {level}")
        self.name = name or "mossa" + f" level {self.level}" * (self.level < FULL_STRENGTH)
        self._call = Call(limit, threads)
        self._engine = Engine(weights, self._call.limit.memory)
        self._random = random.Random(seed)

    def check(self, opening: Game) -> None:
        think(self._engine, opening.board, Limit(depth=1), threads=1)

    def move(self, game: Game, clock: float | None, timeout: float) -> str:
        return self._choose(game.board, None if clock is None else allowance(game.board, clock))

    def choose(self, board: Board) -> str:
        """A move for this position."""
        return self._choose(checked(board), None)

    def _choose(self, board: Board, time: Allowance | None) -> str:
        moves = board.legal_moves
        if not moves:
            raise ValueError("the game is over, so there is no move to choose")
        if len(moves) == 1 or self.level == 0:
            return self._random.choice(moves)
        limit, noise = self._call.limit, 0.0
        if self.level < FULL_STRENGTH:
            depth, noise = _LEVELS[self.level]
            limit = within_depth(limit, board, depth)
        result = think(
            self._engine, board, limit, time, all_moves=noise > 0, threads=self._call.threads
        )
        if noise:
            return max(result.moves, key=lambda it: self._random.gauss(estimate(it), noise)).move
        assert result.move
        return result.move
