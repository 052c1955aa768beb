"""One model, and one writer's phrases: the endings that may be offered after a clean draft."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from compose_tf.personal.index import PhraseIndex
from compose_tf.store.calibration import Calibration
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.choice import SHORTEST, STYLES, Suggestion, confidence, signs_of, weights_of
from compose_tf.suggest.filters import Guard
from compose_tf.suggest.mixture import Mixture
from compose_tf.suggest.runtimes import Runtime, open_runtime
from compose_tf.suggest.search import Effort, Search
from compose_tf.suggest.trie import Trie
from compose_tf.text.context import Context

THOROUGH = Effort()


class Scene(NamedTuple):
    """All about a draft but its text."""

    context: Context
    to: str = ""  # the raw header, by which the profile knows the recipient
    more_previous: str = ""  # the rest of a long message being answered, which only filters read
    subject_line: bool = False  # the draft is the subject
    last_mail: str = ""  # to this recipient: read in place of a message being answered


class Candidate(NamedTuple):
    text: str
    signs: tuple[float, ...]


class Engine:
    """For one thread at a time. The Composer adds the lock, and cleans the input."""

    def __init__(
        self,
        folder: ModelFolder,
        runtime: Runtime | None = None,
        calibration: Calibration | None = None,
        index: PhraseIndex | None = None,
        vouches: Callable[[str, str], bool] = lambda literal, to: False,
    ) -> None:
        self.folder, self.layout = folder, folder.layout()
        self.runtime = runtime or open_runtime(folder)
        self.calibration = calibration or folder.calibration
        self.index, self.vouches = index, vouches
        mixture = Mixture(folder.architecture, self.calibration.gates, index)
        self.trie = Trie(self.runtime, folder.vocabulary, mixture)
        self.search = Search(self.trie)
        self._weights = weights_of(self.calibration.confidence)
        self.guard = lru_cache(maxsize=64)(self._guard)
        self.options = lru_cache(maxsize=128)(self._options)

    def calibrated(self, calibration: Calibration) -> "Engine":
        return Engine(self.folder, self.runtime, calibration, self.index, self.vouches)

    def candidates(
        self, scene: Scene, draft: str, effort: Effort = THOROUGH
    ) -> tuple[list[Candidate], float]:
        """The endings that pass the filters, and the model's surprise at the draft."""
        lay_out = self.layout.subject_prompt if scene.subject_line else self.layout.prompt
        context = scene.context
        if scene.last_mail:
            context = context._replace(previous=scene.last_mail)
        endings, surprise = self.search.run(lay_out(context, draft), scene.to, effort)
        if surprise > self.calibration.strangest:  # only the writer's own words can be trusted here
            endings = [ending for ending in endings if self.index and self.index.holds(ending.ids)]
        return [
            Candidate(text, signs_of(text, probability, draft, surprise))
            for text, probability, _ in endings
            if len(text) >= SHORTEST
            and not (scene.subject_line and "\n" in text)
            and self.guard(scene).allows(draft, text)
        ], surprise

    def _options(self, scene: Scene, draft: str, style: str = "words") -> list[Suggestion]:
        """The search stops where it could hardly find an ending that this style would choose."""
        floor = self.calibration.thresholds[style] - STYLES[style].depth
        effort = Effort(floor, STYLES[style].slack, STYLES[style].branches)
        candidates, _ = self.candidates(scene, draft, effort)
        return [Suggestion(text, confidence(signs, self._weights)) for text, signs in candidates]

    def _guard(self, scene: Scene) -> Guard:
        subject, previous, sender, to, _ = scene.context
        previous += scene.more_previous
        return Guard(subject, previous, sender, to, lambda literal: self.vouches(literal, scene.to))
