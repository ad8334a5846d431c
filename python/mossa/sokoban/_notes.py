"""Text from a file, which can be written back with all that is not shown of it."""

import re

_BYTE = re.compile("[\udc80-\udcff]")


class Note(str):
    """A string that stands in its file as `written`."""

    __slots__ = ("written",)
    written: str

    def __reduce__(self) -> tuple[object, ...]:
        return remembering, (str(self), self.written)


def remembering(shown: str, written: str) -> str:
    if shown == written:
        return shown
    text = Note(shown)
    text.written = written
    return text


def note(shown: str, written: str | None = None) -> str:
    """Text for the user. Bytes that were not UTF-8 are spelt out, so that it can be printed."""
    spelt = shown if shown.isascii() else _BYTE.sub(lambda it: f"\\x{ord(it[0]) & 255:x}", shown)
    return remembering(spelt, shown if written is None else written)


def as_written(text: str) -> str:
    return text.written if isinstance(text, Note) else text
