"""Fast, exact search in puzzles and games."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from mossa._core import VERSION
from mossa._errors import LimitError, MossaError, ParseError, TableError, TooBigError
from mossa._limit import Limit
from mossa._progress import Progress
from mossa._result import Stats, Status

if TYPE_CHECKING:
    from mossa import cache as cache
    from mossa import othello as othello
    from mossa import sokoban as sokoban
    from mossa import tiles as tiles

__version__ = VERSION
__all__ = [
    "Limit",
    "LimitError",
    "MossaError",
    "ParseError",
    "Progress",
    "Stats",
    "Status",
    "TableError",
    "TooBigError",
]


def __getattr__(name: str) -> ModuleType:
    # A program that plays one game does not pay for importing the others.
    if name in ("cache", "othello", "sokoban", "testing", "tiles"):
        return import_module(f"mossa.{name}")
    raise AttributeError(f"module 'mossa' has no attribute {name!r}")
