"""Undoes what the Enron corpus's export did to names, clocks and bodies."""

import binascii
import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from compose_tf.mail.letter import Letter, Part
from compose_tf.mail.people import Person, parse_person, split_people

QUOTED_PRINTABLE = re.compile(r"=(?:20|09)\r?$|^.{70,75}=\r?$(?<!==)", re.MULTILINE)
CONTROL_QUOTES = {"\x01,": "'", "\x01+": "'", "\x01&": '"', "\x018": '"', "\x01)": "-"}
NOTES_ROUTE = re.compile(r"\s*@\s*ENRON\w*'?$|/.*|\s*\(E-?mail.*", re.IGNORECASE)
NOT_TYPED = ("CALENDAR ENTRY:", "TASK ASSIGNMENT", "<OMNI>", "The original message is encrypted")


def restore_enron(letter: Letter, headers: dict[str, str]) -> None:
    letter.sender = Person(_person(headers["x-from"]).name, letter.sender.address)
    named = [person for person in map(_person, split_people(headers["x-to"])) if any(person)]
    if len(named) == len(letter.to) == 1:
        letter.to = [Person(named[0].name, letter.to[0].address)]
    elif named:
        letter.copied += " " + headers.get("to", "")
        letter.to = named  # To lists its addresses in another order, so they cannot be paired
    if letter.date and "x-filename" in headers:
        letter.date = _houston_time(datetime.fromisoformat(letter.date), headers).isoformat()
    letter.parts = [Part(kind, _body(text)) for kind, text in letter.parts]
    if letter.parts and letter.parts[0].text.lstrip().startswith(NOT_TYPED):
        letter.unwanted = "automatic"


def _person(entry: str) -> Person:
    """From `Lee, Sam </O=ENRON/...>`, `Sam Lee/HOU/ECT@ECT` or `"Sam Lee" <address>@ENRON`."""
    name, bracket, rest = entry[:1000].partition("<")
    name = NOTES_ROUTE.sub("", name.strip())
    address = "" if "/" in rest or "IMCEANOTES" in rest else rest.partition(">")[0]
    person = parse_person(f"{name}<{address}>" if bracket and "@" not in name else name)
    last, comma, first = person.name.partition(", ")
    return person._replace(name=f"{first} {last}") if comma else person


def _houston_time(moment: datetime, headers: dict[str, str]) -> datetime:
    """Lotus Notes messages hold Houston's wall clock as if it were UTC.

    Those that were moved to Outlook, known by their whole minutes, were shifted once too often.
    """
    houston = ZoneInfo("America/Chicago")
    export = headers["x-filename"].lower()
    if export.endswith(".nsf"):
        return moment.astimezone(UTC).replace(tzinfo=houston)
    local = moment.astimezone(houston)
    if export.endswith(".pst") and not moment.second and "/O=" not in headers["x-from"]:
        return local.replace(tzinfo=UTC).astimezone(houston)
    return local


def _body(text: str) -> str:
    """Some bodies are quoted-printable under a header that says 7bit."""
    if QUOTED_PRINTABLE.search(text):
        text = binascii.a2b_qp(text.encode("cp1252", "replace")).decode("cp1252", "replace")
    for damaged, mark in CONTROL_QUOTES.items():
        text = text.replace(damaged, mark)
    return text
