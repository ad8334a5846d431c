"""Text on its way in from files, and out to files and terminals."""

import os

from mossa._errors import ParseError

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 256_000_000

_ESCAPES = {
    code: repr(chr(code))[1:-1]
    for code in (*range(32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
    if code != ord("\n")
}


def read_bytes(source: PathLike | int) -> bytes:
    """A file by its path or descriptor, refused if it is past the size limit."""
    with open(source, "rb", closefd=not isinstance(source, int)) as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ParseError(f"the input is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def write_bytes(path: PathLike, data: bytes) -> None:
    """Replaces a file whole, or leaves it as it was."""
    target = os.path.realpath(path)
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device is written to, not replaced.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    draft = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.write(data)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def decode(data: bytes) -> str:
    """UTF-8, with or without a byte order mark. Other bytes become U+FFFD."""
    return data.decode("utf-8-sig", errors="replace")


def printable(text: str) -> str:
    """Spells out control characters, so that a user's text cannot drive the terminal."""
    return text.translate(_ESCAPES)


def count(number: int, noun: str) -> str:
    """Such as "1 push" or "1,200 pushes"."""
    ending = "" if number == 1 else "es" if noun.endswith(("sh", "x")) else "s"
    return f"{number:,} {noun}{ending}"
