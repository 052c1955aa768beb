from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.mail.message import Message
from compose_tf.personal.index import PhraseIndex
from compose_tf.text.characters import END, Characters

LETTERS = Characters("abc")


def following(index, phrase, to=""):
    history = np.array(LETTERS.encode(phrase))
    return next(index.continuations(history, [len(phrase)], to), None)


def shares(found):
    return {LETTERS.label(i): found.weights[found.ids == i].sum() for i in found.ids}


@given(st.lists(st.text("abc", min_size=1), min_size=1), st.text("abc", min_size=1, max_size=3))
def test_the_index_finds_what_a_scan_finds(bodies, phrase):
    index = PhraseIndex.build([Message(body) for body in bodies], LETTERS)
    expected = Counter(
        [*LETTERS.encode(body), END][at + len(phrase)]
        for body in bodies
        for at in range(len(body))
        if body.startswith(phrase, at)
    )
    found = following(index, phrase)
    assert Counter(found.ids.tolist() if found else []) == expected
    assert index.holds(np.array(LETTERS.encode(phrase))) == bool(expected)


def test_newer_mail_and_mail_to_this_recipient_weigh_more(tmp_path):
    messages = [Message("ab", to="Maya Rao"), Message("ac", to="Tom Beck")]
    PhraseIndex.build(messages, LETTERS).save(tmp_path / "index")
    index = PhraseIndex.load(tmp_path / "index")
    to_anyone, to_maya = shares(following(index, "a")), shares(following(index, "a", "Maya Rao"))
    assert to_anyone["c"] > to_anyone["b"]
    assert to_maya["b"] > to_maya["c"]
