"""The exceptions that all games share."""


class MossaError(Exception):
    """The base of mossa's own exceptions."""


class ParseError(MossaError, ValueError):
    """Text or data that describes no valid position. The message names the place and the cause."""


class TableError(MossaError):
    """A table that is damaged, cannot be made, or was made for something else."""


class TooBigError(TableError, MemoryError):
    """Work that would not fit in memory, refused before it starts."""


class LimitError(MossaError):
    """A limit ended work that has no partial result, such as building a table."""
