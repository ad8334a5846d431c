"""`mossa othello match`."""

import re
from collections.abc import Callable
from typing import Any

import click

from mossa import Limit, othello
from mossa.cli.common import Draw, json_option, note, say, say_json, svg_option
from mossa.cli.othello.common import fields, parse_size
from mossa.othello._programs import split_command

_PROGRAM_SETTINGS: dict[str, Callable[[str], Any]] = {"name": str, "folder": str}
_SETTINGS: dict[str, dict[str, Callable[[str], Any]]] = {
    "mossa": {
        "name": str,
        "level": int,
        "weights": othello.Weights.load,
        "seconds": float,
        "depth": int,
        "nodes": int,
        "memory": str,
        "threads": int,
    },
    "nboard": {**_PROGRAM_SETTINGS, "depth": int},
    "gtp": _PROGRAM_SETTINGS,
}
_TOTALS = ("players", "wins", "draws", "losses", "forfeits", "score", "interval", "mean_discs")


def _player(text: str, seed: int) -> othello.Player:
    kind, *words = split_command(text) or [""]
    if kind not in _SETTINGS:
        raise ValueError(f"a player starts with mossa, nboard or gtp, and {text!r} does not")
    readers, settings = _SETTINGS[kind], dict[str, Any]()
    while words and (kind == "mossa" or re.match(r"[a-z]+=", words[0])):
        name, _, value = (word := words.pop(0)).partition("=")
        if name not in readers or not value:
            raise ValueError(f"{kind} takes {'=, '.join(readers)}=, not {word!r}")
        try:
            settings[name] = readers[name](value)
        except ValueError:
            raise ValueError(f"{name} must be a number, not {value!r}") from None
    if kind == "mossa":
        limit = Limit(*(settings.pop(it, None) for it in ("seconds", "nodes", "depth", "memory")))
        return othello.Computer(limit=limit, seed=seed, **{"name": text.strip(), **settings})
    return (othello.NBoardProgram if kind == "nboard" else othello.GtpProgram)(words, **settings)


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--games", type=int, help="An even number.  [default: 20, or all of --openings]")
@click.option("--openings", metavar="FILE", help="Such as an XOT list.  [default: our own]")
@click.option("--size", metavar="N|WxH", help="Board size.  [default: 8]")
@click.option("--clock", type=float, metavar="SECONDS", help="Each side's time for a game.")
@click.option(
    "--timeout", type=float, default=60, show_default=True, help="Seconds a move, with no clock."
)
@click.option("--seed", type=int, default=0, show_default=True, help="For openings and levels.")
@click.option(
    "--save",
    metavar="FILE",
    default="match.ggf",
    show_default=True,
    help="Each game is added to this .ggf, .sgf, .pgn or .txt file as it ends.",
)
@click.option("--quiet", "-q", is_flag=True, help="Show no progress bar.")
@json_option
@svg_option
def match(
    first: str,
    second: str,
    size: str | None,
    quiet: bool,
    as_json: bool,
    draw: Draw,
    **options: Any,
) -> None:
    """Play two engines, each opening with both colours.

    Results are for FIRST. An engine that crashes, hangs or moves illegally forfeits that game.

    \b
    A player is one of:
      "mossa [level=N] [weights=FILE] [seconds=S] [depth=N] [nodes=N] [threads=N]"
      "nboard [depth=N] [folder=DIR] COMMAND"
      "gtp [folder=DIR] COMMAND"
    Each takes name=NAME too.

    \b
    Examples:
      mossa othello match "mossa level=5" "gtp gtp-rhino --level=3"
      mossa othello match mossa "mossa weights=mine.weights" --clock 2 --games 200
      mossa othello match "mossa depth=10" "nboard depth=10 folder=ntest ./ntest x" \\
        --openings xot.txt --games 100
    """
    players = _player(first, 2 * options["seed"]), _player(second, 2 * options["seed"] + 1)
    played: list[othello.MatchGame] = []

    def show(game: othello.MatchGame) -> None:
        played.append(game)
        draw(game)
        say_json({**fields(game), "game": game.game.transcript()}) if as_json else say(str(game))

    try:
        othello.match(
            *players,
            size=parse_size(size) if size else None,
            on_game=show,
            progress=False if quiet else None,
            **options,
        )
    finally:
        # Ctrl-C is how a long match often ends, and its totals still count.
        if played:
            names = played[0].game.black or "", played[0].game.white or ""
            result = othello.Match(names, tuple(played))
            say_json({it: getattr(result, it) for it in _TOTALS}) if as_json else say(str(result))
            note(f"The games are in {options['save']}")
