"""Holds messages back until all are read, since a reply may come before the mail it answers."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from compose_tf.errors import ComposeError
from compose_tf.mail.cleaning.body import PREVIOUS_CHARACTERS, clean_body, clean_quote
from compose_tf.mail.jsonl import FIELDS
from compose_tf.mail.letter import Letter, Part
from compose_tf.mail.message import Message
from compose_tf.mail.people import Person


class Threads:
    """A private temporary database, which SQLite erases however the process ends."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE held (key TEXT UNIQUE, parent TEXT, quoted TEXT, message TEXT);
            CREATE TABLE parents (id TEXT PRIMARY KEY, body TEXT, uncleaned TEXT);
        """)

    def close(self) -> None:
        self._db.close()

    def hold(self, key: str, message: Message, parent: str = "", quoted: str = "") -> bool:
        """Keep a message for later. False if one with this key is held already."""
        values = json.dumps([getattr(message, name) for name in FIELDS])
        row = (key, parent, quoted[:PREVIOUS_CHARACTERS], values)
        return bool(
            self._db.execute("INSERT OR IGNORE INTO held VALUES (?, ?, ?, ?)", row).rowcount
        )

    def remember(self, letter: Letter, body: str | None = None) -> None:
        """Note a mail that may have been answered. Without `body`, it is cleaned only if it was."""
        if not letter.id or letter.newsletter:
            return
        uncleaned = None
        if body is None:
            parts = [(kind, text[:PREVIOUS_CHARACTERS]) for kind, text in letter.parts[:4]]
            uncleaned = json.dumps([parts, letter.sender])
        row = (letter.id, body and body[:PREVIOUS_CHARACTERS], uncleaned)
        self._db.execute("INSERT OR IGNORE INTO parents VALUES (?, ?, ?)", row)

    def messages(self) -> Iterator[Message]:
        """The held messages in order, with `previous` from In-Reply-To, else from the quote."""
        rows = self._db.execute("""
            SELECT message, quoted, body, uncleaned
            FROM held LEFT JOIN parents ON parents.id = held.parent ORDER BY held.rowid
        """)
        for values, quoted, previous, uncleaned in rows:
            message = Message(*json.loads(values))
            if uncleaned:
                parts, sender = json.loads(uncleaned)
                with suppress(ComposeError):  # past a limit, so the quote stands in
                    previous = clean_body([Part(*part) for part in parts], Person(*sender)).own
            previous = previous or (quoted and clean_quote(quoted))
            yield replace(message, previous=previous) if previous else message
