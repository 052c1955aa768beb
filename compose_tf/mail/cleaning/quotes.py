"""Tells a writer's own lines from those they quoted or forwarded.

Each rule looks at a bounded number of short lines, so time is linear in the text.
"""

import re
from enum import Enum
from typing import NamedTuple

from compose_tf.mail.cleaning import languages as words

LONGEST_HEADING = 400  # a longer line is prose, or the middle of a list of recipients


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def _field(names: str) -> re.Pattern[str]:
    return _pattern(rf"[\s*|]*{names}[ *]*[:：]")


QUOTE_MARK = re.compile(r" {0,3}> ?")
RULE = re.compile(r"[\s|+]*[-_=*~—]{5,}[-_=*~—\s|+>]*$")
BANNER = _pattern(
    rf"[-_*=]{{2}} *(?:{words.OLD_MESSAGE} *(?:[-_*=]{{2}}|$|from )|forwarded by )"
    rf"|^\W*{words.OLD_MESSAGE} ?[:-]*\s*$"
)
FROM, SENT, SUBJECT = _field(words.FROM), _field(words.SENT), _field(words.SUBJECT)
FIELD = _field(f"(?:{words.FROM}|{words.SENT}|{words.SUBJECT}|{words.OTHER_FIELD})")
LABEL = r"[^:\n\d]{1,24}: "
# Outlook's From, Sent, To and Subject in any language: a sender, a year and a time, two labels.
FOUR_FIELDS = re.compile(
    rf"{LABEL}.*@[\w.-]++[>\]] *+\n{LABEL}(?=.*20\d\d)(?=.*\d[:.]\d\d).*+\n{LABEL}.*+\n{LABEL}"
)
NOTES_TO, NOTES_CC = re.compile(r"(?:^|\s\s|\t|\|)\s?To:"), re.compile(r"(?:^|[\s|])cc:")
STAMP = r"\d\d?[/.-]\d\d?[/.-]\d{2,4},?\s+\d\d?:\d\d"
NOTES_STAMP = re.compile(r"\d\d?[/.]\d\d?[/.]\d{2,4}(?:\s+\d\d?:\d\d.{0,12})?\s*$")
GROUPWISE = re.compile(rf"\s*>>> .*(?:{STAMP}.*|>>>\s*)$")
WROTE = _pattern(rf"(?<![a-z]){words.WROTE}(?![a-z])")
OPENING = _pattern(rf"[\s-]*(?:{words.ON} |(?:\w{{2,12}}\.?,? )?\d)")
DATE = re.compile(r"\d\d?:\d\d|(?<!\d)(?:19|20)\d\d(?!\d)|\d\d?[/.-]\d\d?[/.-]\d\d")
ADDRESS = re.compile(r"\w@[\w-]+\.\w")
ENDS_IN_ADDRESS = re.compile(r"@[\w.-]+ ?>+ ?[:：]$")
NAME_WROTE = re.compile(rf"(?:(?:[^\sa-z]\S*|via|van|von|de|\S+@\S+) ){{1,8}}{words.WROTE} ?:")
RUN_ON = re.compile(r"\s*On [^<>]{10,120}\d:\d\d[^<>]{1,80}<[^<>]+@[^<>]+> wrote: +\S")
ENDS_IN_WROTE = _pattern(rf"{words.WROTE} ?[:：]? ?-*$")


class Role(Enum):
    OWN = "own"
    HEADING = "heading"  # what the client wrote about the quote: who, when, to whom
    QUOTED = "quoted"


class Parts(NamedTuple):
    own: str
    quoted: str  # without its heading, and with one level of ">" taken off


def split_quotes(text: str) -> Parts:
    """Split a plain-text mail or draft. The writer's own lines are left exactly as they are."""
    lines = text.split("\n")
    own: list[str] = []
    quoted: list[str] = []
    for line, role in zip(lines, line_roles(lines), strict=True):
        if role is Role.OWN:
            own.append(line)
            continue
        if own and own[-1].strip():
            own.append("")  # the answers on either side of a quote are separate paragraphs
        if role is Role.QUOTED:
            mark = QUOTE_MARK.match(line)
            quoted.append(line[mark.end() :] if mark else line)
    return Parts("\n".join(own), _without_heading(quoted))


