"""Even openings, so that the games of a match differ and neither side starts ahead."""

import random

from mossa._call import Call
from mossa._core.othello import Board
from mossa._limit import Limit, whole_number
from mossa._progress import ProgressOption
from mossa.othello._diagram import Size
from mossa.othello._engine import Engine
from mossa.othello._game import Game
from mossa.othello._think import estimate

_CANDIDATES_FOR_EACH = 8
_TRIES_FOR_EACH_CANDIDATE = 5
_SEARCH = Limit(depth=6)
MAX_OPENINGS = 100_000


def openings(
    count: int,
    *,
    size: Size = 8,
    plies: int | None = None,
    seed: int = 0,
    progress: ProgressOption = None,
) -> list[Game]:
    """The most even of eight times as many random openings, no two alike under any symmetry.

    They have 8 `plies`, as XOT's do, or fewer on a small board.
    """
    if (count := whole_number("count", count)) > MAX_OPENINGS:
        raise ValueError(f"count must be at most {MAX_OPENINGS:,}, not {count:,}")
    start, chance = Board(size), random.Random(seed)
    plies = min(8, start.empties // 5) if plies is None else whole_number("plies", plies)
    found: dict[Board, Game] = {}
    wanted = count * _CANDIDATES_FOR_EACH
    for _ in range(wanted * _TRIES_FOR_EACH_CANDIDATE):
        board, moves = start, list[str]()
        while len(moves) < plies and not board.over:
            moves.append(chance.choice(board.legal_moves))
            board = board.play(moves[-1])
        if not board.over:
            found.setdefault(board.canonical(), Game(moves, start))
        if len(found) == wanted:
            break
    if len(found) < count:
        raise ValueError(f"only {len(found)} openings of {plies} plies were found, not {count}")
    engine, leads = Engine(), dict[Game, float]()
    with Call(progress=progress) as call:
        for game in found.values():
            call.report("choosing openings", len(leads), len(found))
            result = engine.analyse(game.board, limit=_SEARCH, threads=1, progress=False)
            leads[game] = abs(estimate(result))
    return sorted(leads, key=leads.__getitem__)[:count]
