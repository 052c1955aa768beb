import base64
from contextlib import suppress
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.errors import ComposeError
from compose_tf.mail import limits
from compose_tf.mail.mime import decode_words, parse_letter
from compose_tf.mail.sources import parse_message


def text_of(raw):
    return "".join(part.text for part in parse_letter(raw).parts).strip()


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-874", "cp874", "สวัสดี"),
        ("cp-850", "cp850", "Grüße"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("ks_c_5601-1987", "cp949", "안녕"),
        ("iso-2022-jp", "iso2022_jp", "こんにちは"),
        ("iso-8859-1", "cp1252", "it’s"),
        ("us-ascii", "utf-8", "Grüße"),
        ("unknown-8bit", "latin-1", "Grüße"),
    ],
)
def test_charset_labels_are_read_rightly(eml, label, codec, text):
    assert text_of(eml(text.encode(codec), Content_Type=f'text/plain; charset="{label}"')) == text


def test_malformed_headers_cost_only_themselves(eml):
    raw = eml(Message_ID="<[a1@example.com]>", Cc="a@example.com,", Date="Wed, 7 10 9 7:2:13 -4")
    message = parse_message(raw.decode())
    assert (message.body, message.date) == ("Hello.", "")


def test_people_keep_name_and_address_and_the_date_its_zone(eml):
    raw = eml(
        From="=?utf-8?q?L=C3=A9e=2C_Sam?= <Sam@Example.com>",
        To='"Rao, Maya" <maya@example.com>,\n tom@example.com (Tom), Berg, Nina <n@example.com>,',
    )
    message = parse_message(raw.decode())
    assert message.sender == '"Lée, Sam" <sam@example.com>'
    assert message.to == (
        '"Rao, Maya" <maya@example.com>, Tom <tom@example.com>, "Berg, Nina" <n@example.com>'
    )
    assert message.date == "2024-03-04T09:00:00+01:00"


def test_the_writer_behind_a_list_is_the_sender(eml):
    raw = eml(From="Sam Lee via Plans <plans@example.com>", Reply_To="Sam Lee <sam@example.com>")
    assert str(parse_letter(raw).sender) == "Sam Lee <sam@example.com>"


def test_a_character_may_straddle_two_encoded_words():
    first, second = (base64.b64encode(half).decode() for half in (b"caf\xc3", b"\xa9"))
    assert decode_words(f"Re: =?UTF-8?B?{first}?= =?UTF-8?B?{second}?= now") == "Re: café now"


def test_attachments_and_attached_mail_are_not_text():
    inner = EmailMessage()
    inner.set_content("Someone else's mail.")
    message = EmailMessage()
    message["Subject"] = "Budget"
    message.set_content("Mine.")
    message.add_attachment("Someone else's notes.", filename="notes.txt", disposition="inline")
    message.add_attachment(inner, disposition="inline")
    assert text_of(message.as_bytes()) == "Mine."


@pytest.mark.parametrize(
    ("plain", "html", "expected"),
    [
        ("Plain.", "<p>Rich.</p>", "Plain."),
        ("", "<p>Rich.</p>", "Rich."),
        ("Hi.\n\nA motto", '<p>Hi.</p><div class="gmail_signature">A motto</div>', "Hi."),
    ],
)
def test_html_is_used_when_plain_text_is_missing_or_knows_less(plain, html, expected):
    message = EmailMessage()
    message.set_content(plain)
    message.add_alternative(html, subtype="html")
    assert parse_message(message.as_string()).body == expected


def test_nesting_past_the_limit_is_refused(eml):
    levels = range(limits.MIME_DEPTH + 1)
    body = "".join(f"--b{i}\nContent-Type: multipart/mixed; boundary=b{i + 1}\n\n" for i in levels)
    with pytest.raises(ComposeError, match="nested"):
        parse_letter(eml(body, Content_Type="multipart/mixed; boundary=b0"))


def test_too_much_text_is_refused(eml):
    with pytest.raises(ComposeError, match="more text than the limit"):
        parse_letter(eml("x" * (limits.TEXT_CHARACTERS + 1)))


@given(
    st.text(st.characters(categories=["L", "N", "P"]), min_size=1),
    st.sampled_from(["base64", "quoted-printable", "8bit"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_text_survives_any_encoding(text, encoding, line_end):
    message = EmailMessage()
    message.set_content(text, cte=encoding)
    message.add_attachment(b"\0\1", maintype="image", subtype="png")
    assert text_of(message.as_bytes(policy=message.policy.clone(linesep=line_end))) == text


@given(st.binary(max_size=30), st.integers(0, 300))
def test_damage_gives_text_or_a_clear_error(eml, noise, place):
    body = "--b\nContent-Transfer-Encoding: base64\n\nSGVsbG8=\n--b--"
    raw = eml(body, Content_Type="multipart/mixed; boundary=b")
    with suppress(ComposeError):
        assert isinstance(text_of(raw[:place] + noise + raw[place + 3 :]), str)
