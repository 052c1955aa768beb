import math
from types import SimpleNamespace

import numpy as np
import pytest

from compose_tf import ComposeError
from compose_tf.evaluation.bits import bits_per_character
from compose_tf.mail.message import Message
from compose_tf.suggest.runtimes import Step
from compose_tf.text.characters import Characters
from compose_tf.text.prompts import MailLayout, SentenceLayout
from compose_tf.text.subwords import Subwords


class Repeater:
    """Gives 1/2 to the id that it has just read, and 1/8 to any other."""

    def begin(self, source):
        return None

    def read(self, state, ids):
        for i in ids:
            yield Step(None, np.where(np.arange(300) == i, 1 / 2, 1 / 8))


def score(layout, *messages):
    return bits_per_character(SimpleNamespace(layout=lambda: layout), Repeater(), messages)


@pytest.fixture(params=["characters", "bytes"])
def layout(request):
    if request.param == "characters":
        return SentenceLayout(Characters("ab. "), window=8)
    return MailLayout(Subwords.learn([], 258), window=32)


def test_each_character_of_the_body_is_scored_once_and_nothing_else(layout):
    message = Message("aab. bb", subject="aaaa", previous="bbbb")
    assert score(layout, message) == pytest.approx((3 + 1 + 3 + 3 + 3 + 3 + 1) / 7)


def test_a_body_longer_than_the_window_is_scored_whole(layout):
    assert score(layout, Message("a" * 200)) == pytest.approx((3 + 199) / 200)


def test_messages_count_by_their_length(layout):
    assert score(layout, Message("a"), Message(""), Message("bbb")) == pytest.approx(8 / 4)


def test_a_character_of_several_tokens_is_one_character():
    bits = score(MailLayout(Subwords.learn([], 258), window=32), Message("é"))
    assert bits == pytest.approx(2 * math.log2(8))


def test_no_text_is_refused(layout):
    with pytest.raises(ComposeError, match="no text"):
        score(layout, Message(""))
