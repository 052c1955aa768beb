import pytest
import tensorflow as tf
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import pre_tokenizers

from compose_tf import ComposeError
from compose_tf.export.strings import BytePairs, MailPrompts, SentencePrompts, clean
from compose_tf.store.catalog import locate
from compose_tf.text.characters import Characters
from compose_tf.text.context import Context
from compose_tf.text.draft import clean_draft
from compose_tf.text.prompts import MailLayout, SentenceLayout
from compose_tf.text.subwords import Subwords

WORDS = ["the", " upd", "'ll", "'", "aaaaa", "...", "-----", "2024", "é", "Привет", "你好", "🙂"]
TEXTS = st.lists(st.sampled_from([*WORDS, "<|end|>", "\\0", " ", "\n"]), max_size=20).map("".join)


@pytest.fixture(scope="module")
def layout():
    return MailLayout(Subwords.load(locate("transformer")), window=512)


@pytest.fixture(scope="module")
def prompts(layout):
    return MailPrompts(layout)


@given(st.text("ab. \t\r\n\xa0\u2003\u2028\u200b\ufeff\xad\0\x1b’‘é你", max_size=18))
def test_cleaning_is_that_of_the_composer(text):
    assert clean(tf.constant(text)).numpy().decode() == clean_draft(text)


def test_bytes_that_are_not_utf_8_are_dropped():
    assert clean(tf.constant(b"a\xffb\xe4")).numpy() == b"ab"


@given(TEXTS)
@example("")
@example("a")
def test_byte_pairs_are_those_of_the_tokenizer(layout, prompts, text):
    assert prompts.encode(text).numpy().tolist() == layout.vocabulary.encode(text)


def test_byte_pairs_are_those_of_the_tokenizer_on_mail(layout, prompts, sample_messages):
    text = "\n".join(clean_draft(message.body) for message in sample_messages)
    assert prompts.encode(text).numpy().tolist() == layout.vocabulary.encode(text)


@pytest.mark.parametrize(
    "draft",
    ["", "Hi ", "Hi,\n", "Hi,\n\nThanks for the upd", "x" * 90, "你" * 1500, "Call me now. " * 900],
    ids=range(7),
)
@pytest.mark.parametrize(
    "context",
    [
        Context(),
        Context("Re: Plan", "Is it ready?", "Sam Lee", "Maya Rao", "Friday morning, March"),
        Context("题" * 200, "你好" * 900),
    ],
    ids=["none", "full", "dense"],
)
def test_prompts_are_those_of_the_layout(layout, prompts, draft, context):
    opening, settled, tail = layout.prompt(context, draft)
    prompt = prompts(tf.constant(draft), Context(*map(tf.constant, context)))
    assert prompt.settled.numpy().tolist() == [*opening.head, *settled]
    assert prompt.tail.numpy().decode() == tail


@pytest.mark.parametrize(
    "draft", ["", "Hi,\n\n", "Yes. No! Thé e", "ab" * 300, "Go. " + "no" * 1500], ids=range(5)
)
def test_sentences_are_cut_as_the_layout_cuts_them(draft):
    layout = SentenceLayout(Characters.learn(["Yes. No! abe"]), 64)
    opening, settled, _ = layout.prompt(Context(), draft)
    source, sentence = (ids.numpy().tolist() for ids in SentencePrompts(layout)(tf.constant(draft)))
    assert (source, sentence) == ([*opening.source], [*opening.head, *settled])


def test_a_tokenizer_that_splits_text_in_another_way_is_refused():
    vocabulary = Subwords.learn(["a few words"], 300)
    vocabulary.tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    with pytest.raises(ComposeError, match="--format litert"):
        BytePairs(vocabulary)
