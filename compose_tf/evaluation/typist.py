"""Simulated typing: before each key the typist looks, and takes a suggestion that is right.

This typist never misses a suggestion and spends nothing on reading one, so people save less.
"""

from collections.abc import Callable
from dataclasses import dataclass

SHORTEST_USEFUL = 3


@dataclass
class Typed:
    characters: int = 0
    shown: int = 0  # the rest of a suggestion that is being typed through is not counted again
    taken: int = 0
    taken_characters: int = 0

    @property
    def saved(self) -> float:
        """The share of keystrokes saved. Each suggestion taken costs one Tab."""
        return (self.taken_characters - self.taken) / max(self.characters, 1)

    @property
    def precision(self) -> float:
        return self.taken / max(self.shown, 1)

    def type(self, body: str, suggest: Callable[[int], str]) -> None:
        """Type one message. `suggest(n)` is what is offered after its first n characters."""
        self.characters += len(body)
        at, on_screen = 0, ""
        while at < len(body):
            text = suggest(at)
            if text and text != on_screen:
                self.shown += 1
            if len(text) >= SHORTEST_USEFUL and comes_next(text, body, at):
                self.taken += 1
                self.taken_characters += len(text)
                at, on_screen = at + len(text), ""
            else:
                on_screen = text[1:] if text[:1] == body[at] else ""
                at += 1


def comes_next(text: str, body: str, at: int) -> bool:
    """Whether `text` is exactly what follows, and does not stop inside a word."""
    end = at + len(text)
    return body.startswith(text, at) and not (text[-1].isalnum() and body[end : end + 1].isalnum())
