import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.errors import ComposeError
from compose_tf.mail.cleaning.body import clean_body, clean_quote
from compose_tf.mail.letter import Part
from compose_tf.mail.people import Person

TYPED = "Hi Maya,\n\nThe budget is ready.\n\nThanks,\nSam"
PROSE = (
    "I have read the whole proposal twice and I think that we should go ahead with it as soon as "
    "the board has met. The figures for the second year look a little high to me, but we can go "
    "over them together when you are back in the office."
)


def own(text, kind="plain"):
    return clean_body([Part(kind, text)], Person("Sam Lee", "sam@example.com")).own


@pytest.mark.parametrize(
    "appended",
    [
        "-- \nA motto that runs on for a good deal more than sixty characters, as some do.",
        "--\nSam Lee\nExample Corp.",
        "Sam Lee\nSenior Analyst\nExample Corp.\nPhone: 202-555-0100",
        "Sam Lee | Director of Regional Planning and Analysis | Example Corp. | +1 202 555 0100",
        "Front Desk\nExample Corp.\n1 Main Street\nTel: 202-555-0100",
        "Sent from my iPhone",
        "Get Outlook for Android<https://example.com/app>",
        "Von meinem iPad gesendet",
        "*****\nThis e-mail is confidential. If you are not the intended\nrecipient, delete it.",
        "________\nplans mailing list -- plans@example.com\nTo unsubscribe send an email to us",
        "-- \nYou received this message because you are subscribed to the group.",
        " - budget.xls",
        "<<budget.xls>> [cid:image001.png@01D0]",
    ],
)
def test_what_a_client_appended_goes_and_the_sign_off_stays(appended):
    assert own(f"{TYPED}\n\n{appended}\n") == TYPED


def test_a_name_under_a_valediction_stays_without_its_card():
    assert own("Done.\n\nBest,\nSam Lee\nAnalyst\n202-555-0100") == "Done.\n\nBest,\nSam Lee"


def test_a_postscript_under_a_signature_stays():
    text = f"{TYPED}\n\nSam Lee\nAnalyst\n202-555-0100\n\nPS: bring the keys."
    assert own(text) == f"{TYPED}\n\nPS: bring the keys."


@pytest.mark.parametrize(
    "text",
    [
        "Please send it to:\n\nSam Lee\nExample Corp.\n202-555-0100",
        "Sam,\nCall Tom on 202-555-0100\nand tell me what he has to say about it.",
        "This message is confidential, and I sent it to Tom in error.",
        "Sent from my desk, which is quicker than my phone.",
        f"{TYPED}\n\n[1] https://example.com/budget",
        "To unsubscribe, click the link at the foot of the page.",
        "Agenda\n- costs\n- dates\n1. Lunch",
    ],
)
def test_typed_text_that_resembles_boilerplate_stays(text):
    assert own(text) == text


def test_a_gateways_warning_at_the_top_goes_alone():
    warning = "CAUTION: This email originated from outside. Do not click links."
    assert clean_quote(f"{warning}\n\n{TYPED}") == TYPED


@pytest.mark.parametrize("width", [65, 68, 72, 76, 78, 80])
def test_hard_wraps_are_undone(width):
    wrapped = textwrap.fill(PROSE, width)
    assert own(f"Hi Maya,\n{wrapped}\nThanks,\nSam") == f"Hi Maya,\n{PROSE}\nThanks,\nSam"


def test_a_list_keeps_its_lines_though_they_are_long():
    text = "\n".join(f"- {PROSE[start : start + 70].strip()}" for start in (0, 70, 140))
    assert own(text) == text


def test_flowed_text_is_joined_by_its_own_rules():
    assert own("One \ntwo.\nThree\n From \n> quoted \n> on\n-- \nSam", "flowed") == (
        "One two.\nThree\nFrom"
    )
    assert own("日本 \n語", "flowed-delsp") == "日本語"


@pytest.mark.parametrize(
    "rest",
    [
        '<div class="gmail_signature">Measure twice.</div>',
        '<div class="gmail_quote"><div>On 4 Mar 2024, Maya wrote:</div><blockquote>Ready?',
        '<blockquote type="cite">Ready?</blockquote>',
        '<hr><div id="divRplyFwdMsg"><b>Ó:</b> Maya</div><div>Ready?</div>',
        "<style>p {}</style><script>alert(1)</script><!-- note -->",
    ],
)
def test_html_gives_what_was_typed(rest):
    html = (
        "<div>Hi Maya,</div><div><br></div><p>The <b>budget</b>&nbsp;is\nready.</p>Thanks,<br>Sam"
    )
    assert own(html + rest, "html") == TYPED


def test_html_keeps_lists_indents_and_answers_between_quotes():
    html = (
        "<blockquote>Which?</blockquote><ol><li>Costs</li><li>Dates</li></ol>"
        '<blockquote style="margin:0 0 0 40px;border:none">Mine</blockquote>'
    )
    assert own(html, "html") == "1. Costs\n2. Dates\nMine"


def test_html_nested_past_the_limit_is_refused():
    with pytest.raises(ComposeError, match="nested"):
        own("<div>" * 6000 + "Hello", "html")


PIECES = ["<ul>", "</ol>", "<li>", "<blockquote>", "<pre>", "\n", "-- \n", "> ", "Sam Lee\n", "\r"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=20)).map("".join),
    st.sampled_from(["plain", "flowed", "flowed-delsp", "html"]),
)
def test_any_text_comes_out_tidy(text, kind):
    body = own(text, kind)
    assert body == body.strip()
    assert not any(clutter in body for clutter in ("\r", "\0", "  ", "\n\n\n"))
