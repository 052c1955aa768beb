"""The one way in: sources of any kind to clean messages.

A source is a string that can be stored and read again: an absolute path, or an IMAP address
without a password. `resolve_source` makes one from what the user typed.
"""

import hashlib
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.mail.cleaning.body import clean_body, clean_quote
from compose_tf.mail.folders import UNWANTED, folder_role, label_role
from compose_tf.mail.formats.disk import list_files, read_path
from compose_tf.mail.formats.imap import parse_account, read_imap
from compose_tf.mail.formats.kaggle import parse_cell
from compose_tf.mail.formats.thunderbird import find_profiles
from compose_tf.mail.letter import Found, Letter
from compose_tf.mail.message import Message
from compose_tf.mail.misfiled import Misfiled
from compose_tf.mail.people import parse_person
from compose_tf.mail.selection import Selection
from compose_tf.mail.tally import Tally
from compose_tf.mail.threads import Threads

Progress = Callable[[str, float], None]  # a source, and the share of it that has been read
AskPassword = Callable[[str], str]  # given the IMAP source


class UnknownWriter(ComposeError):
    """The mailboxes hold mail, but none that is known to be the writer's."""


def resolve_source(text: str | Path) -> str:
    """The storable form of a source. Refuses a missing path, and a URL with a password."""
    if not is_local(str(text)):
        return str(parse_account(str(text)))
    path = Path(text).expanduser()
    if not str(text) or not path.exists():
        raise ComposeError(f"{text or 'an empty path'} does not exist")
    return str(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)


def thunderbird_sources() -> list[str]:
    """This user's Thunderbird profiles. Raises ComposeError if there are none."""
    return [str(profile) for profile in find_profiles()]


def is_local(source: str) -> bool:
    return not re.match(r"\w{2,}://", source)


