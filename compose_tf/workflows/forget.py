"""Erase the messages that hold a text."""

from collections.abc import Callable

from compose_tf.errors import ComposeError
from compose_tf.personal.editing import editing
from compose_tf.personal.folder import locked, publish, remove_derived, remove_tuned
from compose_tf.personal.forgotten import searchable
from compose_tf.personal.profile import Profile

SHORTEST_TEXT = 3  # bytes


def forget_text(
    profile: Profile, text: str, confirm: Callable[[int], object] = lambda count: None
) -> int:
    """Returns how many messages held `text`. `confirm` hears that first, and may raise to stop."""
    from compose_tf.workflows.personalise import personalise

    if len(searchable(text)) < SHORTEST_TEXT:
        raise ComposeError(f"the text to forget must have at least {SHORTEST_TEXT} characters")
    if not profile.exists():
        raise ComposeError(f"there is no profile in {profile.folder}")
    with locked(profile):
        with editing(profile) as edit:
            count = edit.forget(text)
            confirm(count)
            # These go first, so that no kill leaves them holding what the database has lost.
            remove_tuned(profile)
            remove_derived(profile)
        personalise(profile)
        publish(profile)
    return count
