import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test touches the user's own profile."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("COMPOSE_TF_HOME", str(home))
    return home
