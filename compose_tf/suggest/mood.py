"""Telling bad news (a death, an illness, a dismissal) and cheerful wording, in English."""

import re
from functools import lru_cache

from compose_tf.text.wordlists import word_list

_KIN = (
    "father|mother|dad|mom|mum|parents?|wife|husband|partner|son|daughter|child|children|baby"
    "|brother|sister|grand\\w+|aunt|uncle|cousin|niece|nephew|friend|colleague|dog|cat"
)
_BE = r"(?:'s|'m|'re| is| am| are| was| were| been| being| be| got| getting)"
_VERY = r"(?: \w+ly| very| so| quite| still| just| all| both| now| also)?"

_DEATH = (
    r"pass(?:ed|ing) away|(?:his|her|\w+'s) passing|the passing of|no longer with us|rest in peace",
    rf"(?:{_KIN}|he|she) (?:has |just )?passed(?=[.,!]| (?:last|on \w+day|this m|yesterday|peace))",
    r"funeral|condolence|bereave|obituar|deceased|memorial service|grieving|mourn|suicide\b",
    r"(?:your|their|his|her|family's) loss\b(?! (?:function|of|on|ratio|rate|curve|is))",
    r"(?:deepest|heartfelt|sincere|my|our|with) sympath|miscarr(?!iage of)|stillb|found dead",
    rf"(?:lost|loss of|losing) (?:my|your|his|her|our|their) (?:\w+ )?(?:{_KIN}|jobs?|life)\b",
    r"(?:sad|tragic|terrible|devastating) news|sorry to (?:hear|learn) (?:\w+ ){1,4}passed\b",
    r"(?:took|taken) (?:his|her|their) own life|lost (?:his|her) (?:\w+ )?battle|deathbed",
    r"(?<!\bto )(?<!screen of )(?<!kiss of )death\b(?! (?:star|spiral|benefit|rate|march|valley))",
)
_ILLNESS = (
    r"cancer\b(?! (?:research|data|center|society|institute))|chemo(?:therapy)?\b|tumou?r\b",
    r"leuka?emia|pneumonia|dementia|alzheimer|biopsy|heart attack|illness|diagnosed with|surgery",
    r"hospice|palliative|intensive care|in the icu\b|on life support|in a coma|hospitali[sz]ed",
    r"(?:in|into|to|at|of) (?:the )?(?:hospital|emergency room)\b|(?:sick|medical) leave",
    r"(?:had|suffered) a (?:\w+ )?(?:stroke|seizure)\b(?! of)|(?:car|serious|terrible) accident",
    r"(?:has|have|had|got|with|caught) (?:the flu|covid)\b",
    r"get well soon|speedy recovery|not feeling well|terminal diagnosis|terminally ill",
    r"(?:(?<=')[sm]|is|am|are|was|were|been|fell|fallen|got|feel|feeling|taken|out|off|home|in)"
    rf"{_VERY} (?:sick|ill|unwell|injured)\b(?!-| (?:of|and tired|\w+ed)\b)",
)
_DISMISSAL = (
    r"la(?:id|y|ying)[ -]?offs?\b|made redundant|redundancies|severance",
    r"fir(?:ed|ing) (?:me|him|her|you)\b",
    r"let(?:ting)? (?:you|him|her|me) go\b(?! (?:ahead|through|back|over|to|first))",
    r"(?:your|his|her|my) (?:dismissal|termination\b(?! (?:right|notice|payment|clause)))",
    r"(?:terminat\w+|end|ending) (?:of )?(?:your |his |her |my )?employment",
    r"employment (?:\w+ ){0,5}(?:terminated|ends?)\b",
    r"(?:position|role|job) (?:\w+ ){1,3}(?:eliminated|redundant)",
)
_BAD_NEWS = re.compile(rf"\b(?=\w)(?:{'|'.join(_DEATH + _ILLNESS + _DISMISSAL)})")

# These befall servers and contracts too, so they count by their subject.
_BEFALLS = re.compile(
    rf"(?P<likely>\b(?:died|dies)\b(?! (?:down|out|off|laughing))|{_BE}{_VERY} "
    r"(?:dying\b(?! (?:to|for))|(?:fired|sacked)\b(?! (?:up|off|when|twice))|let go\b))"
    rf"|{_BE}{_VERY} (?:dead\b(?! (?:wrong|right|set|on|tired|serious))"
    r"|killed|terminated|dismissed)"
)
_PERSON = re.compile(rf"\b(?:i|you|he|she|who|employees?|staff|{_KIN})$")
_THING = re.compile(
    r"\b(?:it|that|this|which|r|(?:server|laptop|computer|machine|phone|battery|disk|drive|car"
    r"|engine|printer|process|job|build|test|thread|worker|node|pod|container|daemon|service|script"
    r"|session|connection|link|network|app|program|project|deal|bill|idea|market|plant|unit|event"
    r"|trigger|callback|hook|alert|timer|signal|request|query|database|pipeline|kernel)(?:e?s)?)$"
)
_AUXILIARIES = re.compile(r"(?: (?:has|have|had|will|just|\w+ly)|'ve|'ll)+$")

_CHEER = re.compile(
    r"!|[:;]-?[)D]|[☀-➿\U0001f300-\U0001faff]|\b(?:great|wonderful|fantastic|awesome|amazing"
    r"|excellent|terrific|fabulous|brilliant|perfect|super|cool|lovely|nice|fun|funny|hilarious"
    r"|happy|happily|merry|glad|pleased|pleasure|delight\w*|thrill\w*|excit\w+|enjoy\w*|congrat\w*"
    r"|celebrat\w+|cheers|yay|hooray|lol|haha\w*|look(?:ing)? forward|can't wait|well done"
    r"|(?:have|had|having) an? (?:\w+ )?(?:good|beautiful|pleasant|relaxing|blast)"
    r"|(?:sounds|looks|that's|that is) good|best of luck"
    r"|good (?:news|luck|job|times?|day|weekend|one|to hear|for you)"
    r"|all is (?:going )?well|finds you well"
    r"|hope (?:that )?(?:you|things|everything)(?:'re|'s| are| is)"
    r"(?: doing| going)? (?:well|good))\b"
    r"(?: (?:day|week|weekend|evening|night|time|trip|one|holidays?|vacation|birthday)\b)?",
    re.IGNORECASE,
)


def is_bad_news(text: str) -> bool:
    """Whether `text` speaks of someone's death, illness or dismissal."""
    return any(map(_paragraph_is_bad_news, text.split("\n\n")))


def adds_cheer(text: str, start: int, caret: int) -> bool:
    """Whether cheerful wording in `text[start:]` ends after `caret`."""
    return any(match.end() > caret for match in _CHEER.finditer(text, start))


@lru_cache(maxsize=256)
def _paragraph_is_bad_news(paragraph: str) -> bool:
    line = paragraph.lower().replace("\n", " ")
    if _BAD_NEWS.search(line):
        return True
    for match in _BEFALLS.finditer(line):
        subject = _AUXILIARIES.sub("", line[max(match.start() - 40, 0) : match.start()].rstrip())
        if _PERSON.search(subject) or _is_named(subject):
            return True
        if match["likely"] and not _THING.search(subject):
            return True
    return False


def _is_named(subject: str) -> bool:
    return not word_list("given_names").isdisjoint(subject.split()[-2:])
