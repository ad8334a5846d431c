"""SLC, the XML format of level collections."""

from typing import NamedTuple
from xml.parsers import expat

from mossa._errors import ParseError
from mossa.sokoban._collection import Collection
from mossa.sokoban._rows import Line, make_level, read_board


class _Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    line: int
    text: list[str]


def _elements(data: bytes | str) -> list[_Element]:
    """Every element, in document order. Expat itself is used because it tells the line."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    elements: list[_Element] = []
    enclosing: list[_Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        lowered = attributes and {key.lower(): value for key, value in attributes.items()}
        elements.append(_Element(name.lower(), lowered, parser.CurrentLineNumber, []))
        enclosing.append(elements[-1])

    def refuse_entity(name: str, *_: object) -> None:
        line = parser.CurrentLineNumber
        raise ParseError(f"line {line}: the XML entity {name!r} is refused; SLC needs none")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: enclosing.pop()
    parser.CharacterDataHandler = lambda text: enclosing[-1].text.append(text)
    parser.EntityDeclHandler = refuse_entity
    parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise ParseError(f"line {error.lineno}: not well-formed XML: {cause}") from None
    except ParseError:
        raise
    except (LookupError, ValueError) as error:
        raise ParseError(f"line 1: the XML's encoding cannot be read: {error}") from None
    return elements


def parse_slc(data: bytes | str) -> Collection:
    header: dict[str, str] = {}
    boards: list[tuple[_Element, list[Line]]] = []
    for element in _elements(data):
        text = "".join(element.text)
        if element.name == "level":
            boards.append((element, []))
        elif element.name == "l" and boards:
            boards[-1][1].append((element.line, text.strip("\n").replace("\n", "|")))
        elif element.name == "levelcollection":
            header.setdefault("author", element.attributes.get("copyright", ""))
        elif text.strip():
            header.setdefault(element.name, text.strip())
    if not boards:
        raise ParseError("no level found; expected <Level> elements with an <L> for each row")
    author = header.get("author", "")
    levels = []
    for number, (element, rows) in enumerate(boards, 1):
        board = read_board(rows or [(element.line, "")])
        title, own = element.attributes.get("id", ""), element.attributes.get("copyright")
        levels.append(make_level(board, rows, number, title=title, author=own or author))
    notes = [header[name] for name in ("description", "email", "url") if name in header]
    return Collection(tuple(levels), header.get("title", ""), author, "\n".join(notes))
