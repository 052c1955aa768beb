"""The shipped models, through the public names."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf import ComposeError, Composer

NAMES = {"sender": "Sam Lee", "to": "Maya Rao"}
MAIL = "Hi Maya,\n\nThanks for the update. Please let me know if you have any questions.\n\nBest"


@pytest.fixture(scope="module")
def composer():
    return Composer.load()


@pytest.fixture(scope="module", params=["transformer", "seq2seq"])
def either(request):
    return Composer.load(request.param)


def offered(composer, draft, **context):
    suggestion = composer.suggest(draft, **context)
    return suggestion.text if suggestion else ""


def test_a_word_is_completed_from_its_middle(either):
    suggestion = either.suggest("Please let me k")
    assert suggestion.text.split()[0] == "now"
    assert 0.8 < suggestion.confidence <= 1


def test_greedy_decoding_goes_on_to_the_end(either):
    assert either.complete("Please let me k").text.startswith("now if you have any questions.")
    assert either.complete("Sorry for the del").text.startswith("ay")


@pytest.mark.parametrize("model", ["transformer", "seq2seq"])
def test_suggesting_imports_nothing_heavy_and_prints_nothing_else(model):
    script = (
        "import sys; from compose_tf import Composer;"
        f"Composer.load({model!r}).suggest('Thanks for the upd');"
        "print({'tensorflow', 'keras', 'pandas', 'nltk', 'scipy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n", "")


@pytest.mark.parametrize(
    ("draft", "context", "start"),
    [
        ("Good m", {"date": datetime(2025, 3, 14, 9)}, "orning"),
        ("Hi ", {"to": '"Rao, Maya" <m@example.com>'}, "Maya"),
        ("Hi Maya,\n\nHere it is.\n\nBest regards,\n", NAMES, "Sam"),
        ("I have read the Zan", {"subject": "Zanzibar contract"}, "zibar"),
        ("Yes, the Kow", {"previous": "Did you get the Kowalczyk report?"}, "alczyk"),
    ],
)
def test_the_context_is_used(composer, draft, context, start):
    assert offered(composer, draft, **context).startswith(start)


def test_no_name_is_made_up(composer):
    assert offered(composer, "Hi ", to="info@example.com") == ""


def test_nothing_cheerful_follows_bad_news(composer):
    assert offered(composer, "Thanks for your help. Have a gr").startswith("eat")
    assert offered(composer, "I am sorry that your father died. Have a gr") == ""


def test_bad_news_counts_however_far_back_it_is(composer):
    news = "Your father died.\n"
    filler = "The report is attached and covers the quarter. " * 150
    assert offered(composer, filler + "Have a gr").startswith("eat")
    assert offered(composer, news + filler + "Have a gr") == ""
    assert offered(composer, "Thanks for your help. Have a gr", previous=filler + news) == ""


def test_a_missing_header_is_empty_and_another_type_is_named(composer):
    assert offered(composer, "Please let me k", subject=None, to=None, after=None) == "now"
    for name, value in {"to": ["Maya"], "date": "2025-03-14", "after": b""}.items():
        with pytest.raises(ComposeError, match=f"^{name} must be"):
            composer.suggest("Hi", **{name: value})


def test_text_after_the_caret_on_its_line_silences(composer):
    assert offered(composer, "Please let me k", after=" soon") == ""
    assert offered(composer, "Please let me k", after=" \r\nSam")


def test_an_untidy_draft_gets_the_clean_drafts_answer(composer):
    clean = "Hi Maya,\n\nThanks for the update. Please let me k"
    untidy = "Hi\xa0Maya,\r\n\r\nThanks for the update.  Please let me k"
    assert composer.suggest(untidy) == composer.suggest(clean) is not None


def test_the_drafts_apostrophe_is_followed(composer):
    straight = offered(composer, "I'm sorry, I did")
    assert "'" in straight
    assert offered(composer, "I’m sorry, I did") == straight.replace("'", "’")


@pytest.mark.parametrize(
    "text",
    [
        "Hallo Anna,\n\nvielen Dank für deine Nachricht. Ich melde mich morgen wieder bei dir.",
        "Здравствуйте, Иван! Спасибо за письмо. Спасибо за документы.",
        "お世話になっております。先日の件、お世話になっております。",
    ],
)
def test_a_language_that_the_model_lacks_gets_silence(either, text):
    assert not any(either.suggest(text[:at]) for at in range(8, len(text)))
    assert either.complete(text[:-3]) is None


@given(st.text(st.characters()), st.text(st.characters()))
def test_any_unicode_is_answered_with_printable_text(either, draft, field):
    text = offered(either, draft, subject=field, previous=field, sender=field, to=field)
    assert text.replace("\n", "").isprintable() and text == text.rstrip()


@pytest.mark.parametrize("paste", ["word ", "x", "語", "\n", "😀 "])
def test_a_megabyte_is_answered(either, paste):
    draft = paste * (1_000_000 // len(paste)) + "\n" + MAIL * 3 + " regards. Please let me k"
    assert offered(either, draft, previous=draft).startswith("now")


def test_phrases_are_longer_and_rarer(composer):
    words, phrases = (
        [text for at in range(len(MAIL)) if (text := offered(style, MAIL[:at], **NAMES))]
        for style in (composer, composer.with_style("phrases"))
    )
    assert 0 < len(phrases) < len(words)
    assert min(map(len, phrases)) >= 10


def test_a_subject_is_completed(composer):
    assert composer.suggest_subject("Meeting tomo").text == "rrow"


def test_threads_get_the_answers_that_one_thread_gets(composer):
    def run(subject):
        return [composer.suggest(MAIL[:at], subject=subject) for at in range(len(MAIL))]

    subjects = ["Budget", "Lunch", "Re: Contract", "Travel"]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(run, subjects))
    composer = Composer.load()
    alone = [run(subject) for subject in subjects]
    texts = [[s and s.text for answers in runs for s in answers] for runs in (together, alone)]
    assert np.mean(np.equal(*texts)) > 0.97


def test_each_row_of_attention_sums_to_one(either):
    typed, predicted, weights = either.attention("Please let me k", "now if")
    assert weights.shape[2:] == (len(predicted), len(typed))
    assert "".join(predicted).endswith("now if")
    np.testing.assert_allclose(weights.sum(axis=3), 1, atol=1e-4)


def test_a_wrong_style_or_profile_is_named(tmp_path):
    with pytest.raises(ComposeError, match="words, phrases"):
        Composer.load(style="long")
    with pytest.raises(ComposeError, match="no profile"):
        Composer.load(profile=tmp_path / "nobody")
