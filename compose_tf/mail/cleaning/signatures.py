"""Removes what a client or a server appended: signatures, disclaimers and list footers.

Typed sign-offs stay. The rules look at one message only, so that a message is cleaned the same
way whatever else is read with it.
"""

import re

from compose_tf.mail.cleaning import languages as words
from compose_tf.mail.people import Person, name_words

CARD_LINES = 24
RULE = re.compile(r"\s*(?:[-_=*~+#.—] ?){3,}\s*$")
DEVICE = re.compile(
    rf"\W*{words.SENT_FROM} ?.{{0,30}}(?:i(?:phone|pad|os)|android|blackberry|samsung|galaxy"
    r"|outlook|mail\b|mobile|phone|tablet|windows|device|superhuman|sparrow|spark)"
    r"[^,.]{0,45}(?:\.|<.*>|\(.*\)|[,.] (?:please )?(?:excuse|pardon|sorry).*)?\s*$"
    r"|iPhoneから送信",
    re.IGNORECASE,
)
FOOTER = re.compile(
    r"you received this message because you|to unsubscribe(?:,| from| send| e-?mail|:)"
    r"|^\S+ mailing list(?: -- \S+)?\s*$|/mailman/listinfo/|^do you yahoo!\?"
    r"|^get your (?:free|private).{0,60}http|^reply to this email directly",
    re.IGNORECASE,
)
ABOUT_ITSELF = re.compile(
    r"\b(?:th(?:is|e) (?:electronic |internet )?(?:e-?mail|message|communication|transmission)"
    r"|diese (?:e-?mail|nachricht)|ce (?:message|courriel)|este (?:mensaje|correo|e-?mail)"
    r"|esta mensagem|questo messaggio|dit (?:bericht|e-?mailbericht)|intended recipient)"
)
LEGAL = re.compile(
    r"confiden[tcz]|privilege|intended (?:only|solely|for|recip)|addressee|in error|by mistake"
    r"|prohibited|unauthori[sz]ed|disseminat|notify the sender|viruses|liability|do not click"
    r"|originated from outside|open attachments|vertraulich|irrtümlich|nicht gestattet|destinata"
    r"|par erreur|por error|por engano|prohibid|per errore|vertrouwelijk|geadresseerde"
)
NOTICE_LABELS = ("DISCLAIMER:", "CONFIDENTIALITY NOTICE", "Confidentiality Notice", "LEGAL NOTICE:")
NOTICE_TITLE = re.compile(r"\W*(?:\w+ )?(?:disclaimer|notice|confidential\w*)\W*$", re.IGNORECASE)
CONTACT = re.compile(
    r"\d{3}\W{1,3}\d{3,4}\W{0,3}\d{2}|\+\d[\d ().-]{7}|\w@[\w-]+\.\w|www\.|https?://"
    r"|\b[A-Z]\w+,? +\d{5}\b|\b(?:tel|phone|fax|mobile?|cell|ext|office)\b\W{0,3}\d",
    re.IGNORECASE,
)
POSITION = re.compile(
    r"\b(?:inc|corp|corporation|llc|llp|ltd|gmbh|company|group|university|institute|department"
    r"|director|manager|president|engineer|counsel|analyst|specialist|assistant|professor|student"
    r"|officer|scientist|researcher|consultant|developer|coordinator|founder|ceo|cto)\b",
    re.IGNORECASE,
)
VALEDICTION = re.compile(
    r".{0,30},$|.{0,15}\b(?:thanks?|thank you|regards|best|cheers|sincerely|wishes|grüßen?|hilsen"
    r"|cordialement|saludos)\b.{0,12}$",
    re.IGNORECASE,
)
NAME = re.compile(r"[\s*_~-]{0,20}((?:[^\W\d_]|[ .'’-]){2,50})[*_]?(?=[,|(–•]|\s*$)")
POSTSCRIPT = re.compile(r"p\.? ?s\b|\[\d+\]", re.IGNORECASE)  # or a footnote


def strip_appended(text: str, sender: Person) -> str:
    lines = text.split("\n")
    lines = lines[: _footer_start(lines)]
    lines = _without_notices([line for line in lines if len(line) > 160 or not DEVICE.match(line)])
    lines = lines[: _delimiter(lines)]
    while lines and (not lines[-1].strip() or RULE.match(lines[-1])):
        lines.pop()
    card = _named_card(lines, sender) or _unnamed_card(lines)
    if card:
        start, end = card
        while start and (not lines[start - 1].strip() or RULE.match(lines[start - 1])):
            start -= 1
        lines[start:end] = [""]
    return "\n".join(lines)


def _footer_start(lines: list[str]) -> int:
    """A footer is a few lines at the end, under a rule."""
    filled = [i for i, line in enumerate(lines) if line.strip()][-CARD_LINES:]
    for place, index in enumerate(filled):
        if FOOTER.search(lines[index][:300]):
            for above in reversed(filled[max(place - 3, 0) : place]):
                if RULE.match(lines[above]) or lines[above].strip() == "--":
                    return above
            if lines[index].startswith("You received this"):
                return index
    return len(lines)


