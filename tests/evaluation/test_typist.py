from compose_tf.evaluation.typist import Typed


def typed(body, offers):
    tally = Typed()
    tally.type(body, lambda at: offers.get(at, ""))
    return tally


def test_a_right_suggestion_saves_its_length_less_one_tab():
    assert typed("the update", {5: "pdate"}) == Typed(10, shown=1, taken=1, taken_characters=5)
    assert typed("the update", {5: "pdate"}).saved == 0.4


def test_one_that_is_short_or_stops_inside_a_word_is_wrong():
    assert typed("the updates", {1: "he", 5: "pdate"}) == Typed(11, shown=2)


def test_the_rest_of_a_wrong_one_is_not_counted_again():
    assert typed("upon", {0: "update", 1: "pdate", 2: "date"}).shown == 1
