import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.text.draft import clean_draft, match_apostrophes

DRAFT = (
    "Hi Maya,\n\n"
    "Thanks for the update on the budget. I've read the figures that you sent on Monday, and they "
    "look right to me. Ana will check the travel costs again before we meet, since those changed "
    "after the last review. Please let me know if you have any questions.\n\n"
    "Best regards,\nSam"
)


def wrap(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


@pytest.mark.parametrize(
    ("clean", "messy"),
    [
        (" ", "\xa0"),
        (" ", "\u202f"),
        (" ", "  "),
        (" ", "\t"),
        (". ", ".\xa0 "),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \n"),
        ("'", "’"),
        ("a", "a\u200b"),
        ("a", "a\u200d"),
        ("e", "\ud83de"),
        ("Hi", "\ufeffHi"),
        ("get", "\xadget"),
    ],
)
def test_an_editors_habits_give_the_clean_draft(clean, messy):
    assert clean_draft(DRAFT.replace(clean, messy)) == DRAFT


@pytest.mark.parametrize("width", range(40, 81))
def test_hard_wraps_are_undone(width):
    assert clean_draft(wrap(DRAFT, width)) == DRAFT
    assert clean_draft(wrap(DRAFT.replace(". ", ".  "), width).replace("\n", "\r\n")) == DRAFT


@pytest.mark.parametrize("width", [60, 72, 78])
def test_typing_on_in_a_wrapped_draft_leaves_the_earlier_part(width):
    wrapped = wrap(DRAFT, width)
    for caret in range(len(wrapped)):
        if not wrapped[:caret].endswith("\n"):
            assert clean_draft(wrapped[:caret]) == DRAFT[:caret]


@pytest.mark.parametrize(
    "text",
    [
        DRAFT,
        "Thanks for ",
        "Hi Maya,\n",
        "Just checking to see whether things are going as we planned. Thanks,\nsam",
        "I have talked with Ana. This list is fine, and I have no changes.\nsam",
        "- check the figures for travel and the figures for hardware and\n- send them to Ana",
        "1. Check the figures for travel and for hardware with the office\n2. send them",
        'fit <- lmer(reaction ~ days + (days | subject), data = sleep, REML)\nload("fit")',
        "def total(rows):\n    return sum(rows)\n",
        "می\u200cخواهم 👩\u200d💻",
    ],
)
def test_a_clean_draft_is_unchanged(text):
    assert clean_draft(text) == text


def test_a_space_before_the_caret_is_kept_once():
    assert clean_draft("Thanks for\xa0 ") == "Thanks for "


def test_accents_are_composed():
    assert clean_draft("Jose\u0301") == "José"


@given(st.text(st.characters() | st.sampled_from(" \n\r\t\ud800")))
def test_any_text_can_be_encoded_and_keeps_its_digits(text):
    clean = clean_draft(text)
    assert b"\r" not in clean.encode()
    assert sum(map(str.isdigit, clean)) == sum(map(str.isdigit, text))


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("I’m sure we", "’ll see"),
        ("I'm sure we", "'ll see"),
        ("We", "'ll see"),
        ("’ ' we", "'ll see"),
    ],
)
def test_suggestions_follow_the_drafts_apostrophe(draft, expected):
    assert match_apostrophes("'ll see", draft) == expected


def test_accents_are_composed_all_through_a_long_line():
    assert clean_draft("re\u0301sume\u0301 " * 500) == "résumé " * 500


def test_a_megabyte_of_accents_on_one_letter_is_cleaned():
    """Sorted as one run, these would take many minutes."""
    assert clean_draft("e" + "\u0301\u0323" * 500_000 + " ok").endswith(" ok")
