from mossa._core import othello as othello

VERSION: str

def describe_bytes(bytes: float) -> str: ...
