"""Text as a picture or a table shows it."""

_BLANKS = {" ": "␣", "\n": "↵", "\t": "⇥"}


def visible(text: str, *, spaces: bool = True) -> str:
    """Blanks get signs of their own, and other unprintable characters their escapes."""
    shown = text.translate({ord(c): sign for c, sign in _BLANKS.items() if spaces or c != " "})
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown)
