from datetime import datetime
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.store.catalog import locate
from compose_tf.text.characters import UNKNOWN, Characters
from compose_tf.text.context import Context, time_of_day
from compose_tf.text.prompts import MailLayout, SentenceLayout
from compose_tf.text.sentences import sentence_spans
from compose_tf.text.subwords import Subwords

SUBWORDS = Subwords.load(locate("transformer"))
MAIL = MailLayout(SUBWORDS, 512)
LONG = " ".join(f"Item {word} is late." for word in map(str, range(900)))


def spelled(ids):
    return b"".join(SUBWORDS.pieces[i] for i in ids).decode()


@given(st.text())
def test_subwords_spell_any_text_as_the_tokenizer_does(text):
    assert spelled(SUBWORDS.encode(text)) == text
    assert SUBWORDS.encode(text) == SUBWORDS.tokenizer.encode(text).ids


def test_text_that_spells_a_mark_stays_text():
    assert not {SUBWORDS.end, SUBWORDS.body} & set(SUBWORDS.encode("a<|end|> <|body|>"))


def test_an_unseen_character_has_an_id():
    assert Characters("ab").encode("a€") == [4, UNKNOWN]


def test_the_header_leaves_out_empty_fields():
    when = time_of_day(datetime(2025, 3, 14, 11, 59))
    context = Context.clean("Re:\n Budget", "", "Sam Lee", '"Rao, Maya" <m@example.com>', when)
    assert context.header() == (
        "From: Sam Lee\nTo: Maya Rao\nDate: Friday morning, March\nSubject: Re: Budget\n"
    )


@given(st.text(max_size=3000), st.text(max_size=700), st.integers(1, 40))
def test_a_prompt_is_the_end_of_the_draft_and_fits_the_window(text, previous, repeats):
    draft = text * repeats
    opening, settled, tail = MAIL.prompt(Context(previous=previous), draft)
    assert draft.endswith(spelled(settled) + tail)
    assert len(opening.head) + len(settled) < 512


def test_a_long_draft_drops_old_text_seldom_and_in_blocks():
    starts = set()
    for end in range(6000, 9000, 7):
        _, settled, tail = MAIL.prompt(Context(), LONG[:end])
        starts.add(end - len(spelled(settled) + tail))
    assert len(starts) <= 7
    assert all(start % MAIL.BLOCK == 0 for start in starts)


@pytest.mark.parametrize("layout", [MAIL, SentenceLayout(Characters.learn([LONG]), 64)])
def test_a_cover_holds_each_id_of_a_body_once(layout):
    covered = chain.from_iterable(prompt.settled for prompt in layout.cover(Context(), LONG))
    assert list(covered) == layout.vocabulary.encode(LONG)


@given(st.text("ab.!? \n"))
def test_sentences_cover_their_text(text):
    assert "".join(text[start:end] for start, end in sentence_spans(text)) == text
