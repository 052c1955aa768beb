"""Small formats: Apple's .emlx, text files, and the lines of message JSONL."""

import plistlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO
from xml.parsers.expat import ExpatError

import webencodings

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.cleaning.body import clean_note
from compose_tf.mail.jsonl import parse_line
from compose_tf.mail.letter import Found, Letter, check_length
from compose_tf.mail.message import Message
from compose_tf.mail.mime import parse_letter

EMLX_DELETED = 0x2


def parse_emlx(data: bytes) -> Letter:
    """A byte count on a line of its own, the message, and a property list."""
    count, _, rest = data.partition(b"\n")
    size = int(count)
    if not rest.startswith(b"<?xml", size) and (found := rest.rfind(b"<?xml version")) >= 0:
        size = found  # the count is stale once line ends have been converted
    elif len(rest) < size:
        raise ComposeError("cut off")
    letter = parse_letter(rest[:size])
    with suppress(ValueError, ExpatError):
        if plistlib.loads(rest[size:].strip()).get("flags", 0) & EMLX_DELETED:
            letter.unwanted = "deleted"
    return letter


def parse_note(data: bytes) -> Message:
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError:
        raise ComposeError("not UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        raise ComposeError("not UTF-8 text; save it as UTF-8")
    check_length(len(text))
    return Message(clean_note(text))


def read_lines(stream: IO[bytes], place: str) -> Iterator[Found]:
    longest = 10 * limits.TEXT_CHARACTERS
    for number, line in enumerate(iter(partial(stream.readline, longest), b""), 1):
        where = f"{place}, line {number}"
        if not line.strip():
            continue
        if not line.endswith(b"\n"):  # the last line: if it is bad, more may be missing
            try:
                parse_line(line)
            except ComposeError as error:
                cause = limits.TOO_MUCH_TEXT if len(line) == longest else error
                raise ComposeError(f"{where}: {cause}") from None
        yield Found(where, (), partial(parse_line, line))
