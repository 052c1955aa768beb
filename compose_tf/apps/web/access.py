"""Who may ask. Suggestions repeat the writer's own mail, so they are as private as it is."""

import os
import re
import secrets

from flask import Request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from compose_tf.errors import ComposeError
from compose_tf.home import home

LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)


def stored_token() -> str:
    """This user's token, made on first use and kept in a file that only they can read."""
    file = home() / "token"
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as new:
            new.write(secrets.token_urlsafe(24).encode())
    token = file.read_text("ascii", "replace").strip()
    if not re.fullmatch(r"[\w-]{16,}", token):
        raise ComposeError(f"{file} does not hold a token; delete it to get a new one")
    return token


def check_site(request: Request) -> None:
    """Refuse other web sites, including one whose name has been pointed at this machine."""
    host, origin = request.headers.get("Host", ""), request.origin
    if not LOOPBACK_HOST.fullmatch(host):
        raise Forbidden("Host must be 127.0.0.1 or localhost")
    if origin not in (None, f"http://{host}") and not str(origin).startswith("moz-extension://"):
        raise Forbidden("Origin must be this server's own page or a Thunderbird add-on")


def check_token(request: Request, token: str) -> None:
    """Refuse the machine's other users."""
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), token.encode()):
        raise Unauthorized(
            "Authorization must be 'Bearer' and the token in the server's address",
            www_authenticate=WWWAuthenticate("Bearer"),
        )
