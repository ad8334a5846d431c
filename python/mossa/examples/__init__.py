"""Boards, levels and games to try things on. All but Korf's were made with mossa."""

from pathlib import Path
from typing import TYPE_CHECKING

import mossa

if TYPE_CHECKING:
    from mossa import othello, sokoban, tiles

__all__ = ["boards", "games", "korf100", "levels", "positions"]

FILES = {
    path.stem: path
    for name in ("boards.txt", "korf100.txt", "levels.xsb", "positions.obf", "games.ggf")
    for path in [Path(__file__).with_name(name)]
}


def boards() -> "dict[str, tiles.Board]":
    """Sliding-tile boards by name, from "eight" to "twenty-four-easy"."""
    _, *lines = FILES["boards"].read_text("utf-8").splitlines()
    named = (line.split(":") for line in lines)
    return {name: mossa.tiles.Board.parse(text) for name, text in named}


def korf100() -> "list[tiles.Board]":
    """The 100 random 15-puzzles of Korf, "Depth-first iterative-deepening" (1985), in his order."""
    return mossa.tiles.read(FILES["korf100"])


def levels() -> "dict[str, sokoban.Level]":
    """Sokoban levels by name: "tiny", "two-optima", "deadlock", "three-rooms" and "warehouse"."""
    return {level.title: level for level in mossa.sokoban.read(FILES["levels"])}


def positions() -> "dict[str, othello.Board]":
    """Othello positions by name: "opening", "midgame", "endgame" and "hard-endgame"."""
    named = (line.split("; ") for line in FILES["positions"].read_text("utf-8").splitlines())
    return {name: mossa.othello.Board.parse(text) for text, name in named}


def games() -> "list[othello.Game]":
    """Three Othello games between levels of mossa's own player."""
    return mossa.othello.read(FILES["games"])
