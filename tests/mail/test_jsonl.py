import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.errors import ComposeError
from compose_tf.mail.jsonl import read_jsonl, write_jsonl
from compose_tf.mail.message import Message

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\r"))


@given(st.lists(st.builds(Message, TEXT, subject=TEXT)), st.sampled_from(["", ".gz", ".xz"]))
def test_messages_round_trip(tmp_path_factory, messages, suffix):
    path = tmp_path_factory.getbasetemp() / f"mail.jsonl{suffix}"
    assert write_jsonl(messages, path) == len(messages)
    assert list(read_jsonl(path)) == messages


def test_only_body_is_needed_and_other_keys_are_ignored(save):
    path = save("a.jsonl", '\ufeff{"body": "Hi", "to": null, "n": 1}\r\n\r\n')
    assert list(read_jsonl(path)) == [Message("Hi")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"body": "H', "cut off"),
        ('{"text": "Hi"}', '"body"'),
        ('{"body": "Hi", "to": 3}', '"to" is not a string'),
        ('{"body": "Hi", "date": "03/04/2024"}', "ISO 8601"),
    ],
)
def test_a_bad_line_is_named(save, line, cause):
    with pytest.raises(ComposeError, match=f"line 2: .*{cause}"):
        list(read_jsonl(save("a.jsonl", f'{{"body": "Hi"}}\n{line}')))
