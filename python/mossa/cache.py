"""The folder of tables that mossa has built. All of it can be deleted at any time."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

__all__ = ["clear", "files", "folder"]


def folder() -> Path:
    """`$MOSSA_CACHE`, or else the user's cache folder."""
    return _folder(os.environ.get("MOSSA_CACHE"))


@cache
def _folder(named: str | None) -> Path:
    if named:
        return Path(named).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("mossa", appauthor=False)


def _own_files(ending: str) -> list[Path]:
    # The folder may be one that holds a user's files too; ours end in a 16-digit key.
    return sorted(folder().glob(f"*-{'[0-9a-f]' * 16}{ending}"))


def files() -> list[Path]:
    """The tables in the cache."""
    return _own_files(".mossa")


def clear() -> int:
    """Deletes the tables and what killed builds left behind, and returns the bytes freed."""
    freed = 0
    for path in files() + _own_files(".mossa.partial-*") + _own_files(".lock"):
        # Another process may be finishing a build, or clearing the cache too.
        with suppress(FileNotFoundError):
            size = path.stat().st_size
            path.unlink()
            freed += size
    return freed
