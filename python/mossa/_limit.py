"""Bounds on the work of one call."""

import re
from dataclasses import dataclass
from numbers import Integral, Real

_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)


def parse_bytes(size: int | str) -> int:
    """Bytes from a number, or from text such as "2GB" (powers of 1000) or "512MiB" (of 1024)."""
    if not isinstance(size, str):
        return whole_number("memory", size)
    match = _SIZE.fullmatch(size)
    if not match:
        raise ValueError(f"memory must be a size such as '2GB' or '512MiB', not {size!r}")
    amount, prefix, binary = match.groups()
    power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
    return int(float(amount) * (1024 if binary else 1000) ** power)


def whole_number(name: str, value: object, least: int = 0) -> int:
    """Checks an argument that counts something. A whole float such as 1e6 will do."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)


@dataclass(frozen=True, slots=True, init=False)
class Limit:
    """When to give up. In a batch, each input gets the whole limit, and all share the memory."""

    seconds: float | None
    """Elapsed time, set-up included."""
    nodes: int | None
    """Nodes generated."""
    depth: int | None
    """The deepest search, in the game's own moves."""
    memory: int | None
    """Bytes for tables and search, given as a number or as text such as "2GB"."""

    def __init__(
        self,
        seconds: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        memory: int | str | None = None,
    ) -> None:
        if seconds is not None:
            if not isinstance(seconds, Real):
                raise TypeError(f"seconds must be a number, not {seconds!r}")
            if not seconds >= 0:
                raise ValueError(f"seconds must be at least 0, not {seconds}")
        assign = object.__setattr__
        assign(self, "seconds", seconds)
        assign(self, "nodes", None if nodes is None else whole_number("nodes", nodes))
        assign(self, "depth", None if depth is None else whole_number("depth", depth))
        assign(self, "memory", None if memory is None else parse_bytes(memory))
