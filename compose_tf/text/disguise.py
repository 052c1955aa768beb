"""Replaces what a trained model must not be able to repeat: addresses, links and long numbers."""

import re
from dataclasses import replace
from random import Random
from string import ascii_lowercase, digits

from compose_tf.mail.message import Message

MAIL_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w.-]*\w")
LINK = re.compile(r"(?:https?://|www\.)\S*\w", re.IGNORECASE)
STREET = re.compile(
    r"\b\d{1,6} ((?:[A-Z][\w.]* ){1,3})"
    r"(?=(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Dr|Drive|Ln|Lane|Way|Court|Pkwy)\b)"
)
# Three digits or more, also when they are split as in a phone number.
LONG_NUMBER = re.compile(r"\d(?:[-.]?\d){2,}")


def disguise_text(text: str, random: Random) -> str:
    def word() -> str:
        return "".join(random.choices(ascii_lowercase, k=random.randint(4, 7)))

    def number(match: re.Match[str]) -> str:
        return "".join(random.choice(digits) if c.isdigit() else c for c in match[0])

    text = MAIL_ADDRESS.sub(lambda _: f"{word()}@example.com", text)
    text = LINK.sub(lambda _: f"http://example.com/{word()}", text)
    text = STREET.sub(lambda _: f"{random.randint(1, 999)} {word().title()} ", text)
    return LONG_NUMBER.sub(number, text)


def disguise(message: Message, random: Random) -> Message:
    fields = ("body", "subject", "previous")
    return replace(message, **{f: disguise_text(getattr(message, f), random) for f in fields})
