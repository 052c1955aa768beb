from contextlib import nullcontext
from dataclasses import replace

import pytest
from click.testing import CliRunner

from compose_tf import ComposeError, Composer
from compose_tf.apps.cli import main
from compose_tf.evaluation.bits import bits_per_character
from compose_tf.mail.jsonl import read_jsonl, write_jsonl
from compose_tf.store.folder import ModelFolder
from compose_tf.suggest.runtimes import open_runtime
from compose_tf.workflows.recipe.settings import Recipe
from compose_tf.workflows.recipe.stages import distil
from compose_tf.workflows.recipe.writing import is_prose


def test_a_killed_run_resumes_and_ends_in_a_working_model(
    tiny_transformer, sample_messages, tmp_path
):
    messages, out, work = sample_messages[:150], tmp_path / "model", tmp_path / "model.recipe"
    recipe = Recipe(tiny_transformer.resolve(), "tiny", 0.3, batch_size=512, learning_rate=0.01)

    def kill_after_an_epoch(title):
        def report(progress):
            if title == "Distilling" and progress.history:
                raise KeyboardInterrupt

        return nullcontext(report)

    with pytest.raises(KeyboardInterrupt):
        distil(messages, out, recipe, kill_after_an_epoch)
    assert not out.exists()
    assert list(read_jsonl(work / "prose" / "0.jsonl"))
    assert any(message.subject for message in read_jsonl(work / "mail" / "0.jsonl"))
    with pytest.raises(ComposeError, match="other mail or settings"):
        distil(messages, out, replace(recipe, seed=1))

    write_jsonl(messages, mail := tmp_path / "mail.jsonl")
    options = ["--size", "tiny", "--scale", "0.3", "--batch-size", "512", "--learning-rate", "0.01"]
    paths = [str(mail), "--out", str(out), "--teacher", str(tiny_transformer)]
    result = CliRunner().invoke(main, ["train", *paths, *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert "Tuning" not in result.stderr
    assert "Epoch 4:" in result.stderr
    assert not work.exists()

    folder = ModelFolder.open(out)
    assert bits_per_character(folder, open_runtime(folder), sample_messages[-20:]) < 3
    assert Composer.load(out).complete("Please let me ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--scale 0.5", "--scale needs --teacher"),
        ("--teacher transformer --epochs 3", "--epochs does not go with --teacher"),
        ("--teacher transformer --model seq2seq", "--model does not go with --teacher"),
        ("--teacher transformer --model transformer --locale xx", "no locale 'xx'"),
        ("--teacher nowhere", "no model 'nowhere'"),
    ],
)
def test_bad_options_are_refused_before_any_work(sample_jsonl, tmp_path, options, message):
    arguments = ["train", str(sample_jsonl), "--out", str(tmp_path / "model"), *options.split()]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_code_and_loops_are_not_prose():
    assert is_prose("I had a look, and the build passes again.")
    assert not any(map(is_prose, ["", "x = f(a[0], 12);", "very " * 20]))
