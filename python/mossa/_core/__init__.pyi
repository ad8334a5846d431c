from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, final

from mossa._core import othello as othello
from mossa._core import sokoban as sokoban
from mossa._core import tiles as tiles

VERSION: str

_Receiver: TypeAlias = Callable[[list[Any]], None] | dict[int, Any]

@final
class Batch:
    def __new__(cls, inputs: Sequence[object], receiver: _Receiver) -> Batch: ...
    def waiting(self) -> int: ...

@final
class Maker:
    def __new__(cls, record: type, classes: dict[str, type]) -> Maker: ...
    def __call__(self, *fields: Any) -> Any: ...
    def reduce(self, record: object) -> tuple[Maker, tuple[Any, ...]]: ...

def spare_memory() -> int: ...
def describe_bytes(bytes: float) -> str: ...
