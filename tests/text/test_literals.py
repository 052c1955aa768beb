import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.text.literals import find_literals, is_copied


@pytest.mark.parametrize(
    "literal",
    [
        "250",
        "1,250.00",
        "555-0142",
        "713) 555-0142",
        "55 50 14",
        "٣٤٥",
        "maya.rao+x@example.com",
        "https://example.com/a?b=1",
        "www.example",
        "docs.example.org/page",
        "12 Elm Street",
        "12 elm street",
        "9 Old Mill Way",
        "Baker Street",
        "Suite 12",
        "Hauptstraße 5",
        "SW1A 1AA",
    ],
)
def test_a_literal_is_found_whole(literal):
    assert list(find_literals(f"it is {literal}.")) == [(literal, len(literal) + 6)]


@pytest.mark.parametrize(
    "text", ["at 10:30 on May 12, 15 of us", "e.g. is.na(x) in read.csv", "2 ways down the road"]
)
def test_ordinary_text_holds_none(text):
    assert not list(find_literals(text))


@pytest.mark.parametrize(
    ("literal", "source", "copied"),
    [
        ("1,250", "pay $1,250.", True),
        ("125", "1250 or 125", True),
        ("555", "555-0142", True),
        ("125", "1250", False),
        ("1,250", "1,250,000", False),
        ("250", "1,250", False),
        ("example.co", "example.com", False),
    ],
)
def test_a_copy_is_uncut(literal, source, copied):
    assert is_copied(literal, source) == copied


@given(st.text("aA1 .,-@:/w()\n"))
def test_a_literal_lies_where_it_is_said_to(text):
    for literal, end in find_literals(text):
        assert literal
        assert text[:end].endswith(literal)
