"""`mossa othello play`."""

import os
import sys
from collections.abc import Callable
from typing import Any

import click

from mossa import MossaError, othello
from mossa._text import decode
from mossa.cli.common import say, work_options
from mossa.cli.othello.common import (
    Inputs,
    PositionCommand,
    level_option,
    start_options,
    weights_option,
)
from mossa.othello import Game
from mossa.othello._terminal import draw
from mossa.othello._think import estimate, signed
from mossa.othello._writers import GAME_FORMATS

_HELP = """Type a square such as f5, or:
  hint       score each of your moves
  undo       take back your last move
  level N    change the level, from 0 to 10
  save FILE  write the game as .ggf, .sgf, .pgn or .txt
  quit"""


class _Session:
    """A person against the computer."""

    def __init__(self, game: Game, colour: str, level: int, seed: int | None, **options: Any):
        self.game, self._colour, self._seed, self._options = game, colour, seed, options
        self._computer = othello.Computer(level, seed=seed, **options)
        self._commands: dict[str, Callable[[str], None]] = {
            "hint": self._hint,
            "undo": self._undo,
            "level": self._set_level,
            "save": self._save,
            "help": lambda _: say(_HELP),
            "?": lambda _: say(_HELP),
        }

    def run(self) -> None:
        say(f"You are {self._colour.title()}, against {self._computer.name}. {_HELP}")
        self._advance()
        while True:
            board = self.game.board
            prompt = "undo, save or quit" if board.over else " ".join(sorted(board.legal_moves))
            print(f"[{prompt}] > ", end="", flush=True)
            line = decode(sys.stdin.buffer.readline())
            if not (line and sys.stdin.isatty()):
                say(line.strip())
            if not line or line.strip().lower() in ("quit", "exit", "q"):
                return
            try:
                self._obey(line.strip())
            except (MossaError, ValueError, OSError) as error:
                say(str(error))

    def _obey(self, line: str) -> None:
        word, _, argument = line.partition(" ")
        if word.lower() in self._commands:
            self._commands[word.lower()](argument.strip())
        elif line[-1:].isdigit() or line.lower() == "pass":
            self.game = self.game.play(line.replace(" ", ""))
            self._advance()
        elif line:
            say(f"{line[:40]!r} is neither a square nor a command; type help for a list")

    def _advance(self) -> None:
        """Plays on until the person has a move to choose, or the game is over."""
        while not (board := self.game.board).over:
            if board.turn == self._colour and board.legal_moves != ("pass",):
                break
            move = self._computer.choose(board)
            self.game = self.game.play(move)
            action = "has no move, and passes" if move == "pass" else f"plays {move}"
            say(f"{board.turn.title()} {action}.")
        self._draw()
        if board.over:
            verdict = "You win" if board.winner == self._colour else "You lose"
            black, white = board.discs
            say(f"{verdict if board.winner else 'A draw'}: Black {black}, White {white}.")

    def _draw(self, marks: dict[str, str] | None = None) -> None:
        last = next((move for move in reversed(self.game.moves) if move != "pass"), None)
        print(f"\n{draw(self.game.board, last, marks)}")

    def _hint(self, _: str) -> None:
        if self.game.board.over:
            raise ValueError("the game is over")
        # A fresh engine, so that a weak level cannot read deep results from its table.
        result = othello.analyse(self.game.board, all_moves=True, progress=False, **self._options)
        self._draw({it.move: f"{round(estimate(it)):+}" for it in result.moves})
        scores = ", ".join(f"{it.move} {signed(estimate(it))}" for it in result.moves)
        say(f"{'Exact' if result.exact else 'Estimated'} final disc differences: {scores}")

    def _undo(self, _: str) -> None:
        game = self.game
        for ply, move in reversed(list(enumerate(game.moves))):
            if move != "pass" and game.boards[ply].turn == self._colour:
                self.game = game._until(ply)
                return self._draw()
        raise ValueError("you have made no move to take back")

    def _set_level(self, level: str) -> None:
        if not level.isdecimal():
            raise ValueError("give a level from 0 to 10, as in: level 5")
        self._computer = othello.Computer(int(level), seed=self._seed, **self._options)
        say(f"You now play against {self._computer.name}.")

    def _save(self, name: str) -> None:
        path = os.path.expanduser(name)
        if os.path.splitext(path)[1][1:].lower() not in GAME_FORMATS:
            raise ValueError("give a .ggf, .sgf, .pgn or .txt file, as in: save game.ggf")
        if os.path.exists(path):
            raise ValueError(f"{name} exists; choose another name")
        othello.write(path, [self.game])
        say(f"Saved in {name}.")


@click.command(cls=PositionCommand)
@click.argument("game", required=False)
@start_options
@level_option(default=3)
@click.option(
    "--colour",
    "--color",
    type=click.Choice(["black", "white"], case_sensitive=False),
    help="Your side.  [default: the side to move]",
)
@click.option("--seed", type=int, help="Repeat the random choices of levels below 9.")
@weights_option
@work_options
def play(
    game: str | None,
    size: str | None,
    start: str | None,
    colour: str | None,
    progress: object,
    **options: Any,
) -> None:
    """Play against the computer, with hints and undo.

    GAME is a position, moves or a file to go on from. Limits hold for each move and hint.

    \b
    Examples:
      mossa othello play --level 1
      mossa othello play f5d6c3 --colour black --level 10 --seconds 5
    """
    source = Inputs(size, start)
    games = [found for _, found in source.games(() if game is None else (game,))]
    source.finish()
    if len(games) != 1:
        raise ValueError(f"{game} holds {len(games)} games, and only one can be played")
    session = _Session(games[0], colour or games[0].board.turn, **options)
    try:
        session.run()
    finally:
        if session.game.moves:
            say(f"The game, for `play` or `review`: {session.game.transcript()}")
