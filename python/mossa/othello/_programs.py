"""Other engines as players, over the NBoard protocol and GTP."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import monotonic

from mossa._core.othello import Board
from mossa._limit import whole_number
from mossa._text import PathLike
from mossa.othello._game import Game
from mossa.othello._nboard import move_name, written_move
from mossa.othello._players import Forfeit, Player
from mossa.othello._process import Process

Command = str | Sequence[PathLike]

# As deep as any game, so that the clock alone limits the search.
_DEPTH_UNDER_A_CLOCK = 60
_DEFAULT_DEPTH = 12


def split_command(text: str) -> list[str]:
    """As a shell would, except that a backslash in a Windows path stays."""
    return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)


class Program(Player):
    """A player in a process of its own, which starts afresh after a forfeit."""

    _answers_on_stderr = False

    def __init__(
        self, command: Command, *, folder: PathLike | None = None, name: str | None = None
    ) -> None:
        given = split_command(command) if isinstance(command, str) else command
        words = [os.fspath(word) for word in given]
        if not words:
            raise ValueError("the command that starts the program is empty")
        if folder is not None and not os.path.isdir(folder):
            raise FileNotFoundError(f"there is no folder {os.path.abspath(folder)}")
        path = os.path.join(folder or "", words[0]) if os.path.dirname(words[0]) else words[0]
        if not (program := shutil.which(path)):
            raise FileNotFoundError(f"there is no program {path}")
        self.name = name or " ".join([os.path.basename(words[0]), *words[1:]])
        self._command, self._folder = [os.path.abspath(program), *words[1:]], folder
        self._running: Process | None = None
        self._told = 0

    @property
    def _process(self) -> Process:
        if not self._running:
            self._running = Process(self._command, self._folder, self._answers_on_stderr)
        return self._running

    def _news(self, game: Game) -> Iterator[tuple[str, str]]:
        """The colour and move of each ply that the program has not heard of."""
        told, self._told = self._told, len(game.moves)
        for board, move in zip(game.boards[told:], game.moves[told:], strict=False):
            yield board.turn, move

    def close(self) -> None:
        if self._running:
            self._running.close()
            self._running = None


class NBoardProgram(Program):
    """An engine that speaks the NBoard protocol, such as NTest or Edax, run in `folder`.

    `depth` is 12 by default, or 60 in a match with a clock.
    """

    _answers_on_stderr = True

    def __init__(
        self,
        command: Command,
        *,
        depth: int | None = None,
        folder: PathLike | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(command, folder=folder, name=name)
        self._depth = None if depth is None else whole_number("depth", depth, 1)
        self._pings = 0
        self._times: dict[int, float] = {}

    def begin(self, opening: Game, clock: float | None, timeout: float) -> None:
        if not self._running:
            depth = self._depth or (_DEFAULT_DEPTH if clock is None else _DEPTH_UNDER_A_CLOCK)
            self._process.send("nboard 2")
            self._process.send(f"set depth {depth}")
        # Engines read a clock in whole seconds, and some give up at a tag that they do not know.
        minutes, seconds = divmod(max(1, int(clock or 0)), 60)
        tags = {"TI": f"{minutes}:{seconds:02}"} if clock else {}
        self._process.send(f"set game {Game(opening.moves, opening.start, tags=tags).ggf()}")
        self._told, self._times = len(opening.moves), {}
        self._pings += 1
        self._process.send(f"ping {self._pings}")
        self._await(rf"pong\s+{self._pings}$", timeout)

    def move(self, game: Game, clock: float | None, timeout: float) -> str:
        for ply, (_, move) in enumerate(self._news(game), self._told):
            spent = f"//{self._times[ply]:.3f}" if ply in self._times else ""
            self._process.send(f"move {written_move(move)}{spent}")
        began = monotonic()
        self._process.send("go")
        answer = self._await(r"===\s*([^\s/]*)", timeout)[1]
        self._times[len(game.moves)] = monotonic() - began
        return move_name(answer)

    def _await(self, pattern: str, timeout: float) -> re.Match[str]:
        deadline = monotonic() + timeout
        while not (found := re.match(pattern, self._process.receive(deadline))):
            pass
        return found


class GtpProgram(Program):
    """An engine that speaks the Go Text Protocol, such as gtp-rhino, run in `folder`."""

    def check(self, opening: Game) -> None:
        if opening.start != Board(opening.start.size[0]):
            raise ValueError("GTP can play only from the usual start of a square board")

    def begin(self, opening: Game, clock: float | None, timeout: float) -> None:
        self._offer("set_game Othello", timeout)
        self._ask(f"boardsize {opening.start.size[0]}", timeout)
        self._ask("clear_board", timeout)
        self._offer("komi 0", timeout)
        if clock is not None:
            self._offer(f"time_settings {max(1, int(clock))} 0 0", timeout)
        self._told = 0
        self._catch_up(opening, timeout)

    def move(self, game: Game, clock: float | None, timeout: float) -> str:
        self._catch_up(game, timeout)
        if clock is not None:
            self._offer(f"time_left {game.board.turn} {int(clock)} 0", timeout)
        answer = self._ask(f"genmove {game.board.turn}", timeout).lower()
        if answer == "resign":
            raise Forfeit("resigned")
        self._told += 1
        return answer

    def _catch_up(self, game: Game, timeout: float) -> None:
        for colour, move in self._news(game):
            # Some engines want to hear of a pass, and others have made it and refuse.
            (self._offer if move == "pass" else self._ask)(f"play {colour} {move}", timeout)

    def _offer(self, command: str, timeout: float) -> None:
        with suppress(_Refusal):
            self._ask(command, timeout)

    def _ask(self, command: str, timeout: float) -> str:
        deadline = monotonic() + timeout
        self._process.send(command)
        while not (line := self._process.receive(deadline)).startswith(("=", "?")):
            pass
        while self._process.receive(deadline):
            pass
        if line[0] == "?":
            raise _Refusal(f"refused {command!r}: {line[1:80].strip()}")
        return line[1:].strip()


class _Refusal(Forfeit):
    """A GTP command failed."""
