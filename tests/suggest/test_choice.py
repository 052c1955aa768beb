from compose_tf.suggest.choice import STYLES, Suggestion, choose

WORDS, PHRASES = STYLES["words"], STYLES["phrases"]


def chosen(options, style=WORDS, draft="the upd"):
    """`options` maps a draft to its endings and their confidences."""

    def at(length):
        return [Suggestion(*option) for option in options.get(draft[:length], {}).items()]

    suggestion = choose(draft, at, style, 0.5)
    return suggestion and suggestion.text


def test_nothing_under_the_threshold_is_offered():
    assert chosen({"the upd": {"ate": 0.49}}) is None


def test_a_second_word_is_added_only_if_it_is_nearly_sure():
    assert chosen({"the upd": {"ate": 0.9, "ate on": 0.6}}) == "ate"
    assert chosen({"the upd": {"ate": 0.9, "ate on": 0.88}}) == "ate on"


def test_phrases_are_ten_characters_or_more():
    assert chosen({"the upd": {"ate": 0.9}}, PHRASES) is None
    assert chosen({"the upd": {"ate": 0.9, "ate on this": 0.6}}, PHRASES) == "ate on this"


def test_a_suggestion_does_not_grow_while_it_is_typed_through():
    assert chosen({"the upda": {"te on": 0.6}}, draft="the upda") == "te on"
    assert chosen({"the upd": {"ate": 0.9}, "the upda": {"te on": 0.6}}, draft="the upda") is None
    assert (
        chosen({"the upd": {"ate": 0.9}, "the upda": {"te on": 0.8}}, draft="the upda") == "te on"
    )
