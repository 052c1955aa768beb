import pytest

from compose_tf.errors import ComposeError
from compose_tf.mail.message import Message
from compose_tf.mail.splits import split


def corpus(writers, each):
    return [
        Message(f"{writer} {i}", sender=f"Writer{writer} Lee <{i}@example.com>", date=f"{2000 + i}")
        for writer in range(writers)
        for i in range(each)
    ]


def test_no_writer_is_on_two_sides_whatever_address_they_use():
    splits = split(corpus(100, 10))
    assert [len(part) for part in splits] == [900, 50, 50]
    assert sum(len({message.body.split()[0] for message in part}) for part in splits) == 100


def test_the_seed_decides_who_is_held_out():
    assert split(corpus(100, 2), seed=1) == split(corpus(100, 2), seed=1) != split(corpus(100, 2))


def test_one_persons_newest_mail_is_held_out():
    messages = corpus(1, 40)
    assert split(messages[::-1]) == (messages[:36], messages[36:38], messages[38:])


def test_a_body_lands_on_one_side_only():
    repeats = [Message("Thanks.", sender=f"Writer{writer} Lee") for writer in range(100)]
    splits = split(corpus(100, 2) + repeats)
    assert sum(message.body == "Thanks." for part in splits for message in part) == 1


def test_too_little_mail_is_refused():
    with pytest.raises(ComposeError, match="3 distinct messages"):
        split(corpus(1, 3) * 10)
