import os

import pytest

from compose_tf import ComposeError
from compose_tf.apps.web import learning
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
