import io

import numpy as np
import pytest

from compose_tf import ComposeError
from compose_tf.evaluation.heatmap import MOST_COLUMNS, attention_heatmap, fold, heatmap
from compose_tf.suggest.attention import Attention

WEIGHTS = np.random.default_rng(0).dirichlet(np.ones(4), (2, 3, 2))
ATTENTION = Attention(["a", " ", "\n", "b"], [" c", "d"], WEIGHTS)


def drawn(figure):
    axes = figure.axes[0]
    columns, rows = axes.get_xticklabels(), axes.get_yticklabels()
    return axes.images[0].get_array(), [c.get_text() for c in columns], [r.get_text() for r in rows]


def test_typed_text_runs_across_and_predicted_text_down_with_blanks_visible():
    _, columns, rows = drawn(attention_heatmap(ATTENTION))
    assert (columns, rows) == (["a", "␣", "↵", "b"], ["␣c", "d"])


@pytest.mark.parametrize(
    ("layer", "head", "expected"),
    [
        (None, None, WEIGHTS.mean(axis=(0, 1))),
        (1, None, WEIGHTS[1].mean(axis=0)),
        (None, 2, WEIGHTS[:, 2].mean(axis=0)),
        (0, 1, WEIGHTS[0, 1]),
    ],
)
def test_what_is_not_chosen_is_averaged(layer, head, expected):
    np.testing.assert_allclose(drawn(attention_heatmap(ATTENTION, layer, head))[0], expected)


def test_the_overview_has_a_row_for_each_layer_and_head():
    matrix, _, rows = drawn(attention_heatmap(ATTENTION, by_head=True))
    assert rows == ["0.0", "0.1", "0.2", "1.0", "1.1", "1.2"]
    np.testing.assert_allclose(matrix[4], WEIGHTS[1, 1].mean(axis=0))


@pytest.mark.parametrize("choice", [{"layer": 2}, {"layer": -1}, {"head": 3}])
def test_a_layer_or_head_that_the_model_lacks_is_refused(choice):
    with pytest.raises(ComposeError, match=r"this model has \w+ 0 to"):
        attention_heatmap(ATTENTION, **choice)


def test_a_model_without_attention_is_refused():
    with pytest.raises(ComposeError, match="without attention"):
        attention_heatmap(ATTENTION._replace(weights=np.zeros((1, 1, 2, 4))))


@pytest.mark.filterwarnings("error")
def test_any_label_is_drawn_as_text():
    figure = heatmap(np.ones((1, 4)), [r"$\nope{$", "\x1b", "你", "é"], ["$^$"])
    figure.savefig(io.BytesIO(), format="png")
    assert drawn(figure)[1] == [r"$\nope{$", r"\x1b", "U+4F60", "é"]


def test_a_long_draft_keeps_its_latest_and_its_strongest_columns():
    weights = np.random.default_rng(0).random((3, 500)) / 100
    weights[1, 123] = 0.9
    folded, labels = fold(weights, [str(i) for i in range(500)])
    assert folded.shape[1] == len(labels) <= MOST_COLUMNS
    assert folded[1, labels.index("123")] == 0.9
    assert labels[-3:] == ["497", "498", "499"]
    assert sum(int(label[2:-1]) if "…" in label else 1 for label in labels) == 500
