import pytest

from compose_tf.mail.sources import parse_message

EXCHANGE = "Lee, Sam K. </O=EXAMPLE/OU=NA/CN=RECIPIENTS/CN=SLEE>"


@pytest.fixture
def enron(eml):
    def make(body="Hello.", **changes):
        headers = {"From": "sam@example.com", "To": "maya@example.com", "X_From": "Sam Lee"}
        return parse_message(eml(body, **headers | {"X_To": "Maya Rao"} | changes).decode())

    return make


@pytest.mark.parametrize(
    ("export", "sender", "date"),
    [
        ("slee.nsf", "Sam Lee", "Tue, 24 Apr 2001 02:27:00 -0700 (PDT)"),
        ("slee.pst", EXCHANGE, "Tue, 24 Apr 2001 07:27:00 -0700 (PDT)"),
        ("slee.pst", "Sam Lee", "Tue, 24 Apr 2001 12:27:00 -0700 (PDT)"),
    ],
)
def test_every_export_gives_houstons_clock(enron, export, sender, date):
    assert enron(X_FileName=export, X_From=sender, Date=date).date == "2001-04-24T09:27:00-05:00"


def test_names_come_from_the_extra_headers(enron):
    message = enron(X_From=EXCHANGE, X_To='"Maya Rao" <maya@example.com> @ ENRON')
    assert message.sender == "Sam K. Lee <sam@example.com>"
    assert message.to == "Maya Rao <maya@example.com>"
    assert enron(X_To=f"{EXCHANGE}, Tom Berg/HOU/ECT@ECT").to == "Sam K. Lee, Tom Berg"


def test_quoted_printable_under_a_7bit_header_is_decoded(enron):
    assert enron("It=01,s done.=20\n\nx =3D 1").body == "It's done.\n\nx = 1"
    assert enron("See example.com/?id=2041").body == "See example.com/?id=2041"
