"""One mail, reduced to what its writer typed and what they could see."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Message:
    """A line of message JSONL."""

    body: str
    sender: str = ""
    to: str = ""
    date: str = ""  # ISO 8601, on the writer's own clock, or empty
    subject: str = ""
    previous: str = ""
