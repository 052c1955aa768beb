"""From `learn` to what a running Composer offers."""

import pytest

from compose_tf import Composer
from compose_tf.mail.jsonl import write_jsonl
from compose_tf.mail.message import Message
from compose_tf.personal.fitted import load_fit
from compose_tf.personal.profile import Profile
from compose_tf.store.catalog import locate
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.mixture import DEFAULT_GATES
from compose_tf.workflows import personalise, tune
from compose_tf.workflows.forget import forget_text
from compose_tf.workflows.learn import learn, tune_profile

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]


@pytest.fixture
def profile(tmp_path, monkeypatch):
    monkeypatch.setattr(personalise, "HELD_OUT", 1500)
    return Profile(tmp_path / "profile")


def teach(profile, messages):
    write_jsonl(messages, source := profile.folder.with_name("sent.jsonl"))
    learn(profile, [source])


def offered(composer, draft, **context):
    suggestion = composer.suggest(draft, **context)
    return suggestion.text if suggestion else ""


@pytest.mark.parametrize("model", ["transformer", "seq2seq"])
def test_jargon_comes_after_a_few_uses_and_goes_when_forgotten(profile, model):
    composer, draft = Composer.load(model, profile.folder, missing_ok=True), "We can ship the Quorv"
    assert not offered(composer, draft).startswith("antix")
    teach(profile, [Message(f"On {day} we test the Quorvantix again.") for day in DAYS])
    assert offered(composer, draft).startswith("antix")
    forget_text(profile, "quorvantix")
    assert not offered(composer, draft).startswith("antix")


@pytest.mark.parametrize(
    ("phrase", "typed"),
    [("Спасибо за подробное письмо", 14), ("Vielen Dank für die Rückmeldung", 23)],
)
def test_the_writers_phrases_come_in_a_language_that_the_model_lacks(profile, phrase, typed):
    teach(profile, [Message(f"{phrase}, {day}.") for day in DAYS])
    text = offered(Composer.load(profile=profile.folder), phrase[:typed])
    assert text and phrase[typed:].startswith(text.rstrip(","))


def test_a_number_is_offered_only_to_the_person_who_had_it(profile):
    teach(profile, [Message(f"On {day}, my desk line is 555-0142.", to="Maya Rao") for day in DAYS])
    composer, draft = Composer.load(profile=profile.folder), "On Friday, my desk line is 555-"
    assert offered(composer, draft, to="Maya Rao").startswith("0142")
    assert offered(composer, draft, to="Tom Beck") == ""


def test_enough_mail_gets_a_fit_of_its_own(profile, sample_messages):
    teach(profile, sample_messages[:60])
    folder = ModelFolder.open(locate("transformer"))
    fit = load_fit(profile, folder)
    assert fit.gates["profile 2"] != list(DEFAULT_GATES["profile 2"])
    assert fit.thresholds != folder.calibration.thresholds


def test_tuning_is_kept_only_if_it_gains_and_forget_removes_it(
    profile, sample_messages, monkeypatch
):
    teach(profile, sample_messages[:40])
    monkeypatch.setattr(tune, "EPOCHS", 1)
    with monkeypatch.context() as patch:
        patch.setattr(tune, "LEARNING_RATE", 0.1)
        assert "not kept" in tune_profile(profile, 10)
    assert not profile.tuned.exists()

    composer, draft = Composer.load(profile=profile.folder), "Thanks for the upd"
    before = composer.suggest(draft)
    assert "a gain of" in tune_profile(profile, 10)
    assert profile.tuned.is_dir()
    assert composer.suggest(draft) != before
    forget_text(profile, "Thanks")
    assert not profile.tuned.exists()


def test_too_little_mail_is_not_tuned_on(profile):
    teach(profile, [Message("Thanks, see you then.")])
    assert tune_profile(profile, 10).startswith("Not tuned")
