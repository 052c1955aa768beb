"""A draft as editors hand it over, to the plain form that the models were trained on."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache
from itertools import pairwise

from compose_tf.text.salutations import ends_with_sign_off
from compose_tf.text.wordlists import word_list

CURLY_APOSTROPHES = "’‘ʼ"
WRAP_WIDTHS = range(40, 81)
USUAL_WIDTH = 60  # from here up, one line broken in mid-sentence shows that a draft is wrapped

_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
    "\ud800-\udfff]"
)
# Joiners are spelling in Persian, Indic scripts and emoji, and noise after anything else.
_IDLE_JOINERS = re.compile("(?<![\u0600-\u200d\u2020-\U0010ffff])[\u200c\u200d]+")
# Normalising sorts a run of accents in quadratic time, so it is done a few words at a time.
_STRETCH = re.compile(r".{1,200}(?!\S)|.{1,200}")
_GAP = re.compile(r"(?<=\S)[ \t]+")
_OWN_LINE = re.compile(r"[-*•·–>#|?+]+(?: |$)|[>•]|\(?(?:\d{1,2}|[a-z])[.)] |[A-Z][\w-]*: |--")
_CODE = re.compile(r"<-|[=!]=|[{}|\\]|\w\(|\w=| = |^\$ |^```|\);$")
_PROSE_WORDS = 5


class _Break(Enum):
    """What a line end looks like from the words on its two sides."""

    TYPED = 0
    UNCLEAR = 1
    MID_SENTENCE = 2


def clean_draft(text: str) -> str:
    """Single spaces, `\\n`, straight apostrophes, no invisible characters, no hard wraps.

    A space or a line end before the caret is kept, since it says that the last word is over.
    """
    if not text.replace("\n", "").isprintable():
        text = _ODD_SPACE.sub(" ", _LINE_END.sub("\n", text))
        text = _IDLE_JOINERS.sub("", _INVISIBLE.sub("", text))
    if not text.isascii():
        if not unicodedata.is_normalized("NFC", text):
            text = _STRETCH.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
        for apostrophe in CURLY_APOSTROPHES:
            text = text.replace(apostrophe, "'")
    *ended, last = text.split("\n")
    lines = [line.rstrip(" \t") for line in ended]
    lines.append(last)
    if "  " in text or "\t" in text:
        lines = [_single_spaced(line) for line in lines]
    return _unwrap(lines)


def match_apostrophes(suggestion: str, draft: str) -> str:
    """Spell `suggestion` with the apostrophe that the raw `draft` used last."""
    if "'" not in suggestion:
        return suggestion
    latest = max("'’ʼ", key=draft.rfind)
    return suggestion.replace("'", latest)


@lru_cache(maxsize=256)
def _single_spaced(line: str) -> str:
    return _GAP.sub(" ", line)


def _unwrap(lines: list[str]) -> str:
    """Join lines that an editor broke because the next word did not fit."""
    breaks = [
        (at, kind)
        for at, (line, following) in enumerate(pairwise(lines))
        if following
        and WRAP_WIDTHS.start // 2 <= len(line) < WRAP_WIDTHS.stop
        and (kind := _classify(line, following)) is not _Break.TYPED
    ]
    telling = [at for at, kind in breaks if kind is _Break.MID_SENTENCE]
    if not telling:
        return "\n".join(lines)

    # Double spaces were counted when the editor wrapped, so a full line may now fall a bit short.
    width = max(len(lines[at]) for at in telling) - 4
    full = {at for at, _ in breaks if _needs(lines, at) > width}
    evidence = [_needs(lines, at) for at in telling if at in full]
    has_long_line = any(len(line) >= WRAP_WIDTHS.stop and " " in line for line in lines)
    if len(evidence) < 2 and (has_long_line or evidence[0] < USUAL_WIDTH):
        return "\n".join(lines)
    if max(evidence) < WRAP_WIDTHS.start:
        return "\n".join(lines)

    wraps = full.intersection(telling) if has_long_line else full
    joined = [lines[0]]
    for at, line in enumerate(lines[1:]):
        joined.append(f" {line.lstrip()}" if at in wraps else f"\n{line}")
    return "".join(joined)


def _needs(lines: list[str], at: int) -> int:
    """The width that line `at` would have taken with the next word on it."""
    return len(lines[at]) + 1 + len(lines[at + 1].lstrip().partition(" ")[0])


@lru_cache(maxsize=512)
def _classify(line: str, following: str) -> _Break:
    start = following.lstrip()
    if not start or _OWN_LINE.match(start) or line.startswith(("    ", "\t", ">")):
        return _Break.TYPED
    if following.startswith(("    ", "\t")) or ends_with_sign_off(line) or line.count(" ") < 2:
        return _Break.TYPED
    if _CODE.search(line) and sum(map(str.isalpha, line.split())) < _PROSE_WORDS + 2:
        return _Break.TYPED
    if line.endswith((".", "!", "?", ":")) and start[-1] == "," and ends_with_sign_off(start):
        return _Break.TYPED
    last_word = line.rpartition(" ")[2]
    unfinished = last_word.rstrip(",;").replace("'", "").isalpha()
    runs_on = start[0].islower() or last_word in word_list("connectives")
    is_prose = line.count(" ") + 1 >= _PROSE_WORDS and not _CODE.search(start.partition(" ")[0])
    return _Break.MID_SENTENCE if unfinished and runs_on and is_prose else _Break.UNCLEAR
