"""The switches of the search, and the count of what each one cut."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from mossa._result import record


@dataclass(frozen=True, slots=True, kw_only=True)
class Techniques:
    """What the search may use. No choice makes an answer wrong, only slower.

    Those that can lose solutions serve only to find an upper bound: `optimal` and `UNSOLVABLE`
    always rest on sound searches.
    """

    dead_squares: bool = True
    """Never push a box to where it can reach no goal."""
    deadlock_tables: bool = True
    """Look up the 4×3 squares ahead of each push in a table of dead shapes."""
    freeze: bool = True
    """See boxes that can never move again, and the goals that they shut off."""
    pattern_search: bool = True
    """Find the few boxes behind each failure, and keep them as a deadlock or a penalty."""
    transpositions: bool = True
    """Remember positions by their boxes and the player's region."""
    tunnels: bool = True
    """Push a box through a tunnel in one move. Not used when moves count."""
    goal_macros: bool = True
    """Take boxes straight to their goals in a computed order. Guessing passes never undo that."""
    relevance_cuts: bool = True
    """Let some guessing passes refuse to jump to and fro between distant boxes."""
    corrals: bool = True
    """PI-corral pruning. Not used when moves count."""
    move_ordering: bool = True
    """Try first the pushes that waste least, and of those the box that was just pushed."""
    pattern_database: bool | Literal[2, 3, 4] = True
    """Precompute the penalties of all groups of this many boxes. True picks what is cheap."""
    overestimation: bool = True
    """Let guessing passes spend more pushes for each box that they pack."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name == "pattern_database" and not isinstance(value, bool):
                if type(value) is not int or not 2 <= value <= 4:
                    raise ValueError(f"{field.name} must be True, False, 2, 3 or 4, not {value!r}")
            elif not isinstance(value, bool):
                raise TypeError(f"{field.name} must be True or False, not {value!r}")

    @classmethod
    def only(cls, **switches: Any) -> "Techniques":
        """Everything off but the switches given."""
        return cls(**dict.fromkeys(NAMES, False) | switches)


NAMES = tuple(field.name for field in fields(Techniques))


@record()
@dataclass(frozen=True, slots=True)
class Cuts:
    """How many pushes or positions each technique spared the search, in the same order."""

    dead_squares: int
    deadlock_tables: int
    freeze: int
    pattern_search: int
    transpositions: int
    tunnels: int
    goal_macros: int
    relevance_cuts: int
    corrals: int
    move_ordering: int
    """Pushes never tried, because one that was put before them led to a solution."""
    pattern_database: int
    overestimation: int
    """Searches that a packed box allowed more waste than the budget had left."""
