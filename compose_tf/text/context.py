"""What the writer can see besides the draft."""

from contextlib import suppress
from datetime import datetime
from typing import NamedTuple, Self

from compose_tf.mail.message import Message
from compose_tf.text.draft import clean_draft
from compose_tf.text.names import display_name

LONGEST_PREVIOUS = 3000
LONGEST_FIELD = 200

# Not strftime's: the model saw English whatever the locale.
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


class Context(NamedTuple):
    """Clean text and display names, as a model reads them. Any field may be empty."""

    subject: str = ""
    previous: str = ""
    sender: str = ""
    to: str = ""
    when: str = ""  # "Friday morning, March"

    @classmethod
    def clean(cls, subject: str, previous: str, sender: str, to: str, when: str) -> Self:
        return cls(
            " ".join(clean_draft(subject[: 2 * LONGEST_FIELD]).split())[:LONGEST_FIELD],
            clean_draft(previous[: 2 * LONGEST_PREVIOUS]).strip()[:LONGEST_PREVIOUS],
            display_name(sender)[:LONGEST_FIELD],
            display_name(to)[:LONGEST_FIELD],
            when,
        )

    @classmethod
    def of(cls, message: Message) -> Self:
        when = time_of_day(date_of(message))
        return cls.clean(message.subject, message.previous, message.sender, message.to, when)

    def header(self, previous_characters: int = 600) -> str:
        previous = self.previous[:previous_characters]
        fields = {"From": self.sender, "To": self.to, "Date": self.when, "Subject": self.subject}
        lines = [f"{name}: {value}\n" for name, value in fields.items() if value]
        return "".join([f"Previous: {previous}\n\n", *lines] if previous else lines)


def date_of(message: Message) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(message.date)
    return None


def time_of_day(date: datetime | None) -> str:
    if date is None:
        return ""
    part = "morning" if date.hour < 12 else "afternoon" if date.hour < 17 else "evening"
    return f"{DAYS[date.weekday()]} {part}, {MONTHS[date.month - 1]}"
