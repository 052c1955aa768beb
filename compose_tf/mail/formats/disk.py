"""A file or a folder tree on disk."""

import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from compose_tf.mail.folders import folder_role
from compose_tf.mail.formats import thunderbird
from compose_tf.mail.formats.files import (
    BY_SUFFIX,
    HEAD,
    Allowance,
    Entry,
    is_clutter,
    read_file,
    recognise,
)
from compose_tf.mail.letter import Found, Letter, unreadable

MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")


def list_files(source: Path) -> Iterator[Path]:
    """The files that may hold a source's mail, in a fixed order."""
    if not source.is_dir():
        yield source
        return
    for parent, folders, names in os.walk(source, onerror=_refuse):
        if "prefs.js" in names and thunderbird.is_profile(Path(parent)):
            folders[:], names = set(folders) & set(thunderbird.MAIL_FOLDERS), []
        if "cur" in folders and "tmp" in folders:
            folders.remove("tmp")  # a Maildir's half-delivered mail
        folders.sort()
        inside = Path(parent).relative_to(source.parent).parts
        for name in sorted(names):
            path = Path(parent, name)
            if not name.endswith(".msf") and not is_clutter((*inside, name)) and path.is_file():
                yield path


def read_path(source: Path, advance: Callable[[float], None]) -> Iterator[Found]:
    if source.is_dir():
        yield from _read_folder(source, advance)
        return
    size = source.stat().st_size
    entry = Entry(
        str(source), (*_enclosing(source), source.name), Allowance(str(source), size), True
    )
    with _open(source) as stream:
        for found in read_file(stream, entry):
            yield found
            if size:  # a pipe has none
                advance(stream.tell() / size)


def _read_folder(source: Path, advance: Callable[[float], None]) -> Iterator[Found]:
    """Text and JSONL count only in a folder with no mail.

    Beside mail they tend to be attachments, or `prepare`'s output with every sender in it.
    """
    total = sum(path.stat().st_size for path in list_files(source)) or 1
    outer = _enclosing(source)
    done = 0
    notes: list[Path] = []
    has_mail = False

    def read(path: Path, skip_notes: bool) -> Iterator[Found]:
        nonlocal done
        try:
            stream = _open(path)
        except OSError as error:
            yield unreadable(str(path), error.strerror or "cannot be opened")
            return
        with stream:
            if skip_notes and _is_text(stream.peek(HEAD), path):
                notes.append(path)
                return
            size = os.fstat(stream.fileno()).st_size
            inside = (*outer, *path.relative_to(source.parent).parts)
            entry = Entry(str(path), inside, Allowance(str(path), size), named=False)
            for found in read_file(stream, entry):
                yield _with_maildir_flags(found, path.name)
                advance((done + stream.tell()) / total)
            done += size

    for path in list_files(source):
        for found in read(path, skip_notes=True):
            has_mail = True
            yield found
    for path in notes:
        if has_mail:
            yield _unwanted(str(path), "text or JSONL file beside mail")
        else:
            yield from read(path, skip_notes=False)


def _is_text(head: bytes, path: Path) -> bool:
    kind = recognise(head, path.name, named=False)
    if kind in ("gz", "xz"):
        return BY_SUFFIX.get(Path(path.stem).suffix.lower()) == "jsonl"
    return kind in ("note", "jsonl")


def _open(path: Path) -> io.BufferedReader:
    return io.BufferedReader(io.FileIO(path), HEAD)


def _enclosing(source: Path) -> tuple[str, ...]:
    """The Sent folder that a source is a piece of: Sent/1.eml, .Sent/cur, Sent.mbox/mbox."""
    parent = source.parent.parent if source.parent.name in ("cur", "new") else source.parent
    is_piece = (
        source.name in ("cur", "new", "mbox")
        or source.suffix.lower() in (".eml", ".emlx", ".msg")
        or parent != source.parent
    )
    return (parent.name,) if is_piece and folder_role([parent.name]) == "sent" else ()


def _with_maildir_flags(found: Found, name: str) -> Found:
    flags = match[1] if (match := MAILDIR_FLAGS.search(name)) else ""
    if "T" in flags or "D" in flags:
        return _unwanted(found.place, "deleted" if "T" in flags else "draft")
    return found


def _unwanted(place: str, reason: str) -> Found:
    return Found(place, (), lambda: Letter([], unwanted=reason))


def _refuse(error: OSError) -> None:
    raise error
