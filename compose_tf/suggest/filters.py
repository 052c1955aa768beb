"""What is never suggested, however likely the model finds it."""

import re
from collections.abc import Callable
from functools import cached_property

from compose_tf.suggest.mood import adds_cheer, is_bad_news
from compose_tf.text.literals import find_literals, is_copied
from compose_tf.text.salutations import Name, Role, find_names
from compose_tf.text.wordlists import word_list

LOOK_BACK = 40  # characters before the caret that a phrase, a number or a greeting may span
LONGEST_WORD = 2000  # a link
SHORT_FORM = 4  # letters: a longer start of a name must be a known name, or it is a stump

_WORD = re.compile(r"[^\W\d_]+")
_ENDINGS = ("", "s", "es", "ed", "er", "ers", "ing", "y")
_INNOCENT = {"cocker", "cocked", "cocky", "damning", "dicker", "japes", "pricked"}
_INNOCENT |= {"spices", "spiced", "spicer", "spicing", "spicy", "titer", "titers", "retarder"}
_OFFENSIVE = {word + end for word in word_list("offensive") for end in _ENDINGS} - _INNOCENT
_ALSO_NAMES = ("Dick", "Dyke", "Coon")
_MARKS = ("\ufffd", "<|", "|>")


class Guard:
    """Judges suggestions for one message.

    `sender` and `to` are display names, and `subject`, `previous` and every draft are clean text.
    `vouched` says whether the writer's profile permits a number, an address, a link or a name.
    """

    def __init__(
        self,
        subject: str = "",
        previous: str = "",
        sender: str = "",
        to: str = "",
        vouched: Callable[[str], bool] = lambda literal: False,
    ) -> None:
        self._context = f"{subject}\n{previous}"
        self._sender = _WORD.findall(sender.casefold())
        self._recipient = _WORD.findall(to.casefold())
        self._vouched = vouched

    def allows(self, draft: str, suggestion: str) -> bool:
        """Whether `suggestion` may follow `draft`."""
        return not self.objection(draft, suggestion)

    def objection(self, draft: str, suggestion: str) -> str:
        """The name of the rule that `suggestion` breaks, or "".

        A word, number or phrase is judged whole if the suggestion adds anything to it. What the
        writer has finished typing is their own affair.
        """
        text, caret = draft + suggestion, len(draft)
        if not _is_plain(text[max(caret - 1, 0) :]):
            return "characters"
        for match in _WORD.finditer(text, _word_start(draft, caret)):
            if match.end() > caret and (rule := self._judge_word(match[0], draft)):
                return rule
        start = _word_start(draft, max(caret - LOOK_BACK, 0))
        for literal, end in find_literals(text, start):
            if end > caret and not (self._is_given(literal, draft) or self._vouched(literal)):
                return "literal"
        for name in find_names(text, start):
            if name.end > caret and not self._fits(name, draft):
                return "name"
        if adds_cheer(text, start, caret) and (self._is_bad_news or is_bad_news(text)):
            return "cheer"
        return ""

    @cached_property
    def _is_bad_news(self) -> bool:
        return is_bad_news(self._context)

    def _is_given(self, literal: str, draft: str) -> bool:
        return is_copied(literal, self._context) or is_copied(literal, draft)

    def _judge_word(self, word: str, draft: str) -> str:
        folded = word.lower()
        if folded in word_list("gendered"):
            return "gender"
        if folded in word_list("honorifics") and not self._is_given(word, draft):
            return "gender"
        if folded in _OFFENSIVE or "fuck" in folded:
            is_name = word in _ALSO_NAMES and folded in self._sender + self._recipient
            return "" if is_name else "offensive"
        return ""

    def _fits(self, name: Name, draft: str) -> bool:
        """Whether the context or the profile gives this name, and not as the other party's."""
        own = _is_form_of(name.word, self._sender)
        theirs = _is_form_of(name.word, self._recipient)
        if name.role is not Role.EITHER and own != theirs and own != (name.role is Role.WRITER):
            return False
        if (own or theirs) and not _is_stump(name.word, self._sender + self._recipient):
            return True
        earlier = draft[: name.end - len(name.word)]
        return self._is_given(name.word, earlier) or self._vouched(name.word)


def _is_form_of(word: str, name: list[str]) -> bool:
    """Whether `word` is a part of `name`, a short form such as Chris, or its initials."""
    parts = _WORD.findall(word.casefold())
    if not name or not parts:
        return False
    initials = "".join(part[0] for part in name)
    return name[0].startswith(parts[0]) or parts[0] == initials or set(parts) <= set(name)


def _is_stump(word: str, names: list[str]) -> bool:
    """Whether `word`, a form of one of `names`, merely breaks off inside it: Xiaol for Xiaoling."""
    first = _WORD.findall(word.casefold())[0]
    return len(first) > SHORT_FORM and first not in names and first not in word_list("given_names")


def _is_plain(text: str) -> bool:
    visible = text.replace("\n", "").replace("\u200c", "").replace("\u200d", "")
    return visible.isprintable() and not any(mark in text for mark in _MARKS)


def _word_start(draft: str, at: int) -> int:
    """Where the run of non-blank characters that reaches `at` starts."""
    floor = max(at - LONGEST_WORD, 0)
    return max(draft.rfind(" ", floor, at) + 1, draft.rfind("\n", floor, at) + 1, floor)
