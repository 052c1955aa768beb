"""The search, on a model whose answers can be worked out on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.suggest import trie as trie_module
from compose_tf.suggest.runtimes import Step
from compose_tf.suggest.search import Effort, Search
from compose_tf.suggest.trie import Trie
from compose_tf.text.prompts import Opening, Prompt

PIECES = ["", " up", "date", " update", " upon", "s", " you", ".", " ", *"updateony"]
NEXT = {
    "": {" update": 0.3, " up": 0.3, " upon": 0.1, " you": 0.3},
    " up": {"date": 0.5, ".": 0.5},
    " update": {".": 0.2, " you": 0.7, "s": 0.1},
    " you": {".": 1.0},
}


class Pieces:
    end, pieces = 0, tuple(piece.encode() for piece in PIECES)

    def encode(self, text):
        if not text:
            return []
        longest = max((piece for piece in PIECES if text.startswith(piece)), key=len)
        return [PIECES.index(longest), *self.encode(text[len(longest) :])]


class Bigrams:
    state_bytes, longest, calls = 1, 100, 0

    def begin(self, source):
        return None

    def read(self, state, ids, attention=False):
        for i in ids:
            self.calls += 1
            chances = NEXT.get(PIECES[i], {"": 1.0})
            yield Step(None, np.array([chances.get(piece, 0) for piece in PIECES], np.float32))


class ModelAlone:
    orders = (0,)

    def opinions(self, *arguments):
        return []

    def mix(self, model, opinions):
        return model


def new_search():
    return Search(Trie(Bigrams(), Pieces(), ModelAlone()))


def prompt(tail):
    return Prompt(Opening((), (0,), ""), [], tail)


def endings(search, tail):
    return {
        ending.text: ending.probability for ending in search.run(prompt(tail), "", Effort()).endings
    }


def test_a_broken_word_is_weighed_over_its_spellings():
    # " upd" is " update" (0.3) or " up" + "date" (0.15), and " update" ends a word 9 times in 10.
    found = [
        (e.text, e.probability) for e in new_search().run(prompt(" upd"), "", Effort()).endings
    ]
    assert found[0] == ("ate", pytest.approx(0.3 / 0.45 * 0.9))
    assert dict(found)["ate you."] == pytest.approx(0.3 / 0.45 * 0.7)


def test_the_search_stops_where_the_probability_falls_by_more_than_the_slack():
    found = new_search().run(prompt(" upd"), "", Effort(slack=0.1)).endings
    assert [ending.text for ending in found] == ["ate"]


def test_nothing_ends_where_a_letter_is_sure_to_follow(monkeypatch):
    monkeypatch.setitem(NEXT, " update", {"s": 1.0})
    found = endings(new_search(), " upda")
    assert max(found, key=found.get) == "tes"


def test_an_impossible_tail_has_no_endings():
    assert endings(new_search(), " ty") == {}


def test_typing_through_and_backspacing_cost_no_model_call():
    search = new_search()
    endings(search, " upd")
    calls = search.trie.runtime.calls
    assert all(endings(search, tail) for tail in (" upda", " updat", " upda", " upd"))
    assert search.trie.runtime.calls == calls


def test_greedy_decoding_stops_at_the_end_mark():
    assert new_search().greedy(prompt(" upd"), 100).text == "ate you."


@given(st.lists(st.sampled_from([w[:n] for w in (" update", " upon", " you") for n in range(7)])))
def test_answers_do_not_depend_on_what_a_small_cache_has_seen(tails):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trie_module, "MOST_NODES", 3)
        warm = new_search()
    for tail in tails:
        found = endings(warm, tail)
        assert found == endings(new_search(), tail)
        assert all(
            0 < chance <= 1.0001 and not text.endswith(" ") for text, chance in found.items()
        )
