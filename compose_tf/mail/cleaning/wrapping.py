"""Takes out the line ends that a mail client put in, and keeps those that the writer typed."""

import re
from itertools import pairwise

NARROWEST, WIDEST = 60, 82  # the widths at which clients wrap
LIST_ITEM = re.compile(
    r"\s*(?:[-*•·o] |[-*•]\t|\(?\d{1,2}[.)]\s|\(?[a-z]\)\s|[A-Z][\w ]{0,15}:\s\s)"
)
LAID_OUT = re.compile(r"\S(?: {4,}|\t)\S|[{};|]\s*$|^\s*(?:\[[A-Z]|[$#|/]|[-=_*]{4})")


def unflow(text: str, delete_space: bool) -> str:
    """Undo format=flowed (RFC 3676): a line that ends in a space goes on in the next."""
    pieces: list[str] = []
    open_marks = None  # the quote marks of the line that is being continued
    for line in text.split("\n"):
        content = line.lstrip(">")
        marks = line[: len(line) - len(content)]
        content = content.removeprefix(" ")
        is_signature_rule = content == "-- "
        if marks != open_marks or is_signature_rule or not content:
            pieces.append(f"\n{marks} " if marks else "\n")
        flows = content.endswith(" ") and not is_signature_rule and bool(content.strip())
        pieces.append(content[:-1] if flows and delete_space else content)
        open_marks = marks if flows else None
    return "".join(pieces)[1:]


def unwrap(text: str) -> str:
    """Join a line to the next where the next one's first word would not have fitted on it."""
    lines = text.split("\n")
    lengths = [len(line.rstrip()) for line in lines if not _is_unbreakable(line)]
    width = max((length for length in lengths if length <= WIDEST), default=0)
    full = sum(NARROWEST <= length <= WIDEST for length in lengths)
    long = sum(length > WIDEST for length in lengths)
    if width < NARROWEST - 10:
        return text
    width = max(NARROWEST + 4, min(width - 2, 72))
    pieces = [lines[0]]
    for line, following in pairwise(lines):
        # Among long lines, only a break in the middle of a sentence shows pasted, wrapped text.
        plausible = full > long or (line.rstrip()[-1:].isalpha() and following[:1].islower())
        if plausible and _was_wrapped(line, following, width):
            pieces[-1] = pieces[-1].rstrip()
            pieces += [" ", following.lstrip()]
        else:
            pieces += ["\n", following]
    return "".join(pieces)


def _is_unbreakable(line: str) -> bool:
    return len(line) > WIDEST and line.count(" ") * 20 < len(line)


def _was_wrapped(line: str, following: str, width: int) -> bool:
    text, next_words = line.rstrip(), following.split(maxsplit=3)
    if not text or not next_words or len(text) > WIDEST:
        return False
    if len(text) + 1 + len(next_words[0]) <= width:
        return False
    if LIST_ITEM.match(following) or LAID_OUT.search(text) or LAID_OUT.search(following[:200]):
        return False
    if next_words[0].startswith("http") and text.endswith((":", ".")):
        return False
    if text.endswith((".", "?", "!", ":")) and not line.endswith(" "):
        # A sentence may end at the margin by chance. What follows it alone is a sign-off.
        return len(next_words) > 2 and len(text) + len(next_words[0]) >= 70
    return True
