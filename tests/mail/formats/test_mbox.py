import io
import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.formats import mbox as reader

BODY_LINES = [
    "From here on",
    "From Zoë with love\nYear: 1963",
    "From 10:00 to 12:00",
    "",
    "x" * 900,
]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    "separator",
    [
        b"From 1545668983435175434@xxx Fri Sep 16 22:26:51 +0000 2016",
        b"From - Mon Jun  3 12:50:27 2024",
        b"From - ",
        b"From sam at example.com  Mon Jun  3 12:50:27 2024",
    ],
)
def test_every_clients_separator_is_recognised(read, save, eml, separator, line_end):
    data = b"".join(separator + b"\n" + eml(body) + b"\n" for body in ("One.", "Two."))
    assert read(save("Sent", data.replace(b"\n", line_end))).bodies == ["One.", "Two."]


def test_escaped_from_lines_are_restored_except_in_a_quote(read, save, eml, mbox):
    raw = eml("Yes.\n\n>From now on.\n\n> She said\n>From then on.")
    assert read(save("Sent", mbox(raw))).bodies == ["Yes.\n\nFrom now on."]


def test_a_cut_inside_an_attachment_is_refused(read, save, eml, mbox):
    body = "--b\n\nMine.\n--b\nContent-Type: image/png\n\nAAAAAAAA\n--b--"
    data = mbox(eml(), eml(body, Content_Type="multipart/mixed; boundary=b")).rstrip()
    assert read(save("Sent", data)).bodies == ["Hello.", "Mine."]
    with pytest.raises(ComposeError, match="cut off in message 2"):
        read(save("Sent", data[:-9]))


@given(
    st.lists(st.lists(st.sampled_from(BODY_LINES), max_size=6).map("\n".join), min_size=1),
    st.integers(1, 3000),
)
def test_messages_stay_whole_wherever_a_chunk_ends(eml, mbox, bodies, chunk):
    with patch.object(reader, "CHUNK", chunk):
        found = reader.read_mbox(io.BytesIO(mbox(*map(eml, bodies))), "Sent", ())
        texts = ["".join(part.text for part in item.load().parts).strip() for item in found]
    assert texts == [body.strip() for body in bodies]


def test_a_message_over_the_limit_is_skipped_unheld(read, save, eml, mbox, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", limits.MEGABYTE)
    path = save("Sent", mbox(eml("One."), eml("x" * 30 * limits.MEGABYTE), eml("Two.")))
    tracemalloc.start()
    reading = read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reading.bodies == ["One.", "Two."]
    assert "message 2: larger than the limit" in reading.tally.unreadable[0]
    assert peak < 10 * limits.MEGABYTE
