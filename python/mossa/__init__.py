"""Fast, exact search in puzzles and games."""

from importlib import import_module
from typing import TYPE_CHECKING

from mossa._core import VERSION
from mossa._errors import LimitError, MossaError, ParseError, TableError, TooBigError
from mossa._limit import Limit
from mossa._progress import Progress
from mossa._result import Stats, Status
from mossa._show import show

if TYPE_CHECKING:
    from mossa import cache as cache
    from mossa import examples as examples
    from mossa import othello as othello
    from mossa import plot as plot
    from mossa import sokoban as sokoban
    from mossa import tiles as tiles
    from mossa._export import to_csv, to_pandas
    from mossa._picture import Picture, gallery

__version__ = VERSION
__all__ = [
    "Limit",
    "LimitError",
    "MossaError",
    "ParseError",
    "Picture",
    "Progress",
    "Stats",
    "Status",
    "TableError",
    "TooBigError",
    "gallery",
    "show",
    "to_csv",
    "to_pandas",
]

# A program does not pay for importing the games and tools that it leaves alone.
_MODULES = ("cache", "examples", "othello", "plot", "sokoban", "testing", "tiles")
_HOMES = {"Picture": "_picture", "gallery": "_picture", "to_csv": "_export", "to_pandas": "_export"}


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return import_module(f"mossa.{name}")
    if name in _HOMES:
        return getattr(import_module(f"mossa.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'mossa' has no attribute {name!r}")


def __dir__() -> list[str]:
    # Tools fetch all that is listed, so the modules that need extras are left out.
    return [*__all__, "cache", "examples", "othello", "sokoban", "tiles", "__version__"]
