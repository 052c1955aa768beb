from dataclasses import replace

import pytest

from compose_tf import ComposeError
from compose_tf.mail.message import Message
from compose_tf.workflows.train import Job, checkpoint_of, run_name, train

JOB = Job("transformer", "tiny", epochs=1, examples=2)


class Killed(Exception):
    pass


def die_after_an_epoch(progress):
    if progress.history:
        raise Killed


def test_a_killed_run_leaves_only_a_checkpoint_that_other_runs_refuse(sample_messages, tmp_path):
    out, messages = tmp_path / "model", sample_messages[:20]
    with pytest.raises(Killed):
        train(messages, out, JOB, die_after_an_epoch)
    assert list(tmp_path.iterdir()) == [checkpoint_of(out)]
    with pytest.raises(ComposeError, match="other mail or settings"):
        train(messages, out, replace(JOB, seed=1))


def test_a_run_is_named_by_all_that_changes_its_weights():
    mail = [Message("Hello")]
    name = run_name(JOB, mail)
    assert run_name(replace(JOB, graph=True, precision="int8"), mail) == name
    assert run_name(JOB, [Message("Hullo")]) != name
    for change in ({"epochs": 2}, {"learning_rate": 0.1}, {"batch_size": 64}, {"size": "small"}):
        assert run_name(replace(JOB, **change), mail) != name


def test_the_model_never_sees_an_address_or_a_long_number(tmp_path, monkeypatch):
    def show_and_die(model, examples, *_, **__):
        seen.extend(examples.bodies)
        raise Killed

    seen = []
    monkeypatch.setattr("compose_tf.training.loop.train", show_and_die)
    mail = [Message(f"Call 713-555-0142 or ann@firm.test on day {day}.") for day in range(20)]
    with pytest.raises(Killed):
        train(mail, tmp_path / "model", Job(size="tiny"))
    assert len(seen) == 18
    assert not [body for body in seen if "555-0142" in body or "firm.test" in body]
