"""Our engine behind the NBoard protocol, version 2, which NTest's Protocol.htm describes."""

import queue
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce

from mossa._call import Call
from mossa._core import VERSION
from mossa._errors import MossaError
from mossa._limit import Limit
from mossa.othello._engine import Engine
from mossa.othello._game import Game
from mossa.othello._result import Result
from mossa.othello._review import review
from mossa.othello._sgf import movers
from mossa.othello._think import Allowance, StopThinking, allowance, estimate, think, within_depth
from mossa.othello._weights import WeightsOption

# Seconds, minutes:seconds or hours:minutes:seconds.
_TIME = r"(?:[0-9]{1,9}:){0,2}[0-9]{1,9}(?:\.[0-9]*)?"
_CLOCK = re.compile(rf"({_TIME})(?:,[^/]*)?(?:/({_TIME}))?")


def written_move(move: str) -> str:
    return "PA" if move == "pass" else move.upper()


def move_name(text: str) -> str:
    return "pass" if text.upper() == "PA" else text.lower()


def _seconds(text: str | None) -> float:
    return reduce(lambda total, part: 60 * total + float(part), (text or "0").split(":"), 0.0)


def _number(text: str, least: int | None = None) -> int:
    if not re.fullmatch("-?[0-9]{1,18}", text) or (least is not None and int(text) < least):
        bound = "" if least is None else f" of at least {least}"
        raise ValueError(f"expected a whole number{bound}, not {text[:20]!r}")
    return int(text)


class NBoardServer:
    def __init__(
        self,
        say: Callable[[str], object],
        weights: WeightsOption = None,
        limit: Limit | None = None,
        threads: int | None = None,
    ) -> None:
        self._say, self._weights, self._call = say, weights, Call(limit, threads)
        self._engine = Engine(weights, self._call.limit.memory)
        self._game = Game()
        self._depth: int | None = None
        self._clocks: dict[str, tuple[float, float]] = {}
        """Seconds left and increment, by the initial of each colour that has a clock."""
        self._pings_heard = self._pings_answered = 0
        self._commands: dict[str, Callable[[str], object]] = {
            "nboard": lambda _: say(f"set myname mossa-{VERSION}"),
            "set depth": self._set_depth,
            "set game": self._set_game,
            "set contempt": lambda _: None,  # It values draws in a book, and there is none.
            "move": self._move,
            "hint": self._hint,
            "go": self._go,
            "ping": self._ping,
            "learn": lambda _: say("learned"),
            "analyze": self._analyze,
        }

    def serve(self, lines: Iterable[str]) -> None:
        """Until the lines end, or one is `quit`. They are read ahead, as a ping stops a search."""
        waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()

        def listen() -> None:
            try:
                for line in lines:
                    command = line.split(maxsplit=1)[:1]
                    if command == ["quit"]:
                        break
                    self._pings_heard += command == ["ping"]
                    waiting.put(line)
            finally:
                waiting.put(None)

        threading.Thread(target=listen, daemon=True).start()
        for line in iter(waiting.get, None):
            self._obey(line.split())

    def _obey(self, words: list[str]) -> None:
        length = 2 if words[:1] == ["set"] else 1
        name, argument = " ".join(words[:length]), " ".join(words[length:])
        # The protocol has no reply for an error, but a board shows the status line.
        try:
            if name in self._commands:  # The protocol says to ignore any other.
                self._commands[name](argument)
        except (MossaError, ValueError) as error:
            self._say(f"status error: {name}: {' '.join(str(error).split())}")

    def _ping(self, argument: str) -> None:
        self._pings_answered += 1
        self._say(f"pong {_number(argument)}")

    def _poll(self, _: object) -> None:
        if self._pings_heard > self._pings_answered:
            raise StopThinking

    def _set_depth(self, argument: str) -> None:
        self._depth = _number(argument, 1)

    def _set_game(self, text: str) -> None:
        if not text:
            raise ValueError("expected a game in GGF")
        game = Game.parse(text)
        if re.fullmatch("[0-9skrbw]*a[0-9skrbw]*", game.tags.get("TY", "")):
            raise ValueError("this is anti-Othello, and the engine plays for the most discs")
        self._game = game
        tags, self._clocks = self._game.tags, {}
        for colour in "BW":
            found = _CLOCK.match(tags.get(f"T{colour}", tags.get("TI", "")))
            if found and _seconds(found[1]):
                self._clocks[colour] = _seconds(found[1]), _seconds(found[2])
        times = self._game.annotations.get("time", {})
        for ply, colour in enumerate(movers(self._game), 1):
            self._charge(colour, times.get(ply, ""))

    def _move(self, text: str) -> None:
        """From the form F5/eval/time."""
        name, _, time, *_ = f"{text}//".split("/")
        move, game = move_name(name.strip()), self._game
        if move != "pass" and game.board.legal_moves == ("pass",):
            game = game.play("pass")
        self._game = game.play(move)
        self._charge(game.board.turn[0].upper(), time)

    def _charge(self, colour: str, time: str) -> None:
        if colour in self._clocks:
            (left, increment), taken = self._clocks[colour], re.match(_TIME, time)
            self._clocks[colour] = left - _seconds(taken and taken[0]) + increment, increment

    def _hint(self, argument: str) -> None:
        count = _number(argument or "1", 1)
        if not self._game.board.over:
            self._search(count, None)
        self._say("status")

    def _go(self, _: str) -> None:
        board = self._game.board
        if len(board.legal_moves) <= 1:
            self._say(f"=== {written_move((*board.legal_moves, 'pass')[0])}")
            return
        clock = self._clocks.get(board.turn[0].upper())
        result = self._search(1, clock and allowance(board, *clock))
        move = written_move(result.move or "pass")
        self._say(f"=== {move}/{estimate(result):.2f}/{result.stats.seconds:.3f}")

    def _search(self, count: int, time: Allowance | None) -> Result:
        board, limit = self._game.board, self._call.limit
        if self._depth:
            limit = within_depth(limit, board, self._depth)
        shown: list[str] = []

        def show(result: Result) -> None:
            if (lines := _search_lines(result, count)) != shown:
                shown[:] = lines
                self._say("\n".join(lines))

        self._say("status thinking")
        result = think(
            self._engine,
            board,
            limit,
            time,
            all_moves=count > 1,
            threads=self._call.threads,
            on_depth=show,
            poll=self._poll,
        )
        show(result)
        self._say(f"nodestats {result.stats.generated} {result.stats.seconds:.3f}")
        return result

    def _analyze(self, _: str) -> None:
        self._say("status analysing")
        with suppress(StopThinking):
            found = review(
                self._game,
                weights=self._weights,
                limit=self._call.limit,
                threads=self._call.threads,
                progress=self._poll,
            )
            for ply, board in reversed(list(enumerate(self._game.boards))):
                score = found.scores[ply] if board.turn == "black" else 0 - found.scores[ply]
                self._say(f"analysis {ply} {score:.2f}")
        self._say("status")


def _search_lines(result: Result, count: int) -> list[str]:
    depth = str(result.depth)
    if result.exact:
        depth = "100%"
    elif result.depth >= result.board.empties:
        depth = f"{min(result.confidence, 0.99):.0%}"
    lines = [(result.line, estimate(result))]
    lines += [((it.move,), estimate(it)) for it in result.moves if it.move != result.move]
    return [
        f"search {''.join(map(written_move, line))} {score:.2f} 0 {depth}"
        for line, score in lines[:count]
    ]
