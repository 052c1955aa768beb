import pytest

from compose_tf import ComposeError
from compose_tf.evaluation.seen import SEEN, mark, read_seen, write_seen
from compose_tf.mail.message import Message


def test_a_mark_survives_rewrapping_and_tells_nothing_of_numbers():
    assert mark(Message("The code is\n1234.")) == mark(Message("The code is 9876."))
    assert mark(Message("The code is 1234.")) != mark(Message("The door is 1234."))


def test_a_model_that_goes_on_from_another_keeps_its_record(tmp_path):
    first, second = Message("one"), Message("two")
    (later := tmp_path / "later").mkdir()
    assert read_seen(tmp_path) is None
    write_seen(tmp_path, [first])
    write_seen(later, [second], start=tmp_path)
    assert read_seen(later) == {mark(first), mark(second)}


def test_a_cut_off_record_is_refused(tmp_path):
    (tmp_path / SEEN).write_bytes(b"12345")
    with pytest.raises(ComposeError, match="cut off"):
        read_seen(tmp_path)
