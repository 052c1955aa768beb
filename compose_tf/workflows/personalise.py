"""Derives from a profile what the Composer needs: the phrase index, and the writer's own fit."""

from collections.abc import Sequence

from compose_tf.mail.message import Message
from compose_tf.personal.fitted import save_fit, save_index
from compose_tf.personal.index import PhraseIndex
from compose_tf.personal.profile import Profile
from compose_tf.store import catalog
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.engine import Engine
from compose_tf.workflows.calibrate import calibrate, sample

HELD_OUT = 10_000  # characters of the newest mail, and at most a quarter of all
TOO_LITTLE = 1000  # characters: a fit on fewer would be noise


def personalise(profile: Profile) -> None:
    folder = ModelFolder.open(
        profile.tuned if profile.tuned.is_dir() else catalog.locate(catalog.DEFAULT)
    )
    messages, fit = profile.messages(), folder.calibration
    older, newest = hold_out(messages)
    if sum(len(message.body) for message in newest) >= TOO_LITTLE:
        # The newest mail is typed against an index of the rest, as tomorrow's mail will be.
        index = PhraseIndex.build(older, folder.vocabulary)
        fit = calibrate(
            Engine(folder, index=index, vouches=profile.vouches), newest, language=False
        )
    if messages:
        save_index(profile, folder, PhraseIndex.build(messages, folder.vocabulary))
    save_fit(profile, folder, fit)


def hold_out(messages: Sequence[Message]) -> tuple[Sequence[Message], list[Message]]:
    """The older mail, and the newest made ready for typing."""
    characters = min(HELD_OUT, sum(len(message.body) for message in messages) // 4)
    newest = sample(reversed(messages[1:]), characters)
    return messages[: len(messages) - len(newest)], newest
