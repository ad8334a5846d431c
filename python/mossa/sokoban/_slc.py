"""SLC, the XML format of level collections. What SOK has no field for is kept in comments."""

from dataclasses import dataclass, field
from xml.parsers import expat

from mossa._errors import ParseError
from mossa.sokoban._collection import Collection
from mossa.sokoban._level import Level
from mossa.sokoban._rows import Line, make_level, read_board

# The sizes follow from the rows, and the rest is XML's own.
_IMPLIED = ("width", "height", "maxwidth", "maxheight")
_XML_PREFIXES = ("xmlns", "xsi:")


@dataclass(slots=True)
class _Draft:
    """A level or a collection, as far as it has been read."""

    line: int = 1
    title: str = ""
    author: str = ""
    notes: list[str] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)


class _Reader:
    """Expat itself is used because it tells the line."""

    def __init__(self) -> None:
        self.parser = parser = expat.ParserCreate()
        self.header = self.draft = _Draft()
        self.levels: list[Level] = []
        self.text: list[str] = []
        self.line, self.copyright = 1, ""
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text.append
        parser.CommentHandler = lambda text: self.draft.notes.append(text.strip())
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self.refuse_entity

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if self.text and (loose := self.take_text().strip()):
            self.draft.notes.append(loose)
        self.line, name = self.parser.CurrentLineNumber, name.lower()
        if name == "level":
            if self.draft is not self.header:
                raise ParseError(f"line {self.line}: a <Level> is inside another")
            self.draft = _Draft(self.line, author=self.copyright)
        for key, value in attributes.items():
            match name, key.lower():
                case "level", "id":
                    self.draft.title = value
                case "level", "copyright":
                    self.draft.author = value or self.copyright
                case "levelcollection", "copyright":
                    self.copyright, self.header.author = value, self.header.author or value
                case _, other if other not in _IMPLIED and not other.startswith(_XML_PREFIXES):
                    self.draft.notes.append(f"{key}: {value}")

    def end(self, name: str) -> None:
        draft, text, tag = self.draft, self.take_text(), name.lower()
        if tag == "l" and draft is not self.header:
            draft.rows.append((self.line, text.strip("\n").replace("\n", "|")))
            return
        if tag == "title" and not draft.title:
            draft.title = text.strip()
        elif text := text.strip():
            is_plain = tag in ("description", "email", "url", "level")
            draft.notes.append(text if is_plain else f"{name}: {text}")
        if tag == "level":
            board, number = read_board(draft.rows or [(draft.line, "")]), len(self.levels) + 1
            notes = draft.title, draft.author, "\n".join(draft.notes)
            self.levels.append(make_level(board, draft.rows, number, *notes))
            self.draft = self.header
        elif tag == "levelcollection":
            self.copyright = ""

    def take_text(self) -> str:
        text = "".join(self.text)
        self.text.clear()
        return text

    def refuse_entity(self, name: str, *_: object) -> None:
        line = self.parser.CurrentLineNumber
        raise ParseError(f"line {line}: the XML entity {name!r} is refused; SLC needs none")


def parse_slc(data: bytes | str) -> Collection:
    reader = _Reader()
    try:
        reader.parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise ParseError(f"line {error.lineno}: not well-formed XML: {cause}") from None
    except ParseError:
        raise
    except (LookupError, ValueError) as error:
        cause = f"the XML's encoding cannot be read ({error}); name it as the encoding"
        raise ParseError(f"line 1: {cause}") from None
    if not reader.levels:
        raise ParseError("no level found; expected <Level> elements with an <L> for each row")
    header = reader.header
    return Collection(tuple(reader.levels), header.title, header.author, "\n".join(header.notes))