def fingerprint(source: str) -> str | None:
    """Changes whenever a local source does, without reading it. None for IMAP, or if it is gone."""
    if not is_local(source) or not Path(source).exists():
        return None
    digest = hashlib.sha256()
    for path in list_files(Path(source)):
        status = path.stat()
        digest.update(ascii((str(path), status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()


def message_key(message: Message) -> str:
    """The same for one message wherever it was found, however it was wrapped or its date zoned.

    The same words sent again at another time are another message.
    """
    when = f"{message.sender}\0{message.to}\0{message.subject}"
    if message.date:
        date = datetime.fromisoformat(message.date)
        when = f"{date.astimezone(UTC) if date.tzinfo else date:%Y-%m-%dT%H:%M}"
    text = f"{when}\0{''.join(message.body.split())}"
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def parse_message(raw: str) -> Message:
    """One raw mail with its headers, such as a cell of Kaggle's `message` column, cleaned.

    The body is empty if the sender typed nothing, as in a bare forward.
    """
    letter = parse_cell(raw)
    body, quoted = clean_body(letter.parts, letter.sender)
    return _message(letter, body, clean_quote(quoted))


def read_mail(
    sources: Iterable[str | Path],
    selection: Selection,
    tally: Tally,
    *,
    progress: Progress | None = None,
    ask_password: AskPassword | None = None,
) -> Iterator[Message]:
    """Yield the selected messages of all sources, each once, and count the rest in `tally`.

    Everything is read before the first message is yielded, through a temporary file, so memory
    stays flat and bad input fails before any output. One bad message is only counted; a missing,
    cut-off or foreign file raises ComposeError. If mailboxes hold mail and none of it is the
    writer's, raises UnknownWriter, which lists the likeliest senders. Yielding nothing is no error.
    """
    resolved = list(dict.fromkeys(map(resolve_source, sources)))
    try:
        with closing(Threads()) as threads:
            sieve = _Sieve(selection, tally, threads)
            for source in resolved:
                for found in _read_source(source, progress, ask_password):
                    sieve.take(found)
            sieve.check_writer()
            strangers = sieve.misfiled.strangers()
            for message in threads.messages():
                if message.sender in strangers:
                    tally.dropped["received, though in a sent folder"] += 1
                elif selection.excludes(message.previous):
                    tally.dropped["excluded"] += 1
                else:
                    tally.kept += 1
                    yield message
    except sqlite3.OperationalError as error:
        raise ComposeError(f"cannot keep mail in the temporary folder: {error}") from error


def _read_source(
    source: str, progress: Progress | None, ask_password: AskPassword | None
) -> Iterator[Found]:
    def advance(share: float) -> None:
        if progress:
            progress(source, share)

    if is_local(source):
        yield from read_path(Path(source), advance)
    else:
        yield from read_imap(parse_account(source), ask_password, advance)
    advance(1.0)


class _Sieve:
    """Decides on each message. The `_take` methods return the reason for dropping it, or ""."""

    def __init__(self, selection: Selection, tally: Tally, threads: Threads) -> None:
        self.selection, self.tally, self.threads = selection, tally, threads
        self.others: Counter[str] = Counter()
        self.names: dict[str, str] = {}
        self.found_writer = False
        self.misfiled = Misfiled()

    def take(self, found: Found) -> None:
        self.tally.read += 1
        try:
            item = found.load()
            if isinstance(item, Letter):
                reason = self._take_letter(item, found.folder)
            else:
                reason = self._take_own(item)
        except sqlite3.OperationalError:
            raise
        except Exception as error:  # parsers fail in many ways, and their words may quote mail
            cause = (
                error if isinstance(error, ComposeError) else f"damaged ({type(error).__name__})"
            )
            self.tally.unreadable.append(_printable(f"{found.place}: {cause}"))
        else:
            if reason:
                self.tally.dropped[reason] += 1

    def check_writer(self) -> None:
        if self.found_writer or not self.others:
            return
        senders = "; ".join(
            f"{_printable(self.names[key])} ({count:,})"
            for key, count in self.others.most_common(5)
        )
        problem = (
            f"no mail is from {' or '.join(self.selection.me)}"
            if self.selection.me
            else "cannot tell which mail is yours, as none is in a sent folder"
        )
        raise UnknownWriter(f"{problem}; choose with --me. The likeliest senders: {senders}")

    def _take_letter(self, letter: Letter, folder: tuple[str, ...]) -> str:
        selection = self.selection
        role = label_role(letter.labels) if letter.labels else folder_role(folder)
        if letter.unwanted or role in UNWANTED:
            return letter.unwanted or role
        if not selection.wants(letter.sender, in_sent=role == "sent"):
            key = letter.sender.address or letter.sender.name
            self.others[key] += 1
            self.names.setdefault(key, str(letter.sender) or "no sender")
            if not selection.excludes(str(letter.sender), *folder, *letter.labels):
                self.threads.remember(letter)
            return "from someone else" if selection.me else "not sent mail"
        self.found_writer = True
        if not (selection.me or selection.every_sender):
            self.misfiled.note(letter)
        if selection.is_too_old(letter.date) or (selection.since and not letter.date):
            self.threads.remember(letter)
            return "too old" if letter.date else "undated"
        if selection.excludes(letter.copied, *folder, *letter.labels):
            return "excluded"
        body, quoted = clean_body(letter.parts, letter.sender)
        reason = self._hold(_message(letter, body), letter.in_reply_to, quoted)
        if reason != "excluded":
            self.threads.remember(letter, body)
        return reason

    def _take_own(self, message: Message) -> str:
        if self.selection.rules_out(parse_person(message.sender)):
            return "from someone else"
        return "too old" if self.selection.is_too_old(message.date) else self._hold(message)

    def _hold(self, message: Message, parent: str = "", quoted: str = "") -> str:
        if not message.body.strip():
            return "nothing typed"
        selection = self.selection
        sender = message.sender if selection.every_sender and not selection.me else ""
        if selection.excludes(sender, message.to, message.subject, message.body):
            return "excluded"
        is_new = self.threads.hold(message_key(message), message, parent, quoted)
        return "" if is_new else "duplicate"


def _message(letter: Letter, body: str, previous: str = "") -> Message:
    to = ", ".join(filter(None, map(str, letter.to)))
    return Message(body, str(letter.sender), to, letter.date, letter.subject, previous)


def _printable(text: str) -> str:
    """Names come from strangers, and must not drive the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
