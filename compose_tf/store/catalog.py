"""Where the model of a given name lies."""

import os
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.home import home

DEFAULT = "transformer"
SHIPPED = Path(__file__).parents[1] / "shipped"


def locate(model: str | os.PathLike[str]) -> Path:
    """The folder of a model that is given by name or by path."""
    if isinstance(model, str) and model in available():
        return _named()[model]
    if not (path := Path(model).expanduser()).is_dir():
        names = ", ".join(available())
        raise ComposeError(f"no model {os.fspath(model)!r}: give a folder, or one of {names}")
    return path


def available() -> list[str]:
    """The names that work without a download."""
    return [name for name, path in _named().items() if path.is_dir()]


def _named() -> dict[str, Path]:
    return {
        "transformer": SHIPPED / "transformer",
        "seq2seq": SHIPPED / "seq2seq",
        "smollm2": home() / "models" / "smollm2",
    }
