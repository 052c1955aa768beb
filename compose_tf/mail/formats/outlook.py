"""Outlook's .msg and .pst files. Both hold MAPI properties, in different containers."""

import io
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import IO, Any

import compressed_rtf
from olefile import OleFileIO
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.domain.model import MSG_HDR_OFFSET, RECIP_HDR_OFFSET, UnsupportedEncodingError
from oxmsg.storage import Storage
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

EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
# The Windows code page of each charset that Outlook uses only on the wire.
WINDOWS_CODEPAGES = {
    20866: 1251, 21866: 1251, 28592: 1250, 28595: 1251, 28597: 1253, 28599: 1254, 38598: 1255,
    50220: 932, 50221: 932, 50222: 932, 51932: 932, 51949: 949, 52936: 936, 65001: 0,
}  # fmt: skip

Stored = dict[int, tuple[int, bytes]]  # each property's type and bytes, by id
Properties = Callable[[int], Any]  # a property's value by id, or None


def parse_msg(data: bytes) -> Letter:
    if not data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ComposeError("not an Outlook message")
    with OleFileIO(io.BytesIO(data)) as ole:
        root = Storage.from_ole(ole)
    recipients = [_from_msg(item, RECIP_HDR_OFFSET) for item in root.iter_recipient_storages()]
    return _letter(_from_msg(root, MSG_HDR_OFFSET), recipients)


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


def _from_msg(storage: Storage, offset: int) -> Stored:
    """The bytes themselves, as oxmsg's own decoding fails on files that name no code page."""
    stored = {}
    for kind, pid, value in struct.iter_unpack("<HH4x8s", storage.properties_stream_bytes[offset:]):
        with suppress(KeyError):  # listed, with no stream
            fixed = kind in (INTEGER, TIME)
            stored[pid] = kind, value if fixed else storage.property_stream_bytes(pid, kind)
    return stored


def _pst_letter(folder: Any, index: int) -> Letter:
    message = folder.get_sub_message(index)
    recipients = message.recipients.record_sets if message.recipients else []
    return _letter(_from_pst(message.get_record_set(0)), [*map(_from_pst, recipients)])


def _from_pst(records: Any) -> Stored:
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in records.entries}


def _value(stored: Stored, charset: str, pid: int) -> Any:
    kind, data = stored.get(pid, (0, b""))
    if not data:
        return None
    if kind in (ANSI, UNICODE):
        return data.decode("utf-16-le", "replace") if kind == UNICODE else decode(data, charset)
    if kind == TIME:
        seconds = int.from_bytes(data, "little") // 10**7
        return EPOCH + timedelta(seconds=seconds) if seconds < 10**11 else None
    return int.from_bytes(data[:4], "little") if kind == INTEGER else data


def _letter(message: Stored, addressees: list[Stored]) -> Letter:
    wire = _value(message, "", HTML_CODEPAGE)
    charset = _charset(_value(message, "", TEXT_CODEPAGE) or WINDOWS_CODEPAGES.get(wire, wire))
    get, *recipients = (partial(_value, stored, charset) for stored in [message, *addressees])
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
