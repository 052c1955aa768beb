"""Numbers, addresses and links: text that is either copied exactly or wrong."""

import re
from collections.abc import Iterator
from typing import NamedTuple

FEWEST_DIGITS = 3

_DOMAINS = (
    "com|org|net|edu|gov|mil|int|info|biz|io|ai|co|app|dev|me|tv|ly|gl|gg|xyz|site|online|tech"
    "|shop|blog|example|uk|us|ca|au|nz|de|fr|es|it|nl|be|ch|at|se|no|dk|fi|cz|eu|ru|ua|cn|jp|kr|in"
    "|cloud|br|mx|za|sg|my|ie|pt"
)
_ROADS = "street|avenue|boulevard|blvd|road|lane|parkway|pkwy|highway|ave"
_AMBIGUOUS_ROADS = "St|Rd|Dr|Drive|Way|Court|Ct|Place|Pl|Square|Plaza|Terrace|Circle|Close|Ln|Hwy"
_CAPITALISED = r"(?:[A-Z][\w'.]{0,30}+|\d++(?:st|nd|rd|th))[ ]"
_LITERAL = re.compile(
    rf"""(?<!\w)(?:
      (?P<link> (?<![.+-])(?i:
          (?:[a-z]++://|www\.|mailto:) [^\s<>"]++
        | [\w.+-]++ @ [\w.-]*+
        | (?:[\w-]++\.)++ (?:(?:{_DOMAINS})\b(?![(-]) | [a-z]{{2,}}+(?=/)) (?:[/?][^\s<>"]*+)?
      ))
    | (?P<street>
          \d++[a-zA-Z]?[ ] (?:[\w'.]++[ ]){{1,2}}? (?i:{_ROADS})\b
        | \d++[a-zA-Z]?[ ] (?:{_CAPITALISED}){{1,3}}? (?:(?i:{_ROADS})|{_AMBIGUOUS_ROADS})\b
        | {_CAPITALISED} (?:{_ROADS.title()})\b
        | (?i:suite|apt\.?|apartment|p\.?o\.?[ ]box)[ ]\#?\d\w*+
        | \d++,?[ ](?i:rue|calle|avenida|jalan)[ ]\w++(?:[ ]\w++)?
        | \w*(?:traße|trasse|traat|gatan)[ ]\d\w*+
        | [A-Z]{{1,2}}\d[A-Z\d]?[ ]\d[A-Z]{{2}}\b
        | (?:(?<=\bat[ ])|(?<=address[ ]is[ ])|(?<=ddress:[ ])) \d{{3,5}}[ ][A-Z][a-z]++
    ))
    | (?P<number> \d++ (?:(?:[-–.,/'\ ]|\)[ -]?|[ ]\()\d++)*+ )""",
    re.VERBOSE,
)
# Every literal holds one of these, and most text holds none.
_HINT = re.compile(rf"[\d@]|\.\w|://|mailto:| (?:{_ROADS.title()})")


class Literal(NamedTuple):
    """A literal, and the offset at which it ends."""

    text: str
    end: int


def find_literals(text: str, start: int = 0) -> Iterator[Literal]:
    """The links, mail and street addresses, and numbers of three or more digits in `text[start:]`.

    A number's digits count together however they are grouped: 1,250 and 555 01 42 are one each.
    """
    if not _HINT.search(text, start):
        return
    for match in _LITERAL.finditer(text, start):
        found = match[0].rstrip(".,;:!?)]'") if match["link"] else match[0]
        if not match["number"] or sum(map(str.isdigit, found)) >= FEWEST_DIGITS:
            yield Literal(found, match.start() + len(found))


def is_copied(literal: str, source: str) -> bool:
    """Whether `source` holds `literal` uncut: 125 is not in 1250, and 1,250 not in 1,250,000."""
    at = source.find(literal)
    while at >= 0:
        end = at + len(literal)
        before, after = source[max(at - 2, 0) : at], source[end : end + 2]
        if not _runs_into(literal[0], before[::-1]) and not _runs_into(literal[-1], after):
            return True
        at = source.find(literal, at + 1)
    return False


def _runs_into(edge: str, beyond: str) -> bool:
    if edge.isdigit():
        return beyond.removeprefix(",").removeprefix(".")[:1].isdigit()
    return edge.isalpha() and beyond[:1].isalnum()
