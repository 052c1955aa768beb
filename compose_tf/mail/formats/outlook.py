"""Outlook's .msg and .pst files. Both hold MAPI properties, in different containers."""

import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import IO, Any

import compressed_rtf
import oxmsg
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.domain.model import UnsupportedEncodingError
from striprtf.striprtf import rtf_to_text

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.cleaning.html import has_markers
from compose_tf.mail.letter import Found, Letter, Part, unreadable
from compose_tf.mail.mime import decode, message_id, parse_letter
from compose_tf.mail.people import Person, parse_person

# Property ids, from Microsoft's [MS-OXPROPS].
CLASS, SUBJECT, SUBMITTED, HEADERS = 0x001A, 0x0037, 0x0039, 0x007D
BODY, RTF, HTML, ID, IN_REPLY_TO = 0x1000, 0x1009, 0x1013, 0x1035, 0x1042
SENDER_NAME, SENDER_ADDRESS, SENDER_SMTP = 0x0C1A, 0x0C1F, 0x5D01
KIND, NAME, ADDRESS, SMTP = 0x0C15, 0x3001, 0x3003, 0x39FE
HTML_CODEPAGE, TEXT_CODEPAGE = 0x3FDE, 0x3FFD
INTEGER, ANSI, UNICODE, TIME = 0x03, 0x1E, 0x1F, 0x40
TO = 1

Properties = Callable[[int], Any]  # a property's value by id, or None


def parse_msg(data: bytes) -> Letter:
    message = oxmsg.Message.load(data)
    return _letter(_msg_properties(message), [_msg_properties(r) for r in message.recipients])


def read_pst(file: IO[bytes], place: str) -> Iterator[Found]:
    try:
        import pypff
    except ImportError:
        raise ComposeError(f"{place} needs the pst extra: pip install 'compose-tf[pst]'") from None
    try:
        store = pypff.file()
        store.open_file_object(file)
        pending: list[tuple[Any, tuple[str, ...]]] = [(store.root_folder, ())]
        seen = set()
        while pending:
            folder, path = pending.pop()
            if folder.identifier in seen:
                yield unreadable(place, "a folder that contains itself")
                continue
            seen.add(folder.identifier)
            for index in range(folder.number_of_sub_messages):
                where = f"{place}, {'/'.join(path)}, message {index + 1}"
                yield Found(where, path, partial(_pst_letter, folder, index))
            pending += [(child, (*path, child.name or "")) for child in folder.sub_folders]
    except OSError as error:
        raise ComposeError(f"{place} is cut off or damaged, or not an Outlook data file") from error


def _msg_properties(item: Any) -> Properties:
    properties = {entry.pid: entry for entry in item.properties}

    def value(pid: int) -> Any:
        try:
            return properties[pid].value
        except KeyError:  # not listed, or listed with no stream
            return None

    return value


def _pst_letter(folder: Any, index: int) -> Letter:
    message = folder.get_sub_message(index)
    recipients = message.recipients.record_sets if message.recipients else []
    return _letter(_pst_properties(message.get_record_set(0)), [*map(_pst_properties, recipients)])


def _pst_properties(records: Any) -> Properties:
    entries = {entry.entry_type: entry for entry in records.entries}

    def value(pid: int) -> Any:
        entry = entries.get(pid)
        if entry is None or not entry.data:
            return None
        if entry.value_type == UNICODE:
            return entry.data.decode("utf-16-le", "replace")
        if entry.value_type == ANSI:
            return decode(entry.data, _charset(value(TEXT_CODEPAGE)))
        if entry.value_type == TIME:
            return entry.data_as_datetime.replace(tzinfo=UTC)
        return entry.data_as_integer if entry.value_type == INTEGER else entry.data

    return value


def _letter(get: Properties, recipients: list[Properties]) -> Letter:
    kind = _text(get, CLASS).lower()
    if kind and not kind.startswith("ipm.note"):
        return Letter([], unwanted="not mail")  # a contact, an appointment, a receipt
    subject = _text(get, SUBJECT)
    to = [_person(r, NAME, SMTP, ADDRESS) for r in recipients if r(KIND) in (TO, None)]
    letter = Letter(
        parts=_body(get),
        sender=_person(get, SENDER_NAME, SENDER_SMTP, SENDER_ADDRESS),
        to=to,
        copied=" ".join(str(_person(r, NAME, SMTP, ADDRESS)) for r in recipients),
        date=_local_time(get(SUBMITTED)),
        subject=subject[2:] if subject.startswith("\x01") else subject,  # a prefix's length
        id=message_id(_text(get, ID)),
        in_reply_to=message_id(_text(get, IN_REPLY_TO)),
        unwanted="automatic" if kind.startswith("ipm.note.rules") else "",
    )
    with suppress(ComposeError):  # only received mail has headers, with the sender's own clock
        head = parse_letter(_text(get, HEADERS).replace("multipart/", "").encode())
        letter.date = head.date or letter.date
        letter.sender = head.sender if head.sender.address else letter.sender
        letter.unwanted = letter.unwanted or head.unwanted
    return letter


def _text(get: Properties, pid: int) -> str:
    return (get(pid) or "").rstrip("\0")


def _person(get: Properties, name: int, smtp: int, address: int) -> Person:
    return parse_person(f"{_text(get, name)} <{_text(get, smtp) or _text(get, address)}>")


def _local_time(moment: datetime | None) -> str:
    """Outlook keeps only UTC, and this machine's zone is the best guess at the writer's."""
    if moment is None or not 1970 < moment.year < 2100:
        return ""
    return moment.astimezone().isoformat(timespec="seconds")


def _body(get: Properties) -> list[Part]:
    plain, html = _text(get, BODY), get(HTML) or ""
    if isinstance(html, bytes):
        html = decode(html, _charset(get(HTML_CODEPAGE)))
    if html and (has_markers(html) or not plain.strip()):
        return [Part("html", html)]
    if plain.strip() or not get(RTF):
        return [Part("plain", plain)]
    return [Part("plain", _rtf_text(get(RTF)))]


def _rtf_text(compressed: bytes) -> str:
    (size,) = struct.unpack_from("<I", compressed, 4)
    if size > limits.TEXT_CHARACTERS:
        raise ComposeError(limits.TOO_MUCH_TEXT)
    rtf = compressed_rtf.decompress(compressed).decode("latin-1")
    return rtf_to_text(rtf, errors="replace")


def _charset(codepage: int | None) -> str:
    try:
        return encoding_from_codepage(codepage) if codepage else ""
    except UnsupportedEncodingError:
        return ""
