"""An Internet message to a Letter. Attachments are stepped over, never copied or decoded."""

import binascii
import csv
import email.message
import email.utils
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC

import webencodings

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.cleaning.html import has_markers
from compose_tf.mail.enron import restore_enron
from compose_tf.mail.letter import Letter, Part
from compose_tf.mail.people import Person, parse_person, split_people

Bytes = bytes | bytearray

HEADER = re.compile(r"^([!-9;-~]+)[ \t]*:(.*(?:\n[ \t].*)*)", re.MULTILINE)
BLANK_LINE = re.compile(rb"\n\r?\n")
ENCODED_WORD = re.compile(r"=\?([^?\s]+)\?([bq])\?([^?]*)\?=", re.IGNORECASE)
ENCODED_RUN = re.compile(rf"{ENCODED_WORD.pattern}(?:\s*{ENCODED_WORD.pattern})*", re.IGNORECASE)
INLINE_PICTURE = re.compile(r";base64,[\w+/=\r\n]+")
MAIL_ONLY_CHARSET = re.compile(
    r"(?:cp|ibm|windows)[-_]?\d+|utf-?(?:7|32)|iso-2022-.+|hz.*", re.IGNORECASE
)
MESSAGE_ID = re.compile(r"<([^<>]+)>")
MAIL_HEADERS = {"from", "to", "date", "subject", "message-id", "content-type", "x-gmail-labels"}
AUTOMATIC_TYPES = ("multipart/report", "text/calendar")
# Thunderbird leaves a deleted message in its file, with a flag, until the folder is compacted.
DELETED_FLAGS = {"x-mozilla-status": 0x8, "x-mozilla-status2": 0x200000}


def parse_letter(raw: Bytes) -> Letter:
    if len(raw) > limits.MESSAGE_BYTES:
        raise ComposeError(limits.TOO_LARGE)
    headers, start = read_headers(raw, 0, len(raw))
    if not MAIL_HEADERS & headers.keys():
        raise ComposeError("no mail headers")
    parts = _Walk(raw).text_parts(headers, start, len(raw), depth=0)
    letter = Letter(
        parts=[part for part in parts if part.text.strip()],
        sender=_sender(headers),
        to=[parse_person(decode_words(entry)) for entry in split_people(headers.get("to", ""))],
        copied=decode_words(f"{headers.get('cc', '')} {headers.get('bcc', '')}"),
        date=_date(headers.get("date", "")),
        subject=" ".join(decode_words(headers.get("subject", "")).split()),
        id=message_id(headers.get("message-id", "")),
        in_reply_to=message_id(headers.get("in-reply-to", "")),
        labels=_labels(headers.get("x-gmail-labels", "")),
        unwanted=_unwanted(headers),
        newsletter="list-unsubscribe" in headers and "list-post" not in headers,
    )
    if "x-from" in headers and "x-to" in headers:
        restore_enron(letter, headers)
    return letter


def read_headers(raw: Bytes, start: int, end: int) -> tuple[dict[str, str], int]:
    """The first value of each header by lower-case name, and where the body starts."""
    if raw.startswith((b"\n", b"\r\n"), start):
        return {}, start
    blank = BLANK_LINE.search(raw, start, min(end, start + limits.HEADER_BYTES))
    if not blank and end - start > limits.HEADER_BYTES:
        raise ComposeError(f"headers over the limit of {limits.HEADER_BYTES // 2**20} MB")
    body = blank.end() if blank else end
    block = decode(raw[start:body]).replace("\r", "")
    pairs = reversed(HEADER.findall(block))
    return {name.lower(): value.replace("\n", "").strip() for name, value in pairs}, body


def decode(data: Bytes, charset: str = "") -> str:
    """Bytes to text by a mail's charset label, which is often missing or says ASCII wrongly."""
    encoding = webencodings.lookup(charset)
    if encoding and encoding.name not in ("windows-1252", "replacement"):
        return webencodings.decode(bytes(data), encoding)[0]
    if MAIL_ONLY_CHARSET.fullmatch(charset):
        with suppress(LookupError):
            text = data.decode(re.sub("^(?:cp|windows)[-_]", "cp", charset.lower()), "replace")
            return text.encode(errors="replace").decode()  # UTF-7 can spell half a character
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def decode_words(header: str) -> str:
    """Undo RFC 2047. Neighbouring words are joined first, as a character may straddle two."""

    def run(match: re.Match[str]) -> str:
        chunks: list[tuple[str, bytearray]] = []
        for charset, method, text in ENCODED_WORD.findall(match[0]):
            if not chunks or chunks[-1][0] != charset:
                chunks.append((charset, bytearray()))
            data = text.encode()
            chunks[-1][1].extend(
                binascii.a2b_qp(data, header=True) if method in "qQ" else _base64(data)
            )
        return "".join(decode(data, charset.partition("*")[0]) for charset, data in chunks)

    return ENCODED_RUN.sub(run, header)


def message_id(header: str) -> str:
    bracketed = MESSAGE_ID.search(header)
    return (bracketed[1] if bracketed else header).strip()


