"""Changing the profile. An edit is made on a copy, which then replaces the database whole."""

import json
import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, replace
from datetime import UTC, datetime, timedelta
from enum import Enum

from compose_tf.mail.message import Message
from compose_tf.mail.sources import message_key
from compose_tf.personal import audience
from compose_tf.personal.folder import remove_derived
from compose_tf.personal.forgotten import Trace, searchable
from compose_tf.personal.profile import COLUMNS, FORMAT_VERSION, Profile, Remembered
from compose_tf.personal.secrets import without_secrets
from compose_tf.staging import staged
from compose_tf.text.draft import clean_draft
from compose_tf.text.names import people

LATELY = timedelta(days=90)  # before the newest stored mail
SEVERAL = 3
UNDATED = -(2**53)  # a time before any date

SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE profile (revision TEXT NOT NULL);
INSERT INTO profile VALUES ('');
CREATE TABLE messages (id INTEGER PRIMARY KEY, fingerprint UNIQUE, time, addressee, {COLUMNS});
CREATE INDEX by_time ON messages (time);
CREATE TABLE recipients (recipient, time, message, PRIMARY KEY (recipient, time, message))
    WITHOUT ROWID;
-- Rows of message 0 say what went lately to several people.
CREATE TABLE literals (literal, recipient, message, spreads,
    PRIMARY KEY (literal, recipient, message)) WITHOUT ROWID;
CREATE TABLE sources (location PRIMARY KEY, options, signature);
CREATE TABLE forgotten_texts (length, total, salt, digest);
CREATE TABLE forgotten_messages (fingerprint PRIMARY KEY) WITHOUT ROWID;
"""


class Outcome(Enum):
    """What became of a message that was offered to the profile."""

    KEPT = "kept"
    KNOWN = "already learned"
    FORGOTTEN = "forgotten"
    EMPTY = "nothing but secrets"


class Edit:
    """Changes that take effect together."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._traces = [Trace(*row) for row in connection.execute("SELECT * FROM forgotten_texts")]
        self.changed_messages = False

    def add(self, message: Message) -> Outcome:
        """Store a message that `storable` has returned."""
        if not message.body:
            return Outcome.EMPTY
        time = _time(message.date)
        fingerprint = message_key(message)
        if self._has("messages", fingerprint):
            return Outcome.KNOWN
        if self._has("forgotten_messages", fingerprint) or self._is_forgotten(message):
            return Outcome.FORGOTTEN
        row = self._db.execute(
            "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (fingerprint, time, audience.addressee(message.to), *astuple(message)),
        ).lastrowid
        self._db.executemany(
            "INSERT INTO recipients VALUES (?, ?, ?)",
            [(key, time, row) for key in audience.keys_to_store(message.to)],
        )
        self._db.executemany(
            "INSERT OR IGNORE INTO literals VALUES (?, ?, ?, ?)",
            [
                (text, key, row, spreads)
                for text, key, spreads in sorted(audience.literal_rows(message))
            ],
        )
        self.changed_messages = True
        return Outcome.KEPT

    def remember(self, source: Remembered) -> None:
        """Note a source for later runs, unless that would store a forgotten text."""
        if not self._holds_trace(_source_text(source)):
            self._db.execute(
                "INSERT OR REPLACE INTO sources VALUES (?, ?, ?)",
                (os.fsencode(source.location), json.dumps(source.options), source.signature),
            )

    def forget(self, text: str) -> int:
        """Delete what holds `text`, and keep it out from now on. Returns the count of messages."""
        needle = searchable(text)
        if not self._holds_trace(needle):
            self._traces.append(Trace.of(needle))
            self._db.execute("INSERT INTO forgotten_texts VALUES (?, ?, ?, ?)", self._traces[-1])

        rows = self._db.execute(f"SELECT fingerprint, {COLUMNS} FROM messages")
        doomed = [(key,) for key, *fields in rows if needle in _message_text(Message(*fields))]
        self._db.executemany("INSERT INTO forgotten_messages VALUES (?)", doomed)
        self._db.executemany("DELETE FROM messages WHERE fingerprint = ?", doomed)
        for table in ("recipients", "literals"):
            self._db.execute(f"DELETE FROM {table} WHERE message NOT IN (SELECT id FROM messages)")

        sources = [Remembered.from_row(row) for row in self._db.execute("SELECT * FROM sources")]
        self._db.execute("DELETE FROM sources")
        for source in sources:
            self.remember(source)

        self._db.commit()
        self._db.execute("VACUUM")  # free pages, and the gaps in full ones, still hold the text
        self.changed_messages = True
        return len(doomed)

    def finish(self) -> None:
        """Bring what depends on all the messages up to date."""
        if self.changed_messages:
            self._db.execute("DELETE FROM literals WHERE message = 0")
            self._db.execute(
                "INSERT INTO literals SELECT literal, ?, 0, 0 FROM literals"
                " JOIN messages ON id = message WHERE spreads AND addressee != ''"
                " AND time >= (SELECT max(time) FROM messages) - ?"
                " GROUP BY literal HAVING count(DISTINCT addressee) >= ?",
                (audience.EVERYONE, LATELY.total_seconds(), SEVERAL),
            )
        self._db.execute(
            "UPDATE profile SET revision = ? WHERE ? OR revision = ''",
            (uuid.uuid4().hex, self.changed_messages),
        )
        self._db.commit()

    def _has(self, table: str, fingerprint: str) -> bool:
        query = f"SELECT 1 FROM {table} WHERE fingerprint = ?"
        return self._db.execute(query, (fingerprint,)).fetchone() is not None

    def _is_forgotten(self, message: Message) -> bool:
        return bool(self._traces) and self._holds_trace(_message_text(message))

    def _holds_trace(self, text: bytes) -> bool:
        return any(trace.is_in(text) for trace in self._traces)


