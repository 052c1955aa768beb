"""A context and a draft, laid out as the ids that each architecture reads."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from compose_tf.text.characters import START, Characters
from compose_tf.text.context import Context
from compose_tf.text.sentences import SENTENCE_END, sentence_spans, source_ids
from compose_tf.text.subwords import Subwords
from compose_tf.text.vocabulary import INNER_BYTES

OPEN_TOKENS = 6


class Opening(NamedTuple):
    """What a model has read before the draft. It stays the same from key to key."""

    source: tuple[int, ...]  # for an encoder
    head: tuple[int, ...]  # read like the draft, but no part of it
    background: str  # text that the writer may well repeat


class Prompt(NamedTuple):
    opening: Opening
    settled: list[int]  # ids of the draft that no further key can change
    tail: str = ""  # the rest of it: a word that may still grow


class SentenceLayout:
    """The decoder reads the sentence under way, and the encoder what was typed before it."""

    BLOCK = 192  # a longer sentence is handed to the encoder in blocks of this many characters
    REMEMBERED = 2000

    def __init__(self, vocabulary: Characters, window: int) -> None:
        self.vocabulary, self.window = vocabulary, window

    def prompt(self, context: Context, draft: str) -> Prompt:
        """Characters are never broken, so nothing is left open."""
        near = max(0, len(draft) - self.REMEMBERED) // self.BLOCK * self.BLOCK
        start = max((match.end() for match in SENTENCE_END.finditer(draft, near)), default=near)
        start += max(0, (len(draft) - start) // self.BLOCK - 1) * self.BLOCK
        return Prompt(self.opening(context, draft[:start]), self.vocabulary.encode(draft[start:]))

    def subject_prompt(self, context: Context, subject: str) -> Prompt:
        return self.prompt(context, subject)

    def whole(self, context: Context, draft: str) -> Prompt:
        """For drawing attention: as in the post, the encoder reads all that was typed."""
        return Prompt(self.opening(context, draft), [])

    def cover(self, context: Context, body: str) -> Iterator[Prompt]:
        """Prompts whose settled ids are the whole body, each character once."""
        for start, end in sentence_spans(body):
            yield Prompt(
                self.opening(context, body[:start]), self.vocabulary.encode(body[start:end])
            )

    def opening(self, context: Context, typed: str) -> Opening:
        source = tuple(source_ids(self.vocabulary, typed, self.window))
        seen = context.previous, context.subject, context.to, context.sender
        return Opening(source, (START,), "\n".join([*seen, typed[-self.REMEMBERED :]]))


class MailLayout:
    """A header, the body mark, and as much of the draft as fits the window."""

    BLOCK = 512  # old text is dropped at multiples of this many characters
    SPARE = 24  # positions left for the suggestion
    DENSEST = 6  # characters a token: no text beyond that is even looked at

    def __init__(self, vocabulary: Subwords, window: int) -> None:
        self.vocabulary, self.window = vocabulary, window
        self.opening = lru_cache(maxsize=64)(self._opening)

    def prompt(self, context: Context, draft: str) -> Prompt:
        return self._after(self.opening(context, subject_line=False), draft)

    def subject_prompt(self, context: Context, subject: str) -> Prompt:
        return self._after(self.opening(context, subject_line=True), f" {subject}")

    def whole(self, context: Context, draft: str) -> Prompt:
        return self.prompt(context, draft)

    def cover(self, context: Context, body: str) -> Iterator[Prompt]:
        """Prompts whose settled ids are the whole body, each token once.

        Where the window is full, the next prompt's head takes in the end of the text so far.
        """
        opening, ids = self.opening(context, subject_line=False), self.vocabulary.encode(body)
        room, done = self.window - len(opening.head), 0
        while done < len(ids):
            kept = ids[max(0, done - room // 2) : done]
            new = ids[done : done + room - len(kept)]
            yield Prompt(opening._replace(head=(*opening.head, *kept)), new)
            done += len(new)

    def _opening(self, context: Context, subject_line: bool) -> Opening:
        encode = self.vocabulary.encode
        if subject_line:
            closing = encode("Subject:")
        else:  # a model that has no body mark gets the blank line of a real mail
            closing = encode("\n") if self.vocabulary.body is None else [self.vocabulary.body]
        room, characters = self.window // 2, 600
        while len(header := encode(context.header(characters))) > room and characters:
            characters //= 2
        head = (self.vocabulary.end, *header[-room:], *closing)
        return Opening((), head, f"{context.previous}\n {context.subject}\n")

    def _after(self, opening: Opening, draft: str) -> Prompt:
        room = self.window - len(opening.head) - min(self.SPARE, self.window // 4)
        start = max(0, len(draft) - room * self.DENSEST) // self.BLOCK * self.BLOCK
        while len(ids := self.vocabulary.encode(draft[start:])) > room:
            block = self.BLOCK
            while block > max(1, 0.6 * (len(draft) - start)):  # dense text would have nothing left
                block //= 2
            start = (start // block + 1) * block

        # The last word is open. Of a link or a script without spaces, only the last tokens are.
        tail, fewest_settled = b"", len(ids) - OPEN_TOKENS
        while ids and not tail[:1].isspace():
            if len(ids) <= fewest_settled and tail[0] not in INNER_BYTES:
                break
            tail = self.vocabulary.pieces[ids.pop()] + tail
        return Prompt(opening, ids, tail.decode())


Layout = SentenceLayout | MailLayout
