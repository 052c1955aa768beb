"""TensorFlow and LiteRT print notices from C++ as they start, and have no switch for them."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

_muting = threading.Lock()


@contextmanager
def muted() -> Iterator[None]:
    with _muting, Path(os.devnull).open("w") as nowhere:
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


def import_tensorflow() -> None:
    """For a command to call before it imports anything that trains or exports."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    with muted():
        import_module("tensorflow").config.list_physical_devices()
        import_module("keras")
