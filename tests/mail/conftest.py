import pytest

from compose_tf.mail.selection import Selection
from compose_tf.mail.sources import read_mail
from compose_tf.mail.tally import Tally

SEPARATOR = b"From sam@example.com Mon Mar  4 09:00:00 2024\n"


@pytest.fixture(scope="session")
def eml():
    """A raw message. Keywords are headers, and None leaves one out."""

    def make(body="Hello.", **changes):
        headers = {
            "From": "Sam Lee <sam@example.com>",
            "To": "Maya Rao <maya@example.com>",
            "Date": "Mon, 4 Mar 2024 09:00:00 +0100",
            "Subject": "Budget",
        } | {name.replace("_", "-"): value for name, value in changes.items()}
        head = "".join(f"{name}: {value}\n" for name, value in headers.items() if value is not None)
        return head.encode() + b"\n" + (body if isinstance(body, bytes) else body.encode()) + b"\n"

    return make


@pytest.fixture(scope="session")
def mbox():
    return lambda *messages: b"".join(SEPARATOR + message + b"\n" for message in messages)


@pytest.fixture
def save(tmp_path):
    def write(name, data):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return write


class Reading(list):
    """The messages that were kept, with the tally."""

    def __init__(self, *sources, **selection):
        self.tally = Tally()
        super().__init__(read_mail(sources, Selection(**selection), self.tally))
        self.bodies = [message.body for message in self]


@pytest.fixture(scope="session")
def read():
    return Reading
