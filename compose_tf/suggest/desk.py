"""Keeps an engine in step with the writer's profile."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from compose_tf.personal.fitted import load_fit, load_index
from compose_tf.personal.profile import Profile, Stamp
from compose_tf.store import catalog
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.engine import Engine, Scene
from compose_tf.text.context import LONGEST_PREVIOUS


class Desk:
    """The engine for the profile as it is now, lent to one thread at a time."""

    def __init__(self, model: str | os.PathLike[str], profile: Profile | None) -> None:
        self._path, self._profile = catalog.locate(model), profile
        self._takes_tuned = model == catalog.DEFAULT
        self._lock = threading.Lock()
        self._stamp = profile.stamp() if profile else None
        self._last_to = lru_cache(maxsize=64)(self._find_last_to)
        self._engine = self._open()

    @contextmanager
    def engine(self) -> Iterator[Engine]:
        with self._lock:
            if self._profile and (stamp := self._profile.stamp()) != self._stamp:
                self._engine, self._stamp = self._open(), stamp
            yield self._engine

    def informed(self, scene: Scene) -> Scene:
        """A mail that answers nothing is best read beside the last one to the same person."""
        if scene.context.previous or not (self._profile and scene.to):
            return scene
        return scene._replace(last_mail=self._last_to(scene.to, self._stamp))

    def _find_last_to(self, to: str, stamp: Stamp) -> str:
        """`stamp` is here to key the cache."""
        return self._profile.last_to(to)[:LONGEST_PREVIOUS] if self._profile else ""

    def _open(self) -> Engine:
        profile = self._profile
        if not (profile and profile.exists()):
            return Engine(ModelFolder.open(self._path))
        tuned = self._takes_tuned and profile.tuned.is_dir()
        folder = ModelFolder.open(profile.tuned if tuned else self._path)
        fit, index = load_fit(profile, folder), load_index(profile, folder)
        return Engine(folder, calibration=fit, index=index, vouches=profile.vouches)
