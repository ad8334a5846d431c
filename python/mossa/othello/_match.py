"""Two players, each opening with both colours."""

import os
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import TYPE_CHECKING, BinaryIO

from mossa._call import Call
from mossa._core.othello import Board
from mossa._limit import whole_number
from mossa._progress import ProgressOption
from mossa._show import Drawn
from mossa._text import PathLike
from mossa.othello import _openings
from mossa.othello._diagram import Colour, Size
from mossa.othello._files import read
from mossa.othello._game import Game
from mossa.othello._players import Forfeit, FunctionPlayer, Player
from mossa.othello._writers import GAME_FORMATS, written

if TYPE_CHECKING:
    from mossa._picture import Picture

_DEFAULT_GAMES = 20
_GRACE_SECONDS = 1.0
_Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class MatchGame(Drawn):
    """One game of a match, as the first player sees it."""

    number: int
    game: Game
    colour: Colour
    """The first player's."""
    score: int
    """The first player's disc difference. A forfeit loses every square."""
    forfeit: str | None
    """Who forfeited, and why."""
    seconds: tuple[float, float]
    """The time that the first and second players took."""

    @property
    def points(self) -> float:
        return 1.0 if self.score > 0 else 0.0 if self.score < 0 else 0.5

    def svg(self) -> "Picture":
        """The end of the game, with its moves numbered. `game.svg()` plays it."""
        from mossa.othello._picture import game_picture

        return game_picture(self.game, animate=False, note=self.forfeit or "")

    def _columns(self) -> dict[str, object]:
        names = ("number", "colour", "score", "forfeit", "game")
        seconds = dict(zip(("first_seconds", "second_seconds"), self.seconds, strict=True))
        return {name: getattr(self, name) for name in names} | seconds

    def __str__(self) -> str:
        players = f"{self.game.black} (Black) against {self.game.white}"
        ending = self.forfeit or "-".join(map(str, self.game.board.discs))
        return f"game {self.number}: {players}: {ending}"


@dataclass(frozen=True, slots=True)
class Match:
    """The games of a match, and their totals for the first player. It prints as a summary."""

    players: tuple[str, str]
    games: tuple[MatchGame, ...]

    @property
    def wins(self) -> int:
        return sum(game.score > 0 for game in self.games)

    @property
    def draws(self) -> int:
        return sum(game.score == 0 for game in self.games)

    @property
    def losses(self) -> int:
        return sum(game.score < 0 for game in self.games)

    @property
    def forfeits(self) -> int:
        return sum(game.forfeit is not None for game in self.games)

    @property
    def score(self) -> float:
        """From 0 to 1, a draw being half a win."""
        return fmean(game.points for game in self.games)

    @property
    def mean_discs(self) -> float | None:
        """The mean disc difference of the games that were played out, if any were."""
        scores = [game.score for game in self.games if game.forfeit is None]
        return fmean(scores) if scores else None

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval for `score`.

        The two games of an opening are not independent, so a pair is one sample. Two won and two
        lost pairs are added, as Agresti and Coull do, for the sake of short or one-sided matches.
        """
        points = [game.points for game in self.games]
        pairs = [*(fmean(points[at : at + 2]) for at in range(0, len(points), 2)), 0, 0, 1, 1]
        mean = fmean(pairs)
        margin = _Z_95 * sqrt(fmean((pair - mean) ** 2 for pair in pairs) / len(pairs))
        return max(0.0, mean - margin), min(1.0, mean + margin)

    def svg(self) -> "Picture":
        """The first 24 games."""
        from mossa._picture import gallery

        return gallery(self.games)

    def __iter__(self) -> Iterator[MatchGame]:
        return iter(self.games)

    def __str__(self) -> str:
        low, high = self.interval
        discs = "" if self.mean_discs is None else f", {self.mean_discs:+.1f} discs a game"
        forfeits = f", {self.forfeits} by forfeit" if self.forfeits else ""
        return (
            f"{self.players[0]} against {self.players[1]}: "
            f"{self.wins} won, {self.draws} drawn, {self.losses} lost{forfeits}\n"
            f"score {self.score:.1%} (95% interval {low:.1%} to {high:.1%}){discs}"
        )


def match(
    first: Player | Callable[[Board], str],
    second: Player | Callable[[Board], str],
    *,
    games: int | None = None,
    openings: PathLike | Iterable[Game | Board | str] | None = None,
    size: Size | None = None,
    seed: int = 0,
    clock: float | None = None,
    timeout: float = 60,
    save: PathLike | None = None,
    on_game: Callable[[MatchGame], object] | None = None,
    progress: ProgressOption = None,
) -> Match:
    """Plays each opening twice, with the colours swapped. A function from a board to a move will
    do for a player.

    `openings` is a file or a list, all of which is played unless `games` asks for a seeded sample.
    Without it there are 20 games from `othello.openings`. `clock` is each side's seconds for a
    game; with none, a move may take `timeout` seconds. A player that fails, overruns or moves
    illegally forfeits that game. Each game is added to the file `save` as it ends.
    """
    players = _player(first), _player(second)
    for name, seconds in ("clock", clock), ("timeout", timeout):
        if seconds is not None and not 0 < seconds < 1e9:
            raise ValueError(f"{name} must be a positive number of seconds, not {seconds}")
    form = save and Path(save).suffix.lower()[1:]
    if save is not None and form not in GAME_FORMATS:
        raise ValueError(f"games are saved as .ggf, .sgf, .pgn or .txt, not as {os.fspath(save)!r}")
    chosen = _choose(openings, games, size, seed, progress)
    for opening in {opening.start: opening for opening in chosen}.values():
        for player in players:
            player.check(opening)
    same = players[0].name == players[1].name
    names = players[0].name + " (1)" * same, players[1].name + " (2)" * same
    played: list[MatchGame] = []
    with ExitStack() as stack:
        call = stack.enter_context(Call(progress=progress))
        file = stack.enter_context(open(save, "ab+")) if save else None
        for player in players:
            stack.callback(player.close)
        referee = _Referee(
            players,
            names,
            clock,
            timeout,
            lambda: call.report("playing", len(played), 2 * len(chosen)),
        )
        for opening in chosen:
            for colour in ("black", "white"):
                played.append(referee.play(len(played) + 1, opening, colour))
                if file and form:
                    _append(file, written(played[-1].game, form))
                if on_game:
                    on_game(played[-1])
    return Match(names, tuple(played))


def _player(given: Player | Callable[[Board], str]) -> Player:
    if isinstance(given, Player):
        return given
    if isinstance(given, type) or not callable(given):
        raise TypeError(f"expected a player, such as Computer(), or a function, not {given!r}")
    return FunctionPlayer(given)


def _choose(
    given: PathLike | Iterable[Game | Board | str] | None,
    games: int | None,
    size: Size | None,
    seed: int,
    progress: ProgressOption,
) -> list[Game]:
    if games is not None and (games := whole_number("games", games, 2)) % 2:
        raise ValueError(f"games must be even, as each opening is played twice, not {games}")
    if given is None:
        count = (games or _DEFAULT_GAMES) // 2
        return _openings.openings(count, size=size or 8, seed=seed, progress=progress)
    if isinstance(given, str | os.PathLike):
        found = read(given, size=size)
    else:
        found = [
            Game.parse(it, size=size)
            if isinstance(it, str)
            else (it if isinstance(it, Game) else Game((), it))
            for it in given
        ]
    if not found:
        raise ValueError("there are no openings")
    for number, opening in enumerate(found, 1):
        if opening.board.over:
            raise ValueError(f"opening {number} is a finished game")
    if games is None:
        return found
    if games > 2 * len(found):
        raise ValueError(f"{games} games need {games // 2} openings, and there are {len(found)}")
    return random.Random(seed).sample(found, games // 2)


def _append(file: BinaryIO, line: str) -> None:
    """After what the file holds, even if that does not end its last line."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
    file.write(b"\n" * (file.read(1) not in b"\n") + f"{line}\n".encode())
    file.flush()


