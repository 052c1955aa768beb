import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.text.names import display_name, recipient_keys


@pytest.mark.parametrize(
    "raw",
    [
        "Maya Rao",
        '"Rao, Maya" <m@example.com>',
        "Rao, Maya <m@example.com>",
        "Rao, Maya K.",
        "'Maya Rao' <m@example.com>",
        "MAYA RAO",
        "maya rao",
        "RAO Maya",
        "Dr. Maya Rao, PhD",
        '"Rao, Dr. Maya (Finance)" <m@example.com>',
        '"Maya Rao, Director" <m@example.com>',
        "Prof. Dr. rer. nat. Maya Rao",
        "Maya\xa0Rao\r\n <m@example.com>",
        "m@example.com (Maya Rao)",
        "Maya Rao [mailto:m@example.com]",
        '"Maya Rao via Dev" <dev@example.com>',
        "Maya Rao | Acme",
        "Maya Rao NIH",
        'Maya "May" Rao',
        "=?UTF-8?Q?Rao=2C_Maya?= <m@example.com>",
        "=?UTF-8?B?TWF5YSA=?= =?UTF-8?B?UmFv?=",
        "maya.rao@example.com",
        '"maya.rao@example.com" <maya.rao@example.com>',
        "Maya Rao, Sam Lee",
        '"Rao, Maya" <m@example.com>, "Lee, Sam" <s@example.com>',
        "Rao, Maya; Lee, Sam",
        "Finance: Maya Rao <m@example.com>;",
    ],
)
def test_a_header_gives_the_plain_name(raw):
    assert display_name(raw) == "Maya Rao"
    assert "maya rao" in recipient_keys(raw)


@pytest.mark.parametrize(
    "name",
    ["Maya", "Zorblax", "Mark van der Loo", "Siobhán O'Neill", "JJ McCoy", "周伟鹏", "Иван Ли"],
)
def test_a_plain_name_is_unchanged(name):
    assert display_name(name) == name


def test_capitals_are_restored_inside_a_name():
    assert display_name("MARY-JANE O'MCBRIDE MCCOY") == "Mary-Jane O'Mcbride McCoy"


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "info@example.com",
        "jsmith@example.com",
        "rao.maya@example.com",
        "customer.service@example.com",
        "Jsmith <jsmith@example.com>",
        "Support Team <help@example.com>",
        "undisclosed-recipients:;",
        "Dr. Rao",
        "M. Rao",
        "Rao, M.",
        "<|end|>",
        "=?unknown?Q?Maya?=",
        "Maya Rao, Sam Lee, Ana Diaz, Tom Wu",
    ],
)
def test_a_doubtful_name_is_left_out(raw):
    assert display_name(raw) == ""


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("M@Example.com", "Maya Rao <m@example.com>", True),
        ("Jose Diaz", '"DÍAZ, José" <j@example.com>', True),
        ("Sam Lee", "Maya Rao <m@example.com>, Sam Lee <s@example.com>", True),
        ("Maya", "maya", True),
        ("Maya Rao", "Maya Lee", False),
        ("Maya <a@example.com>", "Maya <b@example.org>", False),
        ("Support Team <a@example.com>", "Support Team <b@example.org>", False),
        ("", "", False),
    ],
)
def test_keys_tell_whether_two_headers_name_one_person(one, other, same):
    assert bool(recipient_keys(one) & recipient_keys(other)) == same


@given(st.text() | st.text('Ma ya,;:."<>()@=?\\\n/-'))
def test_any_header_gives_one_clean_line(raw):
    name = display_name(raw)
    assert name == " ".join(name.split())
    assert not set(name) & set('<>@",')
