from collections.abc import Callable, Sequence
from typing import Any, final

from mossa._call import Call

_Settings = tuple[int, int, tuple[bool, ...], int | None]
_Record = tuple[str, str | None, bool, int | None, tuple[int, int, float], list[int]]
_Receiver = tuple[Callable[[int, list[_Record]], None], bool]

MAX_SIDE: int
WALL: int
GOAL: int
BOX: int
PLAYER: int
INSIDE: int

@final
class Board:
    def __new__(cls, rows: str) -> Board: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __getnewargs__(self) -> tuple[str]: ...
    def size(self) -> tuple[int, int]: ...
    def places(self, flag: int) -> list[tuple[int, int]]: ...
    def is_solved(self) -> bool: ...
    def dead_squares(self) -> list[tuple[int, int]]: ...
    def play(self, moves: str) -> tuple[Board, str]: ...

def expand(text: str, most: int) -> str: ...
def solve(board: Board, settings: _Settings, call: Call) -> _Record: ...
def solve_many(
    boards: Sequence[Board],
    settings: _Settings,
    call: Call,
    receiver: _Receiver,
) -> None: ...
def improve_many(
    tasks: Sequence[tuple[Board, str]],
    objective: int,
    call: Call,
    receiver: _Receiver,
) -> None: ...
def generate(
    count: int,
    order: tuple[int, int, int, int],
    seed: int,
    call: Call,
    deliver: Callable[[list[tuple[tuple[Board, str] | None, int]]], None],
) -> None: ...
def explain(board: Board, call: Call) -> dict[str, Any]: ...
