"""Recognises a file by its first bytes, opens archives, and hands each to its reader."""

import gzip
import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.compression import naming_damage
from compose_tf.mail.formats.kaggle import read_csv
from compose_tf.mail.formats.mbox import read_mbox
from compose_tf.mail.formats.single import parse_emlx, parse_note, read_lines
from compose_tf.mail.letter import Found, Letter, unreadable
from compose_tf.mail.message import Message
from compose_tf.mail.mime import HEADER, parse_letter

HEAD = 16_384
MAGIC = {b"\x1f\x8b": "gz", b"\xfd7zXZ\0": "xz", b"PK\x03\x04": "zip", b"!BDN": "pst"}
MBOX = re.compile(rb"\s*From [^\n]*\n[\w-]+:")
EMLX = re.compile(rb"\d+ *\r?\n[\w-]+:")
KAGGLE = re.compile(rb'"?file"?,"?message"?\r?\n')
BY_SUFFIX = {
    ".eml": "eml", ".emlx": "emlx", ".msg": "msg", ".txt": "note", ".md": "note",
    ".markdown": "note", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv",
}  # fmt: skip
TRANSPORT_HEADERS = {"received", "return-path", "message-id", "mime-version", "content-type"}


class Allowance:
    """How many more bytes the archives inside one file may unpack to."""

    def __init__(self, place: str, size: int) -> None:
        self.place = place
        self.left = max(limits.EXPANSION_FLOOR, limits.EXPANSION * size)

    def check(self, size: int) -> None:
        if size > self.left:
            raise ComposeError(
                f"{self.place} unpacks to more than the limit of {limits.EXPANSION} times its size"
            )


@dataclass(frozen=True)
class Entry:
    """A file, on disk or inside an archive."""

    place: str
    path: tuple[str, ...]  # its folders and its name
    allowance: Allowance
    named: bool  # by the user, so that it must be mail; else it only lies beside mail
    depth: int = 0  # in archives

    def member(self, name: str) -> "Entry":
        path = PurePosixPath(name).parts
        return Entry(f"{self.place}: {name}", path, self.allowance, False, self.depth + 1)


def recognise(head: bytes, name: str, named: bool) -> str:
    """The kind of file, or "" if it is not mail."""
    suffix = PurePosixPath(name).suffix.lower()
    for magic, kind in MAGIC.items():
        if head.startswith(magic):
            return kind if named or kind != "zip" or suffix == ".zip" else ""  # a .docx is a zip
    if head[257:262] == b"ustar":
        return "tar"
    head = head.removeprefix(b"\xef\xbb\xbf")
    kind = BY_SUFFIX.get(suffix, "")
    if MBOX.match(head):
        return "mbox"
    if EMLX.match(head) and kind != "note":
        return "emlx"
    if KAGGLE.match(head):
        return "csv"
    if kind != "jsonl" and _starts_with_headers(head, strict=kind == "note"):
        return "eml"
    if named and not kind and head.lstrip().startswith(b"{"):
        return "jsonl"
    if named and head.startswith(b"\xd0\xcf\x11\xe0"):
        return "msg"
    foreign = kind == "csv" or (kind == "jsonl" and b'"body"' not in head)
    return "" if foreign and not named else kind


def read_file(stream: io.BufferedReader, entry: Entry) -> Iterator[Found]:
    name = entry.path[-1]
    with naming_damage(entry.place):
        head = stream.peek(HEAD)[:HEAD]
        kind = recognise(head, name, entry.named)
        if kind in ("gz", "xz", "zip", "tar"):
            yield from _read_archive(stream, entry, kind)
        elif kind == "mbox":
            yield from read_mbox(stream, entry.place, entry.path)
        elif kind == "csv":
            yield from read_csv(stream, entry.place)
        elif kind == "jsonl":
            yield from read_lines(stream, entry.place)
        elif kind == "pst":
            from compose_tf.mail.formats.outlook import read_pst

            with _seekable(stream) as file:
                yield from read_pst(file, entry.place)
        elif kind == "note" and entry.depth and not entry.named:
            return  # an archive's text files are attachments and read-mes
        elif kind:
            data = stream.read(limits.MESSAGE_BYTES + 1)
            yield Found(entry.place, entry.path[:-1], partial(_parse_whole, kind, data))
        elif entry.named and head:
            raise ComposeError(f"{entry.place} is not mail in any form that compose-tf reads")
        elif head and (name.endswith(".mbox") or entry.path[-2:-1] in (("cur",), ("new",))):
            yield unreadable(entry.place, "no mail headers")


