from types import SimpleNamespace

import pytest

from compose_tf.mail.message import Message
from compose_tf.training import shards
from compose_tf.training.shards import Shards, Streamed

MESSAGES = [Message(f"Café\r\u2028{i}\nline two", subject=f"{i:04}") for i in range(2000)]


@pytest.fixture(scope="module")
def pools(tmp_path_factory):
    """Streams the pools themselves, in place of batches."""
    written = Shards.write(iter(MESSAGES), tmp_path_factory.mktemp("shards"))
    streamed = Streamed(written, lambda pool: SimpleNamespace(batches=lambda *_: [pool]))
    return lambda count, seed: list(streamed.batches(count, seed))


def test_every_message_comes_whole_and_once_before_any_comes_twice(pools):
    (pool,) = pools(2500, (0,))
    assert len(pool) == 2500
    assert sorted(pool[:2000], key=lambda message: message.subject) == MESSAGES


def test_no_more_than_a_pool_is_held_at_once(pools, monkeypatch):
    monkeypatch.setattr(shards, "POOL", 300)
    assert [len(pool) for pool in pools(700, (0,))] == [300, 300, 100]


def test_the_seed_decides_the_order(pools):
    assert pools(50, (0, 1)) == pools(50, (0, 1)) != pools(50, (0, 2))


def test_short_epochs_draw_on_the_whole_corpus(pools):
    drawn = [int(message.subject) for epoch in range(10) for message in pools(5, (0, epoch))[0]]
    assert 15 < sum(number >= 1000 for number in drawn) < 35
