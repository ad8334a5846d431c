"""Our engine behind the Go Text Protocol, version 2, as Quarry adapts it to Othello.

Row 1 is at the top, and the columns include I. A controller may leave out a forced pass.
"""

import re
from collections.abc import Callable, Iterable
from inspect import signature
from time import perf_counter

from mossa._core import VERSION
from mossa._core.othello import Board
from mossa._errors import MossaError
from mossa.othello._diagram import Colour
from mossa.othello._files import read
from mossa.othello._game import Game
from mossa.othello._players import Computer
from mossa.othello._think import Allowance, allowance

_CONTROLS = {**dict.fromkeys([*range(32), 127]), ord("\t"): " "}
_COLOURS: dict[str, Colour] = {"b": "black", "black": "black", "w": "white", "white": "white"}
_INT = re.compile("[0-9]{1,10}")
_FLOAT = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


class _Failure(Exception):
    """Its message is the protocol's error message."""


def _checked(pattern: re.Pattern[str] | str, text: str) -> str:
    if not re.fullmatch(pattern, text):
        raise _Failure("syntax error")
    return text


def _int(text: str) -> int:
    return int(_checked(_INT, text))


def _colour(text: str) -> Colour:
    return _COLOURS[_checked("|".join(_COLOURS), text.lower())]


def _vertex(move: str) -> str:
    return move if move == "pass" else move.upper()


class GtpServer:
    def __init__(self, say: Callable[[str], object], computer: Computer) -> None:
        self._say, self._computer = say, computer
        self._history = [Game()]
        self._komi = 0.0
        self._time_settings = (0, 1, 0)
        self._clocks: dict[Colour, tuple[float, int]] = {}
        """Seconds left, and the moves to make in them: 0 for all. Empty if time is not limited."""
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: "mossa",
            "version": lambda: VERSION,
            "known_command": lambda name="": str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": lambda *_: None,
            "list_games": lambda: "Othello",
            "set_game": self._set_game,
            "boardsize": self._boardsize,
            "clear_board": lambda: self._restart([Game((), Board(self._game.start.size))]),
            "komi": self._set_komi,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": lambda colour: _vertex(self._choose(_colour(colour))),
            "undo": self._undo,
            "time_settings": self._set_time,
            "time_left": self._time_left,
            "final_score": self._final_score,
            "loadsgf": self._loadsgf,
            "showboard": lambda: f"\n{self._game.board}",
        }

    def serve(self, lines: Iterable[str]) -> None:
        for line in lines:
            words = [*filter(None, line.translate(_CONTROLS).partition("#")[0].split(" "))]
            if not words:
                continue
            number = words.pop(0) if _INT.fullmatch(words[0]) else ""
            name, *arguments = words or [""]
            try:
                sign, text = "=", self._obey(name, arguments) or ""
            except (_Failure, MossaError, ValueError) as error:
                sign, text = "?", " ".join(str(error).split())
            self._say(f"{sign}{number} {text}\n")
            if name == "quit":
                return

    def _obey(self, name: str, arguments: list[str]) -> str | None:
        if name not in self._commands:
            raise _Failure("unknown command")
        try:
            signature(self._commands[name]).bind(*arguments)
        except TypeError:
            raise _Failure("syntax error") from None
        return self._commands[name](*arguments)

    @property
    def _game(self) -> Game:
        return self._history[-1]

    def _restart(self, history: list[Game]) -> None:
        self._history = history
        main, period, stones = self._time_settings
        clock = (main, 0) if main else (period, stones)
        self._clocks = {} if period and not stones else {"black": clock, "white": clock}

    def _set_game(self, name: str) -> None:
        if name.lower() not in ("othello", "reversi"):
            raise _Failure("unsupported game")

    def _boardsize(self, size: str) -> None:
        try:
            self._restart([Game((), Board(_int(size)))])
        except ValueError:
            raise _Failure("unacceptable size") from None

    def _set_komi(self, komi: str) -> None:
        self._komi = float(_checked(_FLOAT, komi))

    def _turn_of(self, colour: Colour) -> Game | None:
        """The game with this colour to move, after the other's pass if that is forced."""
        game = self._game
        if game.board.turn != colour and game.board.legal_moves == ("pass",):
            return game.play("pass")
        return game if game.board.turn == colour and not game.board.over else None

    def _play(self, colour: str, vertex: str) -> None:
        game = self._turn_of(_colour(colour))
        move = _checked("pass|[a-z][0-9]{1,2}", vertex.lower())
        if game and move in game.board.legal_moves:
            self._history.append(game.play(move))
        elif move == "pass" and not game:  # Out of turn, or after the end, it changes nothing.
            self._history.append(self._game)
        else:
            raise _Failure("illegal move")

    def _choose(self, colour: Colour) -> str:
        game = self._turn_of(colour)
        return self._computer._choose(game.board, self._allowance(game.board)) if game else "pass"

    def _genmove(self, colour: str) -> str:
        began = perf_counter()
        move = self._choose(_colour(colour))
        self._play(colour, move)
        self._charge(_colour(colour), perf_counter() - began)
        return _vertex(move)

    def _undo(self) -> None:
        if len(self._history) == 1:
            raise _Failure("cannot undo")
        self._history.pop()

    def _set_time(self, main: str, period: str, stones: str) -> None:
        self._time_settings = _int(main), _int(period), _int(stones)
        self._restart(self._history)

    def _time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clocks[_colour(colour)] = _int(seconds), _int(stones)

    def _allowance(self, board: Board) -> Allowance | None:
        if board.turn not in self._clocks:
            return None
        (left, stones), (_, period, period_stones) = self._clocks[board.turn], self._time_settings
        if stones:
            seconds = 0.9 * max(left, 0) / stones
            return Allowance(seconds, seconds)
        time = allowance(board, left)
        # Main time runs over into the first period, so a period's pace is always safe.
        pace = 0.9 * period / period_stones if period_stones else 0
        return Allowance(max(time.target, pace), max(time.most, pace))

    def _charge(self, colour: Colour, seconds: float) -> None:
        """Keeps the clock, for a controller that does not send `time_left`."""
        if colour not in self._clocks:
            return
        (left, stones), (_, period, period_stones) = self._clocks[colour], self._time_settings
        left -= seconds
        if not stones and left < 0 and period_stones:
            left, stones = left + period, period_stones
        if stones == 1:
            self._clocks[colour] = period, period_stones
        else:
            self._clocks[colour] = left, max(0, stones - 1)

    def _final_score(self) -> str:
        board = self._game.board
        if board.score is None:
            raise _Failure("cannot score")
        lead = (board.score if board.turn == "black" else -board.score) - self._komi
        return f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"

    def _loadsgf(self, path: str, move_number: str | None = None) -> None:
        before = None if move_number is None else max(0, _int(move_number) - 1)
        try:
            game = read(path)[0]
            komi = float(game.tags.get("KM", 0))
        except (OSError, ValueError, IndexError):
            raise _Failure("cannot load file") from None
        moves = game.moves[:before]
        self._komi = komi
        self._restart([Game(moves[:count], game.start) for count in range(len(moves) + 1)])
