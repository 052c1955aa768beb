from random import Random

import pytest

from compose_tf.mail.message import Message
from compose_tf.text.aliases import Cast
from compose_tf.text.prompts import MailLayout
from compose_tf.text.subwords import Subwords
from compose_tf.workflows.recipe.corpus import Mail, Mix, Written, is_fit, modernise


@pytest.mark.parametrize(
    ("message", "fit"),
    [
        (Message("The figures are attached."), True),
        (Message("Your password is Tr0ub4dor."), False),
        (Message("Thanks.", previous="Use card 4111 1111 1111 1111"), False),
        (Message("Thanks.", subject="Oh shit"), False),
    ],
)
def test_secrets_and_obscenities_are_dropped(message, fit):
    assert is_fit(message) is fit


def test_about_half_of_bare_greetings_and_sign_offs_get_a_modern_form():
    old, random = Message("Maya:\nThe figures are attached.\nSam", "Sam Lee", "Maya Rao"), Random(0)
    bodies = [modernise(old, random).body for _ in range(200)]
    assert 70 < sum(" Maya,\n\nThe figures" in body for body in bodies) < 130
    assert 70 < sum(body.endswith(",\nSam") for body in bodies) < 130
    modern = Message("Hi Maya,\nThe figures are attached.\nBest,\nSam", "Sam Lee", "Maya Rao")
    assert {modernise(modern, random) for _ in range(20)} == {modern}


def test_a_mix_keeps_its_shares_by_length_and_disguises_each_pass_anew():
    real = [Message("Ask Maya now", to="Maya Rao")] * 30
    prose = [Message("prose " * 4)] * 7
    vocabulary = Subwords.learn([], 258)
    mail = Mail(real, Cast(real), is_english=True)
    mix = Mix(mail, [Written(prose, 0.5), Written([], 0.3)], MailLayout(vocabulary, 128), 512)

    def rows(seed):
        rows = (row for batch in mix.batches(mix.rows, seed) for row in batch.inputs)
        return [b"".join(vocabulary.pieces[i] for i in row).decode() for row in rows]

    first = rows((0, 0))
    assert [sum(word in row for row in first) for word in ("Ask", "prose", "Rao")] == [30, 15, 0]
    assert first == rows((0, 0))
    assert set(first) != set(rows((0, 1)))
