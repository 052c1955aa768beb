"""The one exception that users are meant to see."""


class ComposeError(Exception):
    """Bad input. The message is one line that names the cause, and never quotes mail."""
