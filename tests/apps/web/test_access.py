import stat

import pytest

from compose_tf import ComposeError
from compose_tf.apps.web.access import stored_token


def test_the_token_lasts_and_only_its_owner_can_read_it(private_home):
    assert stored_token() == stored_token()
    assert stat.S_IMODE((private_home / "token").stat().st_mode) == 0o600


def test_deleting_the_file_gives_a_new_token(private_home):
    old = stored_token()
    (private_home / "token").unlink()
    assert stored_token() != old


def test_an_empty_file_is_not_taken_for_a_token(private_home):
    (private_home / "token").touch()
    with pytest.raises(ComposeError, match="delete it"):
        stored_token()
