"""Files that may be gzipped or xz-compressed, and what a damaged one raises."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from compose_tf.errors import ComposeError

OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
DAMAGE = (
    EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile,
)  # fmt: skip


def open_compressed(path: Path, mode: str, **options: Any) -> IO[Any]:
    """Like `open`, through the compression that the name's suffix asks for."""
    return OPENERS.get(path.suffix.lower(), open)(path, mode, **options)


@contextmanager
def naming_damage(name: str | Path) -> Iterator[None]:
    """Turn a decompressor's failure into one line that names the file."""
    try:
        yield
    except DAMAGE as error:
        raise ComposeError(f"{name} is cut off or damaged ({error})") from error
