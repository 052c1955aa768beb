"""Greetings and sign-offs, and the names that follow them."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from compose_tf.text.wordlists import word_list

_GREETING = (
    "hi|hello|hey|hiya|dear|dearest|greetings|(?:good )?(?:morning|afternoon|evening)|attn"
    "|hallo|liebe|lieber|hola|bonjour|salut|ciao|olá|hej|hoi|привет|здравствуйте"
)
_THANKS = "thanks(?: again| a lot| so much)?|thank you(?: very much| so much)?|thx|congratulations"
_SIGN_OFF = (
    "regards|rgds|wishes|best|cheers|sincerely|yours(?: truly| faithfully)?|warmly|cordially"
    "|respectfully|love|take care|talk soon|in advance|grüße|gruß|saludos|cordialement"
)
_TITLE = r"(?:(?:mr|mrs|ms|miss|dr|prof|professor)\.? )?"
_WORD = r"[^\W\d_]++(?:[-'][^\W\d_]++)*+"
_NAMES = rf"(?P<names>{_WORD}(?: {_WORD}){{0,3}})"


class Role(Enum):
    """Whose name belongs in a place."""

    RECIPIENT = "recipient"
    WRITER = "writer"
    EITHER = "either"


class Name(NamedTuple):
    """One word of a name, and the offset at which it ends."""

    word: str
    end: int
    role: Role


_ENDS_WITH_SIGN_OFF = re.compile(
    rf"(?:\b(?:{_THANKS}|{_SIGN_OFF}),|(?:^|[.!?] )(?:{_THANKS}|{_SIGN_OFF})[.!]?)$", re.I
)
_AFTER_SALUTATION = re.compile(
    rf"(?<!\w)(?:(?<![^\n])(?P<greeting>{_GREETING}),? {_TITLE}"
    rf"|(?:{_THANKS}|{_SIGN_OFF})(?:(?P<sign_off>[,.!]?\n\n?[-~]? ?)|[,.!] |(?<=thanks) ))"
    rf"(?={_NAMES})",
    re.I,
)
_ALONE = re.compile(rf"^(?:- ?)?(?={_NAMES}(?P<mark>[,:]|$| ?-))", re.M)


def ends_with_sign_off(line: str) -> bool:
    """Whether a name would come next, as after "Best regards,"."""
    return _ENDS_WITH_SIGN_OFF.search(line, max(len(line) - 24, 0)) is not None


def find_names(text: str, start: int = 0) -> Iterator[Name]:
    """The names in `text[start:]` that greet someone or sign the message."""
    for match in _AFTER_SALUTATION.finditer(text, start):
        if match["greeting"]:
            yield from _words(match, Role.RECIPIENT, sure=True)
        elif _ends_line(match):
            role = Role.WRITER if match["sign_off"] else Role.EITHER
            yield from _words(match, role, sure="," in match[0])
        elif not match["sign_off"]:
            yield from _words(match, Role.EITHER, sure=False)
    for match in _ALONE.finditer(text, start):
        if match.start() == 0:
            has_own_line = text.startswith("\n", match.end("mark"))
            yield from _words(match, Role.RECIPIENT, sure=bool(match["mark"]) and has_own_line)
        elif not match["mark"] and " " not in match["names"]:
            yield from _words(match, Role.EITHER, sure=False)


def _ends_line(match: re.Match[str]) -> bool:
    end = match.end("names")
    return match.string[end : end + 1] in ("", "\n")


def _words(match: re.Match[str], role: Role, *, sure: bool) -> Iterator[Name]:
    """The leading words that read as names. Unless the place is `sure`, a known one must lead."""
    end = match.start("names") - 1
    for word in match["names"].split(" "):
        end += 1 + len(word)
        folded = word.casefold()
        if folded == "and" and sure and role is Role.RECIPIENT:
            continue
        if folded.partition("'")[0] in word_list("not_names"):
            return
        if not (folded in word_list("given_names") or (sure and word[0].isupper())):
            return
        sure = True
        yield Name(word, end, role)
