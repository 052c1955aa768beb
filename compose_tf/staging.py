"""Output that appears whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from compose_tf.errors import ComposeError


@contextmanager
def staged(target: Path, *, replaces_folder_with: str | None = None) -> Iterator[Path]:
    """Yield a path to write a file or a folder at, and move it to `target` on success.

    A folder with something in it is replaced only if it holds the file `replaces_folder_with`,
    which marks it as earlier output of the same kind.
    """
    target = target.resolve()
    check_replaceable(target, replaces_folder_with)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if target.is_dir():
            target.rename(Path(scratch, f"{target.name}.old"))
        draft.replace(target)


def check_replaceable(target: Path, marker: str | None) -> None:
    """Refuse to write over a folder of the user's own files."""
    if target.is_dir() and any(target.iterdir()) and not (marker and (target / marker).exists()):
        raise ComposeError(f"{target} is a folder with other files in it; choose another place")