class _Walk:
    """Finds a message's text by offsets into its bytes."""

    def __init__(self, raw: Bytes) -> None:
        self.raw = raw
        self.parts_seen = 0

    def text_parts(self, headers: dict[str, str], start: int, end: int, depth: int) -> list[Part]:
        self.parts_seen += 1
        if depth > limits.MIME_DEPTH:
            raise ComposeError(f"MIME nested past the limit of {limits.MIME_DEPTH} levels")
        if self.parts_seen > limits.MIME_PARTS:
            raise ComposeError(f"more MIME parts than the limit of {limits.MIME_PARTS:,}")
        content = email.message.Message()
        content["content-type"] = headers.get("content-type", "text/plain")[:2000]
        kind = content.get_content_type()
        disposition = headers.get("content-disposition", "").lower()
        if disposition.startswith("attachment") or kind == "multipart/digest":
            return []
        if not kind.startswith(("multipart/", "text/plain", "text/html")):
            return []
        options = {
            name: email.utils.collapse_rfc2231_value(value)
            for name, value in content.get_params([])
        }
        if not kind.startswith("multipart/"):
            is_file = depth and ("name" in options or "filename" in disposition)
            encoding = headers.get("content-transfer-encoding", "").lower()
            return [] if is_file else [self._leaf(kind, options, encoding, start, end)]
        children = [
            self.text_parts(*read_headers(self.raw, first, last), last, depth + 1)
            for first, last in self._spans(options.get("boundary", ""), start, end)
        ]
        if not children:
            raise ComposeError("a multipart message whose parts are missing")
        if kind == "multipart/alternative":
            return max(children, key=_preference)
        return [part for child in children for part in child]

    def _spans(self, boundary: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        delimiter = b"\n--" + boundary.encode()
        first, position = None, start - 1
        while (found := self.raw.find(delimiter, position, end)) >= 0:
            line_end = self.raw.find(b"\n", found + 1, end)
            position = end if line_end < 0 else line_end
            rest = self.raw[found + len(delimiter) : position].strip()
            if rest not in (b"", b"--"):
                continue  # a longer boundary that starts like this one
            if first is not None:
                yield min(first, found), found
            if rest:
                return
            first = min(position + 1, end)
        if first is not None:
            yield first, end

    def _leaf(
        self, kind: str, options: dict[str, str], encoding: str, start: int, end: int
    ) -> Part:
        if end - start > 10 * limits.TEXT_CHARACTERS:
            raise ComposeError(limits.TOO_MUCH_TEXT)
        data = self.raw[start:end]
        if encoding.startswith("base64"):
            data = _base64(data)
        elif encoding.startswith("quoted"):
            data = binascii.a2b_qp(data)
        text = decode(data, options.get("charset", ""))
        if kind == "text/html":
            return Part("html", INLINE_PICTURE.sub("", text))
        if options.get("format", "").lower() != "flowed":
            return Part("plain", text)
        return Part("flowed-delsp" if options.get("delsp", "").lower() == "yes" else "flowed", text)


def _preference(parts: list[Part]) -> int:
    """Plain text is quicker to read, but only HTML marks where some clients' signatures are."""
    if not any(part.text.strip() for part in parts):
        return 0
    html = [part.text for part in parts if part.kind == "html"]
    return 2 if not html else 3 if any(map(has_markers, html)) else 1


def _base64(data: Bytes) -> bytes:
    try:
        return binascii.a2b_base64(data + b"==")
    except binascii.Error:
        raise ComposeError("damaged base64") from None


def _sender(headers: dict[str, str]) -> Person:
    field = decode_words(next(iter(split_people(headers.get("from", ""))), ""))
    sender = parse_person(field)
    if " via " in field:  # a list put its own address there, and moved the writer's
        for entry in split_people(f"{headers.get('reply-to', '')},{headers.get('cc', '')}"):
            original = parse_person(decode_words(entry))
            if original.name == sender.name:
                return original
    return sender


def _date(header: str) -> str:
    try:
        date = email.utils.parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return ""
    if date.tzinfo is None and "-0000" in header:
        date = date.replace(tzinfo=UTC)
    return date.isoformat() if 1970 < date.year < 2100 else ""


def _labels(header: str) -> list[str]:
    return [label.strip() for row in csv.reader([decode_words(header)]) for label in row]


def _unwanted(headers: dict[str, str]) -> str:
    for name, flag in DELETED_FLAGS.items():
        status = headers.get(name, "")
        if re.fullmatch("[0-9a-fA-F]+", status) and int(status, 16) & flag:
            return "deleted"
    if "x-gm-thrid" in headers and not headers.keys() & {"subject", "date", "to"}:
        return "chat"
    if headers.get("x-unsent") == "1":
        return "draft"
    generated = headers.get("auto-submitted", "").lower().startswith("auto")
    if generated or headers.get("content-type", "").lower().startswith(AUTOMATIC_TYPES):
        return "automatic"
    return ""
