import io
import json
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf import ComposeError
from compose_tf.apps.web.app import MAX_REQUEST_BYTES
from tests.apps.fakes import TOKEN, FakeComposer, fake_app

BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def asked():
    return []


@pytest.fixture
def client(asked):
    return fake_app(asked).test_client()


def post(client, path="/v1/suggest", **fields):
    return client.post(path, json=fields, headers=BEARER)


def test_suggest_passes_its_arguments_on_unchanged(client, asked):
    fields = {"draft": "> Thanks f", "subject": "s", "previous": "> p", "sender": "f", "to": "t"}
    fields |= {"after": "\nx", "model": "seq2seq", "style": "phrases"}
    answer = post(client, **fields, date="2030-01-07T09:00").json
    assert answer == {"suggestion": {"text": "or the update", "confidence": 0.75}}
    assert asked == [{**fields, "date": datetime(2030, 1, 7, 9)}]


def test_the_date_is_the_clock_unless_it_is_null(client, asked):
    start = datetime.now()
    assert post(client, draft="x").json == {"suggestion": None}
    post(client, draft="x", date=None)
    assert start <= asked[0]["date"] <= datetime.now()
    assert asked[1]["date"] is None


def test_with_quotes_the_quoted_text_becomes_the_context(client, asked):
    post(client, draft="> Noon?\n\nYes", quotes=True)
    assert (asked[0]["draft"], asked[0]["previous"]) == ("Yes", "Noon?")


def test_half_a_surrogate_pair_does_not_reach_the_model(client, asked):
    post(client, draft="\ud83d Th")
    assert asked[0]["draft"] == "? Th"


@pytest.mark.parametrize(
    ("path", "fields", "field"),
    [
        ("suggest", {}, "draft"),
        ("suggest", {"draft": 3}, "draft"),
        ("suggest", {"draft": "", "to": None}, "to"),
        ("suggest", {"draft": "", "date": "Monday"}, "date"),
        ("suggest", {"draft": "", "date": 5}, "date"),
        ("suggest", {"draft": "", "style": ["words"]}, "style"),
        ("suggest", {"draft": "", "model": "some/folder"}, "model"),
        ("suggest", {"draft": "", "quotes": "yes"}, "quotes"),
        ("suggest", {"draft": "", "subjet": ""}, "subjet"),
        ("suggest-subject", {"draft": ""}, "subject"),
        ("attention", {"draft": "a", "completion": ""}, "completion"),
        ("attention", {"draft": "a", "completion": "b", "layer": 2}, "layer"),
        ("attention", {"draft": "a", "completion": "b", "head": -1}, "head"),
        ("attention", {"draft": "> a", "completion": "b", "quotes": True}, "draft"),
    ],
)
def test_an_error_names_the_field(client, path, fields, field):
    response = post(client, f"/v1/{path}", **fields)
    assert (response.status_code, response.json["field"]) == (400, field)
    assert response.json["error"].startswith(field)


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000], ids=len)
def test_what_is_not_a_json_object_is_refused(client, body):
    response = client.post("/v1/suggest", data=body, headers=BEARER)
    assert response.status_code == 400
    assert "JSON" in response.json["error"]


NAMES = st.sampled_from(["draft", "after", "previous", "date", "model", "quotes", "other"])
VALUES = st.none() | st.booleans() | st.floats() | st.text() | st.lists(st.text(), max_size=1)


@given(st.dictionaries(NAMES, VALUES))
def test_any_object_gets_an_answer_or_a_named_error(fields):
    answer = post(fake_app([]).test_client(), **fields).json
    assert "suggestion" in answer or answer["field"] in {"draft", *fields}


def test_the_size_limit_is_stated(client):
    assert post(client, draft="x" * (MAX_REQUEST_BYTES - 20)).status_code == 200
    response = post(client, draft="x" * MAX_REQUEST_BYTES)
    assert response.status_code == 413
    assert "1,048,576 bytes" in response.json["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer wröng"}, 401),
        ({"Authorization": f"Basic {TOKEN}"}, 401),
        ({**BEARER, "Host": "localhost.example"}, 403),
        ({**BEARER, "Origin": "https://site.example"}, 403),
        ({**BEARER, "Origin": "http://localhost:8000"}, 403),
        ({**BEARER, "Origin": "null"}, 403),
        ({**BEARER, "Origin": "http://localhost"}, 200),
        ({**BEARER, "Origin": "moz-extension://0123"}, 200),
    ],
)
def test_only_this_user_on_this_site_may_ask(client, asked, headers, status):
    response = client.post("/v1/suggest", json={"draft": "Th"}, headers=headers)
    assert response.status_code == status
    assert bool(asked) == (status == 200)
    assert "Access-Control-Allow-Origin" not in response.headers


def test_what_needs_no_token_does_not_give_it_away(client):
    for path in ("/", "/health", "/static/api.js"):
        with client.get(path) as response:
            assert response.status_code == 200
            assert TOKEN not in response.text


@pytest.mark.parametrize(
    ("picked", "weights"),
    [({}, [1 / 6, 1 / 3, 1 / 3, 1 / 6]), ({"layer": 1, "head": 2}, [0, 0, 0, 1])],
)
def test_attention_is_averaged_over_what_is_not_picked(client, picked, weights):
    seen = post(client, "/v1/attention", draft="abcd", completion="e", **picked).json
    assert (seen["typed"], seen["layers"], seen["heads"]) == (list("abcd"), 2, 3)
    assert seen["weights"] == [pytest.approx(weights, abs=1e-4)]


def test_a_failure_is_logged_without_the_draft(client, monkeypatch, caplog):
    def fail(self, draft, **context):
        raise KeyError(draft)

    monkeypatch.setattr(FakeComposer, "suggest", fail)
    response = post(client, draft="my secret")
    assert response.status_code == 500
    assert "KeyError" in caplog.text
    assert "my secret" not in caplog.text + response.text


def test_a_model_that_cannot_load_is_named(client, monkeypatch):
    def fail(self, style):
        raise ComposeError("the model folder is damaged")

    monkeypatch.setattr(FakeComposer, "with_style", fail)
    response = post(client, draft="")
    assert (response.status_code, response.json) == (503, {"error": "the model folder is damaged"})


def test_the_add_on_is_whole_and_holds_the_script_of_the_page(client):
    xpi = zipfile.ZipFile(io.BytesIO(client.get("/compose-tf.xpi").data))
    manifest = json.loads(xpi.read("manifest.json"))
    named = {*manifest["background"]["scripts"], manifest["options_ui"]["page"]}
    assert named | set(manifest["icons"].values()) <= set(xpi.namelist())
    with client.get("/static/ghost.js") as script:
        assert xpi.read("ghost.js") == script.data
