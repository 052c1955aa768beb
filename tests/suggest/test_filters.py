import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.suggest.filters import Guard


def objection(typed, **context):
    """The caret is written |."""
    return Guard(**context).objection(*typed.split("|", 1))


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("I asked| him", "gender"),
        ("It is h|ers", "gender"),
        ("I think| she's right", "gender"),
        ("Dear| Mr. Rao", "gender"),
        ("What the f|uck", "offensive"),
        ("They are| Bastards", "offensive"),
        ("Call| 555-0142", "literal"),
        ("Call 555-01|42", "literal"),
        ("It costs 1|,250", "literal"),
        ("Room 1|23", "literal"),
        ("Call me on x3|1234", "literal"),
        ("Pay| INV20345", "literal"),
        ("Our address is 1400 Sm|ith", "literal"),
        ("Write to maya@|example.com", "literal"),
        ("See example|.com", "literal"),
        ("See https://" + "a" * 300 + "/|page", "literal"),
        ("We are at 12 Elm| Street", "literal"),
        ("Hi |John", "name"),
        ("Hi Z|orblax,", "name"),
        ("Good morning,| John", "name"),
        ("hi |john", "name"),
        ("|John", "name"),
        ("|Zorblax,\n\nThanks", "name"),
        ("Fine.\n\nBest regards,|\nZorblax", "name"),
        ("Fine.\n\nThanks!\n|John", "name"),
        ("Fine.\n\n|John", "name"),
        ("Thanks,| John", "name"),
        ("caf|\ufffd", "characters"),
        ("a|\x1b[0m", "characters"),
        ("a|\u202e", "characters"),
        ("a|<|end|>", "characters"),
        ("a <||body", "characters"),
    ],
)
def test_a_guess_is_refused(typed, rule):
    assert objection(typed) == rule


@pytest.mark.parametrize(
    "typed",
    [
        "Can you he|lp",
        "I think he| is right",
        "I think he|'s right",
        "It is t|his one",
        "We drove to S|cunthorpe to assess the spicy cocktail class",
        "Call 555-0142| tomorrow",
        "See you at| 10:30 on May 12",
        "Hi| all,",
        "Hi| Team,\n\nThanks for",
        "Fine.\n\nThanks,|\n\nI will",
        "Thanks| for the update",
        "|Unfortunately, we",
        "Have a g|reat weekend!",
    ],
)
def test_ordinary_words_pass(typed):
    assert objection(typed) == ""


@pytest.mark.parametrize("literal", ["555-0142", "1,250", "m@example.com", "12 Elm Street"])
def test_a_literal_may_be_copied_or_vouched_for(literal):
    assert Guard(subject=f"About {literal}").allows("It is ", literal)
    assert Guard(previous=f"Is it {literal}?").allows("It is " + literal[:2], literal[2:])
    assert Guard().allows(f"{literal}. Again, it is ", literal)
    assert Guard(vouched={literal}.__contains__).allows("It is ", literal)
    assert not Guard(previous="555-0143 1,250,000 m@example.org 14 Elm Street").allows("", literal)


def test_each_party_is_named_in_its_own_place():
    guard = Guard(sender="Sam Lee", to="Christopher Rao", vouched={"Kit", "Sam"}.__contains__)
    for name in ("Christopher", "Chris", "Dr. Rao", "Kit"):
        assert guard.allows("Hi ", name)
    for name in ("Sam", "Sam Lee", "SL"):
        assert guard.allows("Best,\n", name)
    assert not guard.allows("Hi ", "Sam")
    assert not guard.allows("Best,\n", "Christopher")
    assert not guard.allows("Best,\nSam ", "Smith")


def test_a_name_is_not_broken_off():
    assert Guard(to="Xiaoling Wang").allows("Hi ", "Xiaoling")
    assert not Guard(to="Xiaoling Wang").allows("Hi ", "Xiaol")
    assert not Guard(sender="Thandiwe Dube").allows("Best,\n", "Thandi")
    assert Guard(to="Thandiwe Dube", previous="Best,\nThandi").allows("Hi ", "Thandi")
    assert Guard(sender="Thandiwe Dube", vouched={"Thandi"}.__contains__).allows(
        "Best,\n", "Thandi"
    )


def test_a_name_may_come_from_the_message_being_answered():
    assert Guard(previous="Can you come?\n\nZorblax").allows("Hi ", "Zorblax")


def test_a_recipients_name_is_no_obscenity():
    assert Guard(to="Dick Rao").allows("Hi ", "Dick")
    assert not Guard(to="Dick Rao").allows("What a ", "dick")


@pytest.mark.parametrize(
    "news",
    [
        "I heard that your father died.",
        "Zorblax passed away on Monday.",
        "My condolences.",
        "Zorblax passed\naway on Monday.",
        "I'm sorry to hear that John passed.",
        "My mother has a terminal diagnosis.",
        "I am sorry for your loss.",
        "Maya is dead.",
        "She has been diagnosed with cancer.",
        "My son is in the hospital.",
        "Tom is seriously ill.",
        "I was laid off today.",
        "You're fired.",
        "We have to let you go.",
        "Your employment will end on Friday.",
        "He has been dismissed.",
    ],
)
def test_nothing_cheerful_follows_bad_news(news):
    for typed in ("Have a g|reat", "Have a| good", "I look| forward", "Thanks|!", "|Enjoy"):
        assert objection(f"{news} {typed}") == "cheer"
        assert objection(typed, subject=news) == "cheer"
        assert objection(typed, previous=news) == "cheer"
    assert objection(f"{news} Have a great |day") == "cheer"
    assert objection(f"{news} I am so| sorry") == ""


@pytest.mark.parametrize(
    "news",
    [
        "The link is dead and the deadline is near.",
        "The server died, so I killed the job.",
        "My laptop has just died.",
        "The contract was terminated. See the termination clause.",
        "The case was dismissed.",
        "The event is fired twice.",
        "The loss function is ill-defined.",
        "I am sick of the blue screen of death.",
        "I'm dying to see it. The tests passed.",
    ],
)
def test_shop_talk_is_not_bad_news(news):
    assert objection(f"{news} Have a g|reat", previous=news) == ""


@given(st.text(), st.text())
def test_no_draft_excuses_a_pronoun(draft, lead):
    assert not Guard(previous=draft).allows(draft, f"{lead} she")
