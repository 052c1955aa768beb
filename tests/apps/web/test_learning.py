import os

import pytest

from compose_tf import ComposeError
from compose_tf.apps.web import learning
from compose_tf.personal.profile import Profile
from compose_tf.workflows import learn


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ComposeError("the profile is damaged"), "the profile is damaged"),
        (KeyError("mail"), "KeyError"),
    ],
)
def test_a_failure_is_one_line_that_quotes_no_mail(monkeypatch, tmp_path, error, cause):
    def fail(folder):
        raise error

    monkeypatch.setattr(learn, "refresh", fail)
    monkeypatch.setattr(os, "nice", lambda increment: increment)
    with pytest.raises(SystemExit) as stopped:
        learning.main(tmp_path)
    assert stopped.value.code == f"Could not learn new mail: {cause}"


def test_a_source_that_cannot_be_read_is_named(monkeypatch, tmp_path):
    sent = tmp_path / "sent.jsonl"
    sent.write_text('{"body": "Hello."}\n')
    learn.learn(Profile(tmp_path / "profile"), [sent])
    sent.write_bytes(b"\x1f\x8b\x08cut off")
    monkeypatch.setattr(os, "nice", lambda increment: increment)
    with pytest.raises(SystemExit, match=r"sent\.jsonl is cut off"):
        learning.main(tmp_path / "profile")
