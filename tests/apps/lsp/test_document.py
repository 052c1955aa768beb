import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position
from pygls.workspace import PositionCodec

from compose_tf.apps.lsp.document import Document
from tests.apps.fakes import FakeComposer

HEADERS = (
    "From: Sam <sam@example.com>\nTo: Maya Rao\n <maya@example.com>\nCc:\nSubject: Re: Lunch\n"
)


def question(text):
    """What the composer is asked with the caret at the "|", or None."""
    composer = FakeComposer()
    Document(*text.split("|"), "\n").suggest(composer)
    return composer.asked[0] if composer.asked else None


def test_headers_and_quoted_text_are_the_context():
    asked = question(f"{HEADERS}\nOn 7 Jan 2030, Maya wrote:\n> Noon?\n\nYes, th|\n-- \nSam\n")
    assert asked.items() >= {
        ("draft", "Yes, th"),
        ("previous", "Noon?"),
        ("subject", "Re: Lunch"),
        ("sender", "Sam <sam@example.com>"),
        ("to", "Maya Rao <maya@example.com>"),
    }


@pytest.mark.parametrize(
    "draft", ["Note: this is prose\n\nTh", "To: whom it may concern\nI th", ""]
)
def test_a_text_without_a_header_block_is_all_body(draft):
    assert question(f"{draft}|")["draft"] == draft


@pytest.mark.parametrize("rest", ["", "\n", "\nCc:\n\nHello"])
def test_the_subject_line_completes_as_a_subject(rest):
    asked = question(f"To: Maya\nSubject: Bud|{rest}")
    assert (asked["draft"], asked["is_subject"], asked["to"]) == ("Bud", True, "Maya")


@pytest.mark.parametrize("text", ["To: Th|\n\n", f"{HEADERS}|\n", f"{HEADERS}\n> Th|", "-- \nTh|"])
def test_other_headers_quotes_and_signatures_get_nothing(text):
    assert question(text) is None


def test_a_column_past_the_line_means_its_end():
    assert Document.cut("ab\r\ncd", Position(0, 9), PositionCodec()).before == "ab"


@given(
    st.lists(st.text("aé😀\f\u2028 ", max_size=5), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(
        [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)]
    ),
)
def test_the_caret_is_found_in_any_encoding_and_with_any_line_end(lines, line_end, units):
    name, encoding, size = units
    caret = Position(len(lines) - 1, len(lines[-1].encode(encoding)) // size)
    document = Document.cut(f"{line_end.join(lines)}😀{line_end}", caret, PositionCodec(name))
    assert (document.before, document.after) == ("\n".join(lines), "😀\n")
    assert document.line_end == line_end
