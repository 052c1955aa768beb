"""People's names, from From and To headers as mail clients write them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from compose_tf.mail.people import ADDRESS, ENTRY, GROUP
from compose_tf.text.wordlists import word_list

LONGEST_HEADER = 4000
MOST_WORDS = 6
SMALL_GROUP = 3  # a mail to more people than this seldom greets the first of them

_ENCODED_WORDS = re.compile(r"(?:=\?[\w*-]++\?[bq]\?[^?]*+\?=(?: (?==\?))?)++", re.I)
_ASIDE = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]|<[^<>]*+>")
_NICKNAME = re.compile(r"""(?<=\w) (?:"\w++"|'\w++'|“\w++”)(?= \w)""")
_AFFILIATION = re.compile(r" (?:via|from|on behalf of|[-–—|@]) .*| ?[|/].*", re.I)
_NAME_PART = re.compile(r"(?:^|(?<=[-'’])|(?<=^mc))\w")


class Identity(NamedTuple):
    """One entry of a header. Any field may be empty."""

    name: str  # given name first; empty unless it is surely a person's
    address: str
    label: str  # the entry's name in a form that ignores case, accents and order


def display_name(raw: str) -> str:
    """The name to greet or sign with, given name first, or "" when unsure."""
    named = people(raw)
    return named[0].name if 0 < len(named) <= SMALL_GROUP else ""


def recipient_keys(raw: str) -> frozenset[str]:
    """Addresses and folded names. Two headers that share one name the same person."""
    return frozenset(key for one in people(raw) for key in (one.address, one.label) if key)


@lru_cache(maxsize=256)
def people(raw: str) -> tuple[Identity, ...]:
    """Everyone that a header names, in order."""
    header = " ".join(unicodedata.normalize("NFC", raw[:LONGEST_HEADER]).split())
    header = _ENCODED_WORDS.sub(_decode, header).replace("mailto:", "")
    found = []
    for part in _entries(GROUP.sub("", header)):
        person = _identify(part)
        if any(person):
            found.append(person)
    return tuple(found)


def _decode(match: re.Match[str]) -> str:
    from email.errors import HeaderParseError
    from email.header import decode_header, make_header

    try:
        text = str(make_header(decode_header(match[0])))
    except (HeaderParseError, LookupError, ValueError):
        return "?"
    text = " ".join(text.replace('"', "").split())
    return f'"{text}"' if "," in text else text


def _entries(header: str) -> list[str]:
    """Split a list of people, but not an unquoted "Rao, Maya" or "Maya Rao, PhD"."""
    entries: list[str] = []
    is_open = False
    for match in ENTRY.finditer(header):
        if not (piece := match[0].strip()):
            continue
        if is_open and _continues(entries[-1], piece):
            entries[-1] += f", {piece}"
        else:
            entries.append(piece)
        is_open = header.startswith(",", match.end()) and not re.search('[@"<]', piece)
    return entries


def _continues(entry: str, piece: str) -> bool:
    before, after = _words(entry), _words(piece)
    if not after:
        return not ADDRESS.match(piece.lstrip("<"))
    if "," in entry or piece.startswith('"') or not before:
        return False
    surnames = [word for word in before if word.lower() not in word_list("particles")]
    if len(surnames) > 1:
        return not _is_given(before[0]) and (len(after) == 1 or "<" in piece)
    return True


def _identify(entry: str) -> Identity:
    addresses = ADDRESS.findall(entry)
    address = addresses[-1].lower() if addresses else ""
    text = ADDRESS.sub("", entry).replace("\\", "")
    if not _words(text) and (comment := re.fullmatch(r"[<> ]*\((.*)\)", text)):
        text = comment[1]
    mailbox = address.partition("@")[0].partition("+")[0]
    is_titled = any(map(_is_title, re.split('[ ,"]', text)[:2]))

    parts = [_without_acronym(words) for part in _bare(text).split(",") if (words := _words(part))]
    if not parts:
        name = _from_mailbox(mailbox)
    elif len(parts) == 1 and len(parts[0]) == 1:
        word = parts[0][0]
        is_doubtful = is_titled or word.islower() or word.lower() == mailbox
        name = _from_mailbox(word.lower()) if is_doubtful or "." in word else _spell([word])
    else:
        name = _spell(_given_name_first(parts, is_quoted='"' in entry or bool(address)))

    words = name.split() or [word for part in parts for word in part]
    if address and " " not in name:
        words = []  # many people are "Maya", and many mailboxes "Support Team"
    return Identity(name, address, _label([words[0], words[-1]] if " " in name else words))


def _bare(text: str) -> str:
    text = _NICKNAME.sub("", _ASIDE.sub(" ", text)).replace('"', " ")
    return _AFFILIATION.sub("", text.strip(" '"))


def _words(text: str) -> list[str]:
    return [word for word in _bare(ADDRESS.sub("", text)).split() if not _is_title(word)]


def _without_acronym(words: list[str]) -> list[str]:
    """Institutions add theirs after the name: Maya Rao NIH."""
    is_added = len(words) > 2 and words[-1].isupper() and not any(map(str.isupper, words[:-1]))
    return words[:-1] if is_added else words


def _is_title(word: str) -> bool:
    is_degree = word in ("rer.", "nat.", "med.", "phil.", "habil.")
    return is_degree or word.lower().replace(".", "") in word_list("titles")


def _is_given(word: str) -> bool:
    return word.lower().partition("-")[0] in word_list("given_names")


def _is_initial(word: str) -> bool:
    return word.isascii() and all(len(part) <= 1 for part in re.split("[.-]", word))


def _given_name_first(parts: list[list[str]], *, is_quoted: bool) -> list[str]:
    first = parts[0]
    if len(parts) == 1:
        shouts = [word.isupper() and len(word) > 2 for word in first]
        leads_with_surname = shouts[0] and not shouts[-1] and not first[-1].isupper()
        return [*first[1:], first[0]] if leads_with_surname and not _is_given(first[0]) else first
    if len(first) > 1 and _is_given(first[0]):
        return first  # "Maya Rao, Director"
    if len(parts) > 2 or (not is_quoted and _is_given(first[0]) and len(parts[1]) > 1):
        return []
    return [] if _is_initial(parts[1][0]) and len(parts[1]) == 1 else parts[1] + first


def _from_mailbox(mailbox: str) -> str:
    """maya.rao is a name. rao.maya, mrao and sales.team may be anything."""
    words = re.split("[._]", mailbox.rstrip("0123456789"))
    return _spell(words) if _is_given(words[0]) and "-" not in words[0] else ""


def _spell(words: list[str]) -> str:
    """The words without initials and in a name's capitals, or "" if they are not a person's."""
    kept = [word for word in words if not _is_initial(word)]
    if not kept or len(kept) > MOST_WORDS or not all(map(_could_be_name, kept)):
        return ""
    may_be_surname = len(kept) < len(words) and (len(kept) == 1 or kept[0] != words[0])
    if may_be_surname and not _is_given(kept[0]):
        return ""
    return " ".join(_capitalise(word, is_first=at == 0) for at, word in enumerate(kept))


def _could_be_name(word: str) -> bool:
    if word.lower().rstrip(".") in word_list("roles") or word.lower() in ("and", "at"):
        return False
    return word[0].isalpha() and all(
        letter in "-'’" or unicodedata.category(letter)[0] in "LM" for letter in word.rstrip(".")
    )


def _capitalise(word: str, *, is_first: bool) -> str:
    if not is_first and word.islower() and word in word_list("particles"):
        return word
    is_monogram = is_first and len(word) == 2 and word.isupper() and not _is_given(word)
    if is_monogram or not (word.islower() or word.isupper()):
        return word
    return _NAME_PART.sub(lambda match: match[0].upper(), word.lower())


def _label(words: list[str]) -> str:
    letters = unicodedata.normalize("NFKD", " ".join(words).casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(sorted(re.findall(r"\w+", plain)))