def _without_notices(lines: list[str]) -> list[str]:
    """Drop a legal notice with all that is under it, or alone if it is a warning at the top."""
    kept: list[str] = []
    paragraph: list[str] = []
    for line in [*lines, ""]:
        if line.strip() and not RULE.match(line):
            paragraph.append(line)
            continue
        start = _notice_start(paragraph)
        kept += paragraph[:start]
        if start is not None and any(above.strip() and not RULE.match(above) for above in kept):
            while kept and (not kept[-1].strip() or NOTICE_TITLE.match(kept[-1][:80])):
                kept.pop()
            break
        if start is not None:
            kept.clear()
        kept.append(line)
        paragraph = []
    return kept


def _notice_start(paragraph: list[str]) -> int | None:
    if paragraph and paragraph[0].lstrip().startswith(NOTICE_LABELS):
        return 0
    text = " ".join(" ".join(paragraph).lower().split())
    cues = set(LEGAL.findall(text)) if ABOUT_ITSELF.search(text) else set()
    personal = re.search(r"\b(?:i|i'm|my)\b", text)
    if len(cues) < (4 if personal else 2):
        return None
    lowered = (line.lower() for line in paragraph)
    starts = (
        i for i, line in enumerate(lowered) if ABOUT_ITSELF.search(line) or LEGAL.search(line)
    )
    return next(starts, 0)


def _delimiter(lines: list[str]) -> int:
    """The standard's "-- ". Without its space it may be typed, so what follows must agree."""
    for index in range(max(len(lines) - 3 * CARD_LINES, 0), len(lines)):
        if lines[index].strip() != "--":
            continue
        below = [line for line in lines[index + 1 :] if line.strip()]
        if sum(line.startswith("-- ") for line in below) > 1:
            continue  # pasted SQL, or a build log
        if lines[index] == "-- " or len(below) <= 2:
            return index
        if len(below) <= CARD_LINES and _is_card_line(below[0]) and any(map(_is_detail, below)):
            return index
    return len(lines)


def _named_card(lines: list[str], sender: Person) -> tuple[int, int] | None:
    """The sender's name with a position or contact details under it."""
    names = name_words(sender.name or re.sub(r"[\d_]", " ", sender.address.partition("@")[0]))
    for index in range(max(len(lines) - 2 * CARD_LINES, 0), len(lines)):
        name = NAME.match(lines[index])
        if not name or not (found := name_words(name[1])) & names:
            continue
        if len(found) > 4 or not _is_card_line(lines[index]) or _is_introduced(lines, index):
            continue
        end = _card_end(lines, index + 1)
        card = [
            line for line in [lines[index][name.end() :], *lines[index + 1 : end]] if line.strip()
        ]
        rest = [line.strip() for line in lines[end:] if line.strip()]
        details = sum(map(_is_detail, card))
        if len(card) > CARD_LINES or details < (2 if len(rest) > 3 else 1):
            continue
        if (
            details > 1
            and len(rest) <= 3
            and any(lines[:index])
            and not any(map(POSTSCRIPT.match, rest))
        ):
            end = len(lines)  # a motto, or an advertisement
        if len(found) > 1 and not VALEDICTION.match(lines[index].strip()):
            signs_off = index > 0 and VALEDICTION.match(lines[index - 1].strip())
            return index + bool(signs_off and not lines[index][name.end() :].strip()), end
        if 0 < index < end - 1 and lines[index + 1].strip() and end == len(lines):
            return index + 1, end  # a first name alone was typed
    return None


def _unnamed_card(lines: list[str]) -> tuple[int, int] | None:
    """A last paragraph of contact details that the text does not lead up to."""
    start = len(lines)
    while start and lines[start - 1].strip() and _is_card_line(lines[start - 1]):
        start -= 1
    if not start or lines[start - 1].strip() or _is_introduced(lines, start):
        return None
    if start < len(lines) and VALEDICTION.match(lines[start].strip()):
        start += 2
    card = lines[start:]
    contacts = [line for line in card if CONTACT.search(line) and "http" not in line]
    if len(card) > CARD_LINES or not contacts or sum(map(_is_detail, card)) < 2:
        return None
    return (start, len(lines)) if len(card) > 2 and not _is_detail(card[0]) else None


def _card_end(lines: list[str], start: int) -> int:
    end = start
    while end < len(lines) and _is_card_line(lines[end]):
        end += 1
    return end


def _is_card_line(line: str) -> bool:
    """Anything but a sentence."""
    line = line.strip()
    if len(line) > 200 or POSTSCRIPT.match(line):
        return False
    lower = sum(word.isalpha() and word.islower() and len(word) > 1 for word in line.split())
    if line.endswith((".", "?", "!")) and lower > 1:
        return False
    return lower <= 3 or 2 * lower < len(line.split())


def _is_detail(line: str) -> bool:
    return bool(CONTACT.search(line) or POSITION.search(line))


def _is_introduced(lines: list[str], index: int) -> bool:
    """As in "Please send it to:", after which the writer typed an address."""
    above = [line.strip() for line in lines[max(index - 3, 0) : index] if line.strip()]
    return bool(above) and above[-1].endswith(":") and " " in above[-1]
