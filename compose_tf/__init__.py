"""Smart Compose for your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from compose_tf.errors import ComposeError

if TYPE_CHECKING:
    from compose_tf.suggest.choice import Suggestion
    from compose_tf.suggest.composer import Composer

__all__ = ["ComposeError", "Composer", "Suggestion"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that reading mail or printing help does not wait for a runtime.
    if name in __all__:
        return getattr(import_module("compose_tf.suggest.composer"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
