from pathlib import Path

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


@pytest.fixture(scope="session")
def sample_jsonl(tmp_path_factory):
    from compose_tf.workflows.prepare import prepare

    path = tmp_path_factory.mktemp("sample") / "mail.jsonl"
    prepare([Path(__file__).parents[1] / "data" / "sample-emails.csv"], path)
    return path


@pytest.fixture(scope="session")
def sample_messages(sample_jsonl):
    from compose_tf.mail.jsonl import read_jsonl

    return list(read_jsonl(sample_jsonl))


def train_tiny(architecture, messages, tmp_path_factory):
    from compose_tf.workflows.train import Job, train

    out = tmp_path_factory.mktemp("models") / architecture
    train(messages, out, Job(architecture, "tiny", epochs=4, learning_rate=0.01, graph=True))
    return out


@pytest.fixture(scope="session")
def tiny_seq2seq(sample_messages, tmp_path_factory):
    return train_tiny("seq2seq", sample_messages, tmp_path_factory)


@pytest.fixture(scope="session")
def tiny_transformer(sample_messages, tmp_path_factory):
    return train_tiny("transformer", sample_messages, tmp_path_factory)
