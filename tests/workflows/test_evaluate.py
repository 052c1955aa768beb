import shutil
from dataclasses import replace

import pytest

from compose_tf import ComposeError, Composer
from compose_tf.evaluation.bits import bits_per_character
from compose_tf.evaluation.seen import SEEN, write_seen
from compose_tf.evaluation.typist import Typed
from compose_tf.mail.message import Message
from compose_tf.mail.splits import split
from compose_tf.store.catalog import locate
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.runtimes import open_runtime
from compose_tf.workflows.evaluate import evaluate

BODY = "Hi Maya,\n\nPlease let me know if you have any questions.\n\nThanks,\nSam"


@pytest.fixture
def unrecorded(tiny_seq2seq, tmp_path):
    return shutil.copytree(tiny_seq2seq, tmp_path / "model", ignore=shutil.ignore_patterns(SEEN))


def chosen(messages, model, **options):
    """The messages that would be scored, and the report on the first of them."""
    found = []
    report = evaluate(messages, model, track=lambda all: found.extend(all) or all[:1], **options)
    return set(found), report


@pytest.mark.parametrize("model", ["seq2seq", "transformer"])
def test_the_scores_are_those_of_the_model_and_of_the_composer(model):
    path, message = locate(model), Message(BODY, "Sam Lee", "Maya Rao")
    scores = evaluate([message], path, split="all").scores
    folder, composer, typed = ModelFolder.open(path), Composer.load(path), Typed()
    bits = bits_per_character(folder, open_runtime(folder), [message])
    typed.type(
        BODY,
        lambda at: (composer.suggest(BODY[:at], sender="Sam Lee", to="Maya Rao") or [""])[0],
    )
    assert typed.taken
    assert scores["bits_per_character"].value == pytest.approx(bits)
    assert scores["keystrokes_saved"].value == pytest.approx(typed.saved)
    assert scores["precision"].value == pytest.approx(typed.precision)


def test_mail_that_the_model_has_seen_is_left_out_of_any_file(unrecorded, sample_messages):
    write_seen(unrecorded, sample_messages[:50])
    rewrapped = [replace(m, body=m.body.replace(" ", "\n", 1)) for m in sample_messages[:50]]
    assert chosen([*rewrapped, Message(BODY)], unrecorded)[0] == {Message(BODY)}
    with pytest.raises(ComposeError, match="has seen all"):
        evaluate(rewrapped, unrecorded)
    assert "has seen 50 of these" in chosen(rewrapped, unrecorded, split="all")[1].notes[0]


def test_by_default_the_training_file_is_scored_on_its_test_split(
    tiny_seq2seq, unrecorded, sample_messages
):
    test = {message.body for message in split(sample_messages).test}
    for model in (tiny_seq2seq, unrecorded):
        assert {message.body for message in chosen(sample_messages, model)[0]} == test


def test_a_named_model_is_scored_on_the_whole_file_with_a_warning(sample_messages):
    found, report = chosen(sample_messages[:30], "transformer", most=25)
    assert (len(found), report.settings["available"]) == (25, 30)
    assert "Enron" in report.notes[0]


def test_a_field_is_worth_what_the_scores_lose_without_it():
    message = Message("Hi Priya,\n\nThanks.", to="Priya Rao")
    full = evaluate([message], "transformer", fields=True)
    bare = evaluate([replace(message, to="")], "transformer")
    bits, keys = (
        full.scores[name].value - bare.scores[name].value
        for name in ("bits_per_character", "keystrokes_saved")
    )
    assert full.fields["to"].bits_per_character.value == pytest.approx(-bits) and bits < 0
    assert full.fields["to"].keystrokes_saved.value == pytest.approx(keys) and keys > 0
    assert full.fields["all"] == full.fields["to"]
    assert full.fields["subject"].messages == 0


def test_a_huge_body_is_cut_short(tiny_seq2seq, monkeypatch):
    monkeypatch.setattr("compose_tf.workflows.evaluate.LONGEST_BODY", 100)
    report = evaluate([Message("Thanks. " * 100_000)], tiny_seq2seq, split="all")
    assert report.settings["characters"] == report.settings["longest_body"] == 100