@dataclass(frozen=True, slots=True)
class _Referee:
    players: tuple[Player, Player]
    names: tuple[str, str]
    clock: float | None
    timeout: float
    report: Callable[[], None]

    def play(self, number: int, opening: Game, colour: Colour) -> MatchGame:
        """`colour` is the first player's. `side` is 0 for that player, and 1 for the second."""
        game, spent = Game(opening.moves, opening.start), [0.0, 0.0]
        for side, player in enumerate(self.players):
            try:
                player.begin(game, self.clock, self.timeout)
            except Exception as error:
                return self._record(number, game, colour, spent, (side, error))
        while not game.board.over:
            self.report()
            side = int(game.board.turn != colour)
            try:
                game = game.play(self._ask(side, game, spent))
            except Exception as error:
                return self._record(number, game, colour, spent, (side, error))
        return self._record(number, game, colour, spent)

    def _ask(self, side: int, game: Game, spent: list[float]) -> str:
        if game.board.legal_moves == ("pass",):
            return "pass"
        left = None if self.clock is None else self.clock - spent[side]
        timeout = self.timeout if left is None else left + _GRACE_SECONDS
        began = perf_counter()
        try:
            move = self.players[side].move(game, left and max(left, 0), timeout)
        finally:
            spent[side] += (seconds := perf_counter() - began)
        if seconds > timeout:
            raise TimeoutError
        if not (isinstance(move, str) and move.lower() in game.board.legal_moves):
            raise Forfeit(f"played the illegal move {move!r:.40}")
        return move

    def _record(
        self,
        number: int,
        game: Game,
        colour: Colour,
        spent: list[float],
        fault: tuple[int, Exception] | None = None,
    ) -> MatchGame:
        sign = 1 if colour == "black" else -1
        forfeit, tags, comments = None, {}, {}
        if fault:
            side, error = fault
            self.players[side].close()
            score = game.board.size[0] * game.board.size[1] * (1 if side else -1)
            late = isinstance(error, TimeoutError)
            cause = str(error) if isinstance(error, Forfeit) else f"raised {error!r:.200}"
            forfeit = f"{self.names[side]} forfeits: it {'ran out of time' if late else cause}"
            tags = {"RE": f"{score * sign:+.3f}:{'t' if late else 'r'}"}
            comments = {len(game.moves): forfeit}
        else:
            score = (game.board.score or 0) * (1 if game.board.turn == colour else -1)
        black, white = self.names[::sign]
        game = Game(
            game.moves,
            game.start,
            black=black,
            white=white,
            result=score * sign,
            tags=tags,
            comments=comments,
        )
        return MatchGame(number, game, colour, score, forfeit, (spent[0], spent[1]))
