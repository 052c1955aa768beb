"""The cleaning steps, in order."""

import re
from collections.abc import Iterable

from compose_tf.mail.cleaning.html import html_to_text
from compose_tf.mail.cleaning.quotes import Parts, split_quotes
from compose_tf.mail.cleaning.signatures import strip_appended
from compose_tf.mail.cleaning.wrapping import unflow, unwrap
from compose_tf.mail.letter import Part
from compose_tf.mail.people import Person

PREVIOUS_CHARACTERS = 20_000  # how much of an answered message is looked at

COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")  # in text pasted from a terminal
INVISIBLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ufffc\ud800-\udfff]")
ODD_SPACE = re.compile("[\xa0\u202f]")
# What clients write in place of an attachment, a picture or a link.
PLACEHOLDER = re.compile(
    r"\[(?:cid:|image: |IMAGE\]?|Image removed|Inline image|\[alternative HTML)"
    r"[^\]\n]{0,200}\]{0,2}"
    r"|<Embedded [^<>]{1,60}>"
    r"|<< ?(?:File: |OLE Object|Message: )[^<>]{0,200}>>|<<[^<>]{1,200}\.\w{2,4} ?>>"
    r"|\[[^\[\]]{0,100}Description automatically generated[^\[\]]{0,40}\]"
    r"|\((?:See attached file|Embedded image moved to file):[^()]{0,200}\)"
    r"|<(?:mailto|tel):[^<>\s]{0,300}>|(?<=[^\s:])<https?://[^<>\s]{0,2000}>"
    r"|<[^<>\n]{1,100}\.(?:png|jpe?g|gif|pdf|docx?|xlsx?)>"
)
NOTES_ATTACHMENT = re.compile(r"^ - [^\n]{1,100}\.[a-zA-Z]\w{2,3}[ \t]*$", re.MULTILINE)
REPEATED_LINK = re.compile(r"(https?://[^<>\s]{1,2000}) ?\n?<\1/?>")
PGP = re.compile(
    r"^-----BEGIN PGP (?:SIGNED MESSAGE-----\n(?:Hash: .*\n)?|(?:SIGNATURE|MESSAGE)-----[\s\S]*)",
    re.MULTILINE,
)
SPACES = re.compile(r"[ \t]{2,}|\t")
BLANK_LINES = re.compile(r"\n{3,}")


def clean_body(parts: Iterable[Part], sender: Person) -> Parts:
    """What the sender typed, and the text they quoted, which is still to be cleaned."""
    texts = [(_as_text(part), part.kind) for part in parts]
    own, quoted = split_quotes("\n\n".join(text for text, _ in texts))
    own = PGP.sub("", own)
    own = NOTES_ATTACHMENT.sub("", PLACEHOLDER.sub("", REPEATED_LINK.sub(r"\1", own)))
    own = strip_appended(own, sender)
    if texts and texts[0][1] == "plain":
        own = unwrap(own)
    return Parts(tidy(own), quoted)


def clean_quote(quoted: str) -> str:
    """The newest message in a quote, cleaned like any other."""
    return clean_body([Part("plain", quoted[:PREVIOUS_CHARACTERS])], Person()).own


def clean_note(text: str) -> str:
    """A text file is all the writer's own, and needs only its hard wraps undone."""
    return tidy(unwrap(_as_text(Part("plain", text))))


def tidy(text: str) -> str:
    """Single spaces, no indents, and at most one blank line in a row."""
    lines = (line.strip() for line in SPACES.sub(" ", text).split("\n"))
    return BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()


def _as_text(part: Part) -> str:
    text = html_to_text(part.text) if part.kind == "html" else part.text
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if part.kind.startswith("flowed"):
        text = unflow(text, delete_space=part.kind == "flowed-delsp")
    return INVISIBLE.sub("", ODD_SPACE.sub(" ", COLOUR_CODE.sub("", text)))
