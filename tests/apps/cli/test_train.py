import pytest
from click.testing import CliRunner

from compose_tf import Composer
from compose_tf.apps.cli import main
from compose_tf.evaluation.seen import read_seen
from compose_tf.mail.jsonl import write_jsonl
from compose_tf.store.folder import ModelFolder

ENOUGH = "".join(f'{{"body": "This is note {i}."}}\n' for i in range(20))


def train(*arguments):
    return CliRunner().invoke(main, ["train", *map(str, arguments)])


def test_train_writes_a_whole_model_that_the_composer_loads(sample_messages, tmp_path):
    mail, out = tmp_path / "mail.jsonl", tmp_path / "model"
    write_jsonl(sample_messages[:20], mail)
    options = "--size", "tiny", "--no-attention", "--epochs", 2, "--examples", 4
    result = train(mail, "--out", out, *options, "--batch-size", 500)
    assert result.exit_code == 0, result.output
    assert "Epoch 2: loss" in result.stderr
    assert sorted(tmp_path.iterdir()) == [mail, out]
    assert (out / "training.png").read_bytes().startswith(b"\x89PNG")
    assert "2 epochs of 4 examples" in (out / "README.md").read_text()
    assert len(read_seen(out)) == 19  # all but the test split
    assert ModelFolder.open(out).shape.attention_units == 0
    assert Composer.load(out).attention("Please", " let").weights.shape[:2] == (1, 1)


@pytest.mark.parametrize("way", [[], ["--distribute"]])
@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "does not exist"),
        (ENOUGH[:-9], [], "line 20"),
        ("file,message\n", [], "not message JSONL"),
        ("", [], "too little mail"),
        ('{"body": "The same."}\n' * 20, [], "too little mail"),
        (ENOUGH, ["--from", "nowhere"], "no model"),
        (ENOUGH, ["--model", "transformer", "--no-attention"], "only the seq2seq"),
        (ENOUGH, ["--out", "mail.jsonl"], "is a file"),
        (ENOUGH, ["--out", "."], "other files in it"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_gives_one_line_and_leaves_nothing(
    content, options, cause, way, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "mail.jsonl").write_text(content)
    result = train("mail.jsonl", "--out", "model", *options, *way)
    assert result.exit_code == 1
    (line,) = result.stderr.strip().splitlines()
    assert cause in line
    assert [path.read_text() for path in tmp_path.iterdir()] == [content] * (content is not None)
