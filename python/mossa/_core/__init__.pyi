from mossa._core import othello as othello
from mossa._core import sokoban as sokoban

VERSION: str

def describe_bytes(bytes: float) -> str: ...