def is_clutter(path: tuple[str, ...]) -> bool:
    """What clients keep beside their mail that may look like mail, but is not the writer's."""
    *folders, name = path
    return (
        name.startswith("._")
        or any(folder.endswith(".mozmsgs") or folder == ".git" for folder in folders)
        or ("Attachments" in folders and any(folder.endswith(".mbox") for folder in folders))
    )


def _starts_with_headers(head: bytes, strict: bool) -> bool:
    """`strict` is for text files, where a writer may have typed a From and a Subject."""
    block = re.split(r"\n\r?\n", head.decode("latin-1"), maxsplit=1)[0]
    if not HEADER.match(block):
        return False
    names = {name.lower() for name, _ in HEADER.findall(block)}
    if len(names & TRANSPORT_HEADERS) > 1:
        return True
    if strict and not names & TRANSPORT_HEADERS and "@" not in block:
        return False
    return "from" in names and bool(names & {"to", "date", "subject", *TRANSPORT_HEADERS})


def _parse_whole(kind: str, data: bytes) -> Letter | Message:
    if len(data) > limits.MESSAGE_BYTES:
        raise ComposeError(limits.TOO_LARGE)
    if kind == "msg":
        from compose_tf.mail.formats.outlook import parse_msg

        return parse_msg(data)
    parsers: dict[str, Callable[[bytes], Letter | Message]] = {
        "eml": parse_letter, "emlx": parse_emlx, "note": parse_note,
    }  # fmt: skip
    return parsers[kind](data)


def _read_archive(stream: io.BufferedReader, entry: Entry, kind: str) -> Iterator[Found]:
    if entry.depth >= limits.ARCHIVE_DEPTH:
        raise ComposeError(
            f"{entry.place}: archives nested past the limit of {limits.ARCHIVE_DEPTH}"
        )
    if kind == "zip":
        yield from _read_zip(stream, entry)
    elif kind == "tar":
        yield from _read_tar(stream, entry)
    else:
        *folders, name = entry.path
        inner = replace(
            entry, path=(*folders, name.removesuffix(f".{kind}")), depth=entry.depth + 1
        )
        with gzip.open(stream) if kind == "gz" else lzma.open(stream) as unpacked:
            yield from read_file(_metered(unpacked, entry.allowance), inner)


def _read_zip(stream: IO[bytes], entry: Entry) -> Iterator[Found]:
    with _seekable(stream) as file, zipfile.ZipFile(file) as archive:
        members = [info for info in archive.infolist() if not info.is_dir()]
        entry.allowance.check(sum(info.file_size for info in members))
        for info in members:
            member = entry.member(info.filename)
            if is_clutter(member.path):
                continue
            try:
                unpacked = archive.open(info)
            except (RuntimeError, NotImplementedError):
                raise ComposeError(
                    f"{entry.place} is encrypted or packed in an unusual way; unzip it first"
                ) from None
            with unpacked:
                yield from read_file(_metered(unpacked, entry.allowance), member)


def _read_tar(stream: IO[bytes], entry: Entry) -> Iterator[Found]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # it would list them all
            member = entry.member(info.name)
            if info.isreg() and not is_clutter(member.path):
                file = archive.extractfile(info)
                allowance = entry.allowance if info.issparse() else None
                yield from read_file(_metered(file, allowance), member)
    while stream.read(limits.MEGABYTE):
        pass  # a compressed file's checksum is at its very end


class _Meter(io.RawIOBase):
    def __init__(self, source: Any, allowance: Allowance | None) -> None:
        self.source = source
        self.allowance = allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.source.read(min(len(buffer), limits.MEGABYTE))
        if self.allowance:
            self.allowance.check(len(data))
            self.allowance.left -= len(data)
        buffer[: len(data)] = data
        return len(data)


def _metered(source: Any, allowance: Allowance | None) -> io.BufferedReader:
    return io.BufferedReader(_Meter(source, allowance), HEAD)


@contextmanager
def _seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy
