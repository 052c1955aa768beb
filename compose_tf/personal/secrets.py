"""Lines that look like passwords, keys or card numbers, and so are never stored."""

import re

_LABEL = (
    r"pass(?:word|wd|code|phrase|[ -]word|[ -]phrase)s?|pwd?|p/w|passwort|kennwort|wachtwoord"
    r"|mot de passe|contraseña|senha|hasło|lösenord|пароль|kata laluan|密码|パスワード"
    r"|(?:wi-?fi|wlan|wpa2?) key"
)
_WEAK_LABEL = (
    r"pin|pass|otp|cvv2?|cvc|secret|token|credentials?|login|bearer"
    r"|(?:api|access|secret|private|licen[cs]e|product|recovery|security|verification|wi-?fi|door)"
    r"[ _-]?(?:key|code)|(?:seed|recovery) phrase"
    r"|(?:one-time|2fa|sms) code"
)
_PASSWORD = re.compile(rf"(?<![a-z])(?:{_LABEL})(?![a-z])")
_CREDENTIAL = re.compile(rf"(?<![a-z])(?:{_WEAK_LABEL})(?![a-z])(?: (?:code|number))?[\"']?")
_INTRODUCES_VALUE = re.compile(
    r"(?: [^\s.,!?]++){0,6}?(?:[\"']? ?[:=：]| (?:is|was|are|be|ist|est|es|-|–|—)(?!\w)| ?[\"“(])"
    r"|(?: (?:has|been|was|now|changed|set|reset))* to (?:\S++$|\S+[.,])|'s | \S++$"
)
_HOLDS_VALUE = re.compile(r" ?[:=]|(?: for(?: \S++){1,4}?)?(?: is| was| -)? [\"'#]?[^\s\d]*+\d\S\S")
_ODD_WORD = re.compile(r"[^\W\d]\d|\d[^\W\d]|\d{4}|\w[!#$%&*]\w")
_KNOWN_KEY = re.compile(
    r"(?<![\w-])(?:(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{16}|github_pat_|glpat-|xox[a-z]-\w"
    r"|[sr]k[-_](?:live|test|proj|ant)[-_]|(?:sk-|hf_|npm_)\w{16}|eyJ[\w-]{8,}+\."
    r"|AIza\S{20}|ssh-(?:rsa|ed25519) "
    r"|(?:[A-Z0-9]{5}-){4}[A-Z0-9]{5}|\d{3}-\d\d-\d{4}(?![\d-]))"
    r"|://[^\s/:@]++:[^\s/@]++@|[?&](?:\w+_)?(?:key|sig|signature|auth)="
)
_LONG_WORD = re.compile(r"(?<![^\s\"'=:(])(?!//)[A-Za-z0-9+/_-]{20,}+")
_DIGIT_GROUPS = re.compile(r"(?<!\d)(?<!\d\.)\d{4,}+(?:[ .–-]\d++)*+")
_CAMEL_LABEL = re.compile(r"(?<=[a-z])(?=Passw|Pwd|Secret|Token)")
_ARMOUR = re.compile(r"-----(BEGIN|END) [A-Z0-9 ]+-----")
_NEARBY = 80


def without_secrets(text: str) -> tuple[str, int]:
    """Clean `text` without such lines, and how many it had."""
    kept, dropped = [], 0
    in_key = value_follows = False
    for line in text.split("\n"):
        if marks := _ARMOUR.findall(line):
            in_key = marks[-1] == "BEGIN"
        if line and (marks or in_key or value_follows or looks_secret(line)):
            dropped += 1
            value_follows = _announces_secret(line)
        else:
            kept.append(line)
            value_follows = value_follows or _announces_secret(line)
    return ("\n".join(kept).strip() if dropped else text), dropped


def looks_secret(line: str) -> bool:
    lower = _CAMEL_LABEL.sub(" ", line).lower()
    for label in _PASSWORD.finditer(lower):
        rest = lower[label.end() : label.end() + _NEARBY]
        if _INTRODUCES_VALUE.match(rest) or _ODD_WORD.search(rest):
            return True
        if lower.endswith((" is the ", " is my ", " is your ", " as the "), 0, label.start()):
            return True
    if any(_HOLDS_VALUE.match(lower, label.end()) for label in _CREDENTIAL.finditer(lower)):
        return True
    return bool(
        _KNOWN_KEY.search(line)
        or _is_bare_password(line)
        or any(map(_is_random, _LONG_WORD.findall(line)))
        or any(map(_holds_card, _DIGIT_GROUPS.findall(line)))
    )


def _announces_secret(line: str) -> bool:
    """Whether the next line holds the value, as after "The password is:"."""
    end = line[-_NEARBY:].lower()
    if end.endswith((":", " is", " below", " below.")):
        return bool(_PASSWORD.search(end) or _CREDENTIAL.search(end[-20:]))
    return bool(_PASSWORD.fullmatch(end))


def _is_bare_password(line: str) -> bool:
    if not 8 <= len(line) <= 40 or re.search(r"[\s/(]|\.\w", line):
        return False
    return all(re.search(kind, line) for kind in ("[a-z]", "[A-Z]", r"\d", "[!#$%&*@^]"))


def _is_random(word: str) -> bool:
    """Generated keys change between digits, capitals and small letters far more than words do."""
    if re.fullmatch("[0-9a-fA-F-]{32,}", word):
        return len(set(word)) > 4
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)
    return any(map(str.isdigit, runs)) and len(runs) * 3 > len(word) - word.count("/")


def _holds_card(number: str) -> bool:
    """Whether some run of the groups is a card number. An expiry date may follow it."""
    groups = re.split("[ .–-]", number)
    for first, group in enumerate(groups):
        digits = ""
        for part in groups[first : first + 5] if len(group) >= 4 else ():
            digits += part
            if 13 <= len(digits) <= 19 and digits[0] in "23456" and _passes_luhn(digits):
                return True
    # A mistyped one gives away nearly as much.
    return (
        len(groups) >= 4 and all(len(group) == 4 for group in groups[:4]) and groups[0][0] in "3456"
    )


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in weighted) % 10 == 0
