import pytest

from compose_tf.mail.message import Message
from compose_tf.text.prompts import MailLayout
from compose_tf.text.subwords import Subwords
from compose_tf.text.vocabulary import NO_TARGET
from compose_tf.training.rows import Row, Rows, batch_of

MESSAGES = [Message(f"Report {letter} is ready.", subject="Reports") for letter in "ABCDEFGH"]


@pytest.fixture(scope="module")
def layout():
    return MailLayout(Subwords.learn((message.body for message in MESSAGES), 300), 64)


def text_of(ids, layout):
    return b"".join(layout.vocabulary.pieces[i] for i in ids).decode()


def test_every_body_comes_once_before_any_comes_twice(layout):
    rows = Rows(MESSAGES, layout, score_header=False).sample(len(MESSAGES))
    bodies = [text_of(ids[unscored:], layout) for ids, unscored in rows]
    assert sorted(bodies) == [message.body for message in MESSAGES]


def test_fields_are_sometimes_left_out(layout):
    rows = Rows(MESSAGES, layout).sample(200)
    assert 120 < sum("Subject: Reports" in text_of(row.ids, layout) for row in rows) < 180


def test_a_long_message_is_cut_to_the_window(layout):
    rows = Rows([Message("Report A is ready. " * 100)], layout).sample(20)
    assert max(len(row.ids) - 1 for row in rows) <= layout.window


def test_unscored_ids_and_padding_have_no_target():
    inputs, targets = batch_of([Row([5, 6, 7, 8], 2), Row([5, 9], 1)])
    assert inputs.tolist() == [[5, 6, 7], [5, 0, 0]]
    assert targets.tolist() == [[NO_TARGET, 7, 8], [9, NO_TARGET, NO_TARGET]]
