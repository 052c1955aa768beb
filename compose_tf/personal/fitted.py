"""What `learn` derives from a profile for one model: the phrase index, and the writer's own fit."""

import json
import zlib
from dataclasses import asdict
from pathlib import Path

from compose_tf.personal.index import PhraseIndex
from compose_tf.personal.profile import DERIVED, Profile
from compose_tf.staging import staged
from compose_tf.store.calibration import Calibration
from compose_tf.store.folder import LITERT, ModelFolder

# A model that `learn` has not prepared for gets an index of this many of the newest messages.
INDEXED_AT_LOAD = 2000


def save_index(profile: Profile, folder: ModelFolder, index: PhraseIndex) -> None:
    index.save(profile.derived() / _index_name(folder))


def load_index(profile: Profile, folder: ModelFolder) -> PhraseIndex | None:
    try:
        return PhraseIndex.load(_derived(profile) / _index_name(folder))
    except (OSError, ValueError, TypeError, EOFError):  # it can be made again from the messages
        messages = profile.messages()[-INDEXED_AT_LOAD:]
        return PhraseIndex.build(messages, folder.vocabulary) if messages else None


def save_fit(profile: Profile, folder: ModelFolder, calibration: Calibration) -> None:
    with staged(profile.derived() / _fit_name(folder)) as draft:
        draft.write_text(json.dumps(asdict(calibration)))


def load_fit(profile: Profile, folder: ModelFolder) -> Calibration:
    try:
        return Calibration(**json.loads((_derived(profile) / _fit_name(folder)).read_bytes()))
    except (OSError, ValueError, TypeError):
        return folder.calibration


def _derived(profile: Profile) -> Path:
    """Unlike `Profile.derived`, this makes no folder: reading a profile changes nothing."""
    return profile.folder / DERIVED / profile.revision()


def _index_name(folder: ModelFolder) -> str:
    return f"index-{zlib.crc32(b' '.join(folder.vocabulary.pieces)):08x}"


def _fit_name(folder: ModelFolder) -> str:
    """Weights are told apart by a stretch from the middle of their file."""
    path = folder.path / LITERT
    with path.open("rb") as file:
        file.seek(path.stat().st_size // 2)
        return f"fit-{zlib.crc32(file.read(1 << 16)):08x}.json"
