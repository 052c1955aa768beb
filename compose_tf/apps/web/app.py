"""The page's files and the HTTP API."""

import io
import traceback
from typing import Any

from flask import Flask, Response, current_app, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from compose_tf.apps.web.access import check_site, check_token
from compose_tf.apps.web.addon import build_xpi
from compose_tf.apps.web.composers import Composers
from compose_tf.apps.web.fields import BadField, Fields
from compose_tf.apps.writing import answered, answered_in, own_draft
from compose_tf.errors import ComposeError
from compose_tf.suggest import choice

MAX_REQUEST_BYTES = 1 << 20
MAX_COMPLETION = 200  # characters whose attention may be asked for
STYLES = tuple(choice.STYLES)
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(composers: Composers, token: str) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.register_error_handler(Exception, explain)

    @app.before_request
    def check_access() -> None:
        check_site(request)
        if request.path.startswith("/v1/"):
            check_token(request, token)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/compose-tf.xpi")
    def addon() -> Response:
        # As application/x-xpinstall, Firefox would try to install it into itself.
        return send_file(
            io.BytesIO(build_xpi()), "application/octet-stream", True, "compose-tf.xpi"
        )

    @app.get("/health")
    def health() -> dict[str, Any]:
        return {"status": "ok"}

    @app.get("/v1/models")
    def models() -> dict[str, Any]:
        return {"models": composers.names, "styles": STYLES}

    @app.post("/v1/suggest")
    def suggest() -> dict[str, Any]:
        fields = Fields(request.get_data())
        model, style = fields.choice("model", composers.names), fields.choice("style", STYLES)
        question = body_question(fields)
        fields.refuse_the_rest()
        return answer(composers.get(model, style).suggest(**question) if question else None)

    @app.post("/v1/suggest-subject")
    def suggest_subject() -> dict[str, Any]:
        fields = Fields(request.get_data())
        model, style = fields.choice("model", composers.names), fields.choice("style", STYLES)
        subject, question = fields.text("subject", required=True), context(fields)
        fields.refuse_the_rest()
        return answer(composers.get(model, style).suggest_subject(subject, **question))

    @app.post("/v1/attention")
    def attention() -> dict[str, Any]:
        fields = Fields(request.get_data())
        model = fields.choice("model", composers.names)
        completion, question = fields.text("completion", required=True), body_question(fields)
        picked = {name: fields.index(name) for name in ("layer", "head")}
        fields.refuse_the_rest()
        if not 0 < len(completion) <= MAX_COMPLETION:
            raise BadField("completion", f"must have 1 to {MAX_COMPLETION} characters")
        if question is None:
            raise BadField("draft", "ends inside quoted text or a signature")
        del question["after"]
        seen = composers.get(model, STYLES[0]).attention(
            question.pop("draft"), completion, **question
        )
        weights = seen.weights  # (layers, heads, T, S)
        for name, index in picked.items():
            if index is not None and index >= len(weights):
                raise BadField(name, f"must be below {len(weights)} for this model")
            weights = weights.mean(axis=0) if index is None else weights[index]
        return {
            "typed": seen.typed,
            "predicted": seen.predicted,
            "layers": seen.weights.shape[0],
            "heads": seen.weights.shape[1],
            "weights": weights.astype(float).round(5).tolist(),
        }

    return app


def context(fields: Fields) -> dict[str, Any]:
    """The arguments that completing a body and completing a subject share."""
    texts = {name: fields.text(name) for name in ("previous", "sender", "to", "after")}
    return {**texts, "date": fields.date("date")}


def body_question(fields: Fields) -> dict[str, Any] | None:
    """The arguments of Composer.suggest, or None with the caret in a quote or a signature."""
    draft, subject = fields.text("draft", required=True), fields.text("subject")
    question = {"draft": draft, "subject": subject, **context(fields)}
    if fields.flag("quotes"):
        after = question["after"]
        question["draft"] = own_draft(draft, after)
        question["previous"] = answered(question["previous"]) or answered_in(draft + after)
    return None if question["draft"] is None else question


def answer(suggestion: choice.Suggestion | None) -> dict[str, Any]:
    if suggestion is None:
        return {"suggestion": None}
    return {"suggestion": {"text": suggestion.text, "confidence": float(suggestion.confidence)}}


def explain(error: Exception) -> ResponseReturnValue:
    """Every failure is JSON."""
    if isinstance(error, BadField):
        return {"error": error.description, "field": error.field}, 400
    if isinstance(error, RequestEntityTooLarge):
        return {"error": f"the request is over the limit of {MAX_REQUEST_BYTES:,} bytes"}, 413
    if isinstance(error, HTTPException):
        headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
        return {"error": error.description}, error.code or 500, headers
    if isinstance(error, ComposeError):
        return {"error": str(error)}, 503
    # Where it failed is logged, but not the exception's message, which might quote the draft.
    frames = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s at\n%s", type(error).__name__, frames)
    return {"error": f"the server failed with {type(error).__name__}"}, 500
