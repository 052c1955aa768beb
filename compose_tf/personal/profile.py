"""Reading the profile: the writer's own mail, in a folder that only they can open.

The database is never changed in place (see `editing`), so reading it takes no lock and never waits.
"""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.personal.audience import EVERYONE, keys_to_find

FORMAT_VERSION = 1
DATABASE = "compose-tf.sqlite"
DERIVED = "derived"
TUNED = "tuned"
COLUMNS = 'body, sender, "to", date, subject, previous'  # in the order of Message's fields

Stamp = tuple[int, int, int] | None


class Remembered(NamedTuple):
    """A place that `learn` has read, the options that chose its mail, and its state back then."""

    location: str
    options: dict[str, list[str]]
    signature: str

    @classmethod
    def from_row(cls, row: tuple[bytes, str, str]) -> Self:
        return cls(os.fsdecode(row[0]), json.loads(row[1]), row[2])


class Profile:
    """A profile folder, which need not exist yet. Safe to share between threads."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self.database = self.folder / DATABASE
        self.tuned = self.folder / TUNED
        self._remembered = lru_cache(maxsize=1024)(self._vouches)

    def exists(self) -> bool:
        return self.stamp() is not None

    def stamp(self) -> Stamp:
        """Changes when the messages, the derived files or the tuned model do. None if absent."""
        try:
            status = os.stat(self.database)  # noqa: PTH116 (faster, and this runs on every key)
        except (FileNotFoundError, NotADirectoryError):
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def revision(self) -> str:
        """A random token that names the present set of messages, or "" if there is no profile."""
        return self._first("SELECT revision FROM profile")

    def derived(self) -> Path:
        """The folder for files that can be rebuilt from this revision's messages."""
        if not (revision := self.revision()):
            raise ComposeError(f"there is no profile in {self.folder}")
        folder = self.folder / DERIVED / revision
        for level in (folder.parent, folder):
            level.mkdir(mode=0o700, exist_ok=True)
        return folder

    def count(self) -> int:
        return self._first("SELECT count(*) FROM messages") or 0

    def messages(self) -> list[Message]:
        """Oldest first. Undated messages lead, in the order in which they were learned."""
        rows = self._rows(f"SELECT {COLUMNS} FROM messages ORDER BY time, id")
        return [Message(*row) for row in rows]

    def sources(self) -> list[Remembered]:
        return [Remembered.from_row(row) for row in self._rows("SELECT * FROM sources")]

    def last_to(self, to: str) -> str:
        """The body of the newest mail to the first person in the header `to`, or ""."""
        if not (people := keys_to_find(to)):
            return ""
        newest = (
            "SELECT * FROM (SELECT time, message FROM recipients WHERE recipient = ?"
            " ORDER BY time DESC, message DESC LIMIT 1)"
        )
        return self._first(
            f"SELECT body FROM ({' UNION '.join([newest] * len(people[0]))}) AS newest"
            " JOIN messages ON id = message ORDER BY newest.time DESC, message DESC",
            people[0],
        )

    def vouches(self, literal: str, to: str) -> bool:
        """Whether a number, an address, a link or a name may be offered in a mail to `to`.

        It may if it went to each of them before, or lately to several people, or is the writer's
        own name.
        """
        return self._remembered(literal.casefold(), to, self.stamp())

    def _vouches(self, literal: str, to: str, stamp: Stamp) -> bool:
        """`stamp` is here to key the cache."""
        people = keys_to_find(to) or [("",)]
        return all(self._went_to(literal, (EVERYONE, *keys)) for keys in people)

    def _went_to(self, literal: str, keys: Sequence[str]) -> bool:
        marks = ", ".join("?" * len(keys))
        query = f"SELECT 1 FROM literals WHERE literal = ? AND recipient IN ({marks}) LIMIT 1"
        return bool(self._first(query, (literal, *keys)))

    def _first(self, query: str, values: Sequence[str] = ()) -> Any:
        rows = self._rows(query, values)
        return rows[0][0] if rows else ""

    def _rows(self, query: str, values: Sequence[str] = ()) -> list[Any]:
        # A connection per query holds no replaced or erased file open.
        address = f"{self.database.as_uri()}?mode=ro&immutable=1"
        try:
            with self.naming_faults(), closing(sqlite3.connect(address, uri=True)) as connection:
                self._check_version(connection.execute("PRAGMA user_version").fetchone()[0])
                return connection.execute(query, values).fetchall()
        except ComposeError:
            if self.exists():
                raise
            return []

    def _check_version(self, version: int) -> None:
        if version > FORMAT_VERSION:
            raise ComposeError(
                f"the profile in {self.folder} has format {version}, and this compose-tf reads"
                f" format {FORMAT_VERSION}; upgrade compose-tf"
            )
        if version != FORMAT_VERSION:
            raise sqlite3.DatabaseError

    @contextmanager
    def naming_faults(self) -> Iterator[None]:
        """Turn SQLite's errors, which may quote stored text, into ones that name the cause."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                fault = "is unchanged: the disk is full or failing"
            elif code == sqlite3.SQLITE_CANTOPEN:
                fault = "cannot be opened; check its permissions"
            else:
                fault = "is damaged; erase it with `compose-tf forget` and learn again"
            raise ComposeError(f"the profile in {self.folder} {fault}") from None
