import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.text.aliases import Cast

MESSAGE = Message(
    "Maya,\n\nAsk Oskar Vellutini whether Zentrik signed the QXR deal in Brumford on Monday. "
    "The CEO wants it by March 2001, so call 555-0142.\n\nWill Black",
    sender="Will Black <will@zentrik.example>",
    to="Rao, Maya",
    subject="QXR and Zentrik",
    previous="Will you ask Vellutini? Maya",
)
CORPUS = [
    MESSAGE,
    Message("We will paint it black, and will ask.\n12 Elm Road, Brumford, TX 77001", "Oskar Lind"),
]
CAST = Cast(CORPUS)


@pytest.mark.parametrize(
    "secret", ["Maya", "Rao", "Oskar", "Vellutini", "Zentrik", "QXR", "Brumford", "Black", "0142"]
)
def test_no_name_is_left_in_any_field(secret):
    assert secret.lower() not in repr(CAST.disguise(MESSAGE, Random(0))).lower()


def test_a_name_keeps_its_alias_within_a_message():
    new = CAST.disguise(MESSAGE, Random(0))
    recipient = new.to.split()[0]
    acronym, _, firm = new.subject.split()
    assert new.body.startswith(f"{recipient},\n")
    assert new.previous.endswith(f"? {recipient}")
    assert new.body.endswith(f"\n{new.sender}")
    assert f"whether {firm} signed the {acronym} deal" in new.body


def test_ordinary_words_and_the_calendar_stay():
    new = CAST.disguise(MESSAGE, Random(0))
    assert new.previous.startswith("Will you ask ")
    assert re.search(r"on Monday\. The CEO wants it by March (19|20)\d\d, so call", new.body)
    assert CAST.disguise(CORPUS[1], Random(0)).body.startswith("We will paint it black, and will")


def test_each_pass_draws_anew_and_a_seed_repeats():
    first, second, again = (CAST.disguise(MESSAGE, Random(seed)) for seed in (1, 2, 1))
    assert first == again
    assert first.sender != second.sender


def test_aliases_follow_the_locale():
    assert re.fullmatch("[А-яёЁ ]+", Cast(CORPUS, "ru_RU").disguise(MESSAGE, Random(0)).sender)
    with pytest.raises(ComposeError, match="no locale 'klingon'"):
        Cast(CORPUS, "klingon")


@given(st.text(), st.text(max_size=30), st.text(max_size=30))
def test_any_text_keeps_its_lines(body, sender, to):
    message = Message(body, sender, to)
    assert Cast([message]).disguise(message, Random(0)).body.count("\n") == body.count("\n")
