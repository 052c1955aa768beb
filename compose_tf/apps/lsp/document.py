"""An editor's buffer as a mail: the header block that mutt and aerc put on top, and the body."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from lsprotocol.types import Position
from pygls.workspace import PositionCodec

from compose_tf.apps.writing import answered_in, own_draft

if TYPE_CHECKING:
    from compose_tf import Composer, Suggestion

# The protocol's line ends. pygls also breaks at form feeds and U+2028, which shifts later lines.
LINE_END = re.compile(r"\r\n?|\n")
HEADER = re.compile(r"^([A-Za-z][\w-]*):(.*(?:\n[ \t].*)*)(?:\n|\Z)", re.MULTILINE)
HEADER_BLOCK = re.compile(rf"(?>{HEADER.pattern})+(?:\n|\Z)", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    """A buffer cut at the caret, with "\\n" for its line ends."""

    before: str
    after: str
    line_end: str

    @classmethod
    def cut(cls, source: str, caret: Position, codec: PositionCodec) -> "Document":
        lines = LINE_END.split(source)
        offset = sum(len(line) + 1 for line in lines[: caret.line])
        if caret.line < len(lines):
            # A column past the end of the line means its end, where pygls would stop one short.
            line = lines[caret.line]
            column = Position(0, min(caret.character, codec.client_num_units(line)))
            offset += codec.position_from_client_units([line], column).character
        text = "\n".join(lines)
        first_end = LINE_END.search(source)
        return cls(text[:offset], text[offset:], first_end.group() if first_end else "\n")

    @classmethod
    def at_body_start(cls, source: str) -> "Document":
        """The buffer with the caret on a new, first line of its body."""
        text = LINE_END.sub("\n", source)
        _, start = read_headers(text)
        return cls(text[:start], "\n" + text[start:], "\n")

    @property
    def line(self) -> str:
        """The caret's line, up to the caret."""
        return self.before.rpartition("\n")[2]

    def suggest(self, composer: "Composer") -> "Suggestion | None":
        text = self.before + self.after
        headers, body_start = read_headers(text)
        context: dict[str, Any] = {
            "previous": answered_in(text[body_start:]),
            "sender": headers.get("from", ""),
            "to": headers.get("to", ""),
            "date": datetime.now(),
            "after": self.after,
        }
        if len(self.before) < body_start:
            name, space, subject = self.line.partition(": ")
            in_subject = space and name.lower() == "subject"
            return composer.suggest_subject(subject.lstrip(), **context) if in_subject else None
        draft = own_draft(self.before[body_start:], self.after)
        if draft is None:
            return None
        return composer.suggest(draft, subject=headers.get("subject", ""), **context)


def read_headers(text: str) -> tuple[dict[str, str], int]:
    """The headers by lower-case name, and where the body starts. "Note: ..." is no header block."""
    block = HEADER_BLOCK.match(text)
    found = HEADER.findall(block.group()) if block else []
    headers = {name.lower(): " ".join(value.split()) for name, value in found}
    if block is None or not headers.keys() & {"from", "to", "subject"}:
        return {}, 0
    # Without its blank line the block has no body yet, and the end of the text is still a header.
    return headers, block.end() + (not block.group().endswith("\n\n"))
