"""Who has seen what: the rows behind `Profile.vouches` and `Profile.last_to`."""

import re
from collections.abc import Iterator
from itertools import islice

from compose_tf.mail.message import Message
from compose_tf.text.literals import find_literals, is_copied
from compose_tf.text.names import display_name, people
from compose_tf.text.salutations import Role, find_names

EVERYONE = "*"
MOST_RECIPIENTS = 20
MOST_LITERALS = 200  # of one message, which may be a pasted table
LONGEST_LITERAL = 500

_WORD_END = re.compile(r"(?<=\w{3})\b|(?<=\d)\b")


def keys_to_store(to: str) -> set[str]:
    """A person is stored by address and by name, with a mark if the name is all that is known."""
    keys = set()
    for _, address, label in people(to)[:MOST_RECIPIENTS]:
        keys.add(address or f"only {label}")
        if label:
            keys.add(f"named {label}")
    return keys


def keys_to_find(to: str) -> list[tuple[str, ...]]:
    """For each person, the stored keys that mean them. Namesakes differ by address."""
    return [
        (address, f"only {label}") if address else (f"named {label}",)
        for _, address, label in people(to)
    ]


def addressee(to: str) -> str:
    """What counts as one of "several people": the first of a header, by name if it has one."""
    return next((label or address for _, address, label in people(to)), "")


def literal_rows(message: Message) -> set[tuple[str, str, bool]]:
    """(literal, recipient's key, whether sending it to several people opens it to everyone)."""
    keys = keys_to_store(message.to)
    rows = {
        (start.casefold(), key, True)
        for literal, _ in islice(find_literals(message.body), MOST_LITERALS)
        for start in _starts(literal[: LONGEST_LITERAL + 1])
        for key in keys
    }
    own = display_name(message.sender).split()
    for word, end, role in islice(find_names(message.body), MOST_LITERALS):
        if role is Role.WRITER:
            own.append(word)
        else:
            may_be_own = role is Role.EITHER and message.body.endswith(
                f"\n{word}", end - 1 - len(word)
            )
            rows.update((word.casefold(), key, may_be_own) for key in keys or [""])
    return rows | {(word.casefold(), EVERYONE, False) for word in own}


def _starts(literal: str) -> Iterator[str]:
    """The literal, and the first few places at which a suggestion may stop short of its end."""
    if len(literal) <= LONGEST_LITERAL:
        yield literal
    for match in islice(_WORD_END.finditer(literal, 0, len(literal) - 1), 8):
        if is_copied(start := literal[: match.end()], literal) and len(start) > 2:
            yield start
