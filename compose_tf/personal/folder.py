"""The profile's folder: locking it, keeping it private, and removing only what is the profile's."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from compose_tf.errors import ComposeError
from compose_tf.personal.profile import DATABASE, DERIVED, TUNED, Profile

LOCK = f".{DATABASE}-lock"
PATIENCE = 60.0  # seconds


class ProfileBusyError(ComposeError):
    """Another process is changing the profile."""


@contextmanager
def locked(profile: Profile, patience: float = PATIENCE) -> Iterator[None]:
    """Be the only one to write in the folder, which is made if need be. Readers go on.

    Everything made from the messages is made under this lock, so that nothing can write a
    forgotten text back.
    """
    folder = profile.folder
    if folder.exists() and not folder.is_dir():
        raise ComposeError(f"{folder} is a file, and a profile is a folder")
    if folder.exists() and not profile.exists() and _has_other_files(folder):
        raise ComposeError(f"{folder} is a folder with other files in it; choose another place")
    is_new = not folder.exists()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    try:
        with filelock.FileLock(folder / LOCK, timeout=patience, mode=0o600):
            _remove(_scratch(profile))
            yield
    except filelock.Timeout:
        raise ProfileBusyError(
            f"another compose-tf is changing the profile in {folder}; try again when it is done"
        ) from None
    finally:
        if not profile.exists() and not _scratch(profile):
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                if is_new:
                    folder.rmdir()


def publish(profile: Profile) -> None:
    """Make new derived or tuned files private, and have running servers load them."""
    for top in (profile.folder / DERIVED, profile.tuned):
        for path in (top, *top.rglob("*")) if top.is_dir() and not top.is_symlink() else ():
            if not path.is_symlink():
                path.chmod(0o700 if path.is_dir() else 0o600)
    now = time.time_ns()
    os.utime(profile.database, ns=(now, now))


def remove_derived(profile: Profile, *, but: str = "") -> None:
    """Remove the derived files of every revision but one."""
    _remove(path for path in profile.folder.glob(f"{DERIVED}/*") if path.name != but)


def remove_tuned(profile: Profile) -> None:
    _remove([profile.tuned])


def erase(profile: Profile) -> bool:
    """Remove the profile, even a damaged one. Returns whether there was one."""
    was_cut_short = any(profile.folder.glob(f".{DATABASE}.*"))
    if not profile.exists() and not was_cut_short:
        return False
    with locked(profile):
        # The database marks the folder as a profile, so it goes last.
        _remove([profile.folder / DERIVED, profile.tuned, profile.database])
    with suppress(OSError):
        profile.folder.rmdir()
    return True


def _has_other_files(folder: Path) -> bool:
    return any(not path.name.startswith((f".{DATABASE}", ".DS_Store")) for path in folder.iterdir())


def _scratch(profile: Profile) -> list[Path]:
    """What `staged` leaves behind when its process is killed."""
    return [path for name in (DATABASE, TUNED) for path in profile.folder.glob(f".{name}.*")]


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
