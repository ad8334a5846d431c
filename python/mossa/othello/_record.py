"""What the readers of all formats share."""

from collections.abc import Callable, Iterator

from mossa._core.othello import Board
from mossa._errors import ParseError
from mossa.othello._diagram import parse_board
from mossa.othello._game import Game

Records = Iterator[tuple[str, Callable[[], Game]]]
"""For each game of a file: where it is, and a function that makes it or raises `ParseError`."""


def known(tags: dict[str, str], name: str) -> str | None:
    """Takes a tag out. Formats write an unknown value as question marks."""
    value = tags.pop(name, "")
    return value if value.strip("?. ") else None


def tagged_board(tag: str, text: str) -> Board:
    """The position in a tag, whose errors name the tag in place of a line."""
    try:
        return parse_board(text)
    except ParseError as error:
        raise ParseError(f"{tag}: {str(error).partition(': ')[2]}") from None
