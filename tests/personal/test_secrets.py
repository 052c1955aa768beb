import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.personal.secrets import without_secrets


@pytest.mark.parametrize(
    "secret",
    [
        "Password: swordfish",
        "The password for the guest network is swordfish.",
        "I changed the password to swordfish",
        "use password hunter2 to get in",
        "swordfish is the password, as ever",
        "DB_PASSWORD=swordfish",
        "pw swordfish",
        "Das Passwort ist Schwertfisch",
        "The password is:\nswordfish",
        "Your PIN is 4821",
        "The door code is 4821.",
        'api_key = "swordfish"',
        "Tr0ub4dor&3",
        "Use AKIA" + "IOSFODNN7EXAMPLE",
        "Try ghp_" + "abcd" * 9,
        "It is q8Zr2LmX0vB7nK4tYw1PsD9f now",
        "It is " + "0123456789abcdef" * 2,
        "postgres://sam:swordfish@db.example.com/mail",
        "https://example.com/reset?token=swordfish",
        "-----BEGIN RSA PRIVATE KEY-----\nabcd\nefgh\n-----END RSA PRIVATE KEY-----",
        "My card is 4111 1111 1111 1111 12 27",
        "4111111111111111",
        "4111-1111-1111-1112",
        "Amex 3782 822463 10005",
        "SSN 078-05-1120",
        "card no.4111111111111111",
        "4111–1111–1111–1111",
        "dbPassword=swordfish",
        "The wifi key is swordfish",
        "Your one-time code is 493021",
    ],
)
def test_only_the_secret_lines_are_dropped(secret):
    text, count = without_secrets(f"Hi Maya,\n{secret}\nSam")
    assert (text, count) == ("Hi Maya,\nSam", secret.count("\n") + 1)


def test_a_value_is_dropped_across_a_blank_line():
    assert without_secrets("Password:\n\nswordfish\nSam")[0] == "Sam"


@pytest.mark.parametrize(
    "line",
    [
        "I forgot my password. Can you reset it?",
        "Please pass this on. The key is to start early.",
        "As a token of thanks, we pinned it to the board.",
        "Call +1 713 555 0142 or 713-555-0143.",
        "The years 2019 2020 2021 2022 were good.",
        "See https://example.com/docs/2024/getting-started-with-version-2",
        "Call getAttributeValueFromNode2 in test_file_number_12.py",
    ],
)
def test_ordinary_lines_stay(line):
    assert without_secrets(line) == (line, 0)


@given(st.text())
def test_a_labelled_password_is_dropped_after_any_text(text):
    assert "swordfish" not in without_secrets(f"{text} password: swordfish")[0]
