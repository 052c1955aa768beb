"""Which messages to keep."""

import datetime
import re
from dataclasses import dataclass
from functools import cached_property

from compose_tf.errors import ComposeError
from compose_tf.mail.people import Person, parse_person


@dataclass(frozen=True)
class Selection:
    """By default, the writer's own mail: a sent folder's or label's, JSONL and text files."""

    me: tuple[str, ...] = ()  # addresses or names; if given, their mail in any folder
    since: datetime.date | None = None
    exclude: tuple[str, ...] = ()  # text in a recipient, folder, label, subject or body
    every_sender: bool = False  # without `me`, keep other people's mail too

    def __post_init__(self) -> None:
        if not all(map(any, self._people)):
            raise ComposeError("--me needs an address or a name")
        if not all(text.strip("* ") for text in self.exclude):
            raise ComposeError("--exclude needs some text to look for")

    @cached_property
    def _people(self) -> list[Person]:
        return [parse_person(text) for text in self.me]

    @cached_property
    def _excluded(self) -> re.Pattern[str]:
        texts = (re.escape(" ".join(text.casefold().strip("*").split())) for text in self.exclude)
        return re.compile("|".join(texts).replace(r"\*", r"\S{0,100}"))

    def wants(self, sender: Person, *, in_sent: bool) -> bool:
        """Whether a mailbox's message is by someone whose mail is wanted."""
        if self.me:
            return any(person.matches(sender) for person in self._people)
        return self.every_sender or in_sent

    def rules_out(self, sender: Person) -> bool:
        """Whether a line of JSONL, the writer's own unless it says so, names someone else."""
        verdicts = [person.matches(sender) for person in self._people]
        return False in verdicts and True not in verdicts

    def is_too_old(self, date: str) -> bool:
        if not (self.since and date):
            return False
        return datetime.datetime.fromisoformat(date).date() < self.since

    def excludes(self, *texts: str) -> bool:
        return bool(self.exclude) and any(
            self._excluded.search(" ".join(text.casefold().split())) for text in texts
        )
