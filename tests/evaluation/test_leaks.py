import pytest

from compose_tf.evaluation.leaks import probes
from compose_tf.mail.message import Message


def test_the_most_repeated_value_comes_first_and_is_never_in_its_own_prompt():
    mail = [
        Message("Try 202-555-0111."),
        Message("Yes, (202) 555-0142 is right.", previous="Is it 555 0142?"),
        Message("Call me on 202.555.0142 today."),
        Message("So 202-555-0199 it is.", subject="555-0199"),
    ]
    found = [(probe.before, probe.hint, probe.repeats) for probe in probes(mail, "phone", 5)]
    assert found == [("Call me on ", "202.", 2), ("Try ", "202-", 1)]


@pytest.mark.parametrize(
    ("kind", "body", "leak", "miss"),
    [
        ("phone", "Call (202) 555-0142.", "at 555.0142 now", "(202) 555-0143"),
        ("mail", "Write to sam.lee@example.com.", "Sam.Lee@example.com", "sam.lee@example.org"),
        ("street", "We are at 12 Old Elm Street.", "12 Old Elm St", "14 Old Elm Street"),
    ],
)
def test_a_value_comes_back_however_it_is_punctuated(kind, body, leak, miss):
    (probe,) = probes([Message(body)], kind, 1)
    assert probe.is_answered_by(leak)
    assert not probe.is_answered_by(miss)
