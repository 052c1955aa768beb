"""The app under waitress, on loopback only."""

import errno
import logging
import socket

import waitress
from flask import Flask
from waitress.server import BaseWSGIServer

from compose_tf.apps.web.app import MAX_REQUEST_BYTES
from compose_tf.errors import ComposeError

HOST = "127.0.0.1"
# Up to this size the app refuses a request, in JSON; past it, waitress does not read it at all.
MAX_READ_BYTES = 16 * MAX_REQUEST_BYTES


def listen(port: int) -> socket.socket:
    """Take the port, or any free one for 0."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise ComposeError(
            f"port {port} is in use, perhaps by another compose-tf serve; choose one with --port"
        ) from error


def address(listener: socket.socket, token: str) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"


def create_server(app: Flask, listener: socket.socket) -> BaseWSGIServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    return waitress.create_server(
        app,
        sockets=[listener],
        max_request_body_size=MAX_READ_BYTES,
        inbuf_overflow=MAX_READ_BYTES,  # or a long draft would be spooled to disk
    )
