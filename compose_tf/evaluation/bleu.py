"""BLEU of a greedy completion against the true rest of the sentence, as in the post."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from nltk.tokenize import wordpunct_tokenize
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

from compose_tf.text.sentences import sentence_spans

CUTS = 3  # in a message
SHOWN = 200  # characters of what was typed that an example keeps
METHOD = "mean of NLTK's sentence_bleu on wordpunct tokens, cased, add-one smoothing above unigrams"


class Example(NamedTuple):
    input: str
    truth: str
    prediction: str


def bleu(truth: str, prediction: str, order: int = 4) -> float:
    """From 0 to 1. A truth of under `order` words is judged on the n-grams that it has."""
    reference, words = wordpunct_tokenize(truth), wordpunct_tokenize(prediction)
    order = max(1, min(order, len(reference)))
    weights = (1 / order,) * order
    return float(sentence_bleu([reference], words, weights, SmoothingFunction().method2))


def examples(body: str, complete: Callable[[str], str]) -> list[Example]:
    """Cut the body at a few characters, the same for any model, and complete each draft."""
    cuts = [
        at
        for start, end in sentence_spans(body)
        for at in range(start, start + len(body[start:end].rstrip()))
    ]
    found = []
    for at in sorted(Random(body).sample(cuts, min(CUTS, len(cuts)))):
        draft = body[:at]
        truth, prediction = (
            _rest_of_sentence(text, at) for text in (body, draft + complete(draft))
        )
        found.append(Example(draft[-SHOWN:], truth, prediction))
    return found


def _rest_of_sentence(text: str, at: int) -> str:
    return text[at : next((end for _, end in sentence_spans(text) if end > at), at)].rstrip()