def line_roles(lines: list[str]) -> list[Role]:
    """The role of each line, for top-posted, bottom-posted and interleaved replies alike."""
    roles = [Role.OWN] * len(lines)
    index = 0
    while index < len(lines):
        line = lines[index]
        heading = None
        if line.startswith(">") and not line.startswith(">>> "):
            roles[index] = Role.QUOTED
        elif line.strip():
            heading = _heading(lines, index)
            if not heading and (QUOTE_MARK.match(line) or _is_overflow(lines, index)):
                roles[index] = Role.QUOTED
        if not heading:
            index += 1
            continue
        start, index = heading
        start = _above_rules(lines, start)
        roles[start:index] = [Role.HEADING] * (index - start)
        if not _quote_follows(lines, index):
            roles[index:] = [Role.QUOTED] * (len(lines) - index)  # nothing marks where it ends
            break
    return roles


def _heading(lines: list[str], index: int) -> tuple[int, int] | None:
    """The first line and the end of the quote's heading that this line belongs to, if any."""
    line = lines[index].rstrip()
    if len(line) > LONGEST_HEADING:
        line = line[:LONGEST_HEADING] + "…"
    if line.lstrip().startswith(">"):
        return (index, index + 1) if GROUPWISE.match(line) else None
    if BANNER.search(line):
        wrapped = "orwarded by" in line and not line.endswith("--")
        return index, min(index + 1 + wrapped, len(lines))
    if ":" not in line and "：" not in line and not ENDS_IN_WROTE.search(line[-24:]):
        return None
    if _is_header_block(lines, index):
        return _above_letterhead(lines, index), _end_of_fields(lines, index)
    if "@" in line and FOUR_FIELDS.match("\n".join(_nearby(lines, index, 4))):
        return index, index + 4
    if RUN_ON.match(line):
        return index, index + 1
    if NOTES_TO.search(line) and (start := _notes_start(lines, index)) is not None:
        return start, _end_of_fields(lines, index)
    start = _attribution_start(lines, index)
    return None if start is None else (start, index + 1)


def _nearby(lines: list[str], start: int, count: int) -> list[str]:
    return [line[:LONGEST_HEADING] for line in lines[start : start + count] if line.strip()]


def _is_header_block(lines: list[str], index: int) -> bool:
    """From/Sent/To/Subject. A typed "From: Oslo / To: Rome / Date: Monday" is not one."""
    if not FIELD.match(lines[index][:LONGEST_HEADING]):
        return False
    following = _nearby(lines, index, 10)
    fields = [line for line in following if FIELD.match(line)]
    senders = [line for line in following[:4] if FROM.match(line)]
    if len(fields) < 2 or not senders:
        return False
    addressed = ADDRESS.search(senders[0]) or NOTES_STAMP.search(senders[0])
    return bool(addressed) or any(SENT.match(line) or SUBJECT.match(line) for line in fields)


def _notes_start(lines: list[str], index: int) -> int | None:
    """Lotus Notes puts an unlabelled name and a time above To, cc and Subject."""
    below = _nearby(lines, index, 40)
    above = [i for i in range(index, max(index - 12, -1), -1) if lines[i].strip()][:7]
    stamps = [i for i in above if NOTES_STAMP.search(lines[i][:LONGEST_HEADING])]
    has_cc = any(NOTES_CC.search(line) for line in below)
    has_subject = any("Subject:" in line for line in below)
    if not stamps:
        return index if has_cc and has_subject else None
    if not (has_cc or has_subject or "@" in below[0] or stamps[0] >= index - 2):
        return None
    start = stamps[0]
    while (earlier := [i for i in stamps if start - 4 <= i < start]) and lines[start - 1].strip():
        start = earlier[0]  # some templates repeat the name and the time
    if lines[start].strip()[0].isdigit():  # the name is on the line above
        start -= start > 0 and bool(lines[start - 1].strip())
    if start > 0 and lines[start].strip().startswith(("Sent by:", "<", "@")):
        start -= 1
    return _above_letterhead(lines, start)


