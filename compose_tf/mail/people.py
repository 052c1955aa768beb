"""Names and addresses as mail really spells them, which is often not as the standard does."""

import re
from typing import NamedTuple

ENTRY = re.compile(r'(?:"(?:[^"\\]|\\.){0,300}"|<[^<>]{0,500}>|\([^()]{0,200}\)|[^,;])+')
ADDRESS = re.compile(r"""(?<![\w.+=-])[\w.+=-][\w.+='%&-]{0,99}@[\w-]+(?:\.[\w-]+)*""")
GROUP = re.compile(r'^[^"<>@:]*:')
VIA_LIST = re.compile(r"'? via .+")
WORD = re.compile(r"\w+")


class Person(NamedTuple):
    name: str = ""
    address: str = ""

    def __str__(self) -> str:
        """`Maya Rao <maya@example.com>`, or whichever half is known."""
        name = f'"{self.name}"' if re.search("[,;:]", self.name) else self.name
        return f"{name} <{self.address}>" if name and self.address else name or self.address

    def matches(self, other: "Person") -> bool | None:
        """Compare by address, else by name. None if the two have nothing to compare."""
        if self.address and other.address:
            return _mailbox(self.address) == _mailbox(other.address)
        if not (self.name and other.name):
            return None
        (words, initials), (other_words, other_initials) = _parts(self.name), _parts(other.name)
        optional = len(words) > 1 and not (initials and other_initials)
        return words == other_words and (optional or initials == other_initials)


def parse_person(text: str) -> Person:
    """One person, in any of `Name <address>`, `address (Name)`, `address` and `Name`."""
    text = text[:1000]
    name, bracket, rest = text.rpartition("<")
    found = ADDRESS.search(rest)
    address = found[0].lower() if found else ""
    if not bracket:
        name = text.replace(found[0], "").strip(" ()") if found else text
    name = " ".join(re.sub(r'["\\<>]', "", name).split()).strip("' ")
    return Person("" if ADDRESS.fullmatch(name) else VIA_LIST.sub("", name), address)


def split_people(header: str) -> list[str]:
    """The entries of an address list. An unquoted `Lee, Sam <address>` stays one entry."""
    entries: list[str] = []
    for entry in ENTRY.findall(header):
        entry = GROUP.sub("", entry).strip()
        last = entries[-1] if entries else "@"
        is_surname = " " not in last or "</O=" in entry
        if "<" in entry and is_surname and "@" not in last and "<" not in last:
            entries[-1] += f", {entry}"
        elif entry:
            entries.append(entry)
    return entries


def name_words(name: str) -> frozenset[str]:
    """The words of a name in any order and case, without initials."""
    return _parts(name)[0]


def _parts(name: str) -> tuple[frozenset[str], frozenset[str]]:
    words = frozenset(WORD.findall(name.casefold()))
    initials = frozenset(word for word in words if len(word) == 1 and word.isascii())
    return words - initials, initials


def _mailbox(address: str) -> str:
    return re.sub(r"\+[^@]*", "", address)
