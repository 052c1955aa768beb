import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.apps.writing import answered, answered_in, own_draft

QUOTE = "On Mon, 7 Jan 2030 at 09:00, Maya <maya@example.com> wrote:\n> Noon?\n>\n> > Lunch?\n"


@pytest.mark.parametrize(
    ("text", "draft"),
    [
        (f"Hi,\n\nYes, th|\n\n{QUOTE}", "Hi,\n\nYes, th"),
        (f"{QUOTE}\nYes, th|", "Yes, th"),
        ("Hi,\n> Noon?\n\nYes |\n> Where?", "Hi,\n\n\nYes "),
        ("Yes|\n-- \nSam", "Yes"),
        (f"Hi\n-- \nSam\n\n{QUOTE}\nYes|", "Hi\n-- \nSam\n\n\nYes"),
        ("Hi\n\n> Noo|", None),
        ("Hi\n-- \nSam L|", None),
        ("Hi\n\n-----Original Message-----\nFrom: Maya\nSubject: Lunch\n\nNoo|", None),
    ],
)
def test_the_draft_is_only_what_the_writer_typed(text, draft):
    assert own_draft(*text.split("|")) == draft


@pytest.mark.parametrize("pasted", ["Noon?", "> Noon?", QUOTE, "Noon?\n\n> Lunch?"])
def test_the_answered_message_is_the_newest_one(pasted):
    assert answered(pasted) == "Noon?"


def test_a_body_without_a_quote_answers_nothing():
    assert answered_in("Hi,\n\nNoon?") == ""


@given(*[st.text("ab >-:\n", max_size=40)] * 2)
def test_the_line_being_typed_is_never_changed(before, after):
    draft = own_draft(before, after)
    assert draft is None or draft.rpartition("\n")[2] == before.rpartition("\n")[2]