def _above_letterhead(lines: list[str], start: int) -> int:
    """Notes puts the company's name above the sender's, with a tab before each."""
    for i in range(start - 1, max(start - 4, -1), -1):
        if not (lines[i].startswith("\t") and lines[start].startswith("\t")):
            break
        start = i
    return start


def _end_of_fields(lines: list[str], index: int) -> int:
    """The line after a block of fields, whose lists of recipients may be wrapped."""
    end = index + 1
    for i in range(index, min(index + 200, len(lines))):
        line = lines[i][:LONGEST_HEADING]
        if SUBJECT.match(line) or "  Subject:" in line:
            end = i + 1
            while end < len(lines) and FIELD.match(lines[end][:LONGEST_HEADING]):
                end += 1
            break
        if FIELD.match(line) or (i == end and line.strip()):
            end = i + 1
        elif line.strip() and i > index + 4:
            break
    return end


def _attribution_start(lines: list[str], index: int) -> int | None:
    """Where "On DATE, NAME wrote:" starts, if it ends on this line. It may be wrapped."""
    last = lines[index].strip()
    if not (last.endswith((":", "：")) or ENDS_IN_WROTE.search(last[-24:])):
        return None
    marked = _quote_follows(lines, index + 1)
    text = ""
    for start in range(index, max(index - 4, -1), -1):
        line = lines[start].strip()
        if not line or line.startswith(">") or len(line) + len(text) > LONGEST_HEADING:
            break
        text = f"{line} {text}".strip()
        if not (OPENING.match(text) and DATE.search(text)):
            continue
        timed = re.search(r"\d:\d\d|\d[/.-]\d\d?[/.-]\d", text) or ADDRESS.search(text)
        if (WROTE.search(text) and (marked or timed)) or ENDS_IN_ADDRESS.search(text):
            return start
    if len(last) > LONGEST_HEADING:
        return None
    if ADDRESS.search(last) and ENDS_IN_WROTE.search(last) and ("<" in last or marked):
        return index
    short_form = NAME_WROTE.fullmatch(last) or ENDS_IN_ADDRESS.search(last)
    return index if marked and short_form else None


def _quote_follows(lines: list[str], index: int) -> bool:
    return any(QUOTE_MARK.match(line) for line in _nearby(lines, index, 6)[:1])


def _above_rules(lines: list[str], start: int) -> int:
    for i in range(start - 1, max(start - 5, -1), -1):
        if RULE.match(lines[i][:LONGEST_HEADING]):
            start = i
        elif lines[i].strip():
            break
    return start


def _is_overflow(lines: list[str], index: int) -> bool:
    """The end of a quoted line that was wrapped again on its way, and so has no ">"."""
    if not 0 < index < len(lines) - 1:
        return False
    above, line = lines[index - 1].rstrip(), lines[index].strip()
    if not (above.startswith(">") and lines[index + 1].startswith(">")):
        return False
    full = len(above) <= 80 and len(above) + len(line.split()[0]) >= 70
    return full and (not above.endswith((".", "?", "!", ":")) or line[0].islower())


def _without_heading(quoted: list[str]) -> str:
    """Some clients put the heading inside the quote, and a forward has a banner above its own."""
    start = 0
    for _ in range(3):
        top = quoted[start : start + 16]
        first = next((i for i, line in enumerate(top) if line.strip()), None)
        if first is None:
            break
        headings = (_heading(quoted, start + i) for i in range(first, len(top)) if top[i].strip())
        heading = next(filter(None, headings), None)
        if not heading or _above_rules(quoted, heading[0]) > start + first:
            break
        start = heading[1]
    return "\n".join(quoted[start:])
