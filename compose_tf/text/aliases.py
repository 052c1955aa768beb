"""The fuller disguise: people, firms, cities and in-house acronyms get new names in every message.

A name keeps its alias within one message, so a model learns to copy names and not to recall them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from string import ascii_uppercase

from faker import Faker
from faker.config import AVAILABLE_LOCALES
from faker.providers.geo.en_US import Provider as Places

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.text.disguise import disguise_text
from compose_tf.text.names import display_name, people
from compose_tf.text.wordlists import word_list

GIVEN, SURNAME, FIRM, CITY, ACRONYM = "given", "surname", "firm", "city", "acronym"
POOL = 3000  # aliases drawn of each kind
ORDINARY = 0.2  # a word that is in lower case this often is no name where it stands alone
AFTER_GIVEN = 0.1  # a word that follows one given name this often is a surname
LONGEST_ACRONYM = 6
NOT_NAMES = ("public", "roles", "not_names", "titles")  # word lists

WORD = re.compile(r"[^\W\d_]{2,}")
NEXT_WORD = re.compile(r"\b([^\W\d_a-z]\w+) (?=(?:[A-Z]\.? )?([^\W\d_a-z]\w+))")
BEFORE_FIRM = re.compile(r"\b([A-Z]\w+),? (?:Inc|Corp|Corporation|Company|Co|LLC|LLP|Ltd|GmbH)\b")
BEFORE_ZIP = re.compile(r"\b([A-Z][a-z]+), (?:[A-Z]{2}|[A-Z][a-z]+),? \d{5}\b")
DOMAIN = re.compile(r"@(?:[\w-]+\.)*?([\w-]+)\.(?:co\.)?[a-z]+\b(?!\.\w)")
OPENS_SENTENCE = re.compile(r"(?:^|[.!?] )\w+ [a-z]", re.MULTILINE)
ADDRESSED = re.compile(
    r"(?<!\S)[^\s@/]*+[@/]\S*"
)  # names in here are in lower case for another reason
YEAR = re.compile(r"(?<=[a-z,] )(?:19|20)\d\d(?=[.,]?(?: [a-z]|$)|\. )", re.MULTILINE)
YEARS = range(1995, 2036)


class Cast:
    """The names in a corpus, each with its kind, and made-up ones to stand in for them."""

    def __init__(self, messages: Sequence[Message], locale: str = "en_US") -> None:
        self._pools = alias_pools(locale)
        spellings: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)  # for each word's kind
        for message in messages:
            text = f"{message.subject}\n{message.body}\n{message.previous}"
            spellings.update(WORD.findall(ADDRESSED.sub("", text)))
            pairs.update(NEXT_WORD.findall(text))
            for word, kind in _signs(message, text):
                votes[word.lower()][kind] += 1
        self._surnames = {word for word in votes if votes[word][SURNAME]}
        for word in word_list("given_names").union(map(str.lower, self._pools[GIVEN])):
            votes[word][GIVEN] += 1
        for _, _, city, *_ in Places.land_coords:
            votes[city.lower()][CITY] += 1
        for word, count in spellings.items():
            if word.isupper() and len(word) <= LONGEST_ACRONYM and count > spellings[word.title()]:
                votes[word.lower()][ACRONYM] += count

        def is_name(word: str) -> bool:
            capitalised = spellings[word.title()] + spellings[word.upper()]
            is_ordinary = spellings[word] > ORDINARY * (spellings[word] + capitalised)
            return not (is_ordinary or any(word in word_list(name) for name in NOT_NAMES))

        self._kinds = {
            word: max(by, key=by.__getitem__) for word, by in votes.items() if is_name(word)
        }
        for (first, second), count in pairs.items():  # surnames that are in no header
            follows_given = self._kinds.get(first.lower()) == GIVEN
            if (
                follows_given
                and count >= AFTER_GIVEN * spellings[second]
                and is_name(second.lower())
            ):
                self._kinds.setdefault(second.lower(), SURNAME)

    def disguise(self, message: Message, random: Random) -> Message:
        """Also replaces addresses, links and long numbers, as `text.disguise` does."""
        own, chosen = _correspondents(message), {}

        def alias(word: str, kind: str) -> str:
            if (key := word.lower()) not in chosen:
                letters = "".join(random.choices(ascii_uppercase, k=len(word)))
                chosen[key] = letters if kind == ACRONYM else random.choice(self._pools[kind])
            new = chosen[key]
            return new.upper() if word.isupper() else new.lower() if word.islower() else new

        def header(raw: str) -> str:
            return " ".join(alias(w, own[w.lower()]) for w in WORD.findall(display_name(raw)))

        texts = {
            field: self._rename(_without_literals(getattr(message, field), random), own, alias)
            for field in ("subject", "previous", "body")
        }
        return replace(message, sender=header(message.sender), to=header(message.to), **texts)

    def _rename(self, text: str, own: dict[str, str], alias: Callable[[str, str], str]) -> str:
        given_ends = -9

        def rename(match: re.Match[str]) -> str:
            nonlocal given_ends
            word, key, start = match[0], match[0].lower(), match.start()
            kind = self._kinds.get(key)
            if word.islower():
                kind = kind and own.get(key)
            elif text[given_ends:start] == " " and (key in own or key in self._surnames):
                kind = SURNAME  # Maya Black
            elif key in own and (kind or not _opens_sentence(text, start)):  # not "Will you"
                kind = own[key]
            elif kind == ACRONYM and not word.isupper():
                kind = None
            if not kind or text.startswith("'t", match.end()):
                return word
            given_ends = match.end() if kind == GIVEN else given_ends
            return alias(word, kind)

        return WORD.sub(rename, text)


@cache
def alias_pools(locale: str) -> dict[str, list[str]]:
    """Made-up names of each kind, as Faker makes them for this locale."""
    if locale not in AVAILABLE_LOCALES:
        raise ComposeError(f"no locale {locale!r}: give one of Faker's, such as en_GB or de_DE")
    faker = Faker(locale, use_weighting=False)
    faker.seed_instance(0)
    makers = {GIVEN: faker.first_name, SURNAME: faker.last_name, CITY: faker.city}
    pools = {kind: [make() for _ in range(POOL)] for kind, make in makers.items()}
    return pools | {FIRM: pools[SURNAME]}


def _signs(message: Message, text: str) -> Iterator[tuple[str, str]]:
    """Words that look like names from where they stand, each with its kind."""
    yield from _correspondents(message).items()
    domains = DOMAIN.findall(f"{message.sender} {message.to} {text}")
    yield from ((word, FIRM) for word in BEFORE_FIRM.findall(text) + domains)
    yield from ((word, CITY) for word in BEFORE_ZIP.findall(text))


def _correspondents(message: Message) -> dict[str, str]:
    """The words of the names in the headers, in lower case, with their kinds."""
    names: Iterable[str] = (one.name for raw in (message.to, message.sender) for one in people(raw))
    return {
        word.lower(): SURNAME if at else GIVEN
        for name in names
        for at, word in enumerate(WORD.findall(name))
    }


def _opens_sentence(text: str, start: int) -> bool:
    return any(OPENS_SENTENCE.match(text, at) for at in (start, max(start - 2, 0)))


def _without_literals(text: str, random: Random) -> str:
    """A year gets another year: random digits would teach dates in 7315."""
    first, *rest = (disguise_text(part, random) for part in YEAR.split(text))
    return first + "".join(f"{random.choice(YEARS)}{part}" for part in rest)
