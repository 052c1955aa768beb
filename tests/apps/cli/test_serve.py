"""`compose-tf serve` in a process of its own, with the real model."""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from compose_tf import Composer
from compose_tf.apps.cli import main
from compose_tf.apps.web.access import stored_token


@contextmanager
def server(*options):
    """Yield a function that posts to the server. Nothing that it was sent may be in its output."""
    command = [sys.executable, "-m", "compose_tf", "serve", "--port", "0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            url = urlsplit(run.stdout.readline().split()[-1])
            assert (url.hostname, parse_qs(url.query)) == ("127.0.0.1", {"token": [stored_token()]})

            def post(path, **fields):
                with closing(HTTPConnection(url.netloc)) as connection:
                    headers = {"Authorization": f"Bearer {stored_token()}"}
                    connection.request("POST", path, json.dumps({**fields, "date": None}), headers)
                    return json.load(connection.getresponse())

            yield post
        finally:
            run.terminate()
        assert "Please" not in "".join(run.communicate())


def test_the_server_answers_as_the_library_does_for_several_drafts_at_once():
    composer = Composer.load()
    questions = [
        {"draft": f"Hi {name[:3]}", "to": f"{name} Rao", "previous": "Please call."}
        for name in ("Margaret", "Jonathan", "Priya", "Elizabeth")
    ] * 3
    with server() as post, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda question: post("/v1/suggest", **question), questions))
        too_long = post("/v1/suggest", draft="Please " * 200_000)
    for question, answer in zip(questions, answers, strict=True):
        expected = composer.suggest(**question)
        assert answer["suggestion"]["text"] == expected.text
        assert answer["suggestion"]["confidence"] == pytest.approx(expected.confidence, abs=0.05)
    assert "limit" in too_long["error"]


@pytest.mark.parametrize("model", ["transformer", "seq2seq"])
def test_either_architecture_suggests_and_shows_its_attention(model):
    question = {"draft": "Please let me k", "model": model}
    with server() as post:
        text = post("/v1/suggest", **question)["suggestion"]["text"]
        seen = post("/v1/attention", **question, completion=text)
    assert text.startswith("now")
    assert len(seen["weights"]) == len(seen["predicted"])
    assert {len(row) for row in seen["weights"]} == {len(seen["typed"])}


def test_a_running_server_learns_new_mail_and_drops_forgotten_mail(tmp_path):
    def lines(text):
        return "".join(json.dumps({"body": f"{text} on day {n}."}) + "\n" for n in range(12))

    sent = tmp_path / "sent.jsonl"
    sent.write_text(lines("See you at the office"))
    profile = ("--profile", str(tmp_path / "profile"))
    assert CliRunner().invoke(main, ["learn", str(sent), *profile]).exit_code == 0
    with server("--learn-every", "0.02", *profile) as post:

        def knows():
            suggestion = post("/v1/suggest", draft="We ship Zorblaxi")["suggestion"]
            return suggestion is not None and suggestion["text"].startswith("quent")

        assert not knows()
        sent.write_text(sent.read_text() + lines("We ship Zorblaxiquent"))
        deadline = time.monotonic() + 300
        while not knows():
            assert time.monotonic() < deadline
            time.sleep(0.25)
        assert CliRunner().invoke(main, ["forget", "zorblaxiquent", *profile]).exit_code == 0
        assert not knows()


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["lsp"]])
def test_a_named_profile_must_exist(command, tmp_path):
    result = CliRunner().invoke(main, [*command, "--profile", str(tmp_path / "typo")])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "no profile" in result.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["serve", "--port", str(port)])
    assert result.exit_code == 1
    assert f"port {port} is in use" in result.stderr


def test_a_missing_model_is_named_before_any_address_is_printed():
    result = CliRunner().invoke(main, ["serve", "--port", "0", "--model", "nowhere"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "nowhere" in result.stderr
