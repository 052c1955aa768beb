"""mbox files of any size, in the memory of one message."""

import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.letter import Found, Letter, Part, unreadable
from compose_tf.mail.mime import parse_letter, read_headers

CHUNK = limits.MEGABYTE
LOOKAHEAD = 1024  # room for a separator and the start of the header under it
DATED = rb"From \S[^\n]{0,300}? (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +\w+ +\w+ [\d ]{0,5}\d:\d\d[^\n]*"
# A body line may start with "From " too, so a separator must have a date or a header under it.
SEPARATOR = re.compile(
    rb"(?<=\n\n)%s\n|(?<=\n\r\n)%s\n|(?:%s|From (?:-|\S+@\S+|MAILER-DAEMON) *\r?)\n(?=[\w-]+:)"
    % (DATED, DATED, DATED)
)
PASTED_PATCH = re.compile(rb"From [0-9a-f]{40} Mon Sep 17 00:00:00 2001")
ESCAPED = re.compile(r"^>(?=>*From )", re.MULTILINE)


def read_mbox(stream: IO[bytes], place: str, folder: tuple[str, ...]) -> Iterator[Found]:
    for number, raw in enumerate(_split(stream), 1):
        where = f"{place}, message {number}"
        if raw is None:
            yield unreadable(where, limits.TOO_LARGE)
        elif _is_cut_off(raw):
            raise ComposeError(f"{place} is cut off in message {number}")
        else:
            yield Found(where, folder, partial(_parse, raw))


def _split(stream: IO[bytes]) -> Iterator[bytearray | None]:
    """Each message with its separator line, or None for one that is over the limit."""
    buffer = bytearray()
    searched = 0
    too_large = False
    while True:
        chunk = stream.read(CHUNK)
        buffer += chunk
        horizon = max(len(buffer) - LOOKAHEAD, 0) if chunk else len(buffer)
        start = 0
        while (found := buffer.find(b"\nFrom ", searched, horizon + 5)) >= 0:
            searched = found + 1
            if not SEPARATOR.match(buffer, searched, searched + LOOKAHEAD):
                continue
            if PASTED_PATCH.match(buffer, searched) and not PASTED_PATCH.match(buffer, start):
                continue
            if too_large or searched - start < CHUNK:
                raw, start = buffer[start:searched], searched
            else:  # handed over whole, since a copy would double the memory
                raw, buffer = buffer, buffer[searched:]
                del raw[searched:], raw[:start]
                horizon, searched, start = horizon - searched, 0, 0
            if too_large or not raw.isspace():
                yield None if too_large else raw
            too_large = False
        if not chunk:
            del buffer[:start]
            yield None if too_large else buffer
            return
        if horizon - start > limits.MESSAGE_BYTES:
            too_large, start = True, horizon - 2
        del buffer[:start]
        searched = max(horizon - start, 0)


def _is_cut_off(raw: bytearray) -> bool:
    """Only a cut in the middle of a line, in the headers or between MIME parts, can be told."""
    if raw.endswith(b"\n"):
        return False
    headers, body = read_headers(raw, 0, len(raw))
    has_parts = headers.get("content-type", "").lower().startswith("multipart/")
    return body == len(raw) or (has_parts and not raw.endswith(b"--"))


def _parse(raw: bytearray) -> Letter:
    del raw[: raw.find(b"\n", raw.find(b"From ")) + 1]
    letter = parse_letter(raw)
    letter.parts = [Part(kind, _unescape(text)) for kind, text in letter.parts]
    return letter


def _unescape(text: str) -> str:
    """Undo ">From ", unless the line above shows that it is part of a quote."""

    def restore(match: re.Match[str]) -> str:
        above = text.rfind("\n", 0, max(match.start() - 1, 0)) + 1
        return ">" if match.start() and text.startswith(">", above) else ""

    return ESCAPED.sub(restore, text) if ">From " in text else text
