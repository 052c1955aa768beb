import json

from click.testing import CliRunner

from compose_tf.apps.cli import main


def run(*arguments, **options):
    return CliRunner().invoke(main, ["suggest", *arguments], **options)


def test_the_completion_is_printed():
    assert run("--model", "seq2seq", "Please let me k").stdout.startswith("now")


def test_json_has_the_confidence_and_the_context_is_read():
    answer = json.loads(run("--json", "--to", "Maya Rao", "-", input="Hi ").stdout)
    assert answer["text"].startswith("Maya") and 0.5 < answer["confidence"] < 1


def test_silence_is_no_error():
    plain, as_json = run("Thanks", "--after", " Maya"), run("--json", "Thanks", "--after", " Maya")
    assert (plain.exit_code, plain.stdout, as_json.stdout) == (0, "", "null\n")


def test_a_bad_model_gets_one_line(tmp_path):
    result = run("--model", str(tmp_path), "Thanks")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1 and str(tmp_path) in result.stderr


def test_a_stray_byte_on_standard_input_is_no_error():
    assert run("-", input=b"The caf\xe9 is shut. Please let me k").stdout.startswith("now")
