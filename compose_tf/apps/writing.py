"""What an editor holds, reduced to the writer's own words and the message being answered."""

from functools import lru_cache
from itertools import takewhile

from compose_tf.mail.cleaning.body import clean_quote
from compose_tf.mail.cleaning.quotes import Role, line_roles, split_quotes


def own_draft(before: str, after: str) -> str | None:
    """The writer's text up to the caret, or None if the caret is in a quote or a signature."""
    lines = (before + after).split("\n")
    upwards = reversed(list(zip(lines, line_roles(lines), strict=True))[: before.count("\n") + 1])
    since_quote = [line for line, _ in takewhile(lambda pair: pair[1] is Role.OWN, upwards)]
    if not since_quote or any(line.rstrip() == "--" for line in since_quote):
        return None
    return split_quotes(before).own.lstrip("\n")


def answered_in(body: str) -> str:
    """The newest message that a body quotes."""
    return _newest(split_quotes(body).quoted)


@lru_cache(maxsize=32)
def answered(pasted: str) -> str:
    """The newest message in text that was pasted, with or without its quote marks."""
    return _newest(pasted) or answered_in(pasted)


_newest = lru_cache(maxsize=32)(clean_quote)  # the same quote comes with every key
