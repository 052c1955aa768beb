from pathlib import Path

import pytest
from click.testing import CliRunner

from compose_tf.apps.cli import main
from compose_tf.mail.jsonl import read_jsonl

SAMPLE = Path(__file__).parents[2] / "data" / "sample-emails.csv"


def prepare(*arguments):
    return CliRunner().invoke(main, ["prepare", *map(str, arguments)], catch_exceptions=False)


def test_the_sample_comes_out_clean_and_accounted_for(tmp_path):
    result = prepare(SAMPLE, "--out", tmp_path / "mail.jsonl")
    messages = list(read_jsonl(tmp_path / "mail.jsonl"))
    assert f"Read 430 messages: kept {len(messages)}," in result.output
    assert "30  duplicate" in result.output
    assert "7  nothing typed" in result.output
    for message in messages:
        greeting, *paragraphs, sign_off = message.body.split("\n\n")
        assert greeting.endswith(f"{message.to.split()[0]},")
        assert not any("\n" in paragraph for paragraph in paragraphs)
        assert sign_off.endswith(f",\n{message.sender.split()[0]}")
        assert bool(message.previous) == message.subject.startswith("RE:")


def test_me_and_since_narrow_the_corpus(tmp_path):
    prepare(SAMPLE, "--me", "Sam Lee", "--since", "2001-06", "--out", tmp_path / "mail.jsonl.gz")
    messages = list(read_jsonl(tmp_path / "mail.jsonl.gz"))
    assert {message.sender for message in messages} == {"Sam Lee <sam.lee@example.com>"}
    assert min(message.date for message in messages).startswith("2001-06")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.csv", None, "does not exist"),
        ("cut.csv", SAMPLE.read_bytes()[:5000], "cut off"),
        ("other.csv", b"name,price\nnail,3\n", '"file" and "message"'),
        ("empty.mbox", b"", "nothing usable"),
        ("quote.eml", b"From: a@example.com\nSubject: Hi\n\n> Hers.\n", "1 nothing typed"),
        ("picture.png", b"\x89PNG\r\n", "is not mail"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_spares_the_old_output(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    out = tmp_path / "out" / "mail.jsonl"
    out.parent.mkdir()
    out.write_text("old")
    result = prepare(tmp_path / name, "--out", out)
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert cause in result.output
    assert [path.read_text() for path in out.parent.iterdir()] == ["old"]


def test_a_mailbox_is_never_overwritten(tmp_path):
    mailbox = tmp_path / "emails.csv"
    mailbox.write_bytes(SAMPLE.read_bytes())
    assert "one of the sources" in prepare(mailbox, "--out", mailbox).output
    assert "not message JSONL" in prepare(SAMPLE, "--out", mailbox).output
    assert mailbox.read_bytes() == SAMPLE.read_bytes()
