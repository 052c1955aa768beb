from compose_tf.evaluation.exact_match import count_matches, exact_match


def test_suggestions_are_judged_by_their_length_in_words():
    body = "let me know if it works"
    offers = {0: "let", 1: "et us", 3: " me know", 7: "kno", 8: "now if it works"}
    table = exact_match([count_matches(body, lambda at: offers.get(at, ""))])
    assert {n: (row.offered, row.exact_match.value) for n, row in table.items()} == {
        "1": (2, 0.5),  # "kno" stops inside a word
        "2": (2, 0.5),
        "3": (0, None),
        "4+": (1, 1.0),
        "all": (5, 0.6),
    }
    assert table["2"].coverage.value == 2 / len(body)
    assert table["3"].coverage.value == 0