@contextmanager
def editing(profile: Profile) -> Iterator[Edit]:
    """Change the profile, or create it, if the block ends well. The caller holds `locked`."""
    is_new = not profile.revision()
    with staged(profile.database) as copy:
        copy.touch(mode=0o600)
        if not is_new:
            shutil.copyfile(profile.database, copy)
        with profile.naming_faults(), closing(sqlite3.connect(copy)) as connection:
            # The copy needs no journal, and no mail may spill into the system's temporary folder.
            connection.executescript("PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY;")
            if is_new:
                connection.executescript(SCHEMA)
            edit = Edit(connection)
            yield edit
            edit.finish()
        with copy.open("rb+") as file:
            os.fsync(file.fileno())
    remove_derived(profile, but=profile.revision())


@contextmanager
def rehearsing(profile: Profile) -> Iterator[Edit]:
    """An edit in memory, which shows what would happen and leaves the disk alone."""
    with profile.naming_faults(), closing(sqlite3.connect(":memory:")) as connection:
        if profile.revision():
            connection.deserialize(profile.database.read_bytes())
        else:
            connection.executescript(SCHEMA)
        yield Edit(connection)


def storable(message: Message) -> tuple[Message, int]:
    """The message as clean text without its secrets, and the number of lines that those took."""
    (body, subject, previous), counts = zip(
        *(
            without_secrets(clean_draft(text).strip())
            for text in (message.body, message.subject, message.previous)
        ),
        strict=True,
    )
    return replace(message, body=body, subject=subject, previous=previous), sum(counts)


def _time(date: str) -> int:
    try:
        moment = datetime.fromisoformat(date)
    except ValueError:
        return UNDATED
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _message_text(message: Message) -> bytes:
    """Everything stored of a message but its date, including the folded forms of its names."""
    labels = (person.label for person in people(message.to))
    return searchable(
        message.body, message.subject, message.previous, message.sender, message.to, *labels
    )


def _source_text(source: Remembered) -> bytes:
    return searchable(
        source.location, *(text for texts in source.options.values() for text in texts)
    )
