import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from compose_tf.apps.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)])


def test_scores_carry_settings_and_intervals_and_need_no_tensorflow(
    sample_jsonl, tiny_transformer, tmp_path
):
    code = (
        "import sys; sys.modules.update(tensorflow=None, keras=None);"
        "from compose_tf.apps.cli import main; main()"
    )
    options = "--model", tiny_transformer, "--messages", "3", "--out", tmp_path, "--json"
    printed = subprocess.check_output(
        [sys.executable, "-c", code, "evaluate", sample_jsonl, "--style", "phrases", *options]
    )
    report = json.loads(printed)
    assert report == json.loads((tmp_path / "evaluation.json").read_bytes())
    assert report["settings"].items() >= {"style": "phrases", "messages": 3}.items()
    bits = report["scores"]["bits_per_character"]
    assert 0 < bits["low"] < bits["value"] < bits["high"]
    assert [*report["examples"][0]] == ["input", "truth", "prediction"]
    assert f"{bits['value']:.3f}" in (tmp_path / "evaluation.txt").read_text(encoding="utf-8")


def test_mail_in_the_table_stays_text(tiny_seq2seq, tmp_path):
    (mail := tmp_path / "mail.jsonl").write_text(json.dumps({"body": "[/b]\x1b[2J[red]"}))
    result = run(mail, "--model", tiny_seq2seq, "--split", "all", "--fields")
    assert "[/b]" in result.output and "\x1b" not in result.output
    for heading in ("Bits per character", "BLEU", "ExactMatch", "Coverage", "Field", "Prediction"):
        assert heading in result.output


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "no text to score"),
        ('{"body": " \\n"}', [], "no text to score"),
        ('{"body": "Hi"}\n{"body": "cut o', [], "line 2"),
        ('{"body": "Hi"}', ["--split", "test"], "too little mail"),
        ('{"body": "Hi"}', ["--model", "nowhere"], "no model"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(content, options, cause, tmp_path):
    (mail := tmp_path / "mail.jsonl").write_text(content)
    result = run(mail, "--out", tmp_path / "report", *options)
    assert result.exit_code == 1
    assert cause in result.output and result.output.count("\n") == 1
    assert not (tmp_path / "report").exists()
