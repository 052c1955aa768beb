"""The public face: a draft goes in, and a suggestion or None comes out."""

import copy
import os
import re
from datetime import datetime
from functools import lru_cache
from typing import Self

from compose_tf.errors import ComposeError
from compose_tf.personal.profile import Profile
from compose_tf.store import catalog
from compose_tf.suggest.attention import Attention, trace
from compose_tf.suggest.choice import STYLES, Suggestion, choose
from compose_tf.suggest.desk import Desk
from compose_tf.suggest.engine import Scene
from compose_tf.text.context import Context, time_of_day
from compose_tf.text.draft import clean_draft, match_apostrophes

READ = 1 << 15  # of a long draft, the last one to two times this many characters are read
LONGEST_GREEDY = 200
TEXT_ON_THE_LINE = re.compile(r"[^\S\r\n]*+\S")
WORD_END = re.compile(r"\S(?=\s)")


class Composer:
    """Safe to share between threads. Answers depend on arguments, model and profile alone."""

    def __init__(self, desk: Desk, style: str) -> None:
        self._desk, self.style = desk, _checked(style)
        self._tidied = lru_cache(maxsize=64)(_tidied)

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = catalog.DEFAULT,
        profile: str | os.PathLike[str] | None = None,
        style: str = "words",
        *,
        missing_ok: bool = False,
    ) -> Self:
        """`model` is "transformer", "seq2seq", "smollm2" or a folder.

        `profile` is a folder that `compose-tf learn` has filled, and later changes to it are picked
        up. With `missing_ok`, it need not exist yet.
        """
        writer = None if profile is None else Profile(os.fspath(profile))
        if writer and not (missing_ok or writer.exists()):
            raise ComposeError(
                f"there is no profile in {writer.folder}; `compose-tf learn` makes one"
            )
        return cls(Desk(model, writer), style)

    def with_style(self, style: str) -> Self:
        """The same model and caches in another style."""
        other = copy.copy(self)
        other.style = _checked(style)
        return other

    def suggest(
        self,
        draft: str,
        *,
        subject: str = "",
        previous: str = "",
        sender: str = "",
        to: str = "",
        date: datetime | None = None,
        after: str = "",
    ) -> Suggestion | None:
        """What is likely to follow `draft`, the text up to the caret. `after` follows the caret."""
        scene = self._scene(subject, previous, sender, to, date)
        return self._suggest(scene, draft, after)

    def suggest_subject(
        self,
        subject: str,
        *,
        previous: str = "",
        sender: str = "",
        to: str = "",
        date: datetime | None = None,
        after: str = "",
    ) -> Suggestion | None:
        """The same, for the subject line."""
        scene = self._scene("", previous, sender, to, date)
        return self._suggest(scene._replace(subject_line=True), subject, after)

    def complete(
        self,
        draft: str,
        *,
        subject: str = "",
        previous: str = "",
        sender: str = "",
        to: str = "",
        date: datetime | None = None,
    ) -> Suggestion | None:
        """Decode greedily to the end mark, however unsure, or up to a word that a filter stops.

        The confidence is the model's own probability of the whole decoding. A script that the model
        lacks gets None.
        """
        scene, clean = self._scene(subject, previous, sender, to, date), _clean(draft)
        with self._desk.engine() as engine:
            strangest = engine.calibration.strangest
            if not clean.isascii() and engine.candidates(scene, clean)[1] > strangest:
                return None
            prompt = engine.layout.prompt(scene.context, clean)
            text, probability, _ = engine.search.greedy(prompt, LONGEST_GREEDY)
            kept = ""
            for end in WORD_END.finditer(text if len(text) >= LONGEST_GREEDY else f"{text} "):
                if not engine.guard(scene).allows(clean, text[: end.end()]):
                    break
                kept = text[: end.end()]
        return Suggestion(match_apostrophes(kept, draft or ""), probability) if kept else None

    def attention(
        self,
        draft: str,
        completion: str,
        *,
        subject: str = "",
        previous: str = "",
        sender: str = "",
        to: str = "",
        date: datetime | None = None,
    ) -> Attention:
        """What the model looks at as it writes `completion` after `draft`."""
        scene = self._scene(subject, previous, sender, to, date)
        with self._desk.engine() as engine:
            prompt = engine.layout.whole(scene.context, _clean(draft))
            completion = clean_draft(completion[:LONGEST_GREEDY])
            return trace(engine.runtime, engine.folder.vocabulary, prompt, completion)

    def _scene(
        self, subject: str, previous: str, sender: str, to: str, date: datetime | None
    ) -> Scene:
        if not isinstance(date, datetime | None):
            raise ComposeError(f"date must be a datetime or None, not {type(date).__name__}")
        fields = {"subject": subject, "previous": previous, "sender": sender, "to": to}
        return self._tidied(*(_text(*field)[:READ] for field in fields.items()), time_of_day(date))

    def _suggest(self, scene: Scene, draft: str, after: str) -> Suggestion | None:
        if TEXT_ON_THE_LINE.match(_text("after", after)):
            return None
        clean = _clean(draft)
        with self._desk.engine() as engine:
            scene = self._desk.informed(scene)
            threshold = engine.calibration.thresholds[self.style]
            chosen = choose(
                clean,
                lambda at: engine.options(scene, clean[:at], self.style),
                STYLES[self.style],
                threshold,
            )
        return chosen and Suggestion(match_apostrophes(chosen.text, draft or ""), chosen.confidence)


def _text(name: str, value: object) -> str:
    """A header that a message lacks comes out of `email` as None."""
    if not isinstance(value, str | None):
        raise ComposeError(f"{name} must be a string, not {type(value).__name__}")
    return value or ""


def _tidied(subject: str, previous: str, sender: str, to: str, when: str) -> Scene:
    context = Context.clean(subject, previous, sender, to, when)
    return Scene(context, to, clean_draft(previous).strip()[len(context.previous) :])


def _clean(draft: str) -> str:
    """The cut moves in large steps, so that typing on leaves the start where it was."""
    draft = _text("draft", draft)
    return clean_draft(draft[max(0, len(draft) // READ - 1) * READ :])


def _checked(style: str) -> str:
    if style not in STYLES:
        raise ComposeError(f"no style {style!r}: give one of {', '.join(STYLES)}")
    return style
