from mossa._core import othello as othello
from mossa._core import sokoban as sokoban
from mossa._core import tiles as tiles

VERSION: str

def spare_memory() -> int: ...
def describe_bytes(bytes: float) -> str: ...
