"""Where the model of a given name lies."""

import os
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.home import home

DEFAULT = "transformer"
SHIPPED = Path(__file__).parents[1] / "shipped"
# Fetched from Hugging Face when first asked for: the repository, and the commit that was measured.
DOWNLOADS = {
    "smollm2": ("HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"),
}


def locate(model: str | os.PathLike[str]) -> Path:
    """The model folder for a name or a path. Other people's models are converted on first use."""
    from compose_tf.store import converted  # every command imports this module, even for --help

    path = source(model)
    return converted.from_folder(path, _models()) if converted.is_foreign(path) else path


def source(model: str | os.PathLike[str]) -> Path:
    """The folder with a model's weights. Unlike `locate`, this leaves a Llama folder as it is."""
    if isinstance(model, str) and model in _named():
        if model in DOWNLOADS:
            from compose_tf.store import converted

            converted.from_hub(*DOWNLOADS[model], _named()[model])
        return _named()[model]
    if not (path := Path(model).expanduser()).is_dir():
        names = ", ".join(_named())
        raise ComposeError(f"no model {os.fspath(model)!r}: give a folder, or one of {names}")
    return path


def available() -> list[str]:
    """The names that work without a download."""
    return [name for name, path in _named().items() if path.is_dir()]


def _named() -> dict[str, Path]:
    shipped = {name: SHIPPED / name for name in ("transformer", "seq2seq")}
    return shipped | {name: _models() / name for name in DOWNLOADS}


def _models() -> Path:
    return home() / "models"
