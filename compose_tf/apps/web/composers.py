"""The models and styles that a server offers."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from compose_tf import Composer


class Composers:
    """One Composer for each model and style, loaded when first asked for."""

    def __init__(self, names: list[str], load: Callable[[str], "Composer"]) -> None:
        """The first of `names` is the default."""
        self.names = names
        self._load = load
        self._loaded: dict[str, Composer] = {}
        self._styled: dict[tuple[str, str], Composer] = {}
        self._loading = threading.Lock()

    def get(self, model: str, style: str) -> "Composer":
        # Checked outside the lock, so that loading one model does not hold up the others.
        if (model, style) not in self._styled:
            with self._loading:
                if model not in self._loaded:
                    self._loaded[model] = self._load(model)
                self._styled[model, style] = self._loaded[model].with_style(style)
        return self._styled[model, style]
