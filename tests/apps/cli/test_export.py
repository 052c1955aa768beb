import shutil

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from click.testing import CliRunner
from scipy.special import softmax

from compose_tf.apps.cli import main
from compose_tf.models.stored import WEIGHTS, load_model
from compose_tf.store.folder import ModelFolder


def run(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


def test_a_float_litert_file_scores_as_the_live_model_does(tiny_seq2seq, tmp_path):
    out, folder = tmp_path / "model.tflite", ModelFolder.open(tiny_seq2seq)
    run("--format", "litert", "--float", "--model", tiny_seq2seq, "--out", out)
    source, start = np.zeros((1, folder.shape.window), np.int32), np.int32([[1]])
    source[0, :5] = [1, *folder.vocabulary.encode("Than")]
    interpreter = Interpreter(str(out))
    begun = interpreter.get_signature_runner("begin")(source=source)
    step = interpreter.get_signature_runner("step")(ids=start, **begun)
    logits = load_model(folder.path, folder.shape)((source, start))
    np.testing.assert_allclose(step["probabilities"], softmax(logits[0]), atol=1e-5)


@pytest.mark.parametrize("kind", ["savedmodel", "litert"])
@pytest.mark.parametrize("out", [".", "mail.jsonl"])
def test_the_users_own_files_are_not_written_over(kind, out, tiny_seq2seq, tmp_path):
    (mail := tmp_path / "mail.jsonl").write_text("mine")
    result = run("--format", kind, "--model", tiny_seq2seq, "--out", tmp_path / out)
    assert result.exit_code == 1 and "choose another" in result.output
    assert [*tmp_path.iterdir()] == [mail] and mail.read_text() == "mine"


@pytest.mark.parametrize("kind", ["savedmodel", "litert"])
def test_damaged_weights_get_one_line_and_no_output(kind, tiny_seq2seq, tmp_path):
    model = shutil.copytree(tiny_seq2seq, tmp_path / "model")
    (model / WEIGHTS).write_bytes((model / WEIGHTS).read_bytes()[:5000])
    result = run("--format", kind, "--model", model, "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "damaged" in result.output and result.output.count("\n") == 1
    assert [*tmp_path.iterdir()] == [model]
